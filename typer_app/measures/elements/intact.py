"""Decide from one utterance's alignment whether an element arrived."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from itertools import accumulate, product, starmap

from rapidfuzz.distance import Levenshtein

from typer_app.measures.elements.matching import REACH, Matcher, Search, Tokens
from typer_app.measures.elements.values import same_value
from typer_app.text.numbers.parse_words import NumberToken

_WIDEST = 3  # tokens that a lost element's phrase may gain on either side


class Alignment:
    """Places are ranges of tokens: `said` in the reference, `heard` in the hypothesis."""

    def __init__(self, ref: list[str], hyp: list[str], ops: str, matcher: Matcher) -> None:
        if "F" in ops:  # what stands opposite an inaudible passage neither helps nor harms
            hyp_ops = ops.replace("D", "").replace("O", "")
            hyp = [token for token, op in zip(hyp, hyp_ops, strict=True) if op != "F"]
        self.ref, self.hyp, self._ops = ref, hyp, ops.replace("F", "")
        self._matcher = matcher
        # For each step, and for the end, the number of tokens that came before on either side.
        self._ref_at = [0, *accumulate(op != "I" for op in self._ops)]
        self._hyp_at = [0, *accumulate(op not in "DO" for op in self._ops)]
        self._claims: dict[int, range] = {}  # hypothesis token to the intact element it belongs to

    def as_aligned(self, said: range) -> range | None:
        """Where the element is heard, if the alignment has all of it correct."""
        first, stop = self._steps(said)
        if not said:  # a reading without it was chosen, which holds only if nothing stands there
            first, stop = self._with_adjacent("I", first, stop)
        if self._ops[first:stop].strip("CO"):
            return None
        return self._claim(said, range(self._hyp_at[first], self._hyp_at[stop]))

    def otherwise(self, said: range, forms: Iterable[Tokens], *, clitics: bool) -> range | None:
        """Where it is heard in another form, or on another path than the aligner happened to take.

        A form is in place if, had the reference been written that way, one of the cheapest
        alignments would have it all correct.
        """
        first, stop = self._steps(said)
        first, stop = max(first - REACH, 0), min(stop + REACH, len(self._ops))
        before = self.ref[self._ref_at[first] : said.start]
        after = self.ref[said.stop : self._ref_at[stop]]
        offset = self._hyp_at[first]
        near = self.hyp[offset : self._hyp_at[stop]]
        for place in Search(near, self._matcher, clitics=clitics).find(forms):
            heard = range(offset + place.start, offset + place.stop)
            cost = Levenshtein.distance(before, near[: place.start])
            cost += Levenshtein.distance(after, near[place.stop :])
            if (
                cost == Levenshtein.distance(before + near[place.start : place.stop] + after, near)
                and self._keeps_order(said, heard, range(offset, offset + len(near)))
                and self._claim(said, heard)
            ):
                return heard
        return None

    def within_number(self, said: range) -> range | None:
        """Where it is heard as part of a whole, as `250` of `250 million` is in `250000000`."""
        first = max(said.start - REACH, 0)
        for unit in self._matcher.numbers.units(self.ref[first : said.stop + REACH]):
            whole = range(first + unit.start, first + unit.stop)
            if whole.start <= said.start < said.stop <= whole.stop and whole != said:
                return self.otherwise(
                    whole, [tuple(self.ref[whole.start : whole.stop])], clitics=False
                )
        return None

    def by_value(self, said: range, written: str) -> range | None:
        """Where a bare number is heard with its unit attached, or with its parts set otherwise."""
        first, stop = self._with_adjacent("SDI", *self._steps(said))
        start = self._ref_at[first]
        ref, own = (
            self.ref[start : self._ref_at[stop]],
            range(said.start - start, said.stop - start),
        )
        heard = range(self._hyp_at[first], self._hyp_at[stop])
        hyp = self.hyp[heard.start : heard.stop]
        return heard if said and same_value(ref, own, written, hyp, self._matcher) else None

    def instead(self, said: range) -> range:
        """The whole phrase that the hypothesis has where the element should be."""
        first, stop = self._with_adjacent("I", *self._steps(said))
        heard = range(self._hyp_at[first], self._hyp_at[stop])
        if self._matcher.numbers.runs(self.ref[said.start : said.stop]):
            return self._whole_number(heard, *self._with_adjacent("SDI", first, stop))
        # Among neighbouring errors, the aligner's choice of which words pair up is arbitrary.
        first, stop = self._with_adjacent("SDI", first, stop)
        starts = range(heard.start, max(self._hyp_at[first], heard.start - _WIDEST) - 1, -1)
        stops = range(heard.stop, min(self._hyp_at[stop], heard.stop + _WIDEST) + 1)
        own = "".join(self.ref[said.start : said.stop])
        texts = {
            place: "".join(self.hyp[place.start : place.stop])
            for place in starmap(range, product(starts, stops))
        }
        closest = min(texts, key=lambda place: Levenshtein.distance(own, texts[place]))
        return closest if Levenshtein.normalized_similarity(own, texts[closest]) >= 0.5 else heard

    def _whole_number(self, heard: range, first: int, stop: int) -> range:
        """Widened over a number that runs on, but not into what the reference has there too."""
        whole = self._matcher.whole_number(self.hyp, heard)
        return range(
            min(heard.start, max(whole.start, self._hyp_at[first])),
            max(heard.stop, min(whole.stop, self._hyp_at[stop])),
        )

    def opposite(self, heard: range) -> range | None:
        """What the reference has opposite these tokens, or None if it accounts for them all."""
        first = bisect_right(self._hyp_at, heard.start) - 1
        stop = bisect_left(self._hyp_at, heard.stop)
        steps = (step for step in range(first, stop) if self._ops[step] in "SI")
        if all(self._hyp_at[step] in self._claims for step in steps):
            return None
        first, stop = self._with_adjacent("D", first, stop)
        return range(self._ref_at[first], self._ref_at[stop])

    def _steps(self, said: range) -> tuple[int, int]:
        first = bisect_right(self._ref_at, said.start) - 1
        return first, max(bisect_left(self._ref_at, said.stop), first)

    def _with_adjacent(self, op: str, first: int, stop: int) -> tuple[int, int]:
        """Widened over neighbouring steps of these kinds, but not over a whole invented passage."""
        before = self._ops[max(first - REACH // 2, 0) : first]
        after = self._ops[stop : stop + REACH // 2]
        return first - len(before) + len(before.rstrip(op)), stop + len(after) - len(
            after.lstrip(op)
        )

    def _keeps_order(self, said: range, heard: range, near: range) -> bool:
        """One token cannot serve two separate elements, nor can two elements change places."""
        for at in near:
            if other := self._claims.get(at):
                if other.stop <= said.start and at >= heard.start:
                    return False
                if other.start >= said.stop and at < heard.stop:
                    return False
        return True

    def _claim(self, said: range, heard: range) -> range | None:
        if heard and self._gained_digits(said, heard):
            return None
        self._claims.update(dict.fromkeys(heard, said))
        return heard

    def _gained_digits(self, said: range, heard: range) -> bool:
        """Whether a number at either edge runs on further than it does in the reference."""
        same_before = self.hyp[heard.start - 1 : heard.start] in (
            [],
            self.ref[said.start - 1 : said.start],
        )
        same_after = self.hyp[heard.stop : heard.stop + 1] in (
            [],
            self.ref[said.stop : said.stop + 1],
        )
        if same_before and same_after:
            return False
        hyp_before, hyp_after = self._overhang(self.hyp, heard)
        if not (hyp_before or hyp_after):
            return False
        # The reference's `28th` or `$5` may come out as a plain number.
        before, after = self._beside(said)
        ref_before, ref_after = self._overhang(self.ref, said)
        ref_before = max(ref_before, _digit_count(before[-1:]))
        ref_after = max(ref_after, _digit_count(after[:1]))
        return (hyp_before > ref_before and not same_before) or (
            hyp_after > ref_after and not same_after
        )

    def _beside(self, said: range) -> tuple[list[NumberToken], list[NumberToken]]:
        units = self._matcher.numbers.units
        before = self.ref[max(said.start - REACH, 0) : said.start]
        return units(before), units(self.ref[said.stop : said.stop + REACH])

    def _overhang(self, tokens: Sequence[str], place: range) -> list[int]:
        whole = self._matcher.whole_number(tokens, place)
        sides = (tokens[whole.start : place.start], tokens[place.stop : whole.stop])
        return [len("".join(self._matcher.values(side))) for side in sides]


def _digit_count(units: Sequence[NumberToken]) -> int:
    return sum(char.isdecimal() for unit in units for char in unit.value)
