"""The passage of a long utterance in which two runs differ."""

from bisect import bisect_left
from dataclasses import dataclass
from itertools import accumulate

from rapidfuzz.distance import Levenshtein

from typer_app.align.levenshtein import operations
from typer_app.measures.causes.word_pairs import phrase
from typer_app.store.queries.causes import Alignment

_CONTEXT = 20  # characters of the reference, before the difference
_WIDTH = 70  # from the difference on


@dataclass(frozen=True)
class Excerpt:
    """The same passage three times, as it was scored, with an ellipsis where text is left out."""

    reference: str
    baseline: str
    candidate: str


def excerpt(before: Alignment, now: Alignment, is_worse: bool) -> Excerpt:
    """The passage that gained most errors, or if the utterance got better, lost most."""
    said = now.ref_tokens.split()
    # The two runs may have been scored against different readings of the reference.
    readings = operations(said, before.ref_tokens.split())
    reference = [*said, ""]
    old = _opposite(readings, _opposite(before.ops, before.hyp_tokens.split()))
    new = _opposite(now.ops, now.hyp_tokens.split())
    distance = Levenshtein.distance
    gains = [
        (distance(word, theirs) - distance(word, ours)) * (1 if is_worse else -1)
        for word, ours, theirs in zip(reference, old, new, strict=True)
    ]
    start, end = _window(reference, gains)
    edges = "… " * (start > 0), " …" * (end < len(said))
    sides = (" ".join(side[start:end]).split() for side in (reference, old, new))
    return Excerpt(*((phrase(words) or "(nothing)").join(edges) for words in sides))


def _opposite(ops: str, written: list[str]) -> list[str]:
    """What is opposite each reference token, and after the last. Added words go with the next."""
    places: list[list[str]] = [[]]
    tokens = iter(written)
    for op in ops:
        if op not in "DO":
            places[-1].append(next(tokens))
        if op not in "IF":
            places.append([])
    places[-1] += tokens
    return [" ".join(words).strip() for words in places]


def _window(reference: list[str], gains: list[int]) -> tuple[int, int]:
    offsets = [0, *accumulate(len(word) + 1 for word in reference)]
    reached = [0, *accumulate(gains)]

    def end_of(start: int) -> int:
        return min(bisect_left(offsets, offsets[start] + _WIDTH), len(reference))

    starts = [at for at, gain in enumerate(gains) if gain] or [0]
    first = max(starts, key=lambda at: (gains[at] > 0, reached[end_of(at)] - reached[at]))
    return max(0, bisect_left(offsets, offsets[first] - _CONTEXT) - 1), end_of(first)
