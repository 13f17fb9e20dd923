"""The one shape of timed transcripts, and its layout as a row for each segment."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import combinations, pairwise
from typing import Any, NamedTuple

from typer_app.readers.files import File
from typer_app.readers.rows import ReadContext, RowValues

IGNORE_MARK = r"(?i)IGNORE_?TIME_?SEGMENT_?IN_?SCORING"

# A turn also ends at a pause or when it gets long, since only turns have times to quote from.
_PAUSE_SECONDS = 1
_LONGEST_TURN_SECONDS = 20
_SEARCH_CHARACTERS = 60
# Speakers mostly take turns, whereas two layers of annotation cover the same time.
_MOST_OVERLAP = 0.5


class Segment(NamedTuple):
    """A word, a phrase or a subtitle. Times are seconds into the recording."""

    text: str
    start: float | None = None
    end: float | None = None
    speaker: str | None = None


class Track(NamedTuple):
    """One channel of a recording."""

    segments: Sequence[Segment]
    text: str | None = None  # the maker's own joining of them, which knows where spaces go
    language: str | None = None
    name: str | None = None  # where the user gave the channel one


def segment(text: str, start: Any, end: Any, speaker: Any = None, per_second: int = 1) -> Segment:
    """Make a segment from values as JSON has them."""
    if not isinstance(text, str):
        raise TypeError
    times = (None if time is None else round(float(time) / per_second, 6) for time in (start, end))
    return Segment(text, next(times), next(times), None if speaker in (None, "") else str(speaker))


def segment_rows(file: File, context: ReadContext, segments: Sequence[Segment]) -> list[RowValues]:
    """Give a row for each segment of a file that is named after its recording.

    A run's file without words gives one empty row.
    """
    spoken = in_order(part for part in segments if part.text.strip())
    if not spoken and context.side != "run":
        raise file.error("it holds no words", "Give the file that has the transcript.")
    rows = [
        segment_row(file.label, None, part, context.text_role)
        for part in spoken or [Segment("", 0, 0)]
    ]
    return with_unique_ids(rows)


def segment_row(recording: str, channel: str | None, part: Segment, role: str) -> RowValues:
    duration = None if part.start is None or part.end is None else round(part.end - part.start, 6)
    return part._asdict() | {
        "id": f"{recording}_{part.start}_{part.end}",
        "text": None,
        role: part.text,
        "recording": recording,
        "channel": channel,
        "duration": duration,
    }


def with_unique_ids(rows: list[RowValues]) -> list[RowValues]:
    """Tell segments with the same times apart by speaker, and then by number."""
    counts, seen = Counter(row["id"] for row in rows), Counter[str]()
    for row in rows:
        if counts[row["id"]] > 1:
            name = "_".join(filter(None, (row["id"], row["speaker"])))
            seen[name] += 1
            row["id"] = f"{name}_{seen[name]}" if seen[name] > 1 else name
    return rows


def pieces_of(track: Track) -> list[Segment]:
    """Give segments whose texts, joined with nothing between them, are the track's text."""
    if track.text is None:
        return spaced(track.segments)
    text, at, reach = track.text.strip(), 0, _SEARCH_CHARACTERS
    starts: list[tuple[int, Segment]] = []
    for part in track.segments:
        words = part.text.strip()
        reach += len(words) + 1
        if words and (start := text.find(words, at, at + reach)) >= 0:
            starts.append((start if starts else 0, part))
            at, reach = start + len(words), _SEARCH_CHARACTERS
    bounded = [*(starts or [(0, Segment(""))]), (len(text), Segment(""))]
    return [part._replace(text=text[a:b]) for (a, part), (b, _) in pairwise(bounded)]


def spaced(segments: Iterable[Segment]) -> list[Segment]:
    """Drop empty segments, and end each of the others with one space."""
    return [part._replace(text=f"{part.text.strip()} ") for part in segments if part.text.strip()]


def mixed(channels: dict[Any, list[Segment]]) -> list[Segment]:
    """Give several channels as one, in order of time. A channel's speakers are its own."""
    channels = {name: pieces for name, pieces in channels.items() if joined(pieces)[0]}
    if len(channels) == 1:
        return next(iter(channels.values()))
    turns = []
    for name, pieces in channels.items():
        text, starts = joined(pieces)
        for turn, after in pairwise([*(starts or [{"start": 0}]), {"start": len(text)}]):
            speaker = " ".join(filter(None, (f"channel {name}", turn.get("speaker"))))
            words = text[turn["start"] : after["start"]]
            turns.append(Segment(words, turn.get("start_time"), turn.get("end_time"), speaker))
    return spaced(in_order(turns))


def in_order(segments: Iterable[Segment]) -> list[Segment]:
    """Sort segments by start, if all have one. Those that start together stay as they were."""
    parts = list(segments)
    is_timed = all(part.start is not None for part in parts)
    return sorted(parts, key=lambda part: part.start or 0) if is_timed else parts


def joined(pieces: Sequence[Segment]) -> tuple[str, list[RowValues] | None]:
    """Give the text of the pieces, and its turns."""
    placed, at = [], 0
    for piece in pieces:
        placed.append((at, piece))
        at += len(piece.text)
    return "".join(piece.text for piece in pieces).rstrip(), turns_of(placed)


def turns_of(placed: Sequence[tuple[int, Segment]]) -> list[RowValues] | None:
    """Make turns from segments and their offsets into a text.

    A segment without a speaker continues the last turn.
    """
    speaker = next((part.speaker for _, part in placed if part.speaker), None)
    if speaker is None and all(part.start is None for _, part in placed):
        return None
    turns: list[RowValues] = []
    for at, part in placed:
        speaker = part.speaker or speaker
        if not turns or (at > turns[-1]["start"] and _ends(turns[-1], speaker, part.start)):
            turns.append({"speaker": speaker, "start": at if turns else 0})
            turns[-1] |= {"start_time": None, "end_time": None}
        if turns[-1]["start_time"] is None:
            turns[-1]["start_time"] = part.start
        if part.end is not None:
            turns[-1]["end_time"] = max(part.end, turns[-1]["end_time"] or 0)
    return turns


def _ends(turn: RowValues, speaker: str | None, time: float | None) -> bool:
    """Tell whether a new speaker, a pause or its length ends the turn at this time."""
    if speaker != turn["speaker"] or time is None or turn["start_time"] is None:
        return bool(speaker != turn["speaker"])
    paused = turn["end_time"] is not None and time - turn["end_time"] >= _PAUSE_SECONDS
    return bool(paused or time - turn["start_time"] >= _LONGEST_TURN_SECONDS)


def take_turns(layers: Sequence[Sequence[Segment]]) -> bool:
    """Tell whether no two of the layers are mostly said at once."""
    return not any(
        _covered(first) + _covered(second) - _covered([*first, *second])
        > _MOST_OVERLAP * max(_covered(first), _covered(second))
        for first, second in combinations(layers, 2)
    )


def _covered(segments: Sequence[Segment]) -> float:
    """Count the seconds in which at least one of the segments has words."""
    total = reached = 0.0
    for part in in_order(part for part in segments if part.text.strip() and part.start is not None):
        total += max(0, (part.end or 0) - max(part.start or 0, reached))
        reached = max(reached, part.end or 0)
    return total
