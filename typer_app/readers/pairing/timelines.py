"""Segments of one recording that cannot be put in a single order of time."""

from collections.abc import Sequence
from itertools import pairwise

from typer_app.errors import ScorecardError
from typer_app.readers.rows import FILE, Record, row_error
from typer_app.readers.timed.segments import Segment, take_turns
from typer_app.wording import quoted

_HOUR = 3600
_NEAR = 120  # seconds on either side of the hour
_REMEDIES = {
    "reference": "Several references for a recording must have the same segments, times and ids.",
    "hypothesis": "If they are different runs, ingest each by itself.",
}


def check_timeline(recording: str, rows: Sequence[Record], role: str) -> None:
    _check_transcribed_once(recording, rows, role)
    _check_hours(rows)


def _check_transcribed_once(recording: str, rows: Sequence[Record], role: str) -> None:
    """Files may each hold a part or a speaker of a recording, but not the same speech again."""
    tracks: dict[str | None, dict[str | None, list[Segment]]] = {}
    for row in rows:
        part = Segment(row[role] or "", row.get("start"), row.get("end"), row.get("speaker"))
        tracks.setdefault(row.get("channel"), {}).setdefault(row.get(FILE), []).append(part)
    for files in (files for files in tracks.values() if len(files) > 1):
        voices = [{part.speaker for part in parts} for parts in files.values()]
        is_one_each = sum(map(len, voices)) == len(files) == len(set().union(*voices))
        if not (is_one_each or take_turns(list(files.values()))):
            raise ScorecardError(
                f"the files cut the recording {quoted(recording)} into different segments",
                _REMEDIES[role],
                path=", ".join(map(str, files)),
            )


def _check_hours(rows: Sequence[Record]) -> None:
    """Excel shows 1:00:02.5 as 00:02.5, and saves it so in a CSV."""
    timed = [row for row in rows if row.get("start") is not None]
    if any(row["start"] >= _HOUR for row in timed):
        return
    for before, row in pairwise(timed):
        is_alike = before.get("channel") == row.get("channel") and before.get(FILE) == row.get(FILE)
        if is_alike and before["start"] > _HOUR - _NEAR and row["start"] < _NEAR:
            raise row_error(
                row,
                "the times start again after an hour, as when a spreadsheet leaves out the hours",
                "Save them as seconds or h:mm:ss. If they are right, sort the rows by time.",
            )
