"""Place one recording's hypothesis on its references' channels and timeline."""

import json
import math
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from typer_app.errors import ScorecardError
from typer_app.readers.rows import CHANNEL_NAME, FILE, PIECES, RowValues, row_error
from typer_app.readers.schema import Trait, Transcripts
from typer_app.readers.timed.ctm import MIDPOINTS
from typer_app.readers.timed.same_speech import COUNTED_ONCE, without_copies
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
_NEAR_THE_HOUR = 120  # seconds
_IF_CUT_TWICE = {
    "reference": "Several references for a recording must have the same segments, times and ids.",
    "hypothesis": "If they are different runs, ingest each by itself.",
}


class PlacedHypotheses(NamedTuple):
    """What one recording of a run gives."""

    hypotheses: list[RowValues]  # each for one reference ROW, or for a whole channel
    extra: list[str]  # channels that have no reference
    notes: list[str]


def hypotheses_of(
    name: str, rows: list[RowValues], segments: list[RowValues], run: Transcripts
) -> PlacedHypotheses:
    """Match one recording's rows to its references' channels, and clear ignored time."""
    ref_channels = _by_channel(segments)
    hyp_channels = _by_channel(_with_channel_names(rows, ref_channels))
    result = PlacedHypotheses([], [], [])
    matches = _matching_channels(hyp_channels, ref_channels, run.traits)
    if matches is None:
        if copies := copied_channels(rows, "hypothesis"):
            hyp_channels = _by_channel([row for row in rows if row.get("channel") not in copies])
            result.notes.append(COUNTED_ONCE)
        tracks: dict[Channel, tuple[list[Channel], list[RowValues]]] = {
            None: (list(hyp_channels), segments)
        }
    else:
        tracks = {ref: ([hyp], ref_channels[ref]) for hyp, ref in matches.items()}
        result.extra.extend(
            f"{name}_{channel}" for channel in hyp_channels if channel not in matches
        )
        if pairs := [f"{hyp} with {ref}" for hyp, ref in matches.items() if _key(hyp) != _key(ref)]:
            result.notes.append(f"The channels were paired in order: {', '.join(pairs)}.")
    for channel, (labels, ref_rows) in tracks.items():
        first = hyp_channels[labels[0]][0]
        if all(row["hypothesis"] is None for label in labels for row in hyp_channels[label]):
            continue
        if len(labels) == 1 and first.get(MIDPOINTS) and all(map(_is_timed, ref_rows)):
            result.hypotheses.extend(_as_sclite_cuts(first, ref_rows))
            continue
        pieces = mixed({label: _pieces(hyp_channels[label]) for label in labels})
        ignored = filter(_is_ignored, filter(_is_timed, _with_ignored(ref_rows)))
        spans = [(row["start"], row["end"]) for row in ignored]
        if spans and any(piece.start is None for piece in pieces):
            result.notes.append(
                "A hypothesis without times cannot be cleared of the segments marked to be "
                "ignored, so its words there count as insertions."
            )
        record = _record(_outside(pieces, spans))
        if len(scored := [row for row in ref_rows if not _is_ignored(row)]) < 2:
            result.hypotheses.append(record | {ROW: (scored or ref_rows)[0][ROW]})
        else:
            language = first.get("detected_language")
            place = {"recording": name, "channel": channel, "detected_language": language}
            result.hypotheses.append(record | place)
    return result


def copied_channels(rows: list[RowValues], role: str) -> set[Channel]:
    """Find the channels of one recording that repeat the speech of an earlier one."""
    channels = _by_channel(rows)
    if len(channels) < 2:
        return set()
    pieces = {label: _pieces(channels[label], role) for label in sorted(channels, key=_key)}
    return set(channels) - set(without_copies(pieces))


def _by_channel(rows: list[RowValues]) -> dict[Channel, list[RowValues]]:
    channels: dict[Channel, list[RowValues]] = {}
    for row in rows:
        channels.setdefault(row.get("channel"), []).append(row)
    return channels


def _with_channel_names(rows: list[RowValues], labels: Iterable[Channel]) -> list[RowValues]:
    """Call the channels by their names and not their numbers, if the references do."""
    if {_key(row.get(CHANNEL_NAME)) for row in rows}.isdisjoint(map(_key, filter(None, labels))):
        return rows
    return [row | {"channel": row.get(CHANNEL_NAME) or row["channel"]} for row in rows]


