"""Steps that settle where words begin and end, and which words are left out."""

import itertools
import re
from collections.abc import Iterable

import regex

from typer_app.text import number_marks
from typer_app.text.encodings import INSIDE_ACRONYM
from typer_app.text.letters import TextChange, any_of
from typer_app.unspaced import IN_DICTIONARY, UNSPACED

INAUDIBLE = "[inaudible]"
# Stands for INAUDIBLE between steps. As a noncharacter, no step takes it for punctuation.
GAP = "\ufdd0"

APOSTROPHES = "'’‘‛ʼ`´′׳ʻ"
_HYPHENS = r"\-‐‑"
_LETTER = rf"[[\p{{L}}\p{{N}}]--[{UNSPACED}]]"
_LETTER_WITH_MARKS = rf"{_LETTER}[[\p{{M}}\u200c\u200d]--[{UNSPACED}]]*"
_APOSTROPHE_SHAPE = re.compile(rf"[{APOSTROPHES}](?<!(?<!\w)ʻ)")  # ʻ can be a first letter
_PICTURES = r"©®™\u2600-\u27BF\U0001F300-\U0001FAFF"  # music notes and emoji are not speech
_PUNCTUATION = rf"[[\p{{P}}<>|~^{_PICTURES}]--[%‰]]"
_CONSONANT = "[b-df-hj-np-tv-zɲŋ]"
# The space in k' a, k 'a and a' ye, or after N'Ko's apostrophe. No Manding word ends in a
# consonant other than n, so these apostrophes do not close a quotation.
_ELISION = regex.compile(
    rf" +(?=\w)(?<=(?:{_CONSONANT}(?<!n)|(?<![\w'])\p{{Latin}})' +)"
    r"| +(?=[aeiouɛɔ])(?<=n' +)"
    rf"| +(?='\w)(?<=(?<![\w']){_CONSONANT} +)"
    rf"|(?<=[ߴߵ])[ \u200c\u200d{_PUNCTUATION}]+(?=[ߊ-ߐ])",
    regex.V1 | regex.IGNORECASE,
)
# What may stand before a minus sign. After anything else it is a dash, as in 10-12 or 3年-5年.
_BEFORE_SIGN = (
    rf"(?:(?<!\S)|(?<=[\p{{Ps}}\p{{Pi}}\"=:;,、]|(?<!\d)\p{{Sc}})"
    rf"|(?<=[{UNSPACED}])(?<!\d[{UNSPACED}]{{1,2}}))"
)
_DASH_BEFORE_NUMBER = regex.compile(r"–(?=\p{Sc}?\.?\d)")
_NOT_ARABIZI = r"\d++(?!\p{Latin}{3})"
_IN_NUMBER = (
    r"(?<=\d)[.,](?=\d)"
    rf"|{_BEFORE_SIGN}-(?=(?:%|\p{{Sc}}?\.?){_NOT_ARABIZI})"
    rf"|(?<=(?<!\S)|[+\p{{Sc}}\p{{Ps}}]|{_BEFORE_SIGN}-)\.(?={_NOT_ARABIZI})"
)
_UNSPACED_GRAPHEME = regex.compile(rf"(?=[{UNSPACED}])(?![\d\p{{Grapheme_Extend}}])\X")
_SPACE_BY_UNSPACED = regex.compile(rf"(?<=[{UNSPACED}]) | (?=[{UNSPACED}])")
# Far quicker to rule out than the scripts themselves.
MAYBE_UNSPACED = re.compile("[\u02ea\u02eb\u0e00-\u1bff\u2e80-\U0003ffff]")
_DICTIONARY_LETTER = rf"[[{IN_DICTIONARY}]--\d]"
_DICTIONARY_RUN = regex.compile(rf"({_DICTIONARY_LETTER}+(?: +{_DICTIONARY_LETTER}+)*)", regex.V1)
# Whisper's <|en|> and <|0.00|>, Qwen's opening, and the markers of other decoders.
_MODEL_TOKENS = regex.compile(
    r"<\|[^\s<>]{0,80}\|>|(?:\blanguage +[^\s<]{1,80} *)?<asr_text>|</?s>|<(?:pad|blank|sos/eos)>",
    regex.IGNORECASE,
)
_BRACKETS = {"[]", "<>", "()", "{}"}


def without_tags(tags: Iterable[str], replacement: str) -> TextChange:
    """Make the step that puts the replacement in place of these tags."""
    pattern = regex.compile(
        "|".join(map(_tag_pattern, sorted(tags, key=len, reverse=True))), regex.IGNORECASE
    )
    return lambda text: pattern.sub(f" {replacement} ", text)


def without_model_tokens(text: str) -> str:
    """Remove a decoder's own markers, such as Whisper's <|en|>."""
    return _MODEL_TOKENS.sub(" ", text) if "<" in text else text


