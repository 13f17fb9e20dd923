"""NIST stm references: timed segments of a recording, each with its speaker."""

import math
import re
from typing import Any

from typer_app.readers.files import File, fields, most
from typer_app.readers.rows import LINE, source_of, text_role
from typer_app.readers.shape import ATTRIBUTE_PREFIX, Side, Transcripts
from typer_app.readers.toolkits.nist_text import content_lines, transcript

# A segment takes the timed words of its track whose midpoints lie in [OPENS, CLOSES).
TRACK, OPENS, CLOSES = "@track", "@opens", "@closes"

_IGNORED = "IGNORE_TIME_SEGMENT_IN_SCORING"
_LABELS = re.compile(r"<.*>")


def is_stm(file: File) -> bool:
    return file.suffix == ".stm" or most(file, r"^\s*(?:\S+\s+){3}\d+\.\d+\s+\d+\.\d+(?:\s|$)")


def track_of(recording: str, channel: str) -> str:
    return f"{recording} {channel}".lower()


def read_stm(file: File, side: Side) -> Transcripts:
    segments = [_segment(file, number, line, side) for number, line in content_lines(file)]
    previous: dict[str, dict[str, Any]] = {}
    # As in sclite, a word in a pause joins the next segment and the last one takes what is left.
    for segment in sorted(segments, key=lambda segment: segment["@start"]):
        segment[OPENS], segment[CLOSES] = -math.inf, math.inf
        if before := previous.get(segment[TRACK]):
            segment[OPENS] = before[CLOSES] = max(before[OPENS], before["@end"])
        previous[segment[TRACK]] = segment
    rows = [segment for segment in segments if _IGNORED not in segment[text_role(side)].upper()]
    ignored = len(segments) - len(rows)
    note = f"{file.path}: left out {ignored} segment(s) marked {_IGNORED}."
    return source_of(file, "stm", rows, notes=(note,) if ignored else ())


def _segment(file: File, number: int, line: str, side: Side) -> dict[str, Any]:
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
    return {
        "id": f"{recording}_{channel}_{start}_{end}",
        text_role(side): transcript(" ".join(words)),
        "speaker": speaker,
        "recording": recording,
        "duration": round(duration, 6),
        f"{ATTRIBUTE_PREFIX}labels": labels or None,
        TRACK: track_of(recording, channel),
        "@start": float(start),
        "@end": float(end),
        LINE: number,
    }
