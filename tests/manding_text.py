"""Simulated Manding: an N'Ko speller that shares no code or data with the product, and errors."""

import re

VOWELS = dict(zip("aeiɛuoɔ", "ߊߋߌߍߎߏߐ", strict=True))
CONSONANTS = dict(zip("bptjcdrsfklmɲnhwy", "ߓߔߕߖߗߘߙߛߝߞߟߡߢߣߤߥߦ", strict=True))
FOREIGN = {"g": "ߜ߭", "v": "ߝ߭", "z": "ߖ߭", "q": "ߞ߫", "ŋ": "ߢ߭"}
SHORT_TONES, LONG_TONES, NASAL = ["", "\u07eb", "\u07ec"], ["\u07ee", "\u07ef", "\u07f0"], "\u07f2"

_V = "[aeiɛuoɔ]"
_SYLLABLE = re.compile(rf"([^aeiɛuoɔ']?)('?)(?:({_V})(\3?)(n(?!'?{_V}))?)?")
SENTENCES = [
    "an bɛ baro de la",
    "muso ye baara kɛ sugu la",
    "a y'a fɔ k'a ta",
    "denmisɛnw bɛ taa kalanso la",
    "n bɛ ji min sɔgɔma",
    "cɛkɔrɔba ye ɲɔ sɛnɛ foro kɔnɔ",
    "nka bonya ka di mɔgɔ bɛɛ ye",
    "u bolo ka jan kosɛbɛ",
]


def in_nko(text, tone=0):
    """Spell Latin words in N'Ko, with one tone throughout."""
    return " ".join(_word(word, tone) for word in text.split())


def _word(word, tone):
    syllables = [match.groups("") for match in _SYLLABLE.finditer(word) if match[0]]
    written = ""
    for at, (onset, apostrophe, vowel, long, nasal) in enumerate(syllables):
        next_onset, next_apostrophe, next_vowel, *_ = (*syllables[at + 1 :], [""] * 3)[0]
        if onset == "n" and not (vowel or apostrophe or at):
            written += "ߒ"
            continue
        written += (CONSONANTS | FOREIGN).get(onset, "") + ("ߴ" if apostrophe else "")
        is_repeated = onset and next_onset and vowel == next_vowel
        if not vowel:
            written += "ߑ" if next_onset else ""
        elif not is_repeated or long or nasal or apostrophe or next_apostrophe:
            written += VOWELS[vowel] + (LONG_TONES if long else SHORT_TONES)[tone]
            written += NASAL if nasal else ""
    return written


def with_a_changed_sound(word, random):
    """Put another vowel in place of a vowel, or another consonant in place of a consonant."""
    at = random.choice([at for at, letter in enumerate(word) if letter != "'"])
    others = VOWELS if word[at] in VOWELS else CONSONANTS
    return word[:at] + random.choice([new for new in others if new != word[at]]) + word[at + 1 :]


def misheard(text, share, random):
    """Change a sound in this share of the words."""
    return " ".join(
        with_a_changed_sound(word, random) if random.random() < share else word
        for word in text.split()
    )
