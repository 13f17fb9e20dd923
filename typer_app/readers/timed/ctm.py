"""NIST ctm output: one timed word a line."""

import json
import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from typer_app.readers.files import File, fields
from typer_app.readers.nist_text import content_lines, transcript
from typer_app.readers.rows import LINE, PIECES, ReadContext, Rows, RowValues
from typer_app.readers.timed.segments import Segment, joined

MIDPOINTS = "@midpoints"  # of the PIECES, by which sclite puts each in a segment

_GROUP_MARKS = {"<ALT_BEGIN>": "{", "<ALT>": "/", "<ALT_END>": "}"}


class _TimedWord(NamedTuple):
    line: int
    start: float
    midpoint: float
    text: str


def is_ctm(file: File) -> bool:
    timed_word = r"^\s*(?:\S+\s+){2}(?:(?:\d+\.\d+|\*)\s+){2}\S+(?:\s+\S+){0,3}\s*$"
    return file.suffix == ".ctm" or file.mostly(timed_word)


def read_ctm(file: File, context: ReadContext) -> Rows:
    """Read one utterance for each channel of each recording."""
    tracks: dict[tuple[str, str], list[_TimedWord]] = defaultdict(list)
    for number, line in content_lines(file):
        try:
            recording, channel, start, duration, word, *_ = fields(line)
            tracks[recording, channel].append(_word(number, start, duration, word))
        except ValueError:
            remedy = "Write each line as: recording channel start duration word"
            raise file.error("this is not a timed word", remedy, number) from None
    channels = Counter(recording for recording, _ in tracks)
    rows: list[RowValues] = []
    for (recording, channel), track in tracks.items():
        words = sorted(_grouped(file, track), key=lambda word: word.start)
        pieces = [_piece(word) for word in words]
        text, turns = joined(pieces)
        rows.append(
            {
                "id": recording if channels[recording] == 1 else f"{recording}_{channel}",
                context.text_role: text,
                "recording": recording,
                "channel": channel,
                "hypothesis_turns": turns,
                PIECES: json.dumps(pieces),
                # sclite takes words in order, so none goes to an earlier segment than the last did.
                MIDPOINTS: list(accumulate((word.midpoint for word in words), max)),
                LINE: words[0].line,
            }
        )
    return Rows(rows)


def _piece(word: _TimedWord) -> Segment:
    end = round(2 * word.midpoint - word.start, 6)
    text = word.text and f"{word.text} "
    return Segment(text, word.start, end) if math.isfinite(end) else Segment(text)


def _word(number: int, start: str, duration: str, word: str) -> _TimedWord:
    if word.upper() in _GROUP_MARKS:
        return _TimedWord(number, math.inf, -math.inf, _GROUP_MARKS[word.upper()])
    midpoint = float(start) + float(duration) / 2
    if not math.isfinite(midpoint):
        raise ValueError
    return _TimedWord(number, float(start), midpoint, transcript(word))


def _grouped(file: File, words: list[_TimedWord]) -> Iterator[_TimedWord]:
    """Yield each group of alternatives as one word, which moves by its latest midpoint."""
    group: list[_TimedWord] = []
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
            yield _TimedWord(lines[0], min(starts), max(midpoints), text)
            group = []
    if group:
        raise file.error("this <ALT_BEGIN> has no <ALT_END>", "Close it.", group[0].line)
