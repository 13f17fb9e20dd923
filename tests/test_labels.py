"""A row's label comes from its scope, code or tag, and follows the locale."""

from gettext import NullTranslations

import pytest

from typer_app.messages import Locale
from typer_app.report.labels import dimension_label, group_label, row_label


class Bracketing(NullTranslations):
    def gettext(self, english):
        return f"[{english}]"


PSEUDO = Locale("en", Bracketing())


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        ({"scope": "micro", "language": None, "label": "x"}, "[All words (micro)]"),
        ({"scope": "macro", "language": None}, "[Language average (macro)]"),
        ({"scope": "language", "language": "ary"}, "Darija"),
        ({"language": "ary", "language_name": "Casablanca"}, "Casablanca"),
        ({"language": "und", "language_name": "Not stated"}, "[Not stated]"),
        ({"language": None}, "[All languages]"),
        ({"element_type": None}, "[All elements]"),
        ({"element_type": "order"}, "order"),
        ({"language": "fr", "value": "north"}, "north"),
    ],
)
def test_our_words_are_translated_and_the_users_are_not(row, expected):
    assert row_label(row).in_locale(PSEUDO) == expected


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ("under 2 s", "[under [2 s]]"),
        ("2-5 s", "[2-[5 s]]"),
        ("15 s or more", "[[15 s] or more]"),
        ("-5 to 0.5", "[-5 to 0.5]"),
        ("(not given)", "[(not given)]"),
        ("under water × under 30", "[under water × [under 30]]"),
    ],
)
def test_a_group_keeps_the_views_english_and_can_be_translated(value, expected):
    assert group_label(value) == value
    assert group_label(value).in_locale(PSEUDO) == expected


def test_duration_is_our_word_and_an_attribute_is_the_users():
    assert dimension_label("accent × duration").in_locale(PSEUDO) == "[accent × [duration]]"
