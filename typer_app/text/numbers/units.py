"""What is written around a figure (a sign, a unit, a month), and the ways in which that is said."""

import re
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from functools import cache, cached_property
from itertools import product
from typing import NamedTuple

from babel import Locale, localedata
from babel.numbers import get_currency_name
from babel.units import format_unit

from typer_app.text.numbers.spoken_forms import Speech, bracketed

# Each unit of the CLDR, with the symbols for it that are understood in any language.
_UNITS = {
    "concentr-percent": "%",
    "concentr-permille": "‰",
    "angle-degree": "°",
    "temperature-celsius": "°C ℃",
    "temperature-fahrenheit": "°F ℉",
    "length-kilometer": "km",
    "length-meter": "m",
    "length-centimeter": "cm",
    "length-millimeter": "mm",
    "length-mile": "mi",
    "length-foot": "ft",
    "length-inch": "",
    "area-square-kilometer": "km² km2",
    "area-square-meter": "m² m2",
    "area-hectare": "ha",
    "volume-liter": "l",
    "volume-milliliter": "ml",
    "mass-kilogram": "kg",
    "mass-gram": "g",
    "mass-milligram": "mg",
    "mass-pound": "lb lbs",
    "mass-ounce": "oz",
    "speed-kilometer-per-hour": "km/h",
    "speed-mile-per-hour": "mph",
    "duration-hour": "h",
    "duration-minute": "min",
    "duration-second": "",
    "duration-millisecond": "ms",
    "frequency-hertz": "Hz",
    "frequency-kilohertz": "kHz",
    "frequency-megahertz": "MHz",
    "frequency-gigahertz": "GHz",
    "digital-kilobyte": "kB",
    "digital-megabyte": "MB",
    "digital-gigabyte": "GB",
    "digital-terabyte": "TB",
    "power-watt": "W",
    "power-kilowatt": "kW",
    "power-megawatt": "MW",
    "energy-kilowatt-hour": "kWh",
    "electric-volt": "V",
}
# Each sign's currency, and another of the same name. What their names share is the usual word.
_CURRENCIES = {
    "$": ("USD", "CAD"),
    "€": ("EUR", "EUR"),
    "£": ("GBP", "EGP"),
    "¥": ("JPY", "JPY"),
    "₹": ("INR", "PKR"),
    "₩": ("KRW", "KPW"),
    "₽": ("RUB", "BYN"),
    "₺": ("TRY", "ITL"),
}
_COUNTS = (1, 2, 5, 11, 100)  # one for each plural form
_STAND_IN = "777"


class Frame(NamedTuple):
    """The compact text before a figure and after it."""

    before: str
    after: str


class FrameIndex:
    """Frames, filed by the characters that touch the figure, to find them quickly."""

    def __init__(self, frames: Iterable[Frame]) -> None:
        self._by_neighbours: dict[tuple[str, str], list[Frame]] = {}
        for frame in frames:
            self._by_neighbours.setdefault((frame.before[-1:], frame.after[:1]), []).append(frame)

    def around(self, text: str, start: int, end: int) -> Iterator[Frame]:
        """Yield the frames that the text has around this span."""
        for neighbours in product({"", text[start - 1 : start]}, {"", text[end : end + 1]}):
            for frame in self._by_neighbours.get(neighbours, ()):
                if text.startswith(frame.after, end) and text.endswith(frame.before, 0, start):
                    yield frame


