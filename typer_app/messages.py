"""Messages for readers: one whole sentence with named values, ready for gettext.

`message` and `plural` give a `Text`. It is the English string, so it goes into JSON or a terminal
as it is. It also remembers its message and its values, so a renderer can ask for it in another
locale. A report is therefore computed once, however many languages it is shown in.

Never cut, edit or compare a `Text`, and join texts only with `sentences` or `joined`. Any other
string operation gives a plain `str`, which stays English.
"""

from __future__ import annotations

import datetime
import unicodedata
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache, cached_property
from gettext import NullTranslations
from string import Formatter
from typing import TYPE_CHECKING, Any, Self

if TYPE_CHECKING:
    import babel

_LEFT_TO_RIGHT_MARK, _RIGHT_TO_LEFT_MARK = "\u200e", "\u200f"


@dataclass(frozen=True, eq=False)
class Locale:
    """The language of a reader, with its translations and its way to write numbers and dates."""

    tag: str
    translations: NullTranslations
    digest: str = ""  # of the files that the translations came from
    is_model_written: bool = False  # as ours are; a user answers for their own

    @property
    def is_english(self) -> bool:
        return self.tag.partition("-")[0] == "en"

    @cached_property
    def cldr(self) -> babel.Locale:
        """Give what Unicode's locale data holds for this language, such as its names for others."""
        import babel

        return babel.Locale.parse(self.tag, sep="-")

    @cached_property
    def direction(self) -> str:
        """Give `ltr` or `rtl`, as HTML's `dir` takes it."""
        return "ltr" if self.tag == "en" else self.cldr.text_direction

    def number(self, value: float, digits: int = 0) -> str:
        written = f"{value:,.{digits}f}"
        return written if self.tag == "en" else written.translate(self._separators)

    def date(self, day: datetime.date) -> str:
        if self.tag == "en":
            return day.isoformat()
        from babel.dates import format_date

        is_premier = self.cldr.language == "fr" and day.day == 1  # which the locale data lacks
        return format_date(day, "d'er' MMMM y" if is_premier else "long", self.cldr).replace(
            " ", "\u00a0"
        )

    def in_order(self, text: str) -> str:
        """Keep a figure or a Latin name in its own order among words that run from right to left.

        The marks work where markup does not, as in a chart or a title. Unlike Unicode's isolates,
        they cannot be left open when a label is cut short.
        """
        if self.direction == "ltr" or not text:
            return text
        bare = text.replace(_LEFT_TO_RIGHT_MARK, "").replace(_RIGHT_TO_LEFT_MARK, "")
        if any(unicodedata.bidirectional(letter) in ("R", "AL") for letter in bare):
            return text
        inside = _LEFT_TO_RIGHT_MARK + bare + _LEFT_TO_RIGHT_MARK
        return _RIGHT_TO_LEFT_MARK + inside + _RIGHT_TO_LEFT_MARK

    def label_in_order(self, label: str) -> str:
        """Put a label in order unless its parts already are: a name that was cut lost its marks."""
        is_marked = label.startswith(_RIGHT_TO_LEFT_MARK) and label.endswith(_RIGHT_TO_LEFT_MARK)
        return label if is_marked else self.in_order(label)

    @cached_property
    def _separators(self) -> dict[int, str]:
        symbols = self.cldr.number_symbols["latn"]
        return {ord(","): symbols["group"], ord("."): symbols["decimal"]}


ENGLISH = Locale("en", NullTranslations())


@dataclass(frozen=True)
class UsersText:
    """A name or a quote inside a message. It is never translated, and keeps its own direction."""

    text: str

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class Noun:
    """A word that takes a capital only where it opens a text, as `français` does."""

    text: str

    def __str__(self) -> str:
        return self.text

    def written(self, *, is_opening: bool) -> str:
        return self.text[:1].upper() + self.text[1:] if is_opening else self.text


