"""Channels that hold the same speech, as those of plain stereo do."""

import re
from collections.abc import Mapping, Sequence
from typing import TypeVar

from rapidfuzz.distance import Levenshtein

from typer_app.readers.timed.segments import Segment

COUNTED_ONCE = "Where two channels hold the same speech, it counts once."

_Label = TypeVar("_Label")

# A letter of Thai, Lao, Burmese, Khmer, Japanese or Chinese, or else a word.
_WORD = re.compile(r"[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u9fff]|\w+")
# One sound is heard a little differently on each channel. Two people share few words at one time.
_SAME_SPEECH = 0.6  # of the words
_SAME_TIME = 0.5  # seconds


def without_copies(channels: Mapping[_Label, list[Segment]]) -> dict[_Label, list[Segment]]:
    """Keep the first of the channels that hold the same speech."""
    kept: dict[_Label, list[Segment]] = {}
    for label, pieces in channels.items():
        if not any(_are_same_speech(pieces, earlier) for earlier in kept.values()):
            kept[label] = pieces
    return kept


def _are_same_speech(first: Sequence[Segment], second: Sequence[Segment]) -> bool:
    ours, theirs = (
        [piece._replace(text=word) for piece in side for word in _WORD.findall(piece.text.lower())]
        for side in (first, second)
    )
    steps = Levenshtein.opcodes([word.text for word in ours], [word.text for word in theirs])
    shared = sum(
        _are_at_once(ours[block.a + at], theirs[block.b + at])
        for block in steps.as_matching_blocks()
        for at in range(block.size)
    )
    return shared > _SAME_SPEECH * max(len(ours), len(theirs))


def _are_at_once(first: Segment, second: Segment) -> bool:
    if first.start is None or first.end is None or second.start is None or second.end is None:
        return True
    starts_together = abs(first.start - second.start) <= _SAME_TIME
    return starts_together or max(first.start, second.start) < min(first.end, second.end)