class Units:
    """The signs, units and dates of one language, as they are written and as they are said."""

    def __init__(self, speech: Speech) -> None:
        self._speech = speech
        names = [speech.language, *speech.habits.locales]
        self._locales = [Locale.parse(name) for name in names if _is_known(name)]
        self.ways_to_say = cache(self._ways_to_say)

    def frames(self, patterns: Iterable[str]) -> set[Frame]:
        """Turn patterns such as `{0} km` into frames."""
        texts = self._speech.compact(pattern.replace("{0}", _STAND_IN) for pattern in patterns)
        parts = (text.partition(bracketed(_STAND_IN)) for text in texts)
        return {Frame(before, after) for before, figure, after in parts if figure} - {Frame("", "")}

    @cached_property
    def symbols(self) -> dict[Frame, list[str]]:
        """Give each written form with the units, currency signs or listed signs it stands for."""
        names: dict[Frame, list[str]] = {}
        for name in (*_UNITS, *_CURRENCIES, *self._listed):
            for frame in self.frames(self._written(name)):
                names.setdefault(frame, []).append(name)
        return names

    @cached_property
    def _listed(self) -> dict[str, list[str]]:
        listed = {written: list(spoken) for written, spoken in self._speech.habits.signs.items()}
        for sign, words in self._speech.listed.items():
            if not sign.isdecimal():  # languages differ in which side of the number it is said on
                spoken = [pattern for word in words for pattern in ("{0} " + word, word + " {0}")]
                for written in ("{0}" + sign, sign + "{0}"):
                    listed[written] = listed.get(written, []) + spoken
        return listed

    def _written(self, name: str) -> list[str]:
        if name in _CURRENCIES:
            return [name + "{0}", "{0}" + name]
        if name not in _UNITS:
            return [name]
        symbols = ["{0} " + symbol for symbol in _UNITS[name].split()]
        return [*symbols, *self._from_cldr(name, "short", counts=(5,))]

    def _ways_to_say(self, symbol: Frame) -> set[Frame]:
        """Give a symbol in words, and as each other symbol for the same thing."""
        ways: set[Frame] = set()
        for name in self.symbols[symbol]:
            if name in _UNITS:
                spoken = self.frames(self._from_cldr(name, "long", _COUNTS))
            elif name in _CURRENCIES:
                spoken = self.frames("{0} " + words for words in self._currency_names(name))
            else:
                spoken = self.frames(self._listed[name])
            if symbol not in spoken:  # "5 hours" is not short for "5 hour"
                ways |= spoken | self.frames(self._written(name))
        return ways

    def names_of(self, sign: str) -> set[str]:
        """Give the words for a sign such as %, on whichever side of the number they stand."""
        written = self.frames(["{0}" + sign, sign + "{0}"]) & self.symbols.keys()
        texts = {text for symbol in written for frame in self.ways_to_say(symbol) for text in frame}
        return set(filter(lambda text: text[:1].isalpha(), texts))

    def _from_cldr(self, unit: str, length: str, counts: Iterable[int]) -> Iterator[str]:
        for locale in self._locales:
            for count in counts:
                text = format_unit(count, unit, length, locale=locale)  # type: ignore[arg-type]
                if unit not in text:  # which is how Babel says that it has no name
                    yield re.sub(rf"(?<!\d){count}(?!\d)", "{0}", text, count=1)

    def _currency_names(self, sign: str) -> Iterator[str]:
        for locale in self._locales:
            for count in _COUNTS:
                name, other = (get_currency_name(code, count, locale) for code in _CURRENCIES[sign])
                yield name
                if " " in name:
                    yield " ".join(word for word in name.split() if word in other.split())
                else:
                    shared = SequenceMatcher(a=name, b=other).find_longest_match()
                    yield name[shared.a : shared.a + shared.size] if shared.size > 1 else name

    @cached_property
    def dates(self) -> dict[Frame, set[Frame]]:
        """Give each way to write a month beside its day, with the ways to say that."""
        habits = self._speech.habits
        ways_to_say: dict[Frame, set[Frame]] = {}
        for locale in self._locales[:1]:
            for month in range(1, 13):
                names = {locale.months["format"][width][month] for width in ("wide", "abbreviated")}
                written, spoken = (
                    self.frames(way.replace("{month}", name) for way in ways for name in names)
                    for ways in (habits.dates, habits.spoken_dates)
                )
                if not re.search(r"\d", "".join(names)):
                    ways_to_say |= dict.fromkeys(written, written | spoken)
        return ways_to_say


def is_money(symbol: Frame) -> bool:
    return any(sign in symbol.before + symbol.after for sign in _CURRENCIES)


def _is_known(name: str) -> bool:
    return name.isidentifier() and localedata.exists(name)
