"""When a stretch of tokens says the same thing as an element."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import pairwise

import regex

from typer_app.text.normalizer import Normalizer
from typer_app.text.numbers.reading import NumberReader, Unit, is_figure
from typer_app.text.numbers.spelling import NumberSpeller

Phrase = tuple[str, ...]

REACH = 24  # tokens; more than the longest number has in words
MAX_NUMBER_LENGTH = 100  # characters; a longer run of digits matches only as written

# Elided words (l'hôtel, dell'arte), Arabic particles before the article, the English possessive.
_CLITICS = regex.compile(r"^(?:[dkl]|qu|jusqu|\w*ll)['’]|^[وفبك]{1,2}(?=ال)|['’]s$")


@lru_cache(maxsize=200_000)
def without_clitics(token: str) -> str:
    return _CLITICS.sub("", token)


def _in_order(places: Iterable[range]) -> list[range]:
    return sorted(places, key=lambda place: (place.start, -place.stop))


def apart(places: Iterable[range]) -> list[range]:
    """The places in order, without those that overlap an earlier or a longer one."""
    kept: list[range] = []
    for place in _in_order(places):
        if not kept or place.start >= kept[-1].stop:
            kept.append(place)
    return kept


class Matcher:
    """How the tokens and numbers of one language are read."""

    def __init__(self, normalizer: Normalizer, language: str) -> None:
        self.rules = normalizer.rules(language)
        self.numbers = NumberReader(language)
        self.speller = NumberSpeller(language, self.rules)
        self.phrase = lru_cache(maxsize=200_000)(self._phrase)

    def _phrase(self, text: str) -> Phrase:
        return tuple(self.rules.tokens(text))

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
        if not any(map(is_figure, inside)) and self.speller.vocabulary.issuperset(inside):
            start, stop = self.speller.whole_number(around, start, stop)
        return range(first + start, first + stop)


class Search:
    """Finds phrases among some tokens: whole tokens only, and numbers by value."""

    def __init__(self, tokens: Sequence[str], matcher: Matcher, *, clitics: bool = False) -> None:
        """With `clitics`, a phrase is also found with a clitic attached."""
        self._tokens = tuple(tokens)
        self._matcher = matcher
        self._speller = matcher.speller
        self._token_starts = _index(tokens)
        bare = tuple(map(without_clitics, tokens)) if clitics else self._tokens
        self._bare = Search(bare, matcher) if bare != self._tokens else None

    def find(self, forms: Iterable[Phrase]) -> list[range]:
        """Each place where one of the forms stands: in order, the longest first."""
        places: set[range] = set()
        for form in filter(None, forms):
            for start in self._token_starts.get(form[0], ()):
                if self._tokens[start : start + len(form)] == form:
                    places.add(range(start, start + len(form)))
            for values in self._values_to_try(form):
                places.update(self._by_value(values))
            if self._bare:
                places.update(self._bare.find([form]))
        return _in_order(places)

    @cached_property
    def _units(self) -> list[Unit]:
        return self._matcher.numbers.units(self._tokens)

    @cached_property
    def _unit_starts(self) -> dict[str, list[int]]:
        return _index(unit.value for unit in self._units)

    @cached_property
    def _figures(self) -> set[str]:
        """Every figure here, as grouped, whole, and digit by digit."""
        figures = set(filter(is_figure, [*self._tokens, *self._matcher.values(self._tokens)]))
        return figures | {digit for figure in figures for digit in _digits(figure)}

    @cached_property
    def _has_spelled_numbers(self) -> bool:
        return not self._speller.vocabulary.isdisjoint(self._tokens)

    def _values_to_try(self, form: Phrase) -> Iterator[Phrase]:
        values = self._matcher.values(form)
        if max(map(len, values)) > MAX_NUMBER_LENGTH:
            return
        if any(map(str.isdecimal, "".join(values))):
            yield values
        if any(map(is_figure, form)) and self._has_spelled_numbers:
            # It may have been read out digit by digit, or group by group.
            yield tuple(part for token in form for part in _digits(token))
            if _groups_stay_apart(form):
                yield form
        if not self._speller.vocabulary.isdisjoint(form):
            in_digits = self._in_digits(form)
            if _groups_stay_apart(in_digits):
                yield self._matcher.values(in_digits)

    def _in_digits(self, form: Phrase) -> Phrase:
        """The form, with any words that spell a figure found here replaced by that figure."""
        words = Search(form, self._matcher)
        spelled = sorted(
            (place.start, place.stop, figure)
            for figure in self._figures
            for place in words._by_value((figure,))
        )
        longest = {start: (stop, figure) for start, stop, figure in spelled}
        tokens, index = [], 0
        while index < len(form):
            index, token = longest.get(index, (index + 1, form[index]))
            tokens.append(token)
        return tuple(tokens)

    def _by_value(self, values: Phrase) -> Iterator[range]:
        openings = {way[: n + 1] for way in self._ways(values[0]) for n in range(len(way))}
        for first in (at for opening in openings for at in self._unit_starts.get(opening, ())):
            index = first
            for value in values:
                if not (index := self._after(value, index)):
                    break
            else:
                yield range(self._units[first].start, self._units[index - 1].stop)

    def _ways(self, value: str) -> frozenset[str]:
        """How a value may be written here, without spaces."""
        spelled = is_figure(value) and self._has_spelled_numbers
        return self._speller.spellings(value) | {value} if spelled else frozenset([value])

    def _after(self, value: str, first: int) -> int:
        """The index past the units that make up the value from `first` on, or 0 if they do not."""
        ways, joined = self._ways(value), ""
        for index in range(first, len(self._units)):
            part = self._units[index].value
            if joined and value.startswith(joined + part) and not _joins(joined, part):
                break
            joined += part
            if joined in ways:
                return index + 1
            if not any(way.startswith(joined) for way in ways):
                break
        return 0


def _index(items: Iterable[str]) -> dict[str, list[int]]:
    positions: dict[str, list[int]] = {}
    for position, item in enumerate(items):
        positions.setdefault(item, []).append(position)
    return positions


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
