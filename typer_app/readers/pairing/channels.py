"""Place one recording's hypothesis on its references' channels and timeline."""

import json
import math
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from typer_app.errors import ScorecardError
from typer_app.readers.rows import FILE, PIECES, Record, row_error
from typer_app.readers.schema import Trait, Transcripts
from typer_app.readers.timed.ctm import MIDPOINTS
from typer_app.readers.timed.segments import (
    IGNORE_MARK,
    Segment,
    in_order,
    joined,
    mixed,
    spaced,
    take_turns,
)
from typer_app.wording import listed, quoted

ROW = "@row"  # of the reference, where a hypothesis needs no sharing out

Channel = str | None

_HOUR = 3600
_NEAR_THE_HOUR = 120  # seconds on either side of the hour
_IF_CUT_TWICE = {
    "reference": "Several references for a recording must have the same segments, times and ids.",
    "hypothesis": "If they are different runs, ingest each by itself.",
}


class Heard(NamedTuple):
    hypotheses: list[Record]
    extra: list[str]
    notes: list[str]


def hypotheses_of(name: str, rows: list[Record], segments: list[Record], run: Transcripts) -> Heard:
    heard, said = _by_channel(rows), _by_channel(segments)
    result = Heard([], [], [])
    matches = _matching_channels(heard, said, run.traits)
    if matches is None:
        tracks: dict[Channel, tuple[list[Channel], list[Record]]] = {None: (list(heard), segments)}
    else:
        tracks = {theirs: ([ours], said[theirs]) for ours, theirs in matches.items()}
        result.extra.extend(f"{name}_{channel}" for channel in heard if channel not in matches)
        if pairs := [f"{a} with {b}" for a, b in matches.items() if _key(a) != _key(b)]:
            result.notes.append(f"The channels were paired in order: {', '.join(pairs)}.")
    for channel, (ours, own) in tracks.items():
        first = heard[ours[0]][0]
        if all(row["hypothesis"] is None for each in ours for row in heard[each]):
            continue
        if len(ours) == 1 and first.get(MIDPOINTS) and all(_is_timed(each) for each in own):
            result.hypotheses.extend(_as_sclite_cuts(first, own))
            continue
        pieces = mixed({each: _pieces(heard[each]) for each in ours})
        ignored = filter(_is_ignored, filter(_is_timed, _with_ignored(own)))
        spans = [(each["start"], each["end"]) for each in ignored]
        if spans and any(piece.start is None for piece in pieces):
            result.notes.append(
                "A hypothesis without times cannot be cleared of the segments marked to be "
                "ignored, so its words there count as insertions."
            )
        record = _record(_outside(pieces, spans))
        if len(scored := [each for each in own if not _is_ignored(each)]) < 2:
            result.hypotheses.append(record | {ROW: (scored or own)[0][ROW]})
        else:
            language = first.get("detected_language")
            place = {"recording": name, "channel": channel, "detected_language": language}
            result.hypotheses.append(record | place)
    return result


def _by_channel(rows: list[Record]) -> dict[Channel, list[Record]]:
    channels: dict[Channel, list[Record]] = {}
    for row in rows:
        channels.setdefault(row.get("channel"), []).append(row)
    return channels


def _key(channel: Channel) -> str:
    label = (channel or "").lower()
    return {"a": "1", "b": "2"}.get(label, label)


def _matching_channels(
    heard: dict[Channel, list[Record]], said: dict[Channel, list[Record]], traits: Trait
) -> dict[Channel, Channel] | None:
    """Which of the references' channels each of ours is. None if they all go together."""
    if None in heard or None in said:
        return None
    by_key = {_key(channel): channel for channel in said}
    alike = {ours: by_key[_key(ours)] for ours in heard if _key(ours) in by_key}
    if len(heard) == len(said) > len(alike) and len(said) > 1:
        return dict(zip(sorted(heard, key=_key), sorted(said, key=_key), strict=True))
    if Trait.NAMED_BY_FILE not in traits:  # its labels were written to match the references'
        return alike if alike or Trait.TIMED_WORDS in traits else None
    if len(said) > 1:
        return alike or None
    (segments,) = said.values()
    if len({segment.get("speaker") for segment in segments}) > 1:
        return None
    raise row_error(
        next(iter(heard.values()))[0],
        f"it has the channels {listed([*map(str, heard)])}, and its references have one, "
        f"{quoted(str(*said))}",
        "Say which to score with --column hypothesis=1, or score both with "
        "--column hypothesis=1+2.",
    )


def _pieces(rows: list[Record]) -> list[Segment]:
    if len(rows) == 1 and rows[0].get(PIECES):
        return [Segment(*piece) for piece in json.loads(rows[0][PIECES])]
    parts = (
        Segment(row["hypothesis"] or "", row.get("start"), row.get("end"), row.get("speaker"))
        for row in rows
    )
    return spaced(in_order(parts))


def _record(pieces: Sequence[Segment]) -> Record:
    text, turns = joined(pieces)
    return {"hypothesis": text, "hypothesis_turns": turns}


def _is_timed(segment: Record) -> bool:
    return segment.get("start") is not None and segment.get("end") is not None


def _is_ignored(segment: Record) -> bool:
    return ROW not in segment or bool(re.search(IGNORE_MARK, segment["reference"] or ""))


def _with_ignored(segments: list[Record]) -> list[Record]:
    """A stored test set has only the times of the segments that it left out."""
    spans = (span for segment in segments for span in segment.get("ignored") or ())
    return segments + [{"start": span["start_time"], "end": span["end_time"]} for span in spans]


def _outside(pieces: list[Segment], spans: list[tuple[float, float]]) -> list[Segment]:
    """The pieces whose midpoints lie in none of the spans."""
    starts, ends = sorted(start for start, _ in spans), sorted(end for _, end in spans)

    def is_outside(piece: Segment) -> bool:
        if piece.start is None:
            return True
        middle = (piece.start + (piece.start if piece.end is None else piece.end)) / 2
        return bisect_right(starts, middle) == bisect_right(ends, middle)

    return list(filter(is_outside, pieces))


def _as_sclite_cuts(track: Record, segments: list[Record]) -> Iterator[Record]:
    """Each segment takes the remaining words whose midpoints lie before its end; the last, all."""
    pieces = _pieces([track])
    ordered = sorted(_with_ignored(segments), key=lambda segment: segment["start"])
    ends = accumulate([*(segment["end"] for segment in ordered[:-1]), math.inf], max)
    first = 0
    for segment, end in zip(ordered, ends, strict=True):
        last = bisect_left(track[MIDPOINTS], end)
        if ROW in segment:
            yield _record(pieces[first:last]) | {ROW: segment[ROW]}
        first = last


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
                _IF_CUT_TWICE[role],
                path=", ".join(map(str, files)),
            )


def _check_hours(rows: Sequence[Record]) -> None:
    """Excel shows 1:00:02.5 as 00:02.5, and saves it so in a CSV."""
    timed = [row for row in rows if row.get("start") is not None]
    if any(row["start"] >= _HOUR for row in timed):
        return
    for before, row in pairwise(timed):
        is_alike = before.get("channel") == row.get("channel") and before.get(FILE) == row.get(FILE)
        if is_alike and before["start"] > _HOUR - _NEAR_THE_HOUR and row["start"] < _NEAR_THE_HOUR:
            raise row_error(
                row,
                "the times start again after an hour, as when a spreadsheet leaves out the hours",
                "Save them as seconds or h:mm:ss. If they are right, sort the rows by time.",
            )
