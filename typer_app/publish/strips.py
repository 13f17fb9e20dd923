"""Show where in a call the errors lie: one bar for each equal share of its words."""

from collections.abc import Sequence
from dataclasses import dataclass

from typer_app.alignment import ERROR_OPS
from typer_app.publish.passages import Passage

_MOST_BARS, _FEWEST_WORDS = 100, 20


@dataclass(frozen=True)
class Bar:
    passage: Passage  # in which it starts
    height: int  # word errors per 100 words, up to 100
    baseline_height: int


def strip(passages: Sequence[Passage]) -> list[Bar]:
    """Make the bars of a whole call from all its passages, in order."""
    passage_at = [passage for passage in passages for _ in passage.words]
    errors, baseline_errors = [], []
    for passage in passages:
        errors += _errors_by_word(passage, len(passage.words))
        baseline_errors += _errors_by_word(passage.baseline, len(passage.words))
    words = len(passage_at)
    count = min(_MOST_BARS, words // _FEWEST_WORDS)
    bars = []
    for number in range(count):
        first, stop = words * number // count, words * (number + 1) // count
        heights = _height(errors[first:stop]), _height(baseline_errors[first:stop])
        bars.append(Bar(passage_at[first], *heights))
    return bars


def _height(errors: list[int]) -> int:
    return min(100, round(100 * sum(errors) / len(errors)))


def _errors_by_word(passage: Passage | None, words: int) -> list[int]:
    """Count the errors at each of so many words. An insertion goes with the word before it."""
    counts = [0] * words
    if passage and words:
        alignment = passage.alignment
        for op, words_so_far in zip(alignment.ops, alignment.ref_before[1:], strict=True):
            if op in ERROR_OPS:
                counts[max(0, min(words_so_far, words) - 1)] += 1
    return counts
