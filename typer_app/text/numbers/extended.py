"""The further amounts of `extended_numbers`: times, ranges, fractions, and listed number words."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, cached_property, lru_cache

from typer_app.text.numbers.amounts import FIGURE, Amounts, WrittenNumber, is_whole
from typer_app.text.numbers.digit_groups import Group, regrouped
from typer_app.text.numbers.match_forms import RANGE_DASH, Amount, CompactText
from typer_app.text.numbers.numeral_reader import Numeral, NumeralReader
from typer_app.text.numbers.phrasing import ONLY_FOR_MONEY, Phrasing, Templates, phrasing_of
from typer_app.text.numbers.spoken_forms import CLOSE, OPEN, Speech, bracketed, joined
from typer_app.text.numbers.units import Frame, is_money

_MARK = re.compile(f"(?<={CLOSE})[{RANGE_DASH}/:](?={OPEN})|[<>≤≥~±](?=[^\\w{OPEN}]{{0,2}}{OPEN})")
# Two figures and the mark between them. The look-ahead lets pairs overlap, as in 10:30-11:00.
_PAIR = re.compile(f"(?={OPEN}([0-9.]+){CLOSE}([{RANGE_DASH}/:]){OPEN}([0-9.]+){CLOSE})")
_WHOLE_BEFORE = re.compile(f"{OPEN}([1-9][0-9]{{0,2}}){CLOSE}$")
_CLOCK = re.compile(r"([01]?[0-9]|2[0-4]):([0-5][0-9])")
_LARGEST_DENOMINATOR = 16


class ExtendedAmounts(Amounts):
    """A finder of amounts that also reads marks, several figures together, and listed words."""

    def __init__(
        self, speech: Speech, numerals: NumeralReader | None, units: Sequence[Sequence[str]]
    ) -> None:
        """`units` are the groups of unit names of all the languages that a text may mix."""
        super().__init__(speech)
        self._phrasing: Phrasing = phrasing_of(speech.language)
        self._numerals, self._unit_groups = numerals, units
        self._templates = Templates(speech)
        self._mark_words = cache(
            lambda mark: tuple(speech.said(self._phrasing.marks.get(mark, ())))
        )
        self._clock = lru_cache(maxsize=2000)(self._clock_readings)
        self._fraction = cache(self._fraction_readings)

    def find(self, text: CompactText, other: CompactText) -> Iterator[Amount]:
        yield from super().find(text, other)
        figures = list(FIGURE.finditer(text.text))
        groups = [Group(*figure.span(), figure[1]) for figure in figures]
        if self._numerals and OPEN in other.text:
            for numeral in self._numerals.numbers(text.tokens):
                yield from self._in_figures(numeral, text, self._numerals)
                start, end = text.offsets[numeral.start], text.offsets[numeral.stop]
                if not numeral.prefix and OPEN not in text.text[start:end]:
                    groups.append(Group(start, end, str(numeral.value), in_words=True))
        yield from regrouped(sorted(groups), text.text, other.text, self.speech)
        if not figures:
            return
        for pair in _PAIR.finditer(text.text):
            yield from self._pair(pair, text, other.text)
        for mark in _MARK.finditer(text.text):
            if not _is_in_a_time(mark, text.text):
                yield Amount(*mark.span(), self._mark_words(mark[0]))
        for figure in figures:
            yield from self._figure(figure, text)

    def _numbers(
        self, value: str, text: CompactText, start: int, end: int
    ) -> Iterator[tuple[WrittenNumber, int]]:
        """Also yield a figure as a bare ordinal, and with an abbreviation, as in $2M."""
        yield from super()._numbers(value, text, start, end)
        if self._phrasing.ordinals_take_a_dot and is_whole(value):  # which is punctuation, and gone
            yield WrittenNumber(value, "ordinal"), end
        for letters, zeros in self._phrasing.abbreviations.items():
            stop = end + len(letters)
            if not (text.text.startswith(letters, end) and is_whole(value.replace(".", "", 1))):
                continue
            has_currency = is_money(Frame(text.text[start - 1 : start], text.text[stop : stop + 1]))
            ends_there = stop in text.token_at or is_money(Frame("", text.text[stop : stop + 1]))
            if ends_there and (has_currency or letters not in ONLY_FOR_MONEY):
                for word, word_zeros in self.speech.scale_words.items():
                    if word_zeros == zeros:
                        yield WrittenNumber(value, scale_word=word), stop

    def _has_number_words(self, text: str) -> bool:
        return super()._has_number_words(text) or any(
            word in text for words in self._listed_ordinals.values() for word in words
        )

    def _ordinals(self, number: int) -> set[str]:
        spoken = self.speech.ordinals(number)
        declined = {
            text.removesuffix(ending) + other
            for ending, others in self._phrasing.ordinal_endings.items()
            for text in spoken
            if text.endswith(ending)
            for other in others
        }
        return spoken | declined | self._listed_ordinals.get(number, set())

    @cached_property
    def _listed_ordinals(self) -> dict[int, set[str]]:
        return {int(n): self.speech.said(words) for n, words in self._phrasing.ordinals.items()}

    def _forms(self, value: str, in_words: bool) -> set[str]:
        forms = super()._forms(value, in_words)
        whole, _, fraction = value.partition(".")
        if fraction == "5" and is_whole(whole):
            forms |= self._fraction(1, 2) if whole == "0" else self._halves(int(whole))
        return forms

    def _halves(self, whole: int) -> set[str]:
        """Read a whole number and a half."""
        return self._templates.filled(self._phrasing.halves, {"n": self._plain(whole)})

    def _plain(self, number: int) -> set[str]:
        """Give a whole number in digits and as a cardinal."""
        return {bracketed(number), *self.speech.cardinals(number)}

    def _figure(self, figure: re.Match[str], text: CompactText) -> Iterator[Amount]:
        """Read a figure with a listed unit, and 10.30 as a time where `am` follows it."""
        for end, names in self._units_at(figure.end(), text):
            yield Amount(figure.start(), end, tuple(joined(self._forms(figure[1], True), names)))
        hour, point, minutes = figure[1].partition(".")
        if point and (time := _CLOCK.fullmatch(f"{hour}:{minutes.ljust(2, '0')}")):
            for half in self._phrasing.day_halves:
                end = figure.end() + len(half)
                if text.text.startswith(half, figure.end()) and end in text.token_at:
                    with_colon = f"{bracketed(hour)}:{bracketed(time[2])}"
                    readings = {with_colon, *self._clock(int(hour), time[2])}
                    yield Amount(figure.start(), end, tuple(joined(readings, [half])))

    def _units_at(self, offset: int, text: CompactText) -> Iterator[tuple[int, set[str]]]:
        """Yield where a listed unit that starts here ends, with all its names."""
        for names in self._unit_names:
            for name in names:
                if text.text.startswith(name, offset) and offset + len(name) in text.token_at:
                    yield offset + len(name), names

    @cached_property
    def _unit_names(self) -> list[set[str]]:
        return [self.speech.said(group) for group in self._unit_groups]

    def _in_figures(
        self, numeral: Numeral, text: CompactText, reader: NumeralReader
    ) -> Iterator[Amount]:
        """Give a number of listed words as a figure, or as a figure and its word for thousands."""
        start, end = text.offsets[numeral.start], text.offsets[numeral.stop]
        figures = {numeral.prefix + bracketed(numeral.value)}
        for index, template in [
            (numeral.start, "{word}{count}"),
            (numeral.stop - 1, "{count}{word}"),
        ]:
            scale = reader.scale_of(text.tokens[index])
            is_product = scale and numeral.stop - numeral.start > 1 and numeral.value % scale == 0
            if scale and is_product:
                count = bracketed(numeral.value // scale)
                figures.add(numeral.prefix + template.format(word=text.parts[index], count=count))
        yield Amount(start, end, tuple(figures))
        for unit_end, names in self._units_at(end, text):
            yield Amount(start, unit_end, tuple(joined(figures, names)))

    def _pair(self, pair: re.Match[str], text: CompactText, other: str) -> Iterator[Amount]:
        """Read two figures and their mark as a time, a fraction, or two numbers in a row."""
        first, mark, second = pair.groups()
        start, end = pair.start(), pair.end(3) + 1
        if mark == ":":
            has_seconds = ":" in (text.text[start - 1 : start], text.text[end : end + 1])
            if _CLOCK.fullmatch(f"{first}:{second}") and not has_seconds:
                yield Amount(start, end, self._clock(int(first), second))
        elif mark == "/" and _is_fraction(first, second):
            parts = self._fraction(int(first), int(second))
            # After a whole number it has no reading of its own: 2 1/2 is not "two half".
            if whole := _WHOLE_BEFORE.search(text.text, max(start - 5, 0), start):
                joiners = self.speech.said(self._phrasing.and_fraction)
                mixed = joined(self._plain(int(whole[1])), joiners, parts)
                if (first, second) == ("1", "2"):
                    mixed |= self._halves(int(whole[1]))
                yield from self._with_units(whole.start(), end, mixed, text)
            else:
                yield from self._with_units(start, end, parts, text)
        else:
            before, after = (
                {form for form in self._forms(value, True) if form in other}
                for value in (first, second)
            )
            in_a_row = joined(before, after)
            if is_whole(first) and is_whole(second):
                in_a_row -= self.speech.as_one_number(int(first), int(second), in_a_row)
            spoken = joined(before, self._mark_words(mark), after)
            yield from self._with_units(start, end, in_a_row | spoken, text)

    def _with_units(
        self, start: int, end: int, bare: set[str], text: CompactText
    ) -> Iterator[Amount]:
        """Yield an amount alone, and with each sign or unit that stands around it."""
        yield Amount(start, end, tuple(bare))
        for symbol in self._symbols.around(text.text, start, end):
            ways = self.units.ways_to_say(symbol)
            readings = (before + form + after for before, after in ways for form in bare)
            yield Amount(start - len(symbol.before), end + len(symbol.after), tuple(readings))

    def _clock_readings(self, hour: int, digits: str) -> tuple[str, ...]:
        minutes, clock = int(digits), self._phrasing.clock
        # "Twenty one" is not 20:01, so a leading zero is said.
        both_digits = self.speech.readings(digits) if minutes < 10 else self._plain(minutes)
        slots = {
            "h": self._plain(hour) | {bracketed(f"{hour:02}")},
            "next": self._plain(1 if hour == 12 else hour + 1),
            "m": self._plain(minutes),
            "mm": both_digits | {bracketed(digits)},
            "left": self._plain(60 - minutes) if minutes > 30 else set(),
        }
        templates = [*clock.get(digits, ()), *(clock.get("any", ()) if minutes else ())]
        hours = [bracketed(hour), bracketed(f"{hour:02}")]
        in_figures = joined(hours, ["", ":"], [bracketed(digits)])
        return tuple(self._templates.filled(templates, slots) | in_figures)

    def _fraction_readings(self, numerator: int, denominator: int) -> set[str]:
        fractions = self._phrasing.fractions
        general = fractions.get("1/n" if numerator == 1 else "any", ())
        slots = {
            "n": self._plain(numerator),
            "d": self._plain(denominator),
            "dth": self.speech.ordinals(denominator),
        }
        templates = fractions.get(f"{numerator}/{denominator}", general)
        return self._templates.filled(templates, slots)


def _is_fraction(numerator: str, denominator: str) -> bool:
    are_whole = is_whole(numerator) and is_whole(denominator)
    return are_whole and 0 < int(numerator) < int(denominator) <= _LARGEST_DENOMINATOR


def _is_in_a_time(mark: re.Match[str], text: str) -> bool:
    """Tell whether a mark is the colon of a time, which is not read as that of a ratio is."""
    return mark[0] == ":" and re.match(f"{OPEN}[0-5][0-9]{CLOSE}", text[mark.end() :]) is not None
