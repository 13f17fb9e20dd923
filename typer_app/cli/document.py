"""What a command prints, as blocks that suit a terminal and Markdown alike."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

# Control characters drive a terminal, and direction overrides reorder the text around them.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_MARKDOWN = re.compile(r"[\\`*_\[\]<>|~&$#]|:(?=//)|^[-+=]|(?<=^\d)[.)](?= )")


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
    return "\n\n".join(map(_markdown, filter(has_content, blocks)))


def has_content(block: Block) -> bool:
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
