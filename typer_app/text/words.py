"""Steps that settle where words begin and end, and which words are left out."""

import itertools
import re
from collections.abc import Iterable

import regex

from typer_app.text.letters import UNSPACED, Change, any_of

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
_MAYBE_UNSPACED = re.compile(
    "[\u02ea\u02eb\u0e00-\u1bff\u2e80-\U0003ffff]"
)  # far quicker to rule out


def without_tags(tags: Iterable[str], replacement: str) -> Change:
    pattern = regex.compile(
        "|".join(map(_tag_pattern, sorted(tags, key=len, reverse=True))), regex.IGNORECASE
    )
    return lambda text: pattern.sub(f" {replacement} ", text)


def _tag_pattern(tag: str) -> str:
    """Between brackets, a * stands for anything. A tag without them is never part of a word."""
    if len(tag) > 2 and tag[0] + tag[-1] in {"[]", "<>", "()", "{}"}:
        opening, closing = re.escape(tag[0]), re.escape(tag[-1])
        inside = rf"[^\n{opening}{closing}]{{0,80}}".join(map(re.escape, tag[1:-1].split("*")))
        return f"{opening} *{inside} *{closing}"
    return r"(?<!\w)" * tag[0].isalnum() + re.escape(tag) + r"(?!\w)" * tag[-1].isalnum()


def settle_apostrophes(choice: str) -> Change:
    replacement = {"split": " ", "remove": ""}.get(choice, "'")

    def change(text: str) -> str:
        text = _APOSTROPHE_SHAPE.sub("'", text)
        return _ELISION.sub("", text) if choice == "elision" else text.replace("'", replacement)

    return change


def settle_hyphens(choice: str) -> Change:
    """Hyphens between letters. Between digits they mark a range, which is punctuation's affair."""
    pattern = regex.compile(
        rf"[{_HYPHENS}](?<={_LETTER_WITH_MARKS}.)(?={_LETTER})(?:(?<!\d.)|(?!\d))", regex.V1
    )
    replacement = {"split": " ", "remove": "", "keep": "-"}[choice]
    return lambda text: pattern.sub(replacement, text)


def without_punctuation(keep_hyphens: bool) -> Change:
    inner = "['-]" if keep_hyphens else "'"
    kept = rf"(?<={_LETTER_WITH_MARKS}){inner}(?={_LETTER})|{_IN_NUMBER}"
    pattern = regex.compile(rf"[^\p{{L}}\s](?<={_PUNCTUATION})(?<!(?={kept}).)", regex.V1)
    return lambda text: pattern.sub(" ", _DASH_BEFORE_NUMBER.sub("-", text))


def split_unspaced(text: str) -> str:
    return _UNSPACED_GRAPHEME.sub(r" \g<0> ", text) if _MAYBE_UNSPACED.search(text) else text


def without_phrases(phrases: Iterable[str]) -> Change:
    spaced = any_of(phrases).replace("\\ ", " +")
    pattern = re.compile(rf"(?<!\S)(?:{spaced})(?!\S)")

    def change(text: str) -> str:
        removed = 1
        while removed:  # "you uh know" holds a second filler once the first is gone
            text, removed = pattern.subn("", text)
        return text

    return change


def collapse_repetitions(text: str) -> str:
    return "\n".join(" ".join(_said_once(line.split())) for line in text.split("\n"))


def _said_once(words: list[str]) -> Iterable[str]:
    for word, run in itertools.groupby(words):
        # A digit said twice, or a doubled Chinese character, is not a stammer.
        is_stammer = not regex.search(rf"[\d{UNSPACED}]", word) or regex.search(r"\p{Latin}", word)
        yield from [word] if is_stammer else run
