"""Text with no ids in it: one utterance a line, or one a file."""

import re

from typer_app.readers.files import File
from typer_app.readers.rows import FORMER_TEXT, ReadContext, Rows, numbered_lines, placed
from typer_app.readers.schema import Transcripts

_MAY_BE_LABELLED = re.compile(r"\s*(?:[^\w\s]|\d|.{1,40}:)")


def read_lines(file: File, context: ReadContext) -> Transcripts:
    """Read an utterance from each line. A blank line is one with no words."""
    frame = numbered_lines(file).rename({"text": context.text_role})
    if frame.is_empty():
        raise file.error("it is empty")
    return Transcripts(placed(frame, str(file.path)), str(file.path), "lines", notes=file.notes)


def read_text(file: File, context: ReadContext) -> Rows:
    """Read the whole file as one utterance."""
    lines = [line.strip() for _, line in file.filled_lines()]
    return Rows([{"id": file.label} | as_one_text(lines, context.text_role)])


def as_one_text(lines: list[str], role: str) -> dict[str, str]:
    """Join lines into one text.

    Lines that may open with a label or a time stay lines, for `remove_patterns` to work on.
    """
    if any(_MAY_BE_LABELLED.match(line) for line in lines):
        return {role: "\n".join(lines), FORMER_TEXT: " ".join(lines)}
    return {role: " ".join(lines)}
