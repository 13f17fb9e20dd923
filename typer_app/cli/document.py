"""What a command prints, as blocks that suit a terminal and Markdown alike."""

import re
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

# Control characters drive a terminal, and direction overrides reorder the text around them.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_MARKDOWN = re.compile(r"[\\`*_\[\]<>|~&$#]|:(?=//)|^[-+=]|(?<=^\d)[.)](?= )")
_UNWRAPPED = 10_000


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Paragraph:
    text: str
    style: str = ""  # rich's, for a terminal


@dataclass(frozen=True)
class Bullets:
    items: Sequence[str]


@dataclass(frozen=True)
class Table:
    headers: Sequence[str]
    rows: Sequence[Sequence[str]]
    align: str  # l or r for each column; columns beyond it are right-aligned
    has_total: bool = False

    def is_left(self, column: int) -> bool:
        return self.align[column : column + 1] == "l"


Block = Heading | Paragraph | Bullets | Table
Blocks = Iterable[Block]


def printable(text: str, keep: str = "") -> str:
    return _UNPRINTABLE.sub(
        lambda found: found[0] if found[0] in keep else ascii(found[0])[1:-1], text
    )


def as_markdown(blocks: Blocks) -> str:
    return "\n\n".join(map(_markdown, filter(_has_content, blocks)))


def print_for_terminal(blocks: Blocks) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table as Grid
    from rich.text import Text

    # Piped output keeps each sentence and row on one line, for grep.
    console = Console(width=None if sys.stdout.isatty() else _UNWRAPPED)
    follows_heading = True
    for block in filter(_has_content, blocks):
        if not follows_heading:
            console.print()
        follows_heading = isinstance(block, Heading)
        if isinstance(block, Table):
            grid = Grid(box=box.SIMPLE, show_edge=False, pad_edge=False, collapse_padding=True)
            for at, header in enumerate(block.headers):
                justify = "left" if block.is_left(at) else "right"
                grid.add_column(Text(printable(header)), justify=justify, overflow="fold")  # type: ignore[arg-type]
            for row in block.rows:
                style = "bold" if block.has_total and row is block.rows[-1] else ""
                grid.add_row(*(Text(printable(cell)) for cell in row), style=style)
            console.print(grid)
        elif isinstance(block, Bullets):
            for item in block.items:
                lines = Text(printable(item, keep="\n")).wrap(console, console.width - 2)
                for at, line in enumerate(lines):
                    console.print(Text("  " if at else "- ") + line, soft_wrap=True)
        else:
            style = "bold underline" if isinstance(block, Heading) else block.style
            console.print(Text(printable(block.text), style))


def _has_content(block: Block) -> bool:
    if isinstance(block, Table):
        return bool(block.rows)
    return bool(block.items if isinstance(block, Bullets) else block.text)


def _markdown(block: Block) -> str:
    if isinstance(block, Heading):
        return f"### {_escaped(block.text)}"
    if isinstance(block, Paragraph):
        return f"**{_escaped(block.text)}**" if "bold" in block.style else _escaped(block.text)
    if isinstance(block, Bullets):
        return "\n".join("- " + "  \n  ".join(map(_escaped, i.split("\n"))) for i in block.items)
    rule = [":--" if block.is_left(at) else "--:" for at in range(len(block.headers))]
    rows = [map(_escaped, block.headers), rule, *(map(_escaped, row) for row in block.rows)]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _escaped(text: str) -> str:
    return _MARKDOWN.sub(r"\\\g<0>", printable(text).strip())
