"""Decide from one utterance's alignment whether an element is intact."""

from collections.abc import Iterable, Sequence
from itertools import product, starmap

from rapidfuzz.distance import Levenshtein

from typer_app.alignment import ERROR_OPS, Alignment
from typer_app.measures.elements.matching import REACH, Matcher, Search, Tokens
from typer_app.measures.elements.values import same_value
from typer_app.text.numbers.parse_words import NumberToken

_WIDEST = 3  # tokens that a lost element's phrase may gain on either side


class ElementLocator:
    """Finds where the elements of one utterance's reference stand in its hypothesis.

    A place is a range of tokens: `in_ref` in the reference, and `in_hyp` in the hypothesis. An
    element that is located claims its tokens, so that they cannot serve a separate one.
    """

    def __init__(self, alignment: Alignment, matcher: Matcher) -> None:
        # What stands opposite an inaudible passage neither helps nor harms.
        self._alignment = alignment.without_forgiven()
        self.ref, self.hyp = self._alignment.ref, self._alignment.hyp
        self._ops = self._alignment.ops
        self._matcher = matcher
        self._claims: dict[int, range] = {}  # hypothesis token to the intact element it belongs to

    def as_aligned(self, in_ref: range) -> range | None:
        """Locate an element that the alignment has all correct."""
        steps = self._alignment.steps_of_ref(in_ref)
        if not in_ref:  # a reading without it was chosen, which holds only if nothing stands there
            steps = self._with_adjacent("I", steps)
        if self._ops[steps.start : steps.stop].strip("CO"):
            return None
        return self._claim(in_ref, self._alignment.hyp_range(steps))

    def in_any_form(self, in_ref: range, forms: Iterable[Tokens], *, clitics: bool) -> range | None:
        """Locate an element in another form, or on another path than the aligner happened to take.

        A form is in place if, had the reference been written that way, one of the cheapest
        alignments would have it all correct.
        """
        steps = self._alignment.steps_of_ref(in_ref)
        steps = range(max(steps.start - REACH, 0), min(steps.stop + REACH, len(self._ops)))
        near_ref, near_hyp = self._alignment.ref_range(steps), self._alignment.hyp_range(steps)
        before = self.ref[near_ref.start : in_ref.start]
        after = self.ref[in_ref.stop : near_ref.stop]
        near = _at(self.hyp, near_hyp)
        for place in Search(near, self._matcher, clitics=clitics).find(forms):
            in_hyp = range(near_hyp.start + place.start, near_hyp.start + place.stop)
            cost = Levenshtein.distance(before, near[: place.start])
            cost += Levenshtein.distance(after, near[place.stop :])
            if (
                cost == Levenshtein.distance([*before, *_at(near, place), *after], near)
                and self._keeps_order(in_ref, in_hyp, near_hyp)
                and self._claim(in_ref, in_hyp)
            ):
                return in_hyp
        return None

    def within_number(self, in_ref: range) -> range | None:
        """Locate an element as part of a whole, as `250` of `250 million` is in `250000000`."""
        first = max(in_ref.start - REACH, 0)
        for unit in self._matcher.numbers.units(self.ref[first : in_ref.stop + REACH]):
            whole = range(first + unit.start, first + unit.stop)
            if whole.start <= in_ref.start < in_ref.stop <= whole.stop and whole != in_ref:
                return self.in_any_form(whole, [tuple(_at(self.ref, whole))], clitics=False)
        return None

    def by_value(self, in_ref: range, raw: str) -> range | None:
        """Locate a bare number that has its unit attached, or its parts set otherwise."""
        if not in_ref:
            return None
        steps = self._with_adjacent(ERROR_OPS, self._alignment.steps_of_ref(in_ref))
        around, in_hyp = self._alignment.ref_range(steps), self._alignment.hyp_range(steps)
        number = range(in_ref.start - around.start, in_ref.stop - around.start)
        ref, hyp = _at(self.ref, around), _at(self.hyp, in_hyp)
        return in_hyp if same_value(ref, number, raw, hyp, self._matcher) else None

    def instead(self, in_ref: range) -> range:
        """Find the whole phrase that the hypothesis has where a lost element should be."""
        steps = self._with_adjacent("I", self._alignment.steps_of_ref(in_ref))
        in_hyp = self._alignment.hyp_range(steps)
        # Among neighbouring errors, the aligner's choice of which words pair up is arbitrary.
        widest = self._alignment.hyp_range(self._with_adjacent(ERROR_OPS, steps))
        if self._matcher.numbers.runs(_at(self.ref, in_ref)):
            return self._whole_number(in_hyp, widest)
        starts = range(in_hyp.start, max(widest.start, in_hyp.start - _WIDEST) - 1, -1)
        stops = range(in_hyp.stop, min(widest.stop, in_hyp.stop + _WIDEST) + 1)
        element = "".join(_at(self.ref, in_ref))
        places = starmap(range, product(starts, stops))
        texts = {place: "".join(_at(self.hyp, place)) for place in places}
        closest = min(texts, key=lambda place: Levenshtein.distance(element, texts[place]))
        is_alike = Levenshtein.normalized_similarity(element, texts[closest]) >= 0.5
        return closest if is_alike else in_hyp

    def opposite(self, in_hyp: range) -> range | None:
        """Find what the reference has opposite these tokens, or None if it accounts for all."""
        steps = self._alignment.steps_of_hyp(in_hyp)
        wrong = (self._alignment.hyp_before[step] for step in steps if self._ops[step] in "SI")
        if all(token in self._claims for token in wrong):
            return None
        return self._alignment.ref_range(self._with_adjacent("D", steps))

    def _whole_number(self, in_hyp: range, widest: range) -> range:
        """Widen a place over a number that runs on, but not into words that are correct."""
        whole = self._matcher.whole_number(self.hyp, in_hyp)
        return range(
            min(in_hyp.start, max(whole.start, widest.start)),
            max(in_hyp.stop, min(whole.stop, widest.stop)),
        )

    def _with_adjacent(self, kinds: str, steps: range) -> range:
        """Widen steps over neighbours with these letters, but not over a whole invented passage."""
        before = self._ops[max(steps.start - REACH // 2, 0) : steps.start]
        after = self._ops[steps.stop : steps.stop + REACH // 2]
        gained_before = len(before) - len(before.rstrip(kinds))
        gained_after = len(after) - len(after.lstrip(kinds))
        return range(steps.start - gained_before, steps.stop + gained_after)

    def _keeps_order(self, in_ref: range, in_hyp: range, near: range) -> bool:
        """Tell whether a place leaves the other elements their tokens and their order."""
        for at in near:
            if other := self._claims.get(at):
                if other.stop <= in_ref.start and at >= in_hyp.start:
                    return False
                if other.start >= in_ref.stop and at < in_hyp.stop:
                    return False
        return True

    def _claim(self, in_ref: range, in_hyp: range) -> range | None:
        """Give these tokens to an element, unless an added digit spoils it."""
        if in_hyp and self._gained_digits(in_ref, in_hyp):
            return None
        self._claims.update(dict.fromkeys(in_hyp, in_ref))
        return in_hyp

    def _gained_digits(self, in_ref: range, in_hyp: range) -> bool:
        """Tell whether a number at either edge runs on further than it does in the reference."""
        ref_left, ref_right = _neighbours(self.ref, in_ref)
        hyp_left, hyp_right = _neighbours(self.hyp, in_hyp)
        differs_before = hyp_left not in (None, ref_left)
        differs_after = hyp_right not in (None, ref_right)
        if not (differs_before or differs_after):
            return False
        hyp_before, hyp_after = self._overhang(self.hyp, in_hyp)
        if not (hyp_before or hyp_after):
            return False
        # The reference's `28th` or `$5` may come out as a plain number.
        before, after = self._units_beside(in_ref)
        ref_before, ref_after = self._overhang(self.ref, in_ref)
        gained_before = hyp_before > max(ref_before, _digit_count(before[-1:]))
        gained_after = hyp_after > max(ref_after, _digit_count(after[:1]))
        return (differs_before and gained_before) or (differs_after and gained_after)

    def _units_beside(self, in_ref: range) -> tuple[list[NumberToken], list[NumberToken]]:
        units = self._matcher.numbers.units
        before = self.ref[max(in_ref.start - REACH, 0) : in_ref.start]
        return units(before), units(self.ref[in_ref.stop : in_ref.stop + REACH])

    def _overhang(self, tokens: Sequence[str], place: range) -> list[int]:
        """Count the digits by which a number runs on before a place, and after it."""
        whole = self._matcher.whole_number(tokens, place)
        sides = (tokens[whole.start : place.start], tokens[place.stop : whole.stop])
        return [len("".join(self._matcher.values(side))) for side in sides]


def _at(tokens: Sequence[str], place: range) -> Sequence[str]:
    return tokens[place.start : place.stop]


def _neighbours(tokens: Sequence[str], place: range) -> tuple[str | None, str | None]:
    """Give the token before a place and the one after it, where there are any."""
    before = tokens[place.start - 1] if place.start else None
    return before, tokens[place.stop] if place.stop < len(tokens) else None


def _digit_count(units: Sequence[NumberToken]) -> int:
    return sum(char.isdecimal() for unit in units for char in unit.value)
