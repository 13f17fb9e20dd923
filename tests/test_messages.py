"""A message is English text that can be given again in another locale."""

import copy
import datetime
import json
import pickle
from gettext import NullTranslations

from typer_app.messages import Locale, UsersText, message, plural, sentences
from typer_app.report.section import Term
from typer_app.wording import capitalized, joined, percent


class French(NullTranslations):
    def gettext(self, english):
        return {
            "{system} has {rate}.": "{rate} pour {system}.",
            "{number}%": "{number} %",
            "It is within {noise:noise}.": "C'est dans le {noise:bruit}.",
            "{first} and {last}": "{first} et {last}",
            "worse": "pire",
        }.get(english, english)

    def ngettext(self, one, many, count):
        return "{count} locuteur" if count < 2 else "{count} locuteurs"


FRENCH = Locale("fr", French())


def test_a_message_is_its_english_text():
    text = message("{n} on {day}", n=12500, day=datetime.date(2026, 3, 1))
    assert text == "12,500 on 2026-03-01"
    assert json.loads(json.dumps([text])) == [pickle.loads(pickle.dumps(text))] == [text]
    assert copy.deepcopy(text).pieces is text.pieces


def test_values_move_with_the_translation_and_users_text_stays_text():
    text = message("{system} has {rate}.", system="{rate} worse", rate=percent(0.125))
    assert text == "{rate} worse has 12.5%."
    assert text.in_locale(FRENCH) == "12,5 % pour {rate} worse."
    assert UsersText("{rate} worse") in text.pieces(FRENCH)


def test_a_term_takes_its_words_from_the_sentence():
    text = message("It is within {noise:noise}.", noise=Term("noise"))
    assert text == "It is within noise."
    assert text.pieces(FRENCH) == ["C'est dans le ", Term("noise", "bruit"), "."]


def test_plurals_lists_and_capitals_follow_the_locale():
    none = plural("{count} speaker", "{count} speakers", 0)
    assert (none, none.in_locale(FRENCH)) == ("0 speakers", "0 locuteur")
    text = sentences(capitalized(message("worse")), None, joined(["a", "b", "c"]))
    assert (text, text.in_locale(FRENCH)) == ("Worse a, b and c", "Pire a, b et c")
