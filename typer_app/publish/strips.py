"""Show where in a call the errors lie: one bar for each equal share of its words."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from markupsafe import Markup

from typer_app.alignment import ERROR_OPS
from typer_app.publish.passages import Passage

_MOST_BARS, _FEWEST_WORDS = 100, 20
_SMALL_BARS, _LOWEST_TOP = 25, 50
_ERROR = re.compile(f"[{''.join(ERROR_OPS)}]")


@dataclass(frozen=True)
class Bar:
    passage: Passage  # in which it starts
    height: int  # word errors per 100 words, up to 100
    baseline_height: int


def strip(passages: Sequence[Passage], most: int = _MOST_BARS) -> list[Bar]:
    """Make the bars of a whole call from all its passages, in order."""
    passage_at = [passage for passage in passages for _ in passage.words]
    errors, baseline_errors = [], []
    for passage in passages:
        errors += _errors_by_word(passage, len(passage.words))
        baseline_errors += _errors_by_word(passage.baseline, len(passage.words))
    words = len(passage_at)
    count = min(most, words // _FEWEST_WORDS)
    bars = []
    for number in range(count):
        first, stop = words * number // count, words * (number + 1) // count
        heights = _height(errors[first:stop]), _height(baseline_errors[first:stop])
        bars.append(Bar(passage_at[first], *heights))
    return bars


def small_strip(passages: Sequence[Passage]) -> Markup:
    """Draw a call's bars for a row of a table, as one shape on a scale that most rows share."""
    heights = [bar.height for bar in strip(passages, _SMALL_BARS)]
    top = max([*heights, _LOWEST_TOP])
    outline = "".join(f"V{top - max(height, 1)}h1" for height in heights)
    return Markup(
        f'<svg class="sc-small-strip" viewBox="0 0 {len(heights)} {top}" aria-hidden="true"'
        f' preserveAspectRatio="none"><path d="M0 {top}{outline}V{top}"/></svg>'
    )


def _height(errors: list[int]) -> int:
    return min(100, round(100 * sum(errors) / len(errors)))


def _errors_by_word(passage: Passage | None, words: int) -> list[int]:
    """Count the errors at each of so many words. An insertion goes with the word before it."""
    counts = [0] * words
    if passage and words:
        whole, first = passage.utterance.alignment, passage.words.start
        for error in _ERROR.finditer(whole.ops, passage.steps.start, passage.steps.stop):
            words_so_far = whole.ref_before[error.end()] - first
            counts[max(0, min(words_so_far, words) - 1)] += 1
    return counts
