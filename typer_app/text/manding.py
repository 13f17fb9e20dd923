"""How Manding is read aloud, from Latin letters or from N'Ko.

The sound of each letter is data, in `languages/shared/manding.toml`. What is here depends on a
letter's neighbours: the vowel that N'Ko leaves out, length, and nasal vowels.
"""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from functools import lru_cache

from typer_app.text.letters import any_of

APOSTROPHE = re.compile("['ߴߵ]")
NKO_LETTER = re.compile("[ߊ-ߪ]")
NKO_TONE = "[\u07eb-\u07f1]"

_VOWELS = set("aeiouɛɔəü")
_LONG, _NASAL = "ː", "\u0303"

_NKO_CONSONANT = "[ߓ-ߪ][\u07eb-\u07ed\u07f3]?"  # a mark on it makes a foreign sound
_BEFORE_LEFT_OUT_VOWEL = re.compile(rf"({_NKO_CONSONANT})(?=(?:{_NKO_CONSONANT})+[ߴߵ]?([ߊ-ߐ]))")
# Unicode sorts the nasal mark before the others, though it is read after them.
_NASAL_MARK_FIRST = re.compile("\u07f2([\u07eb-\u07f1\u07f3]+)")
# Three marks give a tone and length at once. U+07EE gives length alone.
_LENGTH_APART = str.maketrans(
    {"\u07ef": "\u07ee\u07eb", "\u07f0": "\u07ee\u07ec", "\u07f1": "\u07ee\u07ed"}
)
_SHORT_TONES = "\u07eb\u07ec\u07ed"

_GRAVE = "\u0300"
# In decomposed text. Neither the older spelling nor French, but for its à, has these accents.
_LATIN_TONE = re.compile("[aiuɛɔn]\u0300|[aiouɛɔn]\u0301|\u030c")


def readings(tokens: tuple[str, ...]) -> list[tuple[str, ...]]:
    """Give the ways to read è and ò here: as the older ɛ and ɔ, or as e and o with a low tone.

    They are tones among other tone marks. Beside é, which may be either, they may be either.
    """
    text = unicodedata.normalize("NFD", " ".join(tokens))
    if _GRAVE not in text:
        return [tokens]
    as_tones = tuple(re.sub(f"(?<=[eo]){_GRAVE}", "", text).split(" "))
    if _LATIN_TONE.search(text):
        return [as_tones]
    return [tokens, as_tones] if "e\u0301" in text else [tokens]


def ends_unfinished(word: Sequence[str], following: Sequence[str]) -> bool:
    """Tell from their sounds whether two words are a contraction with a space in it, as `k' a`."""
    if not (word and following):
        return False
    ends_in_consonant = word[-1][0] not in _VOWELS and word[-1] != "w"  # which makes a plural
    return ends_in_consonant and following[0][0] in _VOWELS


def nko_base_and_tone(letter: str) -> tuple[str, str]:
    """Part a letter with its marks into its sound, length included, and its N'Ko tone."""
    if not "ߊ" <= letter[0] <= "ߒ":
        return letter, ""
    points = letter.translate(_LENGTH_APART)
    return (
        "".join(point for point in points if point not in _SHORT_TONES),
        "".join(point for point in points if point in _SHORT_TONES),
    )


class MandingSounds:
    """Reads normalized words of either script as phonemes of one inventory, without tones."""

    def __init__(self, letters: Mapping[str, str]) -> None:
        self._sounds = {
            unicodedata.normalize("NFD", spelling): sounds.split()
            for spelling, sounds in letters.items()
        }
        self._spelling = re.compile(any_of(self._sounds) + "|.")
        self.of_word = lru_cache(maxsize=200_000)(self._of_word)

    def coverage(self, word: str) -> tuple[int, int]:
        """Count the letters and marks that the map knows, and all of them."""
        spellings = [
            spelling
            for spelling in self._spelling.findall(unicodedata.normalize("NFD", word))
            if unicodedata.category(spelling[0])[0] in "LM" and not APOSTROPHE.match(spelling)
        ]
        known = [spelling for spelling in spellings if spelling in self._sounds]
        return len("".join(known)), len("".join(spellings))

    def of_older_spelling(self, word: str) -> tuple[str, ...]:
        """Give the phonemes of a word with ng for its ŋ, which the older spelling cannot tell."""
        phonemes = self.of_word(word)
        if "ŋ" not in phonemes:
            return phonemes
        spelled = [part for sound in phonemes for part in (("n", "g") if sound == "ŋ" else [sound])]
        return tuple(_with_nasals(spelled))

    def lacks_only_last_vowel(self, stem: str, word: str) -> bool:
        """Tell whether a word is this stem and a vowel, as `sɔrɔ` is to the `sɔr` of `sɔr'a`."""
        vowels = "ߊߋߌߍߎߏߐ" if NKO_LETTER.search(stem) else "aeiɛuoɔ"
        return any(self.of_word(stem + vowel) == self.of_word(word) for vowel in vowels)

    def _of_word(self, word: str) -> tuple[str, ...]:
        """Give a word's phonemes. What the map lacks stands for itself."""
        (reading,) = readings((word,))[0]
        in_full = _BEFORE_LEFT_OUT_VOWEL.sub(r"\1\2", unicodedata.normalize("NFD", reading))
        in_order = _NASAL_MARK_FIRST.sub("\\1\u07f2", APOSTROPHE.sub("", in_full))
        sounds = [
            sound
            for spelling in self._spelling.findall(in_order)
            for sound in self._sounds.get(spelling, [spelling])
        ]
        return tuple(_with_nasals(_with_length(sounds)))


def _with_length(sounds: Sequence[str]) -> list[str]:
    """Make one long vowel of a doubled one, or of one with a mark of length."""
    joined: list[str] = []
    for sound in sounds:
        if joined and joined[-1] in _VOWELS and sound in (joined[-1], _LONG):
            joined[-1] += _LONG
        elif sound != _LONG:
            joined.append(sound)
    return joined


def _with_nasals(sounds: Sequence[str]) -> list[str]:
    """Read an n that ends a syllable as part of its vowel, and one before y as ɲ."""
    joined: list[str] = []
    for at, sound in enumerate(sounds):
        following = sounds[at + 1] if at + 1 < len(sounds) else " "
        ends_syllable = following[0] not in _VOWELS and following != "y"
        if sound == "y" and joined[-1:] == ["n"]:
            joined[-1] = "ɲ"
        elif sound == "n" and ends_syllable and joined and joined[-1].rstrip(_LONG) in _VOWELS:
            joined[-1] += _NASAL
        else:
            joined.append(sound)
    return joined
