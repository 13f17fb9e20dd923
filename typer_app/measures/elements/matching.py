"""Decide whether some tokens say the same as an element."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache

import regex

from typer_app.languages import base_languages
from typer_app.measures.elements.respelling import respeller
from typer_app.text.leniency import Leniency
from typer_app.text.normalizer import Normalizer
from typer_app.text.numbers.parse_words import NumberReader, NumberToken, is_figure
from typer_app.text.rules import Rules

Tokens = tuple[str, ...]

REACH = 24  # tokens; more than the longest number has in words
MAX_NUMBER_LENGTH = 100  # characters; a longer run of digits matches only as written
_BARE_FIGURE = regex.compile(r"[\d.,]+")
_BY_DICTIONARY = {"th", "lo", "km", "my"}

# Elided words (l'hôtel, dell'arte), Arabic particles before the article, the English possessive.
_CLITICS = regex.compile(r"^(?:[dkl]|qu|jusqu|\w*ll)['’]|^[وفبك]{1,2}(?=ال)|['’]s$")


@lru_cache(maxsize=200_000)
def without_clitics(token: str) -> str:
    """Strip what a language attaches to a word, such as the l' of l'hôtel."""
    return _CLITICS.sub("", token)


def _in_order(places: Iterable[range]) -> list[range]:
    return sorted(places, key=lambda place: (place.start, -place.stop))


def apart(places: Iterable[range]) -> list[range]:
    """Sort the places, and drop those that overlap an earlier or a longer one."""
    kept: list[range] = []
    for place in _in_order(places):
        if not kept or place.start >= kept[-1].stop:
            kept.append(place)
    return kept


@lru_cache(maxsize=256)
def _leniency(rules: Rules, reads_amounts: bool) -> Leniency:
    """Make the leniency by which elements match.

    Numbers always match by value. A dictionary may cut a name otherwise among other words.
    """
    choices = rules.choices
    has_dictionary = choices.dictionary_words and bool(
        _BY_DICTIONARY & {*base_languages(rules.language)}
    )
    boundaries = choices.forgive_word_boundaries or has_dictionary
    forgiving = {"forgive_numbers": True, "forgive_word_boundaries": boundaries}
    return Leniency(
        choices.model_copy(update=forgiving), rules.language, cldr_only=not reads_amounts
    )


class Matcher:
    """Reads the tokens and numbers of one language."""

    def __init__(self, normalizer: Normalizer, language: str) -> None:
        self.rules = normalizer.rules(language)
        self.numbers = NumberReader(language, self.rules.choices.numerals)
        # Off in version 1 of the presets, so that new runs are judged as the stored ones were.
        self.reads_amounts = self.rules.choices.element_amounts or self.rules.is_lenient
        self.leniency = _leniency(self.rules, self.reads_amounts)
        self.respeller = respeller(self.rules)
        self.phrase = lru_cache(maxsize=200_000)(self._phrase)

    def _phrase(self, text: str) -> Tokens:
        return tuple(self.rules.tokens(text))

    def values(self, form: Sequence[str]) -> Tokens:
        """Write a phrase's numbers in one way, however they were written: `48 21` gives `4821`."""
        values: list[str] = []
        for unit in self.numbers.units(form):
            if values and _joins(values[-1], unit.value):
                values[-1] += unit.value
            else:
                values.append(unit.value)
        return tuple(values)

    def in_other_forms(self, phrase: Tokens, tokens: Tokens) -> Iterable[range]:
        """Find where the phrase stands in a form that `lenient` would forgive."""
        if self.reads_amounts:
            return self.leniency.places(phrase, tokens)
        if self.numbers.reads_all:
            return ()
        places = self.leniency.places(phrase, tokens)
        return [
            place for place in places if self._is_cardinal(phrase, tokens[place.start : place.stop])
        ]

    def _is_cardinal(self, one: Tokens, other: Tokens) -> bool:
        """Tell whether two phrases differ only in bare figures and the words for them."""
        sides = ([token for token in a if token not in b] for a, b in [(one, other), (other, one)])
        words = ([token for token in side if not _BARE_FIGURE.fullmatch(token)] for side in sides)
        return all(map(self.leniency.is_number_in_words, filter(None, words)))

    def is_number(self, tokens: Sequence[str]) -> bool:
        """Tell whether the tokens are a number and nothing else."""
        return sum(map(len, self.numbers.runs(tokens))) == len(tokens)

    def whole_number(self, tokens: Sequence[str], place: range) -> range:
        """Widen a place to the ends of any number that runs on past its edges."""
        first = max(place.start - REACH, 0)
        start, stop = place.start - first, place.stop - first
        around = tokens[first : place.stop + REACH]
        for run in self.numbers.runs(around):
            if run.start < stop and run.stop > start:
                start, stop = min(start, run.start), max(stop, run.stop)
        if not self.numbers.reads_all and self.leniency.is_number_in_words(around[start:stop]):
            start, stop = self.leniency.whole_number(around, start, stop)
        return range(first + start, first + stop)


