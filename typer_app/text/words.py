"""Steps that settle where words begin and end, and which words are left out."""

import itertools
import re
from collections.abc import Iterable

import regex

from typer_app.text.letters import UNSPACED, Change, any_of, drop_lone_joiners

INAUDIBLE = "[inaudible]"
# Stands for INAUDIBLE between steps. As a noncharacter, no step takes it for punctuation.
GAP = "\ufdd0"

APOSTROPHES = "'’‘‛ʼ`´′׳"
_HYPHENS = r"\-‐‑"
_IN_WORD = rf"[[\p{{L}}\p{{M}}\p{{N}}\u200c\u200d]--[{UNSPACED}]]"
_VOWELS = "aeiouɛɔàáâǎèéêěìíîǐòóôǒùúûǔ"
_APOSTROPHE_SHAPE = re.compile(f"[{APOSTROPHES[1:]}]")
_ELISION = regex.compile(
    rf"(?<=[\p{{Latin}}--[{_VOWELS}]])(?:' +| +'(?=\w+(?![\w'])))(?=[{_VOWELS}])|(?<=[ߴߵ]) +(?=[ߊ-ߐ])",
    regex.V1 | regex.IGNORECASE,
)
_PUNCTUATION = r"[[\p{P}\p{Extended_Pictographic}\p{Emoji_Modifier}<>|~^♩-♯]--[%‰\p{L}]]"
# What may stand before a minus sign. After anything else it is a dash, as in 10-12 or 3年-5年.
_BEFORE_SIGN = (
    rf"(?:(?<!\S)|(?<=[\p{{Ps}}\p{{Pi}}\"=:;,、]|(?<!\d)\p{{Sc}})"
    rf"|(?<=[{UNSPACED}])(?<!\d[{UNSPACED}]{{1,2}}))"
)
_DASH_BEFORE_NUMBER = regex.compile(r"–(?=\p{Sc}?\.?\d)")
_IN_NUMBER = (
    r"(?<=\d)[.,](?=\d)"
    r"|(?<=(?<!\S)[-+\p{Sc}\p{Ps}]*)\.(?=\d++(?!\p{Latin}{3}))"
    rf"|{_BEFORE_SIGN}-(?=\p{{Sc}}?\.?\d++(?!\p{{Latin}}{{3}}))"
)
_UNSPACED_GRAPHEME = regex.compile(rf"(?=[{UNSPACED}])(?!\d)\X")
_ANY_UNSPACED = regex.compile(rf"[{UNSPACED}]")


def without_tags(tags: Iterable[str], replacement: str) -> Change:
    pattern = regex.compile(
        "|".join(map(_tag_pattern, sorted(tags, key=len, reverse=True))), regex.IGNORECASE
    )
    return lambda text: pattern.sub(f" {replacement} ", text)


def _tag_pattern(tag: str) -> str:
    """A * inside a tag stands for anything up to its end; a tag is never part of a word."""
    spaces = "" if tag[0] in "[<({" else " "
    anything = rf"[^\n{spaces}\[\]<>(){{}}]{{0,80}}"
    body = anything.join(regex.escape(part, literal_spaces=True) for part in tag[1:].split("*"))
    if tag.endswith("*") and tag.startswith("*"):
        body = body.removesuffix(anything) + r"\*" * (len(tag) > 1)
    start = r"(?<!\w)" if tag[0].isalnum() else ""
    end = r"(?!\w)" if tag[-1].isalnum() else ""
    return start + regex.escape(tag[0]) + body + end


def settle_apostrophes(choice: str) -> Change:
    replacement = {"split": " ", "remove": ""}.get(choice, "'")

    def change(text: str) -> str:
        text = _APOSTROPHE_SHAPE.sub("'", text)
        return (
            _ELISION.sub(_closed_up, text)
            if choice == "elision"
            else text.replace("'", replacement)
        )

    return change


def _closed_up(found: regex.Match[str]) -> str:
    return found[0].strip()


def settle_hyphens(choice: str) -> Change:
    """Hyphens between letters. Between digits they mark a range, which is punctuation's affair."""
    pattern = regex.compile(
        rf"[{_HYPHENS}](?<={_IN_WORD}.)(?={_IN_WORD})(?:(?<!\d.)|(?!\d))", regex.V1
    )
    replacement = {"split": " ", "remove": "", "keep": "-"}[choice]
    return lambda text: pattern.sub(replacement, text)


def without_punctuation(keep_hyphens: bool) -> Change:
    inner = "['-]" if keep_hyphens else "'"
    kept = rf"(?<={_IN_WORD}){inner}(?={_IN_WORD})|{_IN_NUMBER}"
    pattern = regex.compile(rf"{_PUNCTUATION}(?<!(?={kept}).)", regex.V1)
    return lambda text: drop_lone_joiners(pattern.sub(" ", _DASH_BEFORE_NUMBER.sub("-", text)))


def split_unspaced(text: str) -> str:
    return _UNSPACED_GRAPHEME.sub(r" \g<0> ", text) if _ANY_UNSPACED.search(text) else text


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
