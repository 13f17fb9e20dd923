"""Keep hesitations from hiding what another matcher would forgive."""

from collections.abc import Iterable, Iterator, Set

import polars as pl

from typer_app.text.forgiving.matcher import Matcher
from typer_app.text.forgiving.stretch import Match, Phrase, Stretch


class PastHesitations(Matcher):
    """Lets a matcher choose as if the hesitations were gone.

    Otherwise `um ok` against `okay um` has two errors whether or not `ok` is matched.
    """

    def __init__(self, matcher: Matcher, hesitations: Set[str]) -> None:
        self._matcher, self._hesitations = matcher, hesitations

    def suspects(self) -> pl.Expr:
        return self._matcher.suspects()

    def matches(self, stretch: Stretch) -> Iterable[Match]:
        return self._matcher.matches(stretch)

    def stand_ins(self, ref: Phrase, hyp: Phrase) -> dict[str, str]:
        return self._matcher.stand_ins(ref, hyp)

    def forgiven(self, stretch: Stretch) -> list[Match]:
        ref, hyp = stretch.ref, stretch.hyp
        chosen = self._matcher.forgiven(stretch)
        if self._hesitations.isdisjoint(ref) and self._hesitations.isdisjoint(hyp):
            return chosen
        # In "5 mm" and "mm-hmm", what looks like a hesitation is part of the match.
        kept = [
            match
            for match in chosen
            if not self._hesitations.isdisjoint(
                ref[match.ref_start : match.ref_end] + hyp[match.hyp_start : match.hyp_end]
            )
        ]
        others = self._among_words(stretch)
        return sorted(kept + [new for new in others if all(_in_order(new, old) for old in kept)])

    def _among_words(self, stretch: Stretch) -> Iterator[Match]:
        """Choose among the words alone, and leave out any match with a hesitation inside it."""
        ref_places, hyp_places = self._places(stretch.ref), self._places(stretch.hyp)
        ref = tuple(map(stretch.ref.__getitem__, ref_places))
        hyp = tuple(map(stretch.hyp.__getitem__, hyp_places))
        if ref == hyp or not (ref and hyp):
            return
        for i, i_end, j, j_end, kind in self._matcher.forgiven(Stretch(ref, hyp, stretch.raw)):
            said, written = ref_places[i:i_end], hyp_places[j:j_end]
            if all(side and side[-1] - side[0] < len(side) for side in (said, written)):
                yield Match(said[0], said[-1] + 1, written[0], written[-1] + 1, kind)

    def _places(self, tokens: Phrase) -> list[int]:
        return [at for at, token in enumerate(tokens) if token not in self._hesitations]


def _in_order(one: Match, other: Match) -> bool:
    first, second = sorted((one, other))
    return first.ref_end <= second.ref_start and first.hyp_end <= second.hyp_start
