"""Every way in which one figure may be read aloud.

Figures are spelled out and words are never parsed, so no misreading of words can make two values
equal. All text here is compact: normalized, without spaces, and with each figure in brackets.
"""

import re
import tomllib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cache, cached_property, lru_cache
from importlib import resources
from itertools import product

import regex

from typer_app.text.letters import any_of
from typer_app.text.numbers.cldr import MAX_SPELLED_DIGITS, Form, spellings

OPEN, CLOSE = "\ufdd1", "\ufdd2"  # around a figure; noncharacters, so that no text holds them
Compactor = Callable[[Iterable[str]], list[str]]

# Between them, these use nearly every number word of a language.
_SAMPLE = (*range(21), *range(30, 100, 10), *range(21, 100, 11), *range(100, 1000, 100), 101)
# Hindi and its relatives have a word of its own for each number below 100.
_CARDINAL_SAMPLE = (*range(100), *range(100, 1000, 100), 101)
_LARGE_SAMPLE = (1000, 2000, 5000, 10**4, 10**5, 10**6, 5 * 10**6, 10**8, 10**9, 5 * 10**9, 10**12)
_WORD = regex.compile(r"\p{Han}|[^\s\u200b\u00ad\p{Han}-]+")
_SCALES = (2, 3, 4, 5, 6, 7, 8, 9, 12)  # the zeros that one word can stand for
_LARGEST_ORDINAL = 9999  # beyond it, some of the CLDR's rules drop digits
_LONGEST_WORD = 6  # in tokens, which in Thai may be letters
_MAX_DIGITS_ONE_BY_ONE = 40
_MAX_MIXES = 500  # readings of one figure, digit by digit
_MAX_FROM_LIST = 5000  # readings of one figure, from listed words


@dataclass(frozen=True)
class Habits:
    """One language's table in speech.toml, where the fields are explained."""

    also: Mapping[str, Sequence[str]] = field(default_factory=dict)
    zero: Sequence[str] = ()
    one: Sequence[str] = ()
    point: Sequence[str] = ()
    minus: Sequence[str] = ()
    cents: Sequence[str] = ()
    joiner: str = ""
    ordinal_marks: Sequence[str] = ()
    bare_ordinals: bool = False
    tenths: bool = False
    in_pairs: bool = False
    decades: Sequence[str] = ()
    dates: Sequence[str] = ("{0} {month}",)
    spoken_dates: Sequence[str] = ()
    locales: Sequence[str] = ()
    signs: Mapping[str, Sequence[str]] = field(default_factory=dict)


@cache
def habits_of(language: str) -> Habits:
    text = resources.files(__package__).joinpath("speech.toml").read_text(encoding="utf-8")
    return Habits(**tomllib.loads(text).get(language, {}))


def bracketed(value: object) -> str:
    """Mark a figure, so that it stays apart from its neighbours in compact text."""
    return f"{OPEN}{value}{CLOSE}"


def joined(*parts: Iterable[str]) -> set[str]:
    """Give each way to take one text from every part, in order."""
    return set(map("".join, product(*parts)))


def _after(openings: set[str], texts: set[str]) -> set[str]:
    """Give what follows the longest opening, in the texts that have one."""
    lengths = {
        text: max((len(o) for o in openings if text.startswith(o)), default=0) for text in texts
    }
    return {text[length:] for text, length in lengths.items() if 0 < length < len(text)}


def _before(endings: set[str], texts: set[str]) -> set[str]:
    """Give what comes before the longest ending, in the texts that have one."""
    backwards = _after({ending[::-1] for ending in endings}, {text[::-1] for text in texts})
    return {text[::-1] for text in backwards}


