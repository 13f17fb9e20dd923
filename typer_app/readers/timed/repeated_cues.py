"""Subtitles that show the same speech several times: rolling captions and highlighted words."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

_LONGEST_GAP = 0.5  # seconds between a rolling caption and the next
_HIGHLIGHT = re.compile(r"<(?:[ub]|font [^<>]*)>", re.I)


class Cue(NamedTuple):
    """A subtitle's lines, with their styling and without it."""

    lines: list[str]
    plain: list[str]
    start: float
    end: float


def without_highlights(cues: Sequence[Cue]) -> list[Cue]:
    """Merge the cues that show one subtitle again, each with a later word highlighted."""
    if not any(
        before.plain == cue.plain and 0 <= _highlight(before) < _highlight(cue)
        for before, cue in pairwise(cue for cue in cues if _highlight(cue) >= 0)
    ):
        return list(cues)
    merged: list[Cue] = []
    reached = -1
    for cue in cues:
        place = _highlight(cue)  # the pause between two words has none
        if reached >= 0 and cue.plain == merged[-1].plain and not 0 <= place <= reached:
            merged[-1] = merged[-1]._replace(end=cue.end)
            reached = max(reached, place)
        else:
            merged.append(cue)
            reached = place
    return merged


def without_rolled_lines(cues: Sequence[Cue]) -> list[Cue]:
    """Drop the lines that rolling captions carry over from one cue to the next."""
    if not _roll(cues):
        return list(cues)
    carried = [0, *(_carried(before, cue) for before, cue in pairwise(cues))]
    return [
        cue._replace(lines=cue.lines[count:], plain=cue.plain[count:])
        for cue, count in zip(cues, carried, strict=False)
    ]


def _highlight(cue: Cue) -> int:
    match = _HIGHLIGHT.search(" ".join(cue.lines))
    return match.start() if match else -1


def _roll(cues: Sequence[Cue]) -> bool:
    """Tell rolling captions from a system that loops: they add new lines under the old ones."""
    if any("><c>" in line for cue in cues for line in cue.lines):  # YouTube's times of words
        return True
    steps = [
        (_carried(before, cue), cue.plain)
        for before, cue in pairwise(cues)
        if before.plain and cue.plain and cue.start - before.end <= _LONGEST_GAP
    ]
    adds_lines = any(count and set(lines[count:]) - set(lines[:count]) for count, lines in steps)
    return adds_lines and 2 * sum(count > 0 for count, _ in steps) > len(steps)


def _carried(before: Cue, cue: Cue) -> int:
    """Count the lines that end one cue and open the next."""
    counts = range(min(len(before.plain), len(cue.plain)), 0, -1)
    return next((count for count in counts if before.plain[-count:] == cue.plain[:count]), 0)
