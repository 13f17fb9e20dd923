"""Tell a reviewer's mark, such as `ok` or `n/a`, from a transcript."""

import tomllib
import unicodedata
from functools import cache
from importlib import resources
from typing import Literal

import regex

MarkKind = Literal["blank", "approval", "remark"]

_LONGEST_MARK = 60  # characters
_TAG = regex.compile(r"\[[^\]]*\]|<[^>]*>")
_CROSS = regex.compile("[✗✘✕✖×❌❎☒👎🚫]")
_SPREADSHEET_ERROR = regex.compile(r"#[\p{Lu}/0]+[!?]|Err:\d+")
_IGNORED = regex.compile(r"[\p{M}\p{Cf}ـ]")


def mark_of(cell: str) -> MarkKind | None:
    """Say which kind of mark the whole cell is, if it is made of marks alone."""
    if _SPREADSHEET_ERROR.fullmatch(cell):
        return "remark"
    if not (words := words_of(cell)):
        return "remark" if _CROSS.search(cell) else "blank"
    if len(words) > _LONGEST_MARK:
        return None
    mark = next((kind for kind, known in _patterns().items() if known.fullmatch(words)), None)
    # [inaudible] and <noise> are how a transcript says so.
    return None if mark == "remark" and _TAG.fullmatch(cell) else mark


def words_of(text: str) -> str:
    """Give a text's words without case, accents or punctuation, each followed by a space."""
    bare = _IGNORED.sub("", unicodedata.normalize("NFKD", text).casefold())
    return "".join(f"{word} " for word in regex.findall(r"[\p{L}\p{N}]+", bare))


@cache
def _patterns() -> dict[MarkKind, regex.Pattern[str]]:
    """Match a run of marks, as in "ok, no change". Each kind allows the milder ones beside it."""
    text = resources.files(__package__).joinpath("review_marks.toml").read_text("utf-8")
    languages = tomllib.loads(text).values()
    kinds: tuple[MarkKind, ...] = ("blank", "approval", "remark")
    patterns, phrases = {}, list[str]()
    for kind in kinds:
        phrases += [words_of(phrase) for lists in languages for phrase in lists.get(kind, ())]
        patterns[kind] = regex.compile(r"\L<phrases>{1,3}", phrases=phrases)
    return patterns
