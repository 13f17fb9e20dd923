"""Where in a call the errors lie: one bar for each equal share of its words."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

from typer_app.publish.passages import Passage

_MOST_BARS, _FEWEST_WORDS = 100, 20


@dataclass(frozen=True)
class Bar:
    passage: Passage  # in which it starts
    height: int  # word errors per 100 words, up to 100
    before: int  # the same for the baseline


def strip(passages: Sequence[Passage]) -> list[Bar]:
    """`passages` are the whole call's, in order."""
    owners = [each for each in passages for _ in each.words]
    now = [0, *accumulate(count for each in passages for count in _errors_by_word(each, each))]
    then = [0, *accumulate(n for each in passages for n in _errors_by_word(each.before, each))]
    bars = min(_MOST_BARS, len(owners) // _FEWEST_WORDS)
    found = []
    for number in range(bars):
        first, end = (len(owners) * at // bars for at in (number, number + 1))
        heights = (min(100, round(100 * (n[end] - n[first]) / (end - first))) for n in (now, then))
        found.append(Bar(owners[first], *heights))
    return found


def _errors_by_word(passage: Passage | None, shape: Passage) -> list[int]:
    """One count for each word of `shape`."""
    counts, word = [0] * len(shape.words), -1
    for op in passage.ops if passage and counts else "":
        word += op not in "IF"
        counts[max(0, min(word, len(counts) - 1))] += op in "SDI"
    return counts
