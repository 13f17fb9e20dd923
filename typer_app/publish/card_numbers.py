"""Find payment card numbers in text: in figures of any script or in words, whole or in groups."""

import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, lru_cache
from itertools import pairwise
from typing import NamedTuple

import regex

from typer_app.text.numbers.cldr import spellings
from typer_app.text.numbers.digits import ascii_digits, number_languages
from typer_app.text.numbers.spoken_forms import habits_of

FEWEST_DIGITS, _MOST_DIGITS = 13, 19
_USUAL_DIGITS = (15, 16)
_MOST_WORDS_BETWEEN = 2  # as in "4111 and then 1111"
_ISSUER = regex.compile(r"[3-6]|2[2-7]|8[12]|9792")
_WORD = regex.compile(r"\d+|\p{Han}|[[\p{L}\p{M}]--\p{Han}]+", regex.V1)
_REPEATS = {"double": 1, "triple": 2}  # how many more of the next digit
# From 0 to 9, where the Unicode CLDR has no rules. A slash separates spellings. Model-written.
_DIGIT_WORDS = {
    "ary": "زيرو/صفر واحد جوج/زوج تلاتة/ثلاثة ربعة خمسة ستة سبعة تمنية/ثمنية تسعود/تسعة",
    "bm": "fu kelen fila saba naani duuru wɔɔrɔ wolonwula/wolonfila seegin/segin kɔnɔntɔn",
    "nqo": "ߝߏߦߌ߬ ߞߋߟߋ߲߫ ߝߌ߬ߟߊ ߛߓߊ߬ ߣߊ߯ߣߌ߲߫ ߟߏ߯ߟߎ ߥߐ߯ߙߐ ߥߐ߬ߙߏ߲߬ߝߟߊ ߛߋ߯ߜߌ߲ ߞߐ߬ߣߐ߲߬ߕߐ߲",
}

NumberWords = Mapping[str, str]  # the digits that each folded word stands for


class Number(NamedTuple):
    """One group of figures, or one number word."""

    start: int
    end: int
    spelling: str  # folded
    digits: str
    place: int  # among the words of the text


def number_words(languages: Iterable[str]) -> NumberWords:
    """Collect the words in which speakers of these languages, or of English, read digits out."""
    words: dict[str, str] = {}
    for base in sorted({base for tag in languages for base in number_languages(tag)} - {"en"}):
        words |= _number_words_of(base)
    for listed in _DIGIT_WORDS.values():
        for digit, choices in enumerate(listed.split()):
            words |= {_folded(word): str(digit) for word in choices.split("/")}
    return words | _number_words_of("en") | dict.fromkeys(_REPEATS, "")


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
    numbers = []
    start = place = 0
    for token in text.split(" "):
        for first, stop, spelling, is_figures in _words_in(token):
            if is_figures or spelling in words:
                digits = spelling if is_figures else words[spelling]
                numbers.append(Number(start + first, start + stop, spelling, digits, place))
            place += 1
        start += len(token) + 1
    return numbers


@lru_cache(maxsize=1 << 16)
def _words_in(token: str) -> list[tuple[int, int, str, bool]]:
    """Cut a token into folded words, each with its span and whether it is figures."""
    spelled = [(match.span(), _folded(match[0])) for match in _WORD.finditer(token)]
    return [(*span, spelling, spelling.isdecimal()) for span, spelling in spelled]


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
        elif is_tens and len(following.digits) == 1 and following.digits != "0":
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
    unbroken = series(numbers_in(label, {}), between=0)
    return [number for numbers in filter(holds_valid_card, unbroken) for number in numbers]


def _neighbouring_digits(numbers: Sequence[Number]) -> Iterator[str]:
    """List the digits of neighbouring numbers, since an expiry date may follow a card's."""
    read = _as_read(numbers)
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