def _key(channel: Channel) -> str:
    """Give a channel's label in a form in which A is 1 and B is 2."""
    label = (channel or "").lower()
    return {"a": "1", "b": "2"}.get(label, label)


def _matching_channels(
    hyp_channels: dict[Channel, list[RowValues]],
    ref_channels: dict[Channel, list[RowValues]],
    traits: Trait,
) -> dict[Channel, Channel] | None:
    """Give the references' channel for each of the run's, or None if all go together."""
    if None in hyp_channels or None in ref_channels:
        return None
    by_key = {_key(channel): channel for channel in ref_channels}
    alike = {label: by_key[_key(label)] for label in hyp_channels if _key(label) in by_key}
    if len(hyp_channels) == len(ref_channels) > len(alike) and len(ref_channels) > 1:
        return dict(
            zip(sorted(hyp_channels, key=_key), sorted(ref_channels, key=_key), strict=True)
        )
    if Trait.NAMED_BY_FILE not in traits:  # its labels were written to match the references'
        return alike if alike or Trait.TIMED_WORDS in traits else None
    if len(ref_channels) > 1:
        return alike or None
    (segments,) = ref_channels.values()
    if len({segment.get("speaker") for segment in segments}) > 1:
        return None
    raise row_error(
        next(iter(hyp_channels.values()))[0],
        f"it has the channels {listed([*map(str, hyp_channels)])}, and its references have one, "
        f"{quoted(str(*ref_channels))}",
        "Say which to score with --column hypothesis=1, or score both with "
        "--column hypothesis=1+2.",
    )


def _pieces(rows: list[RowValues], role: str = "hypothesis") -> list[Segment]:
    if len(rows) == 1 and rows[0].get(PIECES):
        return [Segment(*piece) for piece in json.loads(rows[0][PIECES])]
    parts = (
        Segment(row[role] or "", row.get("start"), row.get("end"), row.get("speaker"))
        for row in rows
    )
    return spaced(in_order(parts))


def _record(pieces: Sequence[Segment]) -> RowValues:
    text, turns = joined(pieces)
    return {"hypothesis": text, "hypothesis_turns": turns}


def _is_timed(segment: RowValues) -> bool:
    return segment.get("start") is not None and segment.get("end") is not None


def _is_ignored(segment: RowValues) -> bool:
    return ROW not in segment or bool(re.search(IGNORE_MARK, segment["reference"] or ""))


def _with_ignored(segments: list[RowValues]) -> list[RowValues]:
    """Add the segments that a stored test set left out, of which it has only the times."""
    spans = (span for segment in segments for span in segment.get("ignored") or ())
    return segments + [{"start": span["start_time"], "end": span["end_time"]} for span in spans]


def _outside(pieces: list[Segment], spans: list[tuple[float, float]]) -> list[Segment]:
    """Keep the pieces whose midpoints lie in none of the spans."""
    starts, ends = sorted(start for start, _ in spans), sorted(end for _, end in spans)

    def is_outside(piece: Segment) -> bool:
        if piece.start is None:
            return True
        middle = (piece.start + (piece.start if piece.end is None else piece.end)) / 2
        return bisect_right(starts, middle) == bisect_right(ends, middle)

    return list(filter(is_outside, pieces))


def _as_sclite_cuts(track: RowValues, segments: list[RowValues]) -> Iterator[RowValues]:
    """Give each segment the remaining words whose midpoints lie before its end.

    The last segment takes all that are left.
    """
    pieces = _pieces([track])
    ordered = sorted(_with_ignored(segments), key=lambda segment: segment["start"])
    ends = accumulate([*(segment["end"] for segment in ordered[:-1]), math.inf], max)
    first = 0
    for segment, end in zip(ordered, ends, strict=True):
        last = bisect_left(track[MIDPOINTS], end)
        if ROW in segment:
            yield _record(pieces[first:last]) | {ROW: segment[ROW]}
        first = last


def check_timeline(recording: str, rows: Sequence[RowValues], role: str) -> None:
    """Refuse segments of one recording that cannot be put in a single order of time."""
    _check_transcribed_once(recording, rows, role)
    _check_hours(rows)


def _check_transcribed_once(recording: str, rows: Sequence[RowValues], role: str) -> None:
    """Refuse files that hold the same speech again.

    Each may hold a part or a speaker of the recording.
    """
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


def _check_hours(rows: Sequence[RowValues]) -> None:
    """Refuse times that lost their hours: Excel saves 1:00:02.5 in a CSV as 00:02.5."""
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
