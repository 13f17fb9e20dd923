"""Find payment card numbers in text: in figures of any script or in words, whole or in groups."""

import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from itertools import pairwise
from typing import NamedTuple

import regex

from typer_app.languages import NOT_STATED
from typer_app.text.language_files import built_in_languages
from typer_app.text.numbers.cldr import spellings
from typer_app.text.numbers.digits import ascii_digits, number_languages
from typer_app.text.numbers.numeral_reader import NumeralReader, numeral_reader
from typer_app.text.numbers.parse_words import NumberReader
from typer_app.text.numbers.spoken_forms import habits_of
from typer_app.text.numerals import Numerals

FEWEST_DIGITS, _MOST_DIGITS = 13, 19
_USUAL_DIGITS = (15, 16)
_MOST_WORDS_BETWEEN = 2  # as in "4111 and then 1111"
_ISSUER = regex.compile(r"[3-6]|2[2-7]|8[12]|9792")
_WORD = regex.compile(r"\d+|\p{Han}|[[\p{L}\p{M}]--\p{Han}]+", regex.V1)
_ARABIZI_WORD = regex.compile(r"(?i)(?<![a-z\d])(?=(?:\d?[a-z]){2})(?:\d?[a-z])+\d?(?![a-z\d])")
_LONGEST_GROUP = 6  # digits, as on an American Express card
_REPEATS = {"double": 1, "triple": 2}  # how many more of the next digit
# From 0 to 9, where the Unicode CLDR has no rules. A slash separates spellings. Model-written.
_DIGIT_WORDS = {
    "ary": "زيرو/صفر واحد جوج/زوج تلاتة/ثلاثة ربعة خمسة ستة سبعة تمنية/ثمنية تسعود/تسعة",
    "bm": "fu kelen fila saba naani duuru wɔɔrɔ wolonwula/wolonfila seegin/segin kɔnɔntɔn",
    "nqo": "ߝߏߦߌ߬ ߞߋߟߋ߲߫ ߝߌ߬ߟߊ ߛߓߊ߬ ߣߊ߯ߣߌ߲߫ ߟߏ߯ߟߎ ߥߐ߯ߙߐ ߥߐ߬ߙߏ߲߬ߝߟߊ ߛߋ߯ߜߌ߲ ߞߐ߬ߣߐ߲߬ߕߐ߲",
}


@dataclass(frozen=True)
class NumberWords:
    """The words in which numbers may be said. Without any, only figures are found."""

    digits: Mapping[str, str] = field(default_factory=dict)  # that each folded word stands for
    languages: tuple[str, ...] = ()  # whose number readers put words together


class Number(NamedTuple):
    """One group of figures, or one number word."""

    start: int
    end: int
    spelling: str  # folded
    digits: str
    place: int  # among the words of the text
    is_whole: bool = False  # a number reader has found where its number ends


class _Word(NamedTuple):
    start: int
    end: int
    spelling: str  # folded
    written: str  # in small letters, as number readers want it
    is_figures: bool
    is_listed: bool  # among the numerals of a language file


def number_words(languages: Iterable[str]) -> NumberWords:
    """Collect the words in which speakers of these languages, or of English, read digits out."""
    tags = set(languages)
    bases = {base for tag in tags for base in number_languages(tag)}
    if NOT_STATED in tags:
        bases |= _numerals().keys()
    if "ar" in bases:  # as Darija is often labelled
        bases.add("ary")
    bases |= {
        lender for base in bases & _numerals().keys() for lender in _numerals()[base].borrowed_from
    }
    others = sorted(bases - {"en"})
    words: dict[str, str] = {}
    for base in others:
        words |= _number_words_of(base)
    for listed in _DIGIT_WORDS.values():
        for digit, choices in enumerate(listed.split()):
            words |= {_folded(word): str(digit) for word in choices.split("/")}
    words |= _number_words_of("en") | dict.fromkeys(_REPEATS, "")
    read = [base for base in others if base in _numerals() or _reader(base).languages]
    return NumberWords(words, ("en", *read))


@cache
def _numerals() -> dict[str, Numerals]:
    """Give the number words of the languages that the Unicode CLDR cannot spell."""
    return {
        tag: layer.numerals for tag, layer in built_in_languages().items() if layer.numerals.words
    }


