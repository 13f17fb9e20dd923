"""Numbers in words, by the rules of the Unicode CLDR."""

from decimal import Decimal
from functools import cache
from typing import TYPE_CHECKING, Literal

import regex

from typer_app.errors import ScorecardError
from typer_app.text.letters import remove_typography
from typer_app.text.numbers.digits import locale_names
from typer_app.unspaced import UNSPACED

if TYPE_CHECKING:
    from icu4py.messageformat import MessageFormat
    from unicode_rbnf import RbnfEngine

MAX_SPELLED_DIGITS = 15

_LETTER = rf"[[\p{{L}}\p{{M}}]--[{UNSPACED}]]"
_NUMBER = regex.compile(
    rf"(?<!{_LETTER}|\d[.,]?)(?P<minus>(?<![^\s(])-)?(?P<currency>\p{{Sc}})?"
    rf"(?P<whole>\d++)(?:[.,](?P<fraction>\d++))?(?!{_LETTER}|[.,]\d)",
    regex.V1,
)

Form = Literal["cardinal", "year", "ordinal", "ordinal in digits"]
_RULE_SETS: dict[Form, str] = {
    "cardinal": "spellout-(?:cardinal|numbering(?!-year))",
    "year": "spellout-numbering-year",
    "ordinal": "spellout-ordinal",
    "ordinal in digits": "digits-ordinal",
}


def spellings(number: float, form: Form, language: str) -> set[str]:
    """Spell a number in every gender, case and region of a base language.

    The set is empty where the CLDR has no rules.
    """
    return {rule_set.format({"n": number}) for rule_set in _rule_sets(language, form)}


@cache
def _rule_sets(language: str, form: Form) -> list["MessageFormat"]:
    """Give a language's rule sets for ICU to run.

    The other library, unicode-rbnf, misspells some: it gives 一 for the Japanese year 1000.
    """
    from icu4py.messageformat import MessageFormat

    kind = "ordinal" if form == "ordinal in digits" else "spellout"
    return [
        MessageFormat(f"{{n,{kind},%{name}}}", locale)
        for locale, engine in _engines(language).items()
        # For a locale that it lacks, ICU answers in another language.
        if MessageFormat("{n,spellout}", locale).format({"n": 3}) == engine.format_number(3).text
        for name, rule_set in engine.rulesets.items()
        if regex.match(_RULE_SETS[form], name) and not rule_set.is_private
    ]


@cache
def _engines(language: str) -> dict[str, "RbnfEngine"]:
    from unicode_rbnf import RbnfEngine

    locales = RbnfEngine.get_supported_languages()
    matching = [locale for locale in locales if locale.split("_")[0] == language]
    return {locale: RbnfEngine.for_language(locale) for locale in matching}


def spell_out(text: str, language: str) -> str:
    """Spell out the numbers of a text, for `digits = "spell"`.

    Signatures promise its words, so it keeps its library.
    """
    return _NUMBER.sub(lambda match: _spelled(match, language), text)


def _spelled(match: regex.Match[str], language: str) -> str:
    from unicode_rbnf.engine import NoRuleForNumberError

    try:
        words = _unsigned_words(match["whole"], match["fraction"], language)
        if words and match["minus"]:  # the library drops the fraction of a negative number
            words = _number_words("-1", language).replace(_number_words("1", language), words)
    except NoRuleForNumberError:
        words = None
    if words is None:
        return match[0]
    return f" {words} {match['currency'] or ''} "


def _unsigned_words(whole: str, fraction: str | None, language: str) -> str | None:
    if fraction is None:
        is_code = len(whole) > MAX_SPELLED_DIGITS or whole.startswith("0")
        return " ".join(_number_words(part, language) for part in (whole if is_code else [whole]))
    if len(whole + fraction) > MAX_SPELLED_DIGITS:
        return None
    words = _number_words(f"{whole}.{fraction}", language)
    # The library loses the fraction's digits in Russian, and has no word for ・ in Japanese.
    digits = "".join(_number_words(digit, language) for digit in fraction).replace(" ", "")
    return words if words.replace(" ", "").endswith(digits) and "・" not in words else None


@cache
def _number_words(number: str, language: str) -> str:
    return remove_typography(_speller(language).format_number(Decimal(number)).text)


@cache
def _speller(language: str) -> "RbnfEngine":
    for name in locale_names(language):
        if engine := _engines(name.split("_")[0]).get(name):
            return engine
    raise ScorecardError(
        f'digits = "spell" has no number words for the language "{language}".',
        'Give that language digits = "ascii", or state the language with --language.',
    )
