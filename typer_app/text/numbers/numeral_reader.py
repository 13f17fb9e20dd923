"""Work out the numbers that a text builds from a language's listed number words."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from typer_app.text.numbers.digits import convention_of
from typer_app.text.numerals import Numerals

_TONES_AND_VOWEL_SIGNS = re.compile("[\u0300-\u036f\u064b-\u0655\u0670\u07eb-\u07f1]")
_ARABIC_LETTERS = str.maketrans("ثىة", "تيه")
# What Arabizi and dialect Arabic leave to the writer, each with the one form that stands for it.
_FREE_SPELLING = [
    (re.compile(pattern), form)
    for pattern, form in [
        ("sh", "ch"),
        ("5", "kh"),
        ("ou|u", "o"),
        ("y|ee", "i"),
        (r"(?<=.)e", ""),
        (r"(.)\1+", r"\1"),
        ("(?<=..)ا$", "ه"),
    ]
]
_INNER_A = re.compile("(?<=.)a(?=.)")
_SHORTEST_WITHOUT_VOWELS = 4  # letters; a shorter word needs its vowels to be told from others
_LONGEST_TOKEN = 40
_LONGEST_NUMBER = 40  # tokens


class Numeral(NamedTuple):
    """A number in words, by its place among the tokens."""

    value: int
    start: int
    stop: int
    prefix: str  # a preposition or article that is joined to its first word
    doubtful: bool  # it is more often another word


@dataclass
class _Word:
    """The parts that one word can play in a number."""

    value: int | None = None
    scale: int | None = None
    count: int | None = None
    is_joiner: bool = False
    is_homograph: bool = False


class _Parse(NamedTuple):
    value: int
    stop: int  # among the words
    room: int = 0  # what is added to it must be smaller than this


_NO_NUMBER_WORD = _Word()


class NumeralReader:
    """A reader of the sums and products of one language's number words."""

    def __init__(self, numerals: Numerals, *, spelled_freely: bool) -> None:
        self._numerals, self._spelled_freely = numerals, spelled_freely
        self._scales = sorted(map(int, numerals.scales))
        self._words: dict[str, _Word] = {}
        self._key = lru_cache(maxsize=200_000)(self._key_of)  # words share their beginnings
        tables = {"value": numerals.words, "scale": numerals.scales, "count": numerals.counts}
        for part, table in tables.items():
            for value, spellings in table.items():
                for spelling in spellings:
                    setattr(self._entry(spelling), part, int(value))
        for spelling in numerals.joiners:
            self._entry(spelling).is_joiner = True
        for spelling in numerals.homographs:
            self._entry(spelling).is_homograph = True
        self._split = lru_cache(maxsize=200_000)(self._words_of)

    def _entry(self, spelling: str) -> _Word:
        return self._words.setdefault(self._key(spelling), _Word())

    def _key_of(self, spelling: str) -> str:
        """Give the one form that all the spellings of a word have in common."""
        key = _TONES_AND_VOWEL_SIGNS.sub("", unicodedata.normalize("NFD", spelling.lower()))
        if not self._spelled_freely:
            return key
        key = key.translate(_ARABIC_LETTERS)
        for pattern, form in _FREE_SPELLING:
            key = pattern.sub(form, key)
        bare = _INNER_A.sub("", key)
        return bare if len(bare) >= _SHORTEST_WITHOUT_VOWELS else key

    def _words_of(self, text: str) -> tuple[_Word, ...]:
        """Cut a token into number words, the longest first, or give none if it has other parts."""
        if len(text) > _LONGEST_TOKEN:
            return ()
        if text.isdecimal():  # as in "3 thousand"
            return () if text.startswith("0") else (_Word(count=int(text)),)
        for length in range(len(text), 0, -1):
            if word := self._words.get(self._key(text[:length])):
                if length == len(text):
                    return (word,)
                if not text[length:].isdecimal() and (rest := self._split(text[length:])):
                    return (word, *rest)
        return ()

    def _openings(self, token: str) -> Iterator[tuple[str, tuple[_Word, ...]]]:
        """Yield each way in which a token may open a number: its prefix, and the words after."""
        for prefix in ("", *self._numerals.prefixes):
            if token.startswith(prefix):
                words = self._split(token[len(prefix) :])
                if words and not words[0].is_joiner:
                    yield prefix, words

    def may_be_word(self, token: str) -> bool:
        """Tell whether a token is made of number words. Every number has such a token."""
        return not token.isdecimal() and any(self._openings(token))

    def may_be_part(self, token: str) -> bool:
        """Tell whether a token can stand anywhere in a number, as `and` can."""
        return bool(self._split(token)) or self.may_be_word(token)

    def scale_of(self, token: str) -> int | None:
        """Give the value of a token that is one word such as `thousand`."""
        words = self._split(token)
        return words[0].scale if len(words) == 1 else None

    def numbers(self, tokens: Sequence[str]) -> Iterator[Numeral]:
        """Yield the numbers in order, each as long as the grammar lets it be."""
        stop = 0
        for start in range(len(tokens)):
            if start >= stop and (numeral := self._number_at(tokens, start)):
                stop = numeral.stop
                yield numeral

    def _number_at(self, tokens: Sequence[str], start: int) -> Numeral | None:
        for prefix, opening in self._openings(tokens[start]):
            words, token_stops = list(opening), {len(opening): start + 1}
            for index in range(start + 1, min(start + _LONGEST_NUMBER, len(tokens))):
                if not (more := self._split(tokens[index])):
                    break
                words += more
                token_stops[len(words)] = index + 1
            words += [_NO_NUMBER_WORD] * 3  # so that looking ahead needs no check
            parses = [parse for parse in self._sums(words, 0, 10**15) if parse.stop in token_stops]
            if parses:
                # A count takes in all that it can: "thousand twenty and five" is 25,000.
                value, stop, _ = max(parses, key=lambda parse: (parse.stop, parse.value))
                doubtful = value == 1 or _is_more_often_another_word(words[:stop])
                return Numeral(value, start, token_stops[stop], prefix, doubtful)
        return None

    def _sums(self, words: Sequence[_Word], start: int, limit: int) -> Iterator[_Parse]:
        """Yield each number below the limit that starts here. Its terms grow smaller."""
        for term in self._terms(words, start, limit):
            if term.value < limit:
                yield term
                if words[term.stop].is_joiner:
                    for rest in self._sums(words, term.stop + 1, term.room):
                        if rest.value:
                            yield _Parse(term.value + rest.value, rest.stop)

    def _terms(self, words: Sequence[_Word], start: int, limit: int) -> Iterator[_Parse]:
        value, units_first = words[start].value, self._numerals.units_first
        if value is not None:
            room = 10 ** (len(str(value)) - len(str(value).rstrip("0")))
            yield _Parse(value, start + 1, 0 if not value or (units_first and room == 10) else room)
            tens = words[start + 2].value if words[start + 1].is_joiner else None
            if units_first and 0 < value < 10 and tens and tens in range(20, 100, 10):
                yield _Parse(value + tens, start + 3)
        for scale in self._scales:
            if scale >= limit:
                break
            if self._numerals.product == "count-first":
                for count in self._counts(words, start, scale):
                    if words[count.stop].scale == scale:
                        yield _Parse(count.value * scale, count.stop + 1, scale)
            elif words[start].scale == scale:
                for count in self._counts(words, start + 1, scale):
                    yield _Parse(count.value * scale, count.stop, scale)

    def _counts(self, words: Sequence[_Word], start: int, scale: int) -> Iterator[_Parse]:
        """Yield the numbers here that can multiply a scale."""
        allowed = range(2 if scale == 10 else 1, 10 if scale < 1000 else 1000)
        if (count := words[start].count) and count in allowed:
            yield _Parse(count, start + 1)
        yield from (
            parse for parse in self._sums(words, start, allowed.stop) if parse.value in allowed
        )


def numeral_reader(numerals: Numerals, language: str) -> NumeralReader | None:
    """Make the reader of a language's listed number words, if it has any."""
    is_arabic = convention_of(language).digits_are_letters
    return NumeralReader(numerals, spelled_freely=is_arabic) if numerals.words else None


def _is_more_often_another_word(words: Sequence[_Word]) -> bool:
    """Tell whether a number is a lone homograph, or one with its count, as `ba kelen` is."""
    first = words[0]
    return first.is_homograph and len(words) <= (2 if first.value is None else 1)
