"""How a language writes numbers in digits, and the steps that settle grouping and signs."""

import tomllib
import unicodedata
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib import resources

import regex

from typer_app.languages import NOT_STATED, base_languages

_OTHER_DIGIT = regex.compile(r"[^\D0-9]")
_DIGITS_AND_MARKS = regex.compile(r"(?<!\d)\d++(?:[.,'’]\d++)+")
_DECIMAL = regex.compile(r"(\D*\d+)[.,٫](\d+)(\D*)")
_ARABIC_GROUP = regex.compile(r"(?<=\d)٬(?=\d{3}(?!\d))")
_ARABIC_DECIMAL = regex.compile(r"(?<=\d)٫(?=\d)")
_SPACE_GROUPED = regex.compile(r"(?<![\d\p{Latin}]|\d[.,])[1-9]\d{0,2}(?: +\d{3})+(?!\d)")
_SIGN_AFTER = regex.compile(r"(?<=\d) +(?=[%‰°]|\p{Sc}(?!-?[.%]?\d))(?![%‰]\d)")
_SIGN_BEFORE = regex.compile(r"(?<=(?<!\S)-?\p{Sc}) +(?=[-.]?\d)|(?<=(?<!\S|\d +)%) +(?=\d)")
_LATIN_BEFORE = regex.compile(r"(?<=\p{Latin})")
_WORD_AFTER = regex.compile(r"\p{Latin}{3}")  # a unit, such as kg, is shorter
# Languages that are also typed in Latin letters, with digits for consonants.
_ARABIZI = {"ar", "ary", "arq", "aeb", "arz", "apc", "ajp", "acm", "afb", "ayl", "apd", "mey"}
# Spaces also group large numbers here, by the national standard or by French habit.
_ALSO_SPACES = {"de", "es", "pt", "ary", "bm", "dyu", "nqo"}
# A comma between digits may end a clause here, since no space follows one.
_NO_SPACE_AFTER_COMMA = {"ja", "yue", "zh"}
_SPELLED_AS = {"nb": "no", "tl": "fil", "cmn": "zh"}


@dataclass(frozen=True)
class Convention:
    """How a language writes large and fractional numbers."""

    decimal: str
    group: str
    groups_with_spaces: bool
    digits_are_letters: bool
    lacks_space_after_comma: bool


@cache
def convention_of(language: str) -> Convention:
    names = locale_names(language)
    decimal, group = _separators(names)
    return Convention(
        decimal,
        group,
        groups_with_spaces=group.isspace() or not _ALSO_SPACES.isdisjoint(names),
        digits_are_letters=not _ARABIZI.isdisjoint(names),
        lacks_space_after_comma=not _NO_SPACE_AFTER_COMMA.isdisjoint(names),
    )


def _separators(names: list[str]) -> tuple[str, str]:
    """Give the marks of the first language that is listed, and otherwise those of English."""
    listed = _separators_by_language()
    return next((listed[name.lower()] for name in names if name.lower() in listed), (".", ","))


@cache
def _separators_by_language() -> dict[str, tuple[str, str]]:
    text = resources.files(__package__).joinpath("separators.toml").read_text("utf-8")
    return {
        language.replace("-", "_").lower(): (convention["decimal"], convention["group"])
        for convention in tomllib.loads(text)["conventions"]
        for language in convention["languages"].split()
    }


def number_languages(language: str) -> list[str]:
    """Give the languages whose number words a text may hold. An unstated one is read as English."""
    bases = ["en"] if language == NOT_STATED else base_languages(language)
    return [_SPELLED_AS.get(base, base) for base in bases]


def locale_names(language: str) -> list[str]:
    """Give the CLDR's names to try for a tag, each part's most specific first."""
    parts = language.replace("-", "_").split("+")
    return [name for part in parts for name in (part, part.split("_")[0])]


def ascii_digits(text: str) -> str:
    """Write the digits of every script as 0 to 9."""
    return _OTHER_DIGIT.sub(lambda digit: str(unicodedata.decimal(digit[0], digit[0])), text)


@lru_cache(maxsize=200_000)
def figure_value(figure: str) -> str:
    """Give one form for all ways to write a figure: 3,50 gives 3.5.

    Leading zeros make it a code, and are kept.
    """
    figure = ascii_digits(figure)
    decimal = _DECIMAL.fullmatch(figure)
    # Before exactly three digits, the mark may as well be grouping thousands.
    if decimal is None or len(decimal[2]) == 3:
        return figure
    return f"{decimal[1]}.{decimal[2]}".rstrip("0").rstrip(".") + decimal[3]


def ungroup(text: str, language: str) -> str:
    """Drop well-formed grouping, and separate the digits that a comma only happens to touch."""
    convention = convention_of(language)
    text = text.replace("−", "-").replace("٪", "%").replace("؉", "‰")
    text = _ARABIC_DECIMAL.sub(convention.decimal, _ARABIC_GROUP.sub("", text))
    text = _DIGITS_AND_MARKS.sub(lambda match: _ungrouped(match, convention), text)
    if convention.groups_with_spaces:
        text = _SPACE_GROUPED.sub(lambda match: match[0].replace(" ", ""), text)
    return text


def _ungrouped(match: regex.Match[str], convention: Convention) -> str:
    number = match[0].replace("’", "'")
    if _joins_two_words(match, convention):
        return regex.sub("[.,]", " ", number)
    if _well_formed(convention).fullmatch(number):
        return number.replace(convention.group, "")
    is_list = number.count(",") > 1 and not regex.search(r",\d{3}", number)
    return number.replace(",", " ") if is_list or convention.lacks_space_after_comma else number


@cache
def _well_formed(convention: Convention) -> regex.Pattern[str]:
    group, decimal = regex.escape(convention.group), regex.escape(convention.decimal)
    wholes = [rf"\d{{1,3}}(?:{group}\d{{3}})+"]
    if group == ",":
        wholes.append(r"\d{1,2}(?:,\d\d)+,\d{3}")  # lakhs and crores
    return regex.compile(rf"(?!0)(?:{'|'.join(wholes)})(?:{decimal}\d+)?")


def _joins_two_words(match: regex.Match[str], convention: Convention) -> bool:
    """Tell whether a mark joins two words, as in sba7,3afak but not RM3.50 or USD1.5bn."""
    ends_a_word = _LATIN_BEFORE.match(match.string, match.start()) is not None
    starts_a_word = _WORD_AFTER.match(match.string, match.end()) is not None
    if convention.digits_are_letters:
        return ends_a_word or starts_a_word
    return ends_a_word and starts_a_word


def attach_signs(text: str, language: str) -> str:
    """Write 5 % and $ 5 as one word. Between two numbers, a currency follows the language."""
    first, second = _SIGN_BEFORE, _SIGN_AFTER
    if convention_of(language).decimal == ",":
        first, second = second, first
    return second.sub("", first.sub("", text))


def keep_apart(text: str, language: str) -> str:
    """Leave a comma between numbers that would otherwise read as one, as 100 200 does in French."""
    if not convention_of(language).groups_with_spaces:
        return text
    return _SPACE_GROUPED.sub(lambda match: ", ".join(match[0].split()), text)