@cache
def _reader(language: str) -> NumberReader:
    return NumberReader(language, _numerals().get(language))


@cache
def _listed_readers(languages: tuple[str, ...]) -> list[NumeralReader]:
    readers = (numeral_reader(_numerals().get(tag, Numerals()), tag) for tag in languages)
    return list(filter(None, readers))


@cache
def _number_words_of(base: str) -> dict[str, str]:
    alone = {_folded(word): "0" for word in habits_of(base).zero}
    parts: dict[str, str] = {}
    for value in (*range(101), 1000):
        for spelling in spellings(value, "cardinal", base):
            words = [_folded(word) for word in _WORD.findall(spelling.replace("\u00ad", ""))]
            # A word such as "hundred" has no digits of its own, but keeps the number going.
            parts |= dict.fromkeys(words, "0")
            if len(words) == 1 and value < 100:
                alone[words[0]] = str(value)
    return parts | alone


@lru_cache(maxsize=1 << 16)
def _folded(word: str) -> str:
    """Take from a word what normalizers change: case, marks, and the script of its digits."""
    letters = unicodedata.normalize("NFKD", ascii_digits(word).casefold().replace("ة", "ه"))
    return regex.sub(r"\p{M}", "", letters)


def numbers_in(text: str, words: NumberWords) -> list[Number]:
    """Find the groups of figures and the number words in a text."""
    said: list[tuple[int, _Word]] = []  # each word, after the offset of its token
    numbers: dict[int, Number] = {}
    spelled: list[int] = []  # the places of number words
    offset = 0
    for token in text.split(" "):
        for word in _words_in(token, words.languages):
            start, end, spelling, _, is_figures, is_listed = word
            if is_figures or spelling in words.digits:
                digits = spelling if is_figures else words.digits[spelling]
                numbers[len(said)] = Number(
                    offset + start, offset + end, spelling, digits, len(said)
                )
            if is_listed or spelling in words.digits:
                spelled.append(len(said))
            said.append((offset, word))
        offset += len(token) + 1
    for first, stop in _phrases(spelled):
        phrase = tuple((word.written, word.is_listed) for _, word in said[first:stop])
        for at, digits in _read_together(phrase, words.languages).items():
            offset, word = said[first + at]
            span = offset + word.start, offset + word.end
            numbers[first + at] = Number(*span, word.spelling, digits, first + at, is_whole=True)
    return [numbers[place] for place in sorted(numbers)]


def _phrases(places: Sequence[int]) -> Iterator[tuple[int, int]]:
    """Bound the stretches of number words, which spares the readers the rest of a long call."""
    first = 0
    for at, place in enumerate(places):
        if at + 1 == len(places) or places[at + 1] - place > _MOST_WORDS_BETWEEN + 1:
            margin = 1 if at > first else 0  # for a form that is in no list, as in "deux cents"
            yield max(places[first] - margin, 0), place + 1 + margin
            first = at + 1


def most_digits(token: str, words: NumberWords) -> int:
    """Count the digits that a token may add to a number."""
    if numbers := numbers_in(token, words):
        return sum(len(number.digits) or 2 for number in numbers)  # "triple" adds two
    # A word such as Bambara's "waa", for thousand, is a number only beside its count.
    return 3 if any(word.is_listed for word in _words_in(token, words.languages)) else 0


@lru_cache(maxsize=1 << 16)
def _read_together(
    said: tuple[tuple[str, bool], ...], languages: tuple[str, ...]
) -> dict[int, str]:
    """Give the digits by place: the first word of "quatre-vingt-treize" has 93, the rest none."""
    read: dict[int, str] = {}
    tokens, is_listed = zip(*said, strict=True)
    for language in languages:
        for unit in _reader(language).units(tokens):
            if not (unit.in_words and unit.value.isdecimal()):
                continue
            if unit.doubtful and not is_listed[unit.start]:
                continue
            # Zeros before a number stay words of their own, so that "double zero five" is 005.
            digits = unit.value.lstrip("0")
            places = range(unit.start + len(unit.value) - len(digits), unit.stop)
            if not (digits and places):
                if is_listed[unit.start]:
                    read.setdefault(unit.start, "0")
            elif len(digits) <= _LONGEST_GROUP and read.keys().isdisjoint(places):
                read |= dict.fromkeys(places, "") | {places[0]: digits}
    return read


