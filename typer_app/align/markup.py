"""Find the alternatives and optional words that are written into a transcript."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Literal, NamedTuple

from typer_app.errors import ScorecardError

MAX_NESTING = 20
# Polars reads these two as well, to pick out the utterances that need parsing.
MAY_HAVE_GROUP = r"(?s)\{.*\s/\s"
OPTIONAL_WORD = r"\(([^\s()]+)\)"

_MARK = re.compile(r"[{}/](?:(?<!/)|(?<=\s/)(?=\s))")  # a brace, or a slash between spaces
_NOTHING_OR_OPTIONAL = re.compile(rf"(?<!\S)@(?!\S)|(?<!\w){OPTIONAL_WORD}(?!\w)")


class MarkupPart(NamedTuple):
    kind: Literal["text", "optional", "nothing", "{", "/", "}"]
    offset: int
    text: str = ""


@contextmanager
def naming(place: str) -> Iterator[None]:
    """Say in which utterance a fault was found."""
    try:
        yield
    except ScorecardError as error:
        raise ScorecardError(f"In {place}, {error.cause}.", error.remedy) from None


def pieces(text: str, optional_words: bool) -> Iterator[MarkupPart]:
    """The transcript from left to right. Braces come in pairs, with a slash between."""
    depth = start = 0
    for mark in _group_marks(text):
        yield from _between_marks(text[start:mark], start, depth > 0, optional_words)
        start = mark + 1
        match text[mark]:
            case "{":
                depth += 1
                yield MarkupPart("{", mark)
            case "}":
                depth -= 1
                yield MarkupPart("}", mark)
            case _:
                yield MarkupPart("/", mark)
        if depth > MAX_NESTING:
            raise ScorecardError(
                f"alternatives are nested more than {MAX_NESTING} deep",
                "List the readings side by side: { a / b / c }.",
            )
    yield from _between_marks(text[start:], start, False, optional_words)


def as_read(text: str, offsets: Sequence[int]) -> str:
    """The text without the markup of its groups, and without the branches that hold no offset."""
    offsets = sorted(offsets)
    kept = []
    depth = 0
    for kind, start, written in pieces(text, optional_words=False):
        depth += (kind == "{") - (kind == "}")
        if not depth or bisect_left(offsets, start) < bisect_left(offsets, start + len(written)):
            kept.append(written)
    return " ".join(kept)


def _group_marks(text: str) -> list[int]:
    """Where the braces and slashes of groups are. All others are text."""
    marks = []
    unclosed: list[list[int]] = []  # each an opening brace, then its slashes
    for found in _MARK.finditer(text):
        at = found.start()
        # In a group that sets its braces apart, one that touches a word is a Buckwalter letter.
        spaced = bool(unclosed) and _is_space(text, unclosed[-1][0] + 1)
        if found[0] == "{" and (_is_space(text, at + 1) or not spaced):
            unclosed.append([at])
        elif found[0] == "/" and unclosed:
            unclosed[-1].append(at)
        elif found[0] == "}" and unclosed and (_is_space(text, at - 1) or not spaced):
            group = unclosed.pop()
            if len(group) > 1:
                marks += [*group, at]
    for brace, *slashes in unclosed:
        if slashes:
            raise ScorecardError(
                f"the alternatives that open at character {brace + 1} are never closed",
                "Write them as { a / b }, with spaces around the braces and the slash.",
            )
    return sorted(marks)


def _is_space(text: str, at: int) -> bool:
    return text[at : at + 1].isspace()


def _between_marks(
    text: str, offset: int, in_group: bool, optional_words: bool
) -> Iterator[MarkupPart]:
    start = 0
    if optional_words or "@" in text:
        for found in _NOTHING_OR_OPTIONAL.finditer(text):
            if optional_words if found[1] else in_group:
                yield MarkupPart("text", offset + start, text[start : found.start()])
                kind: Literal["optional", "nothing"] = "optional" if found[1] else "nothing"
                yield MarkupPart(kind, offset + found.start(), found[1] or "")
                start = found.end()
    yield MarkupPart("text", offset + start, text[start:])
