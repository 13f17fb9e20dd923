"""NIST stm files: timed segments of a recording, each with its speaker."""

import math
import re

from typer_app.readers.files import File, fields
from typer_app.readers.nist_text import content_lines, transcript
from typer_app.readers.rows import LINE, ReadContext, Rows, RowValues
from typer_app.readers.schema import ATTRIBUTE_PREFIX
from typer_app.readers.timed.segments import IGNORE_MARK, Segment, segment_row, with_unique_ids

_LABELS = re.compile(r"<.*>")


def is_stm(file: File) -> bool:
    return file.suffix == ".stm" or file.mostly(r"^\s*(?:\S+\s+){3}\d+\.\d+\s+\d+\.\d+(?:\s|$)")


def read_stm(file: File, context: ReadContext) -> Rows:
    rows = [_row(file, number, line, context) for number, line in content_lines(file)]
    kept = [row for row in rows if not re.search(IGNORE_MARK, row.get("hypothesis", ""))]
    return Rows(with_unique_ids(kept))


def _row(file: File, number: int, line: str, context: ReadContext) -> RowValues:
    try:
        recording, channel, speaker, start, end, *words = fields(line)
        duration = float(end) - float(start)
    except ValueError:
        duration = math.nan
    if not 0 <= duration < math.inf:
        raise file.error(
            "this is not an stm segment, or it ends before it starts",
            "Write each line as: recording channel speaker start end words",
            number,
        )
    labels = words.pop(0)[1:-1] if words and _LABELS.fullmatch(words[0]) else ""
    segment = Segment(transcript(" ".join(words)), float(start), float(end), speaker)
    return segment_row(recording, channel, segment, context.text_role) | {
        "id": f"{recording}_{channel}_{start}_{end}",
        f"{ATTRIBUTE_PREFIX}labels": labels or None,
        LINE: number,
    }
