"""When a stretch of tokens says the same thing as an element."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

import regex

from typer_app.scoring.number_spelling import NumberSpeller
from typer_app.scoring.numbers import NumberReader, Unit, is_figure
from typer_app.text import Normalizer

Phrase = tuple[str, ...]

REACH = 24  # tokens; more than the longest number has in words

# Elided words (l'hôtel, dell'arte), Arabic particles before the article, the English possessive.
_CLITICS = regex.compile(r"^(?:[dkl]|qu|jusqu|\w*ll)['’]|^[وفبك]{1,2}(?=ال)|['’]s$")


@lru_cache(maxsize=200_000)
def without_clitics(token: str) -> str:
    return _CLITICS.sub("", token)


def apart(places: Sequence[range]) -> list[range]:
    """Of places in order, those that do not overlap an earlier one."""
    kept: list[range] = []
    for place in places:
        if not kept or place.start >= kept[-1].stop:
            kept.append(place)
    return kept


class Matcher:
    """Finds phrases among the tokens of one language: whole tokens only, numbers by value."""

    def __init__(self, normalizer: Normalizer, language: str) -> None:
        self.rules = normalizer.rules(language)
        self.numbers = NumberReader(language)
        self._speller = NumberSpeller(language, self.rules)
        self.phrase = lru_cache(maxsize=200_000)(self._phrase)

    def _phrase(self, text: str) -> Phrase:
        return tuple(self.rules.tokens(text))

    def find(self, forms: Sequence[Phrase], tokens: Sequence[str], *, clitics: bool) -> list[range]:
        """Each place where one of the forms stands, in order, perhaps with a clitic attached."""
        readings = [tokens]
        if clitics and (bare := list(map(without_clitics, tokens))) != tokens:
            readings.append(bare)
        numeric = list(filter(self._may_hold_number, forms))
        places: set[range] = set()
        for reading in readings:
            units = self.numbers.units(reading) if numeric else []
            for form in filter(None, forms):
                places.update(_literal_places(form, reading))
            for form in numeric:
                for values in self._values_to_try(form, units):
                    places.update(self._places(values, units))
        return sorted(places, key=lambda place: (place.start, -place.stop))

    def values(self, form: Sequence[str]) -> Phrase:
        """The same for all ways to write a phrase's numbers: `48 21` gives `4821`."""
        values: list[str] = []
        for unit in self.numbers.units(form):
            if values and _joins(values[-1], unit.value):
                values[-1] += unit.value
            else:
                values.append(unit.value)
        return tuple(values)

    def whole_number(self, tokens: Sequence[str], place: range) -> range:
        """The place, widened to the ends of any number that runs on past its edges."""
        first = max(place.start - REACH, 0)
        start, stop = place.start - first, place.stop - first
        around = tokens[first : place.stop + REACH]
        for run in self.numbers.runs(around):
            if run.start < stop and run.stop > start:
                start, stop = min(start, run.start), max(stop, run.stop)
        inside = around[start:stop]
        if not any(map(is_figure, inside)) and self._speller.vocabulary.issuperset(inside):
            start, stop = self._speller.whole_number(around, start, stop)
        return range(first + start, first + stop)

    def _may_hold_number(self, form: Phrase) -> bool:
        in_digits = any(map(str.isdecimal, "".join(self.values(form))))
        return in_digits or not self._speller.vocabulary.isdisjoint(form)

    def _values_to_try(self, form: Phrase, units: Sequence[Unit]) -> Iterator[Phrase]:
        yield self.values(form)
        if not self._speller.vocabulary:
            return
        if any(map(is_figure, form)):  # perhaps read out digit by digit, or group by group
            yield tuple(part for token in form for part in _digits(token))
            if _groups_stay_apart(form):
                yield form
        if not self._speller.vocabulary.isdisjoint(form):
            in_digits = self._in_digits(form, units)
            if _groups_stay_apart(in_digits):
                yield self.values(in_digits)

    def _in_digits(self, form: Phrase, units: Sequence[Unit]) -> Phrase:
        """The form, with words that spell a figure among the units replaced by that figure."""
        written = [unit.value for unit in units]
        figures = set(filter(is_figure, [*written, *self.values(written)]))
        figures |= {digit for figure in figures for digit in _digits(figure)}
        words = self.numbers.units(form)
        spelled = sorted(
            (place.start, place.stop, figure)
            for figure in figures
            for place in self._places((figure,), words)
        )
        longest = {start: (stop, figure) for start, stop, figure in spelled}
        tokens, index = [], 0
        while index < len(form):
            index, token = longest.get(index, (index + 1, form[index]))
            tokens.append(token)
        return tuple(tokens)

    def _places(self, values: Phrase, units: Sequence[Unit]) -> Iterator[range]:
        for first in range(len(units)):
            index = first
            for value in values:
                if not (index := self._after(value, units, index)):
                    break
            else:
                yield range(units[first].start, units[index - 1].stop)

    def _after(self, value: str, units: Sequence[Unit], first: int) -> int:
        """The index past the units that make up the value from `first` on, or 0 if they do not."""
        if first >= len(units):
            return 0
        if units[first].value == value:
            return first + 1
        if not is_figure(value):
            return 0
        in_digits = is_figure(units[first].value)
        if not in_digits and units[first].value not in self._speller.vocabulary:
            return 0
        accepted = {value} if in_digits else self._speller.spellings(value)
        joined = ""
        for index in range(first, len(units)):
            if in_digits and joined and not _joins(joined, units[index].value):
                break
            joined += units[index].value
            if joined in accepted:
                return index + 1
            if not any(whole.startswith(joined) for whole in accepted):
                break
        return 0


def _literal_places(form: Phrase, tokens: Sequence[str]) -> Iterator[range]:
    for start, token in enumerate(tokens):
        if token == form[0] and tuple(tokens[start : start + len(form)]) == form:
            yield range(start, start + len(form))


def _digits(token: str) -> Sequence[str]:
    return token if token.isdecimal() else [token]


def _groups_stay_apart(tokens: Phrase) -> bool:
    """False of `20 1`, which sounds like 21."""
    return not any(
        _joins(left, right) and left != "0" and left.endswith("0") and len(right) < len(left)
        for left, right in pairwise(tokens)
    )


def _joins(left: str, right: str) -> bool:
    """Groups of digits make one number, but decimals do not run on."""
    return (
        is_figure(left)
        and is_figure(right)
        and "." not in left
        and (left[-1] + right[0]).isdecimal()
    )
