"""A report's blocks, with each table flattened into a grid of text."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from typer_app.report import section
from typer_app.report.section import Bullets, Cell, Heading, Paragraph, Section, has_content
from typer_app.wording import joined

# Control characters drive a terminal, and direction overrides reorder the text around them.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
BOLD_TONES = ("lead", "answer", "alert", "pass", "fail", "undecided")


@dataclass(frozen=True)
class Grid:
    headers: Sequence[str]
    rows: Sequence[Sequence[str]]
    align: str  # l or r for each column; columns beyond it are right-aligned
    has_total: bool = False

    def is_left(self, column: int) -> bool:
        return self.align[column : column + 1] == "l"


Flat = Heading | Paragraph | Bullets | Grid
Blocks = Iterable[section.Block | Section | Grid | None]


def printable(text: str, keep: str = "") -> str:
    """Write control characters as escapes, apart from those in `keep`."""
    return _UNPRINTABLE.sub(
        lambda control: control[0] if control[0] in keep else ascii(control[0])[1:-1], text
    )


def flattened(blocks: Blocks) -> Iterator[Flat]:
    """Open sections and tables out into plain blocks, and leave out those that are empty."""
    for block in blocks:
        if isinstance(block, Section):
            yield from flattened([Heading(block.title), *block.blocks])
        elif isinstance(block, Grid):
            if block.rows:
                yield block
        elif block and has_content(block):
            yield from _with_warnings(block) if isinstance(block, section.Table) else [block]


def _with_warnings(table: section.Table) -> Iterator[Flat]:
    """Give a table as a grid, and below it one line for all the rows that share a warning."""
    columns = [column for column in table.columns if not column.is_minor]
    rows = [[column.cell(row) for column in columns] for row in (*table.rows, *table.foot)]
    yield Grid(
        [column.heading for column in columns],
        [list(map(_written, cells)) for cells in rows],
        "".join("r" if column.kind == "number" else "l" for column in columns),
        has_total=bool(table.totals or table.foot),
    )
    warned: dict[str, list[str]] = {}
    for cells in rows:
        for warning in (warning for cell in cells for warning in cell.warnings):
            warned.setdefault(warning, []).append(str(cells[0].words))
    if warned:
        yield Bullets([f"{joined(names)}: {warning}" for warning, names in warned.items()])


def _written(cell: Cell) -> str:
    return f"{cell.words} ({cell.detail})" if cell.detail else str(cell.words)