class Search:
    """Finds phrases among some tokens: whole tokens only, and numbers by value."""

    def __init__(self, tokens: Sequence[str], matcher: Matcher, *, clitics: bool = False) -> None:
        """With `clitics`, a phrase is also found with a clitic attached."""
        self._tokens = tuple(tokens)
        self._matcher = matcher
        self._token_starts = _index(tokens)
        bare = tuple(map(without_clitics, tokens)) if clitics else self._tokens
        self._bare = Search(bare, matcher) if bare != self._tokens else None

    def find(self, forms: Iterable[Tokens]) -> list[range]:
        """Find each place where one of the forms stands: in order, the longest first."""
        places: set[range] = set()
        for form in filter(None, forms):
            places.update(self._as_spelled(form))
            if respelled := self._matcher.respeller.towards(form, self._tokens):
                search = Search(respelled.tokens, self._matcher)
                places.update(map(respelled.source_of, search._as_spelled(form)))
            if self._bare:
                places.update(self._bare.find([form]))
        return _in_order(places)

    def _as_spelled(self, form: Tokens) -> Iterator[range]:
        """Find where the form stands with its words as they are, and its numbers by value."""
        for start in self._token_starts.get(form[0], ()):
            if self._tokens[start : start + len(form)] == form:
                yield range(start, start + len(form))
        values = self._matcher.values(form)
        if max(map(len, values)) <= MAX_NUMBER_LENGTH:
            yield from self._by_value(values)
            for phrase in {form, values} if any(map(is_figure, form)) else {form}:
                yield from self._matcher.in_other_forms(phrase, self._tokens)

    @cached_property
    def _units(self) -> list[NumberToken]:
        return self._matcher.numbers.units(self._tokens)

    @cached_property
    def _unit_starts(self) -> dict[str, list[int]]:
        return _index(unit.value for unit in self._units)

    def _by_value(self, values: Tokens) -> Iterator[range]:
        """Find the places whose tokens have these values, however their digits are grouped."""
        if not any(map(str.isdecimal, "".join(values))):
            return
        openings = {values[0][: length + 1] for length in range(len(values[0]))}
        for first in (at for opening in openings for at in self._unit_starts.get(opening, ())):
            index = first
            for value in values:
                if not (index := self._after(value, index)):
                    break
            else:
                yield range(self._units[first].start, self._units[index - 1].stop)

    def _after(self, value: str, first: int) -> int:
        """Give the index past the units that make up a value from `first`, or 0 if they do not."""
        joined = ""
        for index in range(first, len(self._units)):
            part = self._units[index].value
            if not value.startswith(joined + part) or (joined and not _joins(joined, part)):
                break
            joined += part
            if joined == value:
                return index + 1
        return 0


def _index(items: Iterable[str]) -> dict[str, list[int]]:
    positions: dict[str, list[int]] = {}
    for position, item in enumerate(items):
        positions.setdefault(item, []).append(position)
    return positions


def _joins(left: str, right: str) -> bool:
    """Tell whether two figures are one number. Groups of digits are, but decimals do not run on."""
    return (
        is_figure(left)
        and is_figure(right)
        and "." not in left
        and (left[-1] + right[0]).isdecimal()
    )
