"""What a report is made of. The terminal, Markdown and the site each render these blocks."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

from typer_app.messages import Text, sentences

if TYPE_CHECKING:
    from typer_app.store.query import QueryResult

Record = Mapping[str, Any]
Tone = Literal["plain", "lead", "answer", "aside", "notice", "alert", "pass", "fail", "undecided"]


@dataclass(frozen=True)
class Term:
    """Words that the site explains in place, from the glossary's entry `key`."""

    key: str
    text: str = ""

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class Link:
    """Words that lead, on the site, to a dated scorecard or to one of its languages."""

    text: str
    scoring_id: int
    language: str | None = None
    anchor: str = ""

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class Tag:
    """A verdict or a gate's outcome. `kind` is its name in JSON."""

    kind: str
    text: str

    def __str__(self) -> str:
        return self.text


Words = str | Term | Link | Tag


@dataclass(frozen=True)
class Heading:
    text: str


class Paragraph:
    """Running text. An empty paragraph is left out, so a part may be None."""

    def __init__(self, *parts: Words | None, tone: Tone = "plain") -> None:
        self.parts = [part for part in parts if part]
        self.tone = tone

    @property
    def text(self) -> Text:
        return sentences(*self.parts, separator="")


@dataclass(frozen=True)
class Bullets:
    items: Sequence[str]


@dataclass(frozen=True)
class Cell:
    words: Words
    detail: str = ""  # such as an interval: under the words on a page, after them in a terminal
    value: float | None = None  # to sort by
    is_main: bool = False
    warnings: Sequence[str] = ()


@dataclass(frozen=True)
class Column:
    heading: str
    cell: Callable[[Record], Cell] = field(repr=False)  # the site's cache keys hold the repr
    kind: Literal["name", "text", "prose", "number"] = "text"
    is_minor: bool = False  # a terminal has no room for it


@dataclass(frozen=True)
class Table:
    """One query's rows, in its order."""

    label: str  # for screen readers
    result: QueryResult
    columns: Sequence[Column]
    totals: int = 0  # how many of the last rows sum up the others
    suffix: str = ""  # tells apart the downloads of one query on one page
    foot: Sequence[Record] = ()  # sums from another query, which is published beside this one
    shows: Callable[[Record], bool] | None = field(default=None, repr=False)  # the download has all
    is_download: bool = False  # the site offers its file and its SQL, and does not draw it

    @classmethod
    def of_rows(
        cls, label: str, rows: Iterable[Record], columns: Sequence[Column], totals: int = 0
    ) -> Table:
        """Make a table of rows that no query gives. It has no download and no SQL."""
        from typer_app.store.query import QueryResult

        return cls(label, QueryResult("", "", [], [dict(row) for row in rows]), columns, totals)

    @property
    def rows(self) -> Sequence[Record]:
        return [row for row in self.result.rows if self.shows is None or self.shows(row)]


Block = Heading | Paragraph | Bullets | Table


@dataclass(frozen=True)
class Section:
    """Blocks under a title. On the site it is a fold, drawn by `sections/ID.html`, if any."""

    id: str
    title: str
    blocks: Sequence[Block]
    gist: Words = ""  # beside the title, while the fold is closed

    @property
    def tables(self) -> dict[str, Table]:
        return {block.result.name: block for block in self.blocks if isinstance(block, Table)}


def has_content(block: Block) -> bool:
    if isinstance(block, Table):
        return bool(block.rows)
    return bool(block.items if isinstance(block, Bullets) else block.text)


def present(sections: Iterable[Section | None]) -> list[Section]:
    return [section for section in sections if section]
