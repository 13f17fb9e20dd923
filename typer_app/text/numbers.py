"""Steps for numbers: digits, grouping, signs, and spelling them out."""

import unicodedata
from dataclasses import dataclass
from decimal import Decimal
from functools import cache

import regex

from typer_app.errors import ScorecardError
from typer_app.text.letters import UNSPACED

_OTHER_DIGIT = regex.compile(r"[^\D0-9]")
_DIGITS_AND_MARKS = regex.compile(r"\d+(?:[.,'’٫٬]\d+)+")
_SPACE_GROUPED = regex.compile(r"(?<![\d\p{Latin}]|\d[.,])[1-9]\d{0,2}(?: +\d{3})+(?!\d)")
_SIGN_AFTER = regex.compile(r"(?<=\d) +(?=[%‰°]|\p{Sc}(?![-.]?\d))(?![%‰]\d)")
_SIGN_BEFORE = regex.compile(r"(?<=(?<!\S)-?\p{Sc}) +(?=[-.]?\d)")
_LETTER = rf"[[\p{{L}}\p{{M}}]--[{UNSPACED}]]"
_NUMBER = regex.compile(
    rf"(?<!{_LETTER}|\d[.,]?)(?P<minus>(?<!\S)-)?(?P<currency>\p{{Sc}})?"
    rf"(?P<whole>\d++)(?:[.,](?P<fraction>\d++))?(?!{_LETTER}|[.,]\d)",
    regex.V1,
)
_LATIN = regex.compile(r"\p{Latin}*")
# Languages that are also typed in Latin letters, with digits for consonants.
_ARABIZI = {"ar", "ary", "arq", "aeb", "arz", "apc", "ajp", "acm", "afb", "ayl", "apd", "mey"}
_MAX_SPELLED_DIGITS = 15


@dataclass(frozen=True)
class Convention:
    """How a language writes large and fractional numbers."""

    decimal: str = "."
    group: str = ","

    @property
    def groups_with_spaces(self) -> bool:
        return self.decimal == "," or self.group.isspace()


@cache
def convention_of(language: str) -> Convention:
    """From the Unicode CLDR, for the first language of the tag that it knows; else as English."""
    from babel import Locale, localedata

    for part in language.split("+"):
        for name in (part.replace("-", "_"), part.split("-")[0]):
            if name.isidentifier() and localedata.exists(name):
                symbols = Locale.parse(name).number_symbols["latn"]
                return Convention(symbols["decimal"], symbols["group"].replace("’", "'"))
    return Convention()


def ascii_digits(text: str) -> str:
    return _OTHER_DIGIT.sub(lambda digit: str(unicodedata.decimal(digit[0], digit[0])), text)


def ungroup(text: str, language: str) -> str:
    """Drop well-formed grouping, and part the digits that a comma only happens to touch."""
    convention = convention_of(language)
    text = text.replace("−", "-").replace("٪", "%").replace("؉", "‰")
    text = _DIGITS_AND_MARKS.sub(lambda found: _ungrouped(found, language, convention), text)
    if convention.groups_with_spaces:
        text = _SPACE_GROUPED.sub(lambda found: found[0].replace(" ", ""), text)
    return text


def _ungrouped(found: regex.Match[str], language: str, convention: Convention) -> str:
    number = found[0].replace("٬", convention.group).replace("٫", convention.decimal)
    number = number.replace("’", "'")
    if _well_formed(convention).fullmatch(number):
        return number.replace(convention.group, "")
    is_list = number.count(",") > 1 and not regex.search(r",\d{3}", number)
    if is_list or _joins_two_words(found, language):
        return number.replace(",", ", ") if "," in number else number.replace(".", ". ")
    return number


@cache
def _well_formed(convention: Convention) -> regex.Pattern[str]:
    group, decimal = regex.escape(convention.group), regex.escape(convention.decimal)
    thousands = rf"(?!0)\d{{1,3}}(?:{group}\d{{3}})+"
    lakhs = rf"(?!0)\d{{1,2}}(?:{group}\d\d)+{group}\d{{3}}"
    return regex.compile(rf"(?:{thousands}|{lakhs})(?:{decimal}\d+)?")


def _joins_two_words(found: regex.Match[str], language: str) -> bool:
    """True of sba7,3afak, but not of RM3.50 or 3.5kg."""
    text, start, end = found.string, found.start(), found.end()
    before = len(_LATIN.findall(text[max(start - 3, 0) : start][::-1])[0])
    after = len(_LATIN.findall(text[end : end + 3])[0])
    if _ARABIZI.intersection(regex.split("[-+]", language)):
        return before > 0 or after > 2
    return before + after > 3 and min(before, after) > 0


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
    return _SPACE_GROUPED.sub(lambda found: " , ".join(found[0].split()), text)


def spell_out(text: str, language: str) -> str:
    return _NUMBER.sub(lambda found: _spelled(found, language), text)


def _spelled(found: regex.Match[str], language: str) -> str:
    minus, whole, fraction = found["minus"] or "", found["whole"], found["fraction"]
    if len(whole) > _MAX_SPELLED_DIGITS or (whole != "0" and whole.startswith("0")):
        if minus or fraction:
            return found[0]
        words = " ".join(_number_words(digit, language) for digit in whole)
    else:
        words = _number_words(minus + whole + (f".{fraction}" if fraction else ""), language)
    return f" {words} {found['currency'] or ''} "


@cache
def _number_words(number: str, language: str) -> str:
    from unicode_rbnf import RbnfEngine

    known = RbnfEngine.get_supported_languages()
    for part in language.split("+"):
        if (base := part.split("-")[0]) in known:
            return RbnfEngine.for_language(base).format_number(Decimal(number)).text
    raise ScorecardError(
        f'digits = "spell" has no number words for the language "{language}".',
        'Give that language digits = "ascii", or state the language with --language.',
    )
