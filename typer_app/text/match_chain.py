"""Choose, among the parts of two texts that say the same, those that leave the fewest errors."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple, Protocol, TypeVar

from rapidfuzz.distance import Levenshtein

Tokens = Sequence[str]

_LOOK_BACK = 12  # how many earlier matches each one is tried after


class Bounds(Protocol):
    """Where a match lies on both sides."""

    @property
    def ref_start(self) -> int: ...
    @property
    def ref_end(self) -> int: ...
    @property
    def hyp_start(self) -> int: ...
    @property
    def hyp_end(self) -> int: ...


AnyMatch = TypeVar("AnyMatch", bound=Bounds)


class _Empty(NamedTuple):
    ref_start: int
    ref_end: int
    hyp_start: int
    hyp_end: int


class _Chain(NamedTuple):
    """Matches that follow one another without overlapping."""

    errors: int  # that are left before the end of its last part
    tokens: int  # that it forgives
    parts: list[int]  # the places of its matches among all


def best_chain(matches: list[AnyMatch], ref: Tokens, hyp: Tokens) -> list[AnyMatch]:
    """Choose the sorted matches that leave the fewest errors, and then take the fewest tokens."""
    if not matches:
        return []
    if len(matches) == 1:  # by far the commonest case
        start, only, end = with_ends(matches, ref, hyp)
        gaps = between(start, only, ref, hyp), between(only, end, ref, hyp)
        left = sum(Levenshtein.distance(*gap) for gap in gaps)
        return matches if left < Levenshtein.distance(ref, hyp) else []
    every = with_ends(matches, ref, hyp)
    best = [_Chain(0, 0, [0])]
    ending_at: dict[tuple[int, int], list[_Chain]] = defaultdict(list)
    for place, match in enumerate(every[1:], start=1):
        nearby = best[:1] + best[-_LOOK_BACK:] + ending_at[match.ref_start, match.hyp_start]
        size = match.ref_end - match.ref_start + match.hyp_end - match.hyp_start
        errors, tokens, parts = min(
            (errors + Levenshtein.distance(*between(last, match, ref, hyp)), tokens, parts)
            for errors, tokens, parts in (best if match is every[-1] else nearby)
            if (last := every[parts[-1]]).ref_end <= match.ref_start
            and last.hyp_end <= match.hyp_start
        )
        best.append(_Chain(errors, tokens + size, [*parts, place]))
        ending_at[match.ref_end, match.hyp_end].append(best[-1])
    return [matches[place - 1] for place in best[-1].parts[1:-1]]


def between(before: Bounds, after: Bounds, ref: Tokens, hyp: Tokens) -> tuple[Tokens, Tokens]:
    """Give what each side has between two matches."""
    return ref[before.ref_end : after.ref_start], hyp[before.hyp_end : after.hyp_start]


def with_ends(parts: Sequence[Bounds], ref: Tokens, hyp: Tokens) -> list[Bounds]:
    """Add an empty match at the start of both sides, and one at their end."""
    start, end = (_Empty(i, i, j, j) for i, j in [(0, 0), (len(ref), len(hyp))])
    return [start, *parts, end]
