"""A report's blocks as Markdown."""

import re

from typer_app.display.flat import BOLD_TONES, Blocks, Flat, flattened, printable
from typer_app.report.section import Bullets, Heading, Paragraph

_MARKDOWN = re.compile(r"[\\`*_\[\]<>|~&$#]|:(?=//)|^[-+=]|(?<=^\d)[.)](?= )")
# In a pull request, @name would notify someone, and a backslash does not stop that.
_MENTION = re.compile(r"(?<![A-Za-z0-9])@(?=[A-Za-z0-9])")


def as_markdown(blocks: Blocks) -> str:
    return "\n\n".join(map(_markdown, flattened(blocks)))


def _markdown(block: Flat) -> str:
    if isinstance(block, Heading):
        return f"### {_escaped(block.text)}"
    if isinstance(block, Paragraph):
        return f"**{_escaped(block.text)}**" if block.tone in BOLD_TONES else _escaped(block.text)
    if isinstance(block, Bullets):
        return "\n".join("- " + "  \n  ".join(map(_escaped, i.split("\n"))) for i in block.items)
    rule = [":--" if block.is_left(at) else "--:" for at in range(len(block.headers))]
    rows = [map(_escaped, block.headers), rule, *(map(_escaped, row) for row in block.rows)]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _escaped(text: str) -> str:
    return _MENTION.sub("@\u200b", _MARKDOWN.sub(r"\\\g<0>", printable(text).strip()))
