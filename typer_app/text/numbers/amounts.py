"""The amounts that a compact text has in digits, each with the other ways to write or say it."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import Literal, NamedTuple

from typer_app.text.numbers.cldr import MAX_SPELLED_DIGITS
from typer_app.text.numbers.match_forms import Amount, CompactText
from typer_app.text.numbers.spoken_forms import CLOSE, OPEN, Speech, bracketed, joined
from typer_app.text.numbers.units import Frame, FrameIndex, Units, is_money

FIGURE = re.compile(f"{OPEN}([^{CLOSE}]*){CLOSE}")
_MINUS = re.compile(rf"-(?=\W?{OPEN})")
_PLAIN = re.compile(rf"(?:0|[1-9][0-9]{{0,{MAX_SPELLED_DIGITS - 1}}})(?:\.[0-9]{{1,6}})?")


class WrittenNumber(NamedTuple):
    """A figure, and what its ending makes of it."""

    value: str
    kind: Literal["quantity", "ordinal", "day", "decade"] = "quantity"
    scale_word: str = ""


class Amounts:
    """A finder of amounts for one base language."""

    def __init__(self, speech: Speech) -> None:
        self.speech = speech
        self.units = Units(speech)
        self._readings = lru_cache(maxsize=20_000)(self._all_readings)

    def find(self, text: CompactText, other: CompactText) -> Iterator[Amount]:
        """Yield the text's amounts, which overlap as `7.1`, `$7.1` and `$7.1 million` do.

        Spelling out is slow, so it is done only if the `other` text has a number word.
        """
        figures = list(FIGURE.finditer(text.text))
        in_words = bool(figures) and self._has_number_words(other.text)
        doubtful = {
            figure
            for pair in pairwise(figures)
            if in_words and self._run_together(*pair, other.text)
            for figure in pair
        }
        for sign in _MINUS.finditer(text.text):
            yield Amount(*sign.span(), tuple(self.speech.minus_words))
        for figure in figures:
            if figure not in doubtful:
                for number, end in self._numbers(figure[1], text, *figure.span()):
                    yield from self._framed(number, text.text, figure.start(), end, in_words)

    def _has_number_words(self, text: str) -> bool:
        return self.speech.any_word.search(text) is not None

    def _run_together(self, first: re.Match[str], second: re.Match[str], other: str) -> bool:
        """Tell whether two figures read as another number, as `20 1` does in `twenty one`."""
        if first.end() != second.start() or not (is_whole(first[1]) and is_whole(second[1])):
            return False
        left, right, cardinals = int(first[1]), int(second[1]), self.speech.cardinals
        spoken = {text for text in joined(cardinals(left), cardinals(right)) if text in other}
        return bool(self.speech.as_one_number(left, right, spoken))

    def _numbers(
        self, value: str, text: CompactText, start: int, end: int
    ) -> Iterator[tuple[WrittenNumber, int]]:
        """Yield the figure alone, and with each ending that makes it another number."""
        yield WrittenNumber(value), end
        if not _PLAIN.fullmatch(value):
            return
        for word in self.speech.scale_words:
            if text.text.startswith(word, end):
                yield WrittenNumber(value, scale_word=word), end + len(word)
        if is_whole(value):
            for mark in self.speech.ordinal_marks:
                if text.text.startswith(mark, end):
                    yield WrittenNumber(value, "ordinal"), end + len(mark)
            for ending in self.speech.habits.decades[:1]:
                if value.endswith("0") and text.text.startswith(ending, end):
                    yield WrittenNumber(value, "decade"), end + len(ending)

    def _framed(
        self, number: WrittenNumber, text: str, start: int, end: int, in_words: bool
    ) -> Iterator[Amount]:
        """Yield the number alone, and with each sign, unit or month that stands around it."""

        def amount(number: WrittenNumber, frame: Frame) -> Amount:
            readings = self._readings(number, frame, in_words)
            return Amount(start - len(frame.before), end + len(frame.after), readings)

        yield amount(number, Frame("", ""))
        if number.kind == "quantity":
            yield from (amount(number, frame) for frame in self._symbols.around(text, start, end))
        if is_whole(number.value) and 1 <= int(number.value) <= 31 and not number.scale_word:
            day = WrittenNumber(number.value, "day")
            yield from (amount(day, frame) for frame in self._dates.around(text, start, end))

    @cached_property
    def _symbols(self) -> FrameIndex:
        return FrameIndex(self.units.symbols)

    @cached_property
    def _dates(self) -> FrameIndex:
        return FrameIndex(self.units.dates)

    def _all_readings(self, number: WrittenNumber, frame: Frame, in_words: bool) -> tuple[str, ...]:
        bare = self._bare_readings(number, in_words)
        if frame == ("", ""):
            return tuple(bare)
        frames = self.units.dates[frame] if number.kind == "day" else self.units.ways_to_say(frame)
        texts = {before + text + after for before, after in frames for text in bare}
        if is_money(frame) and not number.scale_word:
            texts |= self._with_cents(number.value, {after for _, after in frames} - {""})
        return tuple(texts)

    def _bare_readings(self, number: WrittenNumber, in_words: bool) -> set[str]:
        speech = self.speech
        value, kind, scale_word = number
        if kind == "decade":
            _, last, plural = speech.habits.decades
            spoken = speech.readings(value)
            return {text.removesuffix(last) + plural for text in spoken if text.endswith(last)}
        texts: set[str] = set()
        if kind in ("ordinal", "day"):
            texts |= joined([bracketed(value)], speech.ordinal_marks)
            if in_words:
                texts |= self._ordinals(int(value))
        if kind in ("quantity", "day"):
            texts |= joined(self._forms(value, in_words), [scale_word])
        if scale_word:
            total = Decimal(value).scaleb(speech.scale_words[scale_word]).normalize()
            texts |= self._forms(f"{total:f}", in_words)
        return texts

    def _ordinals(self, number: int) -> set[str]:
        return self.speech.ordinals(number)

    def _forms(self, value: str, in_words: bool) -> set[str]:
        spoken = self.speech.readings(value) if in_words else set()
        return {bracketed(value), *self.speech.with_scale_words(value, in_words), *spoken}

    def _with_cents(self, value: str, names: set[str]) -> set[str]:
        """Read 5.5 as `five dollars fifty` or `5 dollars and 50 cents`, 0.5 as `fifty cents`."""
        whole, _, fraction = value.partition(".")
        habits, spoken = self.speech.habits, self.speech.said
        if not (habits.cents and _PLAIN.fullmatch(value) and 0 < len(fraction) <= 2):
            return set()
        wholes, cents = (
            {bracketed(number), *self.speech.cardinals(number)}
            for number in (int(whole), int(fraction.ljust(2, "0")))
        )
        alone = joined(cents, spoken(habits.cents)) if whole == "0" else set()
        joiners, endings = {"", *spoken([habits.joiner])}, {"", *spoken(habits.cents)}
        return alone | joined(wholes, names, joiners, cents, endings)


def is_whole(value: str) -> bool:
    """Tell whether a figure is a whole number that can be spelled out, and not a code."""
    return "." not in value and _PLAIN.fullmatch(value) is not None
