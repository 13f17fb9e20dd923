"""NIST ctm output: one timed word a line, and how its words fall into stm segments."""

import math
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate
from typing import Any, NamedTuple

import polars as pl

from typer_app.errors import ScorecardError
from typer_app.readers.files import File, fields, most
from typer_app.readers.rows import FILE, LINE, source_of, text_role
from typer_app.readers.shape import Side, Transcripts
from typer_app.readers.timed.stm import CLOSES, OPENS, TRACK, track_of
from typer_app.readers.toolkits.nist_text import content_lines, transcript
from typer_app.wording import listed

_WORDS, _MIDPOINTS = "@words", "@midpoints"
_GROUP_MARKS = {"<ALT_BEGIN>": "{", "<ALT>": "/", "<ALT_END>": "}"}


class _Word(NamedTuple):
    line: int
    start: float
    midpoint: float
    text: str


def is_ctm(file: File) -> bool:
    timed_word = r"^\s*(?:\S+\s+){2}(?:(?:\d+\.\d+|\*)\s+){2}\S+(?:\s+\S+){0,3}\s*$"
    return file.suffix == ".ctm" or most(file, timed_word)


def read_ctm(file: File, side: Side) -> Transcripts:
    """One utterance for each channel of each recording, until `in_segments` divides it."""
    tracks: dict[tuple[str, str], list[_Word]] = defaultdict(list)
    for number, line in content_lines(file):
        try:
            recording, channel, start, duration, word, *_ = fields(line)
            tracks[recording, channel].append(_word(number, start, duration, word))
        except ValueError:
            remedy = "Write each line as: recording channel start duration word"
            raise file.error("this is not a timed word", remedy, number) from None
    channels = Counter(recording for recording, _ in tracks)
    rows: list[dict[str, Any]] = []
    for (recording, channel), track in tracks.items():
        words = sorted(_grouped(file, track), key=lambda word: word.start)
        rows.append(
            {
                "id": recording if channels[recording] == 1 else f"{recording}_{channel}",
                text_role(side): " ".join(word.text for word in words if word.text),
                "recording": recording,
                TRACK: track_of(recording, channel),
                _WORDS: [word.text for word in words],
                # sclite takes words in order, so none goes to an earlier segment than the last did.
                _MIDPOINTS: list(accumulate((word.midpoint for word in words), max)),
                LINE: words[0].line,
            }
        )
    return source_of(file, "ctm", rows)


def in_segments(run: Transcripts, references: Transcripts) -> Transcripts:
    """A ctm run cut into the segments of an stm reference. Any other run is left as it is."""
    if _WORDS not in run.frame or OPENS not in references.frame:
        return run
    tracks = {row[TRACK]: row for row in run.frame.iter_rows(named=True)}
    segments = references.frame.select("id", TRACK, OPENS, CLOSES)
    rows = []
    for segment_id, name, opens, closes in segments.iter_rows():
        if track := tracks.get(name):
            first, end = (bisect_left(track[_MIDPOINTS], time) for time in (opens, closes))
            rows.append((segment_id, " ".join(filter(None, track[_WORDS][first:end])), track[FILE]))
    if not rows:
        raise ScorecardError(
            f"none of its recordings and channels, such as {listed(list(tracks), 2)}, is in "
            f"{references.name}, which has {listed(segments[TRACK].drop_nulls()[:1].to_list())}",
            "Name them the same way in both files.",
            path=run.name,
        )
    strays = run.frame.join(segments, on=TRACK, how="anti").select("id", "hypothesis", FILE)
    frame = pl.DataFrame(rows, schema=strays.schema, orient="row")
    return replace(run, frame=pl.concat([frame, strays]))


def _word(number: int, start: str, duration: str, word: str) -> _Word:
    if word.upper() in _GROUP_MARKS:
        return _Word(number, math.inf, -math.inf, _GROUP_MARKS[word.upper()])
    midpoint = float(start) + float(duration) / 2
    if not math.isfinite(midpoint):
        raise ValueError
    return _Word(number, float(start), midpoint, transcript(word))


def _grouped(file: File, words: list[_Word]) -> Iterator[_Word]:
    """Each group of alternatives as one word, which moves by its latest midpoint."""
    group: list[_Word] = []
    for word in words:
        mark = word.text if word.start == math.inf else None
        if not group and not mark:
            yield word
            continue
        if (mark == "{") == bool(group):
            raise file.error("this mark is out of place", "Pair it as in sclite.", word.line)
        if mark in ("/", "}") and group[-1].start == math.inf:
            group.append(word._replace(text="@"))
        if word.text:
            group.append(word)
        if mark == "}":
            lines, starts, midpoints, texts = zip(*group, strict=True)
            text = " ".join(texts if "/" in texts else (t for t in texts[1:-1] if t != "@"))
            yield _Word(lines[0], min(starts), max(midpoints), text)
            group = []
    if group:
        raise file.error("this <ALT_BEGIN> has no <ALT_END>", "Close it.", group[0].line)