class Text(str):
    """English words that can also be given in another locale."""

    # Gives the pieces in reading order: a `str` for our own words, else a value such as a link.
    pieces: Callable[[Locale], list[object]]

    def __new__(cls, pieces: Callable[[Locale], list[object]]) -> Self:
        english = pieces(ENGLISH)  # kept, since each message around this one asks for them again
        text = super().__new__(cls, "".join(map(str, english)))
        text.pieces = lambda locale: english if locale is ENGLISH else pieces(locale)
        return text

    def in_locale(self, locale: Locale, *, is_opening: bool = True) -> str:
        """Give the words alone, for a place that cannot hold a link, such as a chart."""
        pieces = enumerate(self.pieces(locale))
        return "".join([_words_of(piece, locale, is_opening and not at) for at, piece in pieces])

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __reduce__(self) -> tuple[type[str], tuple[str]]:
        return str, (str.__str__(self),)


def message(english: str, /, **values: object) -> Text:
    """Make a message such as `"{system} is best in {language}."`. `english` must be a literal.

    A value is another `Text`, a whole number, a date, a user's text as a `str`, or a record with a
    `text` field, such as a link. A record can take its words from the message, so that they are
    translated with their sentence: `message("It is within {noise:noise}.", noise=Term("noise"))`.
    """
    return Text(lambda locale: _filled(locale.translations.gettext(english), values, locale))


def message_in(context: str, english: str, /, **values: object) -> Text:
    """Make a message whose English has another meaning elsewhere. `context` tells which this is."""
    return Text(
        lambda locale: _filled(locale.translations.pgettext(context, english), values, locale)
    )


def plural(one: str, many: str, count: int, /, **values: object) -> Text:
    """Make a message whose wording depends on a number, which it can show as `{count}`."""
    values = {"count": count, **values}
    return Text(
        lambda locale: _filled(locale.translations.ngettext(one, many, count), values, locale)
    )


def number(value: float, digits: int = 0) -> Text:
    """Write a number with this many decimals."""
    return Text(lambda locale: [locale.number(value, digits)])


def figure(text: Text) -> Text:
    """Make a figure such as `−1.5` or `8–12%` read from left to right in every locale."""

    def pieces(locale: Locale) -> list[object]:
        if locale.direction == "ltr":
            return text.pieces(locale)
        return [locale.in_order(text.in_locale(locale))]

    return Text(pieces)


def sentences(*texts: object, separator: str = " ") -> Text:
    """Put whole sentences or labels one after another, and leave out those that are empty."""
    present = [text for text in texts if text]

    def pieces(locale: Locale) -> list[object]:
        between = separator.in_locale(locale) if isinstance(separator, Text) else separator
        spaced = [piece for text in present for piece in (between, *_pieces(text, locale))]
        return spaced[1:]

    return Text(pieces)


def _words_of(piece: object, locale: Locale, is_opening: bool) -> str:
    if isinstance(piece, Noun):
        return piece.written(is_opening=is_opening)
    if isinstance(piece, UsersText):
        return locale.in_order(piece.text)
    words = getattr(piece, "text", piece)
    return words.in_locale(locale, is_opening=is_opening) if isinstance(words, Text) else str(words)


def _filled(wording: str, values: Mapping[str, Any], locale: Locale) -> list[object]:
    pieces: list[object] = []
    for words, name, own_words in _parsed(wording):
        if words == "/" and locale.direction == "rtl":
            words += _RIGHT_TO_LEFT_MARK  # or 5/3/2 would run against the order of its heading
        if words:
            pieces.append(words)
        if name and own_words:
            pieces.append(replace(values[name], text=own_words))
        elif name:
            pieces.extend(_pieces(values[name], locale))
    return _with_whole_names(pieces) if locale.direction == "rtl" else pieces


def _with_whole_names(pieces: list[object]) -> list[object]:
    """Join names that only a space parts. Apart, `atlas` and `3.0` would change places."""
    joined: list[object] = []
    for piece in pieces:
        match joined[-2:], piece:
            case [UsersText(first), " "], UsersText(second):
                joined[-2:] = [UsersText(f"{first} {second}")]
            case _:
                joined.append(piece)
    return joined


@cache
def _parsed(wording: str) -> list[tuple[str, str | None, str | None]]:
    return [(words, name, own_words) for words, name, own_words, _ in Formatter().parse(wording)]


def _pieces(value: object, locale: Locale) -> Iterator[object]:
    if isinstance(value, Text):
        yield from value.pieces(locale)
    elif isinstance(value, int):
        yield locale.number(value)
    elif isinstance(value, datetime.date):
        yield locale.date(value)
    elif isinstance(value, str) and not hasattr(value, "__html__"):
        yield UsersText(value)
    else:
        yield value
