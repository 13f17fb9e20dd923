import itertools

import pytest


@pytest.mark.parametrize(
    ("language", "text", "tokens"),
    [
        ("en", "p<0.05, or p < .05", "p <0.05 or p <.05"),
        ("en", ">= 4 ≥4 <-4 ≈5 +/- 2 >$5", "≥4 ≥4 <-4 ~5 ±2 >$5"),
        ("en", ">> 4 of them -> 5", "4 of them 5"),
        ("en", "130/85, 130 / 85, ½ 1½ 1⁄2", "130/85 130/85 1/2 1 1/2 1/2"),
        ("en", "10–12, 10 - 12, 5-10mg, 10 -12", "10-12 10-12 5-10mg 10 -12"),
        ("en", "At 10:30am: 08:00-09:00.", "at 10:30am 08:00-09:00"),
        ("en", "555-010-4477 555-0104 12/05/2020", "555 010 4477 555 0104 12 05 2020"),
        ("en", "a 3-year-old and/or COVID-19", "a 3 year old and or covid 19"),
        ("fr", "1 000-2 000 et 1,5-2,5", "1000-2000 et 1,5-2,5"),
        ("ja", "3〜5年", "3-5 年"),
        ("ary", "sba7-3afak > 3afak 10-12", "sba7 3afak 3afak 10-12"),
    ],
)
def test_how_numbers_are_written(normalizer, language, text, tokens):
    assert normalizer("standard").rules(language).tokens(text) == tokens.split()


def test_no_two_of_these_numbers_match(normalizer):
    numbers = ["4", "<4", ">4", "≤4", "≥4", "~4", "-4", "<-4", "1/2", "1-2", "1:2", "1.2", "1 2"]
    tokens = normalizer("standard").rules("en").tokens
    for first, second in itertools.combinations(numbers, 2):
        assert tokens(first) != tokens(second)


def test_version_2_drops_the_marks_as_it_did(normalizer):
    assert normalizer("standard@2").rules("en").tokens("<4 1/2 ½") == ["4", "1", "2", "½"]
