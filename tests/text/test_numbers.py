import random

import polars as pl
import pytest
from unicode_rbnf import RbnfEngine

from typer_app.text.numbers.parse_words import NUMBER_WORDS, NumberReader

NUMBERS = [*range(101), *range(200, 1001, 100), *random.Random(1).sample(range(10**6), 100)]


@pytest.fixture(params=NUMBER_WORDS)
def spelled(request):
    """The CLDR's words for each number: another source than the parser's."""
    engine = RbnfEngine.for_language(request.param)
    words = {n: engine.format_number(n).text.lower().replace("-", " ") for n in NUMBERS}
    return NumberReader(request.param), words


def test_number_words_are_read_at_their_value(spelled):
    reader, words = spelled
    for number, text in words.items():
        values = [unit.value for unit in reader.units(text.split())]
        # The parser passes over some long Italian compounds, but must never misread one.
        assert values == [str(number)] or (values == [text] and reader.languages == ["it"])


def test_the_quick_filter_lets_every_number_through(spelled):
    reader, words = spelled
    texts = pl.DataFrame({"text": [text for text in words.values() if reader.runs(text.split())]})
    assert texts.height > 150
    assert texts.filter(~reader.may_hold_words(pl.col("text")))["text"].to_list() == []