def looks_like_a_pattern(tag: str) -> bool:
    """Tell whether a tag is meant as a pattern, as `Speaker *:` and `<.*>` are.

    Stars around a word, as in *laughs*, are meant as typed.
    """
    if re.search(r"\\[dsw\[(]|\.[*+]|\][*+]", tag):
        return True
    is_bracketed = tag[0] + tag[-1] in _BRACKETS
    return "*" in tag and not is_bracketed and not re.fullmatch(r"\*+(?:\w*|\w[\w ]*\*+)", tag)


def _tag_pattern(tag: str) -> str:
    """Make the pattern for a tag.

    Between brackets, a * stands for anything. A tag without them is never part of a word.
    """
    if len(tag) > 2 and tag[0] + tag[-1] in _BRACKETS:
        opening, closing = re.escape(tag[0]), re.escape(tag[-1])
        inside = rf"[^\n{opening}{closing}]{{0,80}}".join(map(re.escape, tag[1:-1].split("*")))
        return f"{opening} *{inside} *{closing}"
    before = r"(?<!\w)" if tag[0].isalnum() else ""
    after = r"(?!\w)" if tag[-1].isalnum() else ""
    return before + re.escape(tag) + after


def settle_apostrophes(choice: str) -> TextChange:
    """Make the step that gives apostrophes one shape, and then applies the choice."""
    replacement = {"split": " ", "remove": ""}.get(choice, "'")

    def change(text: str) -> str:
        text = _APOSTROPHE_SHAPE.sub("'", text)
        return _ELISION.sub("", text) if choice == "elision" else text.replace("'", replacement)

    return change


def settle_hyphens(choice: str) -> TextChange:
    """Make the step for hyphens between letters.

    Between digits they mark a range, which the punctuation step handles.
    """
    pattern = regex.compile(
        rf"[{_HYPHENS}](?<={_LETTER_WITH_MARKS}.)(?={_LETTER})(?:(?<!\d.)|(?!\d))", regex.V1
    )
    replacement = {"split": " ", "remove": "", "keep": "-"}[choice]
    return lambda text: pattern.sub(replacement, text)


def without_punctuation(
    keep_hyphens: bool, keep_gershayim: bool, keep_number_marks: bool
) -> TextChange:
    """Make the step that removes punctuation, except inside words and numbers."""
    inner = "['-]" if keep_hyphens else "'"
    kept = rf"(?<={_LETTER_WITH_MARKS}){inner}(?={_LETTER})|{_IN_NUMBER}"
    if keep_number_marks:
        kept += "|" + number_marks.KEPT
    if keep_gershayim:
        kept += "|" + INSIDE_ACRONYM.format("״")
    pattern = regex.compile(rf"[^\p{{L}}\s](?<={_PUNCTUATION})(?<!(?={kept}).)", regex.V1)
    return lambda text: pattern.sub(" ", _DASH_BEFORE_NUMBER.sub("-", text))


def split_unspaced(text: str) -> str:
    """Put spaces around each grapheme of a script that is written without them."""
    return _UNSPACED_GRAPHEME.sub(r" \g<0> ", text) if MAYBE_UNSPACED.search(text) else text


def split_into_dictionary_words(text: str) -> str:
    """Cut Thai, Lao, Khmer and Burmese into words, and other such scripts into characters.

    Their own spaces are ignored: writers put them between phrases, and some systems between words.
    """
    if not MAYBE_UNSPACED.search(text):
        return text
    from icu4py.breakers import WordBreaker

    parts = _DICTIONARY_RUN.split(text)
    parts[::2] = map(split_unspaced, parts[::2])
    if runs := "\n".join(parts[1::2]).replace(" ", ""):
        # The script chooses the dictionary, whichever language is named.
        parts[1::2] = " ".join(WordBreaker(runs, "th")).split("\n")
    return " ".join(parts)


def without_added_spaces(text: str) -> str:
    """Remove the spaces beside a script that is written without them."""
    return text if text.isascii() else _SPACE_BY_UNSPACED.sub("", text)


def without_phrases(phrases: Iterable[str]) -> TextChange:
    """Make the step that removes these whole words and phrases."""
    spaced = any_of(phrases).replace("\\ ", " +")
    pattern = re.compile(rf"(?<!\S)(?:{spaced})(?!\S)")

    def change(text: str) -> str:
        removed = 1
        while removed:  # "you uh know" holds a second filler once the first is gone
            text, removed = pattern.subn("", text)
        return text

    return change


def collapse_repetitions(text: str) -> str:
    """Keep one of a word that is said several times in a row."""
    return "\n".join(" ".join(_said_once(line.split())) for line in text.split("\n"))


def _said_once(words: list[str]) -> Iterable[str]:
    for before, word in itertools.pairwise(["", *words]):
        if word != before or not _is_stammer(word):
            yield word


def _is_stammer(word: str) -> bool:
    """Tell whether a repeat is a stammer. A digit or a Chinese character said twice is not."""
    return not regex.search(rf"[\d{UNSPACED}]", word) or bool(regex.search(r"\p{Latin}", word))
