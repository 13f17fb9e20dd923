"""The values of the numbers among normalized tokens, whether in digits or in words."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from itertools import compress, pairwise
from typing import NamedTuple

import polars as pl
import regex
from text_to_num import find_numbers  # type: ignore[import-untyped]

from typer_app.text.numbers.digits import figure_value, number_languages
from typer_app.text.numbers.numeral_reader import numeral_reader
from typer_app.text.numerals import Numerals

# In each language that text2num reads, a regular expression for how number words begin, articles
# aside. It only spares the parser the references that have none, so it may match too much.
NUMBER_WORDS = {
    "en": "zero|oh |two|three|four|five|six|seven|eight|nine|ten |eleven|twelve|twenty|thirt|forty"
    "|fift|hundred|thousand|(?:m|b|tr)illion",
    "fr": "z[ée]ro|deux|trois|quat|cinq|six|sept|huit|dix|onze|douze|treize|quinze|seize|vingt"
    "|trente|quarante|soixante|octante|nonante|cents? |mil |mill",
    "es": "cero|dos|tres|cuatro|cinc|seis|se[st]e|siete|och[eo]|nueve|nove[cn]|die[cz]|once|doce"
    "|trece|catorce|quin[ci]|veint|treinta|cuarenta|cien|mil |mill",
    "pt": "zero|dois|du[az]|tr[êe][sz]|quatr|[cq]u?atorze|cin[cq]|seis|sessen|sete|oit|nove|dez"
    "|onze|doze|quin[hz]|vinte|trinta|quarenta|cem |cento|mil |[mb]ilh",
    "it": "zero|due|tre|quat|cinqu|se[di]|sessan|sett|ott|nov[ae]|dieci|dici|undici|dodici|quindici"
    "|vent|quarant|cent|mil[il]",
    "de": "null|ein(?:s|und|hund|taus)|zw[aeoö]|drei|vier|fünf|sech|sieb|acht|neun|zehn|elf|hundert"
    "|tausend|milli",
    "nl": "nul|[eé][eé]n(?:en|hond|duiz)|tw[aei]|drie|dert|v[ie]er|vijf|zes|zeven|t?acht|negen|tien"
    "|elf|honderd|duizend|milj",
    "da": "nul|e[nt](?:og|hund|tus)|to|tre|fire|fem|seks|sy[vt]|otte|ni|ti |elleve|fjorten|atten"
    "|tyve|fyrre|halv|firs|hundred|tusind|milli",
}
# Alone, these are more often something else. So is any word for 1, which is also an article.
HOMOGRAPHS = {
    "en": {"hundreds", "thousands", "millions", "billions", "o", "nought"},
    "fr": {"neuf", "cent", "cents", "millions", "milliards"},
    "es": {"ciento", "cientos", "millones"},
    "pt": {"cento", "milhões", "bilhões"},
    "it": {"sei", "venti", "cento", "milioni", "miliardi"},
    "de": {"acht", "millionen", "milliarden"},
    "nl": {"acht"},
    "da": {"millioner", "milliarder"},
}
# Words that are part of a number only beside others.
LINKS = {
    "en": {"and", "point", "oh"},
    "fr": {"et", "virgule", "unième", "unièmes"},
    "es": {"y", "coma", "punto"},
    "pt": {"e", "vírgula"},
    "it": {"e", "virgola", "mila", "milioni", "miliardi", "bilioni"},
    "de": {"und", "komma"},
    "nl": {"en", "komma"},
    "da": {"og", "komma"},
}
MAX_DIGITS = 24  # beyond which a number is not multiplied
FIGURE = r"[^\p{L}\d ]*\d[^\p{L} ]*"

_FIGURE = regex.compile(FIGURE)
_AMOUNT = regex.compile(rf"(\D*)(\d{{1,{MAX_DIGITS}}}(?:\.\d\d?)?)")
_BEFORE_OH = regex.compile(rf"one|ten|(?:{NUMBER_WORDS['en']})(?:t?een|t?y)?")  # four oh five
_SCALE = regex.compile(r"1(?:000)+")


class NumberToken(NamedTuple):
    """One token, or the words of one number, with the value that it is compared by."""

    value: str
    start: int
    stop: int
    in_words: bool = False
    doubtful: bool = False


@dataclass(slots=True)
class _ParserToken:
    """A token as text2num wants it."""

    word: str

    def text(self) -> str:
        return self.word

    def nt_separated(self, previous: object) -> bool:
        return False

    def not_a_number_part(self) -> bool:
        return False


@lru_cache(maxsize=200_000)
def is_figure(token: str) -> bool:
    """Tell whether a token is digits without letters: `4821`, `-3.5`, `12%`, but not `3afak`."""
    return _FIGURE.fullmatch(token) is not None


def _value(token: str) -> str:
    return figure_value(token) if is_figure(token) else token


class NumberReader:
    """A reader of the numbers of one language, or of each language of a code-switched tag."""

    def __init__(self, language: str, numerals: Numerals | None = None) -> None:
        """With `numerals`, it also reads the listed words and the numbers that are borrowed."""
        numerals = numerals or Numerals()
        bases = list(dict.fromkeys([*number_languages(language), *numerals.borrowed_from]))
        self.languages = [base for base in bases if base in NUMBER_WORDS]
        self._listed = numeral_reader(numerals, language)
        # Whether there are no number words that it cannot work out.
        self.reads_all = len(self.languages) + bool(self._listed) >= len(bases)
        words = "|".join(NUMBER_WORDS[base] for base in self.languages).replace(" ", "(?: |$)")
        self._word_pattern = f"(?i)(?:^| )(?:{words})"
        self._may_be_word = lru_cache(maxsize=200_000)(regex.compile(self._word_pattern).match)
        # Judging one element reads the same tokens several times.
        self._recent_units = lru_cache(maxsize=64)(self._units)

    def may_hold_words(self, normalized: pl.Expr) -> pl.Expr:
        """Test each text cheaply. It is false where a text certainly has no number in words."""
        parsed = normalized.str.contains(self._word_pattern) if self.languages else pl.lit(False)
        if not self._listed:
            return parsed
        may_be_word = self._listed.may_be_word

        def hold_listed_words(texts: pl.Series) -> pl.Series:
            tokens = texts.str.split(" ")
            words = list(filter(may_be_word, tokens.explode().drop_nulls().unique()))
            return tokens.list.eval(pl.element().is_in(words)).list.any()

        return parsed | normalized.map_batches(hold_listed_words, pl.Boolean)

    def phrase_pattern(self, vocabulary: Sequence[str]) -> str:
        """Make a pattern for the runs of these tokens outside of which there is no number.

        It matches the space before a run, and captures the run with the space after it.
        """
        apart = [_ParserToken(word) for token in vocabulary for word in (token, "xx")]
        words = {
            vocabulary[number.start // 2]
            for language in self.languages
            for number in find_numbers(apart, language, 0)
        }
        if self.languages:
            words.update(filter(self._may_be_word, vocabulary))
        if self._listed:
            words.update(filter(self._listed.may_be_part, vocabulary))
        core = "|".join([r"[^ ]*\d[^ ]*", *map(pl.escape_regex, words)])
        link = "|".join(word for base in self.languages for word in LINKS[base]) or core
        return f" ((?:(?:{link}) )*(?:{core}) (?:(?:{core}|{link}) )*)"

    def units(self, tokens: Sequence[str]) -> list[NumberToken]:
        """Give all the tokens in order, with the words of each number gathered into one unit."""
        return list(self._recent_units(tuple(tokens)))

    def _units(self, tokens: Sequence[str]) -> list[NumberToken]:
        spelled = self._spelled(tokens)
        units: list[NumberToken] = []
        index = 0
        while index < len(tokens):
            unit = spelled.get(index) or NumberToken(_value(tokens[index]), index, index + 1)
            index = unit.stop
            if unit.in_words and units and (product := _scaled(units[-1], unit)):
                units[-1] = product
            else:
                units.append(unit)
        return units

    def runs(self, tokens: Sequence[str]) -> list[range]:
        """Find where the tokens are safely a number. Neighbours make one, as in `48 21`."""
        if self._listed or (self.languages and any(map(self._may_be_word, tokens))):
            numbers = [unit for unit in self.units(tokens) if is_figure(unit.value)]
        else:
            figures = compress(range(len(tokens)), map(is_figure, tokens))
            numbers = [NumberToken(tokens[index], index, index + 1) for index in figures]
        groups: list[list[NumberToken]] = []
        for unit in numbers:
            if groups and _continues(groups[-1][-1], unit):
                groups[-1].append(unit)
            else:
                groups.append([unit])
        return [
            range(group[0].start, group[-1].stop)
            for group in groups
            if not all(unit.doubtful for unit in group)
        ]

    def needs_context(self, tokens: Sequence[str]) -> bool:
        """Tell whether `runs` finds more here once the text has a cardinal, as in `erster`."""
        if not self.languages or self._listed or any(map(self._may_be_word, tokens)):
            return False
        spelled = self._spelled(tokens).values()
        return any(is_figure(unit.value) and not unit.doubtful for unit in spelled)

    def _spelled(self, tokens: Sequence[str]) -> dict[int, NumberToken]:
        spelled = {
            start: NumberToken(str(value), start, stop, True, doubtful)
            for value, start, stop, _, doubtful in (
                self._listed.numbers(tokens) if self._listed else ()
            )
        }
        if not self.languages:
            return spelled
        words = [_ParserToken(token) for token in tokens]
        for before, word in pairwise(words):
            if word.word == "oh" and _BEFORE_OH.fullmatch(before.word):
                word.word = "zero"
        for language in self.languages:
            for number in find_numbers(words, language, 0):
                alone = number.end - number.start == 1
                doubtful = number.text == "1" or tokens[number.start] in HOMOGRAPHS[language]
                unit = NumberToken(
                    _value(number.text), number.start, number.end, True, alone and doubtful
                )
                spelled.setdefault(number.start, unit)
        return spelled


def _continues(before: NumberToken, unit: NumberToken) -> bool:
    """Tell whether a unit continues the number before it.

    A doubtful word counts among other words (`four one two`), not beside digits (`un 21`).
    """
    if before.stop != unit.start or not (before.value[-1] + unit.value[0]).isdecimal():
        return False
    return (before.in_words and unit.in_words) or not (before.doubtful or unit.doubtful)


def _scaled(amount: NumberToken, scale: NumberToken) -> NumberToken | None:
    """Join `3.5` and `million` into one unit, or give None if the two are no such pair."""
    match = _AMOUNT.fullmatch(amount.value)
    if not (match and is_figure(amount.value) and _SCALE.fullmatch(scale.value)):
        return None
    if scale.stop - scale.start > 1:
        return None
    product = int(Decimal(match[2]) * int(scale.value))
    return NumberToken(f"{match[1]}{product}", amount.start, scale.stop, amount.in_words)
