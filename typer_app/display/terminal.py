"""Blocks laid out for a terminal."""

import io
import shutil
from typing import Literal

from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.table import Table
from rich.text import Text

from typer_app.display.flat import BOLD_TONES, Blocks, Grid, flattened, printable
from typer_app.report.section import Bullets, Heading

_UNWRAPPED = 10_000
_GAP = 2
_STYLES = {
    "aside": "dim",
    "notice": "yellow",
    "alert": "red",
    "pass": "green",
    "fail": "red",
    "undecided": "yellow",
}
_LONGEST_WHOLE_WORD = 24


def laid_out(blocks: Blocks, *, on_screen: bool = False) -> str:
    """Lay the blocks out as text, with colour and wrapping only on a screen."""
    # Piped output keeps each sentence and row on one line, for grep.
    written = io.StringIO()
    width = shutil.get_terminal_size().columns if on_screen else _UNWRAPPED
    # In a notebook, Rich would show the text itself and give us none.
    console = Console(file=written, force_terminal=on_screen, force_jupyter=False, width=width)
    follows_heading = True
    for block in flattened(blocks):
        if not follows_heading:
            console.print()
        follows_heading = isinstance(block, Heading)
        if isinstance(block, Grid):
            _print_table(console, block)
        elif isinstance(block, Bullets):
            for item in block.items:
                lines = Text(printable(item, keep="\n")).wrap(console, console.width - 2)
                for at, line in enumerate(lines):
                    console.print(Text("  " if at else "- ") + line, soft_wrap=True)
        elif isinstance(block, Heading):
            console.print(Text(printable(block.text), "bold underline"))
        else:
            style = _STYLES.get(block.tone, "")
            if block.tone in BOLD_TONES:
                style = f"bold {style}"
            console.print(Text(printable(block.text), style))
    return written.getvalue()


def _print_table(console: Console, table: Grid) -> None:
    headers, *rows = ([printable(cell) for cell in row] for row in (table.headers, *table.rows))
    widths = _widths(headers, rows, console.width)
    if widths is None:
        # Too many columns for the screen: a field to a line.
        for row in rows:
            fields = (f"{header}: {cell}\n" for header, cell in zip(headers, row, strict=True))
            console.print(Text("".join(fields)))
        return
    grid = Table(box=box.SIMPLE, show_edge=False, pad_edge=False, padding=(0, 0, 0, 1))
    for at, (header, width) in enumerate(zip(headers, widths, strict=True)):
        side: Literal["left", "right"] = "left" if table.is_left(at) else "right"
        grid.add_column(Text(header), justify=side, overflow="fold", width=width)
    for row in rows:
        grid.add_row(*map(Text, row), style="bold" if table.has_total and row is rows[-1] else "")
    console.print(grid)


def _widths(headers: list[str], rows: list[list[str]], room: int) -> list[int] | None:
    """Fit the columns into the room, or give None if they cannot fit.

    Rich would cut dates and numbers in two. This wraps only between words, headers first.
    """
    columns = list(zip(headers, *rows, strict=True))
    widths = [max(1, *map(cell_len, column)) for column in columns]
    words = [
        min(_LONGEST_WHOLE_WORD, max(map(cell_len, " ".join(column).split()), default=1))
        for column in columns
    ]
    cells = [max(word, *map(cell_len, col[1:])) for word, col in zip(words, columns, strict=True)]
    room -= _GAP * (len(columns) - 1)
    for least in (cells, words):
        while sum(widths) > room:
            slack, at = max((widths[at] - least[at], at) for at in range(len(widths)))
            if slack <= 0:
                break
            widths[at] -= 1
    return widths if sum(widths) <= room else None
