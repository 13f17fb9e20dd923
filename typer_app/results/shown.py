"""How a result shows itself at a prompt and in a notebook."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from typer_app.display.flat import Flat, Grid, flattened
from typer_app.report.section import Block, Paragraph, Section

if TYPE_CHECKING:
    from typer_app.store.queries.score import WorstUtterance

_MOST_ROWS = 15


class Shown:
    """A result that shows its answer, and not its fields. Declare it with `repr=False`."""

    def _short_form(self) -> Sequence[Block | Section | Grid]:
        """Give the blocks to show. Those up to the first table hold a report's answer."""
        return list(up_to_first_table(self.blocks))  # type: ignore[attr-defined]

    def _details(self) -> Sequence[Block]:
        """Give what a notebook has room for below the short form."""
        return ()

    def _quoted(self) -> Sequence[WorstUtterance]:
        return ()

    def __repr__(self) -> str:
        from typer_app.display.terminal import laid_out

        lines = laid_out(self._short_form()).splitlines()
        return "\n".join(line.rstrip() for line in lines if line.strip())

    def _repr_html_(self) -> str:
        from typer_app.display.notebook import as_html

        return as_html([*self._short_form(), *self._details()], self._quoted())


def up_to_first_table(blocks: Sequence[Block | Section]) -> Iterator[Flat]:
    """Give the blocks up to and with the first table, which is cut short if it is long."""
    for block in flattened(blocks):
        if isinstance(block, Grid):
            yield _shortened(block)
            return
        if not isinstance(block, Paragraph) or block.tone != "aside":
            yield block


def _shortened(table: Grid) -> Grid:
    if len(table.rows) <= _MOST_ROWS:
        return table
    gap = ["…", *("" for _ in table.headers[1:])]
    return replace(table, rows=[*table.rows[: _MOST_ROWS - 3], gap, *table.rows[-2:]])