class Speech:
    """The number words of one base language: the CLDR's, and those that the user lists."""

    def __init__(
        self,
        language: str,
        habits: Habits,
        compact: Compactor,
        listed: Mapping[str, Sequence[str]],
        joiners: Sequence[str],
    ) -> None:
        self.language = language
        self.habits = habits
        self.compact = compact
        self.listed = listed
        self._joiners = joiners
        self.cardinals = lru_cache(maxsize=20_000)(self._cardinals)

    def said(self, phrases: Iterable[str]) -> set[str]:
        """Give these phrases as compact text."""
        return set(self.compact(phrases)) - {""}

    def readings(self, value: str) -> set[str]:
        """Read a figure as a quantity, as a year, or digit by digit."""
        whole, mark, fraction = value.replace(",", ".").partition(".")
        if not (whole + fraction).isdecimal() or len(value) > _MAX_DIGITS_ONE_BY_ONE:
            return set()
        if mark:
            return self._decimals(whole, fraction)
        spoken = self._one_by_one(whole) if len(whole) > 1 else set()
        if len(whole) > MAX_SPELLED_DIGITS or (len(whole) > 1 and whole[0] == "0"):
            return spoken
        number = int(whole)
        spoken |= self.cardinals(number) | self._decimals(whole, "")
        if 1000 <= number <= 2999 or (self.habits.in_pairs and len(whole) == 4):
            spoken |= self._spelled(number, "year")
        if self.habits.in_pairs and len(whole) == 4 and 0 < number % 100 < 10:  # twenty oh five
            spoken |= joined(self.cardinals(number // 100), self._one_by_one(whole[2:]))
        if self.habits.in_pairs and len(whole) == 3 and whole[1] != "0":
            spoken |= joined(self.cardinals(number // 100), self.cardinals(number % 100))
        return spoken

    def group_readings(self, digits: str) -> set[str]:
        """Read a few digits of a longer number: as a cardinal, or one by one."""
        is_code = len(digits) > 1 and digits[0] == "0"
        return self._one_by_one(digits) | (set() if is_code else self.cardinals(int(digits)))

    def as_one_number(self, left: int, right: int, spoken: set[str]) -> set[str]:
        """Give the readings of two numbers in a row that are also one number: `twenty one`."""
        if not spoken:
            return set()
        places = range(len(str(right)))
        sums = {right + lead * 10**zeros for lead in (left, left - 1) for zeros in places}
        values = (value for value in {left * right, *sums} if 0 <= value < 10**MAX_SPELLED_DIGITS)
        return {text for value in values for text in spoken & self.cardinals(value)}

    def ordinals(self, number: int) -> set[str]:
        return self._spelled(number, "ordinal") if 0 < number <= _LARGEST_ORDINAL else set()

    def _spellings(self, number: float, form: Form) -> set[str]:
        texts = spellings(number, form, self.language)
        for word, others in self.habits.also.items():
            texts |= {text.replace(word, other) for text in texts for other in others}
        return texts

    def _spelled(self, number: float, form: Form) -> set[str]:
        spoken = {text for text in self.said(self._spellings(number, form)) if OPEN not in text}
        if number >= 100 and str(number)[0] == "1":  # "a hundred", or just "hundred"
            leading = 10 ** (len(str(int(number))) - 1)
            round_words = self.said(spellings(leading, "cardinal", self.language))
            opening = {text for text in spoken if text.startswith(tuple(round_words))}
            if _after(self.cardinals(1), round_words):
                rests = _after(self.cardinals(1), opening)
                spoken |= joined(["", *self.said(self.habits.one)], rests)
        return spoken

    def _cardinals(self, number: int) -> set[str]:
        return self._spelled(number, "cardinal") | self._from_list(number)

    def _from_list(self, number: int) -> set[str]:
        """Read a number from the listed words: whole, or 21 as 20 and 1, or 1 and 20."""
        if not self.listed:
            return set()
        spoken = self.said(self.listed.get(str(number), ()))
        for zeros in range(1, len(str(number))):
            small = number % 10**zeros
            if small and (large := self.said(self.listed.get(str(number - small), ()))):
                rest, joiners = self.cardinals(small), self.said(self._joiners)
                spoken |= joined(large, joiners, rest)
                if number < 100:
                    spoken |= joined(rest, joiners, large)
        return set(sorted(spoken, key=lambda text: (len(text), text))[:_MAX_FROM_LIST])

    def _one_by_one(self, digits: str) -> set[str]:
        """Read digits out one at a time."""
        words = [self._digit_words[int(digit)] for digit in digits]
        texts = {""}
        for choices in words:
            texts = joined(texts, choices)
            if len(texts) > _MAX_MIXES:  # so each digit is taken to be said in just one way
                return {
                    "".join(choices[min(n, len(choices) - 1)] for choices in words)
                    for n in range(3)
                }
        return texts

    @cached_property
    def _digit_words(self) -> list[list[str]]:
        """Give each digit's shortest forms, since a digit that is read out is not inflected."""
        words = [
            sorted(self.cardinals(digit), key=lambda w: (len(w), w))[:4] for digit in range(10)
        ]
        words[0] += sorted(self.said(self.habits.zero))
        return words if all(words) else [[]] * 10

    def _decimals(self, whole: str, fraction: str) -> set[str]:
        """Read a decimal, with its fraction digit by digit or as a number. 3.5 is also 3.50."""
        if len(whole) > MAX_SPELLED_DIGITS or (len(whole) > 1 and whole[0] == "0"):
            return set()
        fractions: set[str] = set()
        for digits in {fraction.ljust(length, "0") for length in (1, 2)}:
            fractions |= self._one_by_one(digits)
            if len(digits) <= 3 and int(digits):
                zeros = digits[: len(digits) - len(digits.lstrip("0"))]
                fractions |= joined(self._one_by_one(zeros), self.cardinals(int(digits)))
        wholes = self.cardinals(int(whole)) | ({""} if whole == "0" else set())
        if len(whole) == 3:  # as in 802.11
            wholes |= self._one_by_one(whole)
        spoken = joined(wholes, self._points, fractions)
        if self.habits.tenths and 0 < len(fraction) <= 2 and len(whole) < 10:
            spoken |= self._spelled(float(f"{whole}.{fraction}"), "cardinal")
        return spoken

    @cached_property
    def _points(self) -> set[str]:
        rests = _after(self.cardinals(7), self._spelled(7.5, "cardinal"))
        return self.said(self.habits.point) | _before(self.cardinals(5), rests)

    @cached_property
    def minus_words(self) -> set[str]:
        negative = self._spelled(-7, "cardinal")
        return self.said(self.habits.minus) | _before(self.cardinals(7), negative)

    @cached_property
    def scale_words(self) -> dict[str, int]:
        """Give the words that can follow a figure, such as `million`, each with its zeros."""
        return {
            word: zeros
            for zeros, times in product(_SCALES, (1, 2, 5))
            for word in sorted(_after(self.cardinals(times), self.cardinals(times * 10**zeros)))
        }

    def with_scale_words(self, value: str, in_words: bool) -> Iterator[str]:
        """Read 7100000 as `7.1 million`, and as `seven point one million`."""
        if value.isdecimal() and value[0] != "0" and len(value) <= MAX_SPELLED_DIGITS:
            for word, zeros in self.scale_words.items():
                whole, fraction = value[:-zeros], value[-zeros:].rstrip("0")
                if whole and len(fraction) <= (2 if zeros > 2 else 0):
                    yield bracketed(Decimal(f"{whole}.{fraction}")) + word
                    if in_words and fraction:
                        yield from joined(self._decimals(whole, fraction), [word])

    @cached_property
    def ordinal_marks(self) -> set[str]:
        """Give endings such as the `th` of 4th, and "" if a bare figure may be an ordinal."""
        figures = (spellings(n, "ordinal in digits", self.language) for n in (1, 2, 3, 4))
        texts = self.compact(text for forms in figures for text in forms)
        marks = {text.partition(CLOSE)[2] for text in texts if text.startswith(OPEN)}
        bare = {""} if self.habits.bare_ordinals else set()
        return marks | bare | self.said(self.habits.ordinal_marks)

    @cached_property
    def any_word(self) -> re.Pattern[str]:
        """Give a pattern that every reading in words matches, as do some other words."""
        ordinals = (spellings(number, "ordinal", self.language) for number in (*_SAMPLE, 1000))
        words = self.said(word for forms in ordinals for word in _WORD.findall(" ".join(forms)))
        outer, inner = self._words
        return re.compile(any_of(words - inner | outer) or "(?!)")

    def is_number(self, text: str) -> bool:
        """Tell whether a compact text is made of number words."""
        return bool(self._continuations[0](text))

    def whole_number(self, tokens: Sequence[str], start: int, stop: int) -> tuple[int, int]:
        """Widen the bounds over the number words on either side."""
        lengths = range(_LONGEST_WORD, 0, -1)
        before, after = self._continuations
        while more := [
            n for n in lengths if n <= start and before("".join(tokens[start - n : start]))
        ]:
            start -= more[0]
        left = len(tokens)
        while more := [
            n for n in lengths if stop + n <= left and after("".join(tokens[stop : stop + n]))
        ]:
            stop += more[0]
        return start, stop

    @cached_property
    def _continuations(self) -> tuple[Callable[[str], object], Callable[[str], object]]:
        """Make the tests for number words before a number and after it.

        A word such as `and`, which no number starts or ends with, counts only beside another.
        """
        outer, inner = (any_of(words) or "(?!)" for words in self._words)
        before, after = (
            f"(?:(?:{outer})(?:{inner})?){{1,12}}",
            f"(?:(?:{inner})?(?:{outer})){{1,12}}",
        )
        return re.compile(before).fullmatch, re.compile(after).fullmatch

    @cached_property
    def _words(self) -> tuple[set[str], set[str]]:
        """Give the words that a number can start or end with, and those found only inside one."""
        texts = (self._spellings(n, "cardinal") for n in _CARDINAL_SAMPLE + _LARGE_SAMPLE)
        numbers = [words for forms in texts for text in forms if (words := _WORD.findall(text))]
        listed = [
            word for value, words in self.listed.items() if value.isdecimal() for word in words
        ]
        outer = self.said({*listed, *(word for words in numbers for word in (words[0], words[-1]))})
        inner = self.said({*self._joiners, *(word for words in numbers for word in words)})
        return outer, inner - outer | self._points
