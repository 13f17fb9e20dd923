"""Find the alternatives and optional words that are written into a transcript."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Literal, NamedTuple

from typer_app.errors import ScorecardError
from typer_app.text.tracing import CharacterRange

MAX_NESTING = 20
# Polars reads these two as well, to pick out the utterances that need parsing.
MAY_HAVE_GROUP = r"(?s)\{.*\s/\s"
OPTIONAL_WORD = r"\(([^\s()]+)\)"

_MARK = re.compile(r"[{}/](?:(?<!/)|(?<=\s/)(?=\s))")  # a brace, or a slash between spaces
_NOTHING_OR_OPTIONAL = re.compile(rf"(?<!\S)@(?!\S)|(?<!\w){OPTIONAL_WORD}(?!\w)")


class MarkupPart(NamedTuple):
    """A brace or slash of a group, an optional word, an @, or the text between them."""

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
    """Read a transcript from left to right. Braces come in pairs, with a slash between."""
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


def first_reading(text: str) -> tuple[str, list[CharacterRange]]:
    """Blank out the markup and all later alternatives, and find where the outermost groups stand.

    Every character that is kept also keeps its offset.
    """
    if "{" not in text:
        return text, []
    kept = [" "] * len(text)
    groups: list[CharacterRange] = []
    is_past_first: list[bool] = []  # for each open group
    group_start = 0
    for part in pieces(text, optional_words=False):
        if part.kind == "{":
            if not is_past_first:
                group_start = part.offset
            is_past_first.append(False)
        elif part.kind == "/":
            is_past_first[-1] = True
        elif part.kind == "}":
            is_past_first.pop()
            if not is_past_first:
                groups.append((group_start, part.offset + 1))
        elif not any(is_past_first):
            kept[part.offset : part.offset + len(part.text)] = part.text
    return "".join(kept), groups


def chosen_reading(text: str, offsets: Sequence[int]) -> str:
    """Give the reading whose tokens start at these offsets, without the markup of its groups."""
    offsets = sorted(offsets)
    kept = []
    depth = 0
    for kind, start, raw in pieces(text, optional_words=False):
        depth += (kind == "{") - (kind == "}")
        if not depth or bisect_left(offsets, start) < bisect_left(offsets, start + len(raw)):
            kept.append(raw)
    return " ".join(kept)


def _group_marks(text: str) -> list[int]:
    """Find the braces and slashes of groups. All others are text."""
    marks = []
    unclosed: list[list[int]] = []  # each an opening brace, then its slashes
    for mark in _MARK.finditer(text):
        at = mark.start()
        # In a group that sets its braces apart, one that touches a word is a Buckwalter letter.
        spaced = bool(unclosed) and _is_space(text, unclosed[-1][0] + 1)
        if mark[0] == "{" and (_is_space(text, at + 1) or not spaced):
            unclosed.append([at])
        elif mark[0] == "/" and unclosed:
            unclosed[-1].append(at)
        elif mark[0] == "}" and unclosed and (_is_space(text, at - 1) or not spaced):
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
    """Cut text without braces or slashes at its optional words, and at each @ in a group."""
    start = 0
    if optional_words or "@" in text:
        for match in _NOTHING_OR_OPTIONAL.finditer(text):
            is_markup = optional_words if match[1] else in_group
            if is_markup:
                yield MarkupPart("text", offset + start, text[start : match.start()])
                kind: Literal["optional", "nothing"] = "optional" if match[1] else "nothing"
                yield MarkupPart(kind, offset + match.start(), match[1] or "")
                start = match.end()
    yield MarkupPart("text", offset + start, text[start:])