@lru_cache(maxsize=1 << 16)
def _words_in(token: str, languages: tuple[str, ...]) -> list[_Word]:
    """Cut a token into words and figures. A number word of Arabizi, as rb3in, stays whole."""

    def is_listed(written: str) -> bool:
        return any(reader.may_be_word(written.lower()) for reader in _listed_readers(languages))

    spans = [match.span() for match in _ARABIZI_WORD.finditer(token) if is_listed(match[0])]
    spans += [
        match.span()
        for match in _WORD.finditer(token)
        if not any(start <= match.start() < end for start, end in spans)
    ]
    parts = ((start, end, token[start:end]) for start, end in sorted(spans))
    return [
        _Word(a, b, _folded(part), part.lower(), _folded(part).isdecimal(), is_listed(part))
        for a, b, part in parts
    ]


def series(numbers: Sequence[Number], between: int = _MOST_WORDS_BETWEEN) -> Iterator[list[Number]]:
    """Group the numbers that follow each other, with at most so many words between two."""
    group: list[Number] = []
    for number in numbers:
        if group and number.place - group[-1].place > between + 1:
            yield group
            group = []
        group.append(number)
    if group:
        yield group


def digits_of(numbers: Sequence[Number]) -> str:
    return "".join(_as_read(numbers))


def _as_read(numbers: Sequence[Number]) -> list[str]:
    """Give each number's digits in its place: "forty one" is 41, and "double one" is 11."""
    digits = [number.digits for number in numbers]
    for at, (number, following) in enumerate(pairwise(numbers)):
        is_tens = number.spelling != number.digits and number.digits[1:] == "0"
        if number.spelling in _REPEATS:
            digits[at] = following.digits * _REPEATS[number.spelling]
        elif (
            is_tens
            and not (number.is_whole and following.is_whole)
            and len(following.digits) == 1
            and following.digits != "0"
        ):
            digits[at] = number.digits[0]
    return digits


def holds_card(numbers: Sequence[Number]) -> bool:
    """Tell whether a series from a transcript holds a card number, even a misheard one."""
    if len(digits_of(numbers)) < FEWEST_DIGITS:
        return False
    if any(_is_valid(digits) for digits in _neighbouring_digits(numbers)):
        return True
    # One wrong digit spoils the checksum and gives the other fifteen away.
    for unbroken in series(numbers, between=0):
        digits = digits_of(unbroken)
        is_spelled = any(number.spelling != number.digits for number in unbroken)
        if len(digits) >= _USUAL_DIGITS[0] and (is_spelled or digits[0] in "3456"):
            return True
    return False


def holds_valid_card(numbers: Sequence[Number]) -> bool:
    """Tell whether a series holds a card number of a usual length, with no digit wrong."""
    return any(
        len(digits) in _USUAL_DIGITS and _is_valid(digits)
        for digits in _neighbouring_digits(numbers)
    )


def cards_in_label(label: str) -> list[Number]:
    """Find a card number in an id. Ids are full of long numbers, so it must be a valid one."""
    unbroken = series(numbers_in(label, NumberWords()), between=0)
    return [number for numbers in filter(holds_valid_card, unbroken) for number in numbers]


def _neighbouring_digits(numbers: Sequence[Number]) -> Iterator[str]:
    """List the digits of neighbouring numbers, since an expiry date may follow a card's."""
    read = list(filter(None, _as_read(numbers)))
    for first in range(len(read)):
        digits = ""
        for more in read[first : first + _MOST_DIGITS]:
            digits += more
            if FEWEST_DIGITS <= len(digits) <= _MOST_DIGITS:
                yield digits


def _is_valid(digits: str) -> bool:
    """Check the issuer's prefix and the Luhn checksum."""
    doubled = sum(sum(divmod(2 * int(digit), 10)) for digit in digits[-2::-2])
    return bool(_ISSUER.match(digits)) and (doubled + sum(map(int, digits[::-2]))) % 10 == 0
