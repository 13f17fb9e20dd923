"""Find the passage of a long utterance in which two runs differ."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

from rapidfuzz.distance import Levenshtein

from typer_app.align.levenshtein import operations
from typer_app.alignment import HYP_ONLY_OPS, REF_ONLY_OPS, Alignment
from typer_app.measures.causes.word_pairs import phrase

_CONTEXT = 20  # characters of the reference, before the difference
_WIDTH = 70  # from the difference on


@dataclass(frozen=True)
class Excerpt:
    """The same passage three times, as it was scored. A side with no words there is empty."""

    reference: str
    baseline: str
    candidate: str
    has_text_before: bool
    has_text_after: bool


def excerpt(baseline: Alignment, candidate: Alignment, is_worse: bool) -> Excerpt:
    """Find the passage that gained most errors or, if the utterance got better, lost most."""
    ref = [*candidate.ref, ""]  # the last stands for what was added at the end
    in_candidate = _opposite_each_word(candidate)
    # The two runs may have been scored against different readings of the reference.
    readings = operations(candidate.ref, baseline.ref)
    *by_word, at_end = _opposite_each_word(baseline)
    in_baseline = _opposite_each_word(Alignment(candidate.ref, by_word, readings))
    in_baseline[-1] = f"{in_baseline[-1]} {at_end}".strip()
    sign = 1 if is_worse else -1
    gains = [
        sign * (Levenshtein.distance(word, new) - Levenshtein.distance(word, old))
        for word, old, new in zip(ref, in_baseline, in_candidate, strict=True)
    ]
    start, end = _window(ref, gains)

    def text_of(side: Sequence[str]) -> str:
        return phrase(" ".join(side[start:end]).split())

    return Excerpt(
        reference=text_of(ref),
        baseline=text_of(in_baseline),
        candidate=text_of(in_candidate),
        has_text_before=start > 0,
        has_text_after=end < len(candidate.ref),
    )


def _opposite_each_word(alignment: Alignment) -> list[str]:
    """Give the text opposite each reference word and after the last. Insertions join the next."""
    opposite: list[list[str]] = [[]]
    for op, _, hyp in alignment.steps():
        if op not in REF_ONLY_OPS:
            opposite[-1].append(hyp)
        if op not in HYP_ONLY_OPS:
            opposite.append([])
    return [" ".join(words).strip() for words in opposite]


def _window(reference: list[str], gains: list[int]) -> tuple[int, int]:
    """Choose the first and the stop of the words whose gains add up to most."""
    offsets = [0, *accumulate(len(word) + 1 for word in reference)]
    reached = [0, *accumulate(gains)]

    def end_of(start: int) -> int:
        return min(bisect_left(offsets, offsets[start] + _WIDTH), len(reference))

    starts = [at for at, gain in enumerate(gains) if gain] or [0]
    first = max(starts, key=lambda at: (gains[at] > 0, reached[end_of(at)] - reached[at]))
    return max(0, bisect_left(offsets, offsets[first] - _CONTEXT) - 1), end_of(first)
