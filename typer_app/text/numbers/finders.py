"""Make the finders of amounts that a normalizer's choices call for in one language."""

from typer_app.text.numbers.amounts import Amounts
from typer_app.text.numbers.digits import number_languages
from typer_app.text.numbers.extended import ExtendedAmounts
from typer_app.text.numbers.numeral_reader import numeral_reader
from typer_app.text.numbers.phrasing import phrasing_of
from typer_app.text.numbers.spoken_forms import Compactor, Habits, Speech, habits_of
from typer_app.text.settings import Choices


def amount_finders(
    choices: Choices, language: str, compact: Compactor, *, cldr_only: bool
) -> list[Amounts]:
    """Make a finder for each language whose number words may occur."""
    bases = list(dict.fromkeys([*number_languages(language), *choices.numerals.borrowed_from]))
    listed = choices.number_words, choices.number_joiners
    speeches = [
        Speech(base, Habits() if cldr_only else habits_of(base), compact, *listed) for base in bases
    ]
    if not (choices.extended_numbers or choices.numerals.words):
        return [Amounts(speech) for speech in speeches]
    units = [group for base in bases for group in phrasing_of(base).units]
    first, *others = speeches
    return [
        ExtendedAmounts(first, numeral_reader(choices.numerals, language), units),
        *(ExtendedAmounts(speech, None, units) for speech in others),
    ]
