"""Follow the remedy of every warning, as its own words give it."""

import re
import tomllib

import polars as pl
import pytest

from typer_app.align.run import align
from typer_app.errors import ScorecardError
from typer_app.text import warnings
from typer_app.text.warnings import text_warnings

SETTING = re.compile(r"""\w+ = (?:"[^"]*"|\['.*'\]|\[".*"\]|\{.*\})""")
SERBIAN = {"character_map": {"d": "д", "a": "а"}}
# The language, preset, reference and hypothesis. Then, where the remedy is no setting that it
# spells out, the words that say what to do, and the normalizer or hypothesis that they lead to.
CASES = [
    ("sr", "standard", "да", "da", "character_map", SERBIAN),
    ("ar", "standard", "كَتَب", "كتب", None, None),
    ("he", "standard", "שָׁלוֹם", "שלום", None, None),
    ("nqo", "standard", "ߓߊ߫", "ߓߊ", "nko-toneless", {"extends": "nko-toneless"}),
    ("bm", "standard", "bá", "ba", "bambara preset", {"extends": "bambara"}),
    ("ru", "standard", "за\u0301мок", "замок", None, None),
    ("vi", "standard", "má", "ma", "lost its accents", "má"),
    ("ee", "standard", "ŋu", "ηu", None, None),
    ("fr", "standard@2", "été", "Ã©tÃ©", "again from its source", "été"),
    ("en", "standard@1", "it's a b", "<|en|>it&#39;s \x1b[32m<b>a</b>▁b [0:02]", None, None),
    ("en", "standard@2", "a b c", "Ann Lee  0:02\na\nAnn (0:05):\nb\n1:02:03\nc", None, None),
    ("en", "standard@2", "ok", "{'text': 'ok'}", "only its text", "ok"),
    ("en", "standard", "10:30", "1899-12-31 10:30:00", "as text", "10:30"),
    ("en", "standard@2", "a b", "Agent: a Speaker 2: b", None, None),
    ("en", "standard", "ok", "ok <bip>", None, None),
    ("ar", "standard@2", ">hlA mrHbA", ">hlA mrHbA", "--normalizer none", {"extends": "none"}),
]


def rows_of(language, pairs):
    rows = [(f"u{at}", *pair, language) for at, pair in enumerate(pairs)]
    return pl.DataFrame(rows, ["id", "reference", "hypothesis", "language"], orient="row")


def warnings_of(normalizer, language, pairs):
    return text_warnings(normalizer.without_patterns(rows_of(language, pairs)), normalizer)


@pytest.mark.parametrize(("language", "preset", "ref", "hyp", "words", "change"), CASES)
def test_the_remedy_ends_the_warning_and_the_errors(
    normalizer, language, preset, ref, hyp, words, change
):
    remedy = warnings_of(normalizer(preset), language, [(ref, hyp)] * 3)[0]["remedy"]
    if words is None:
        change = tomllib.loads("\n".join(SETTING.findall(remedy)))
    assert change
    assert (words or "") in remedy
    if isinstance(change, str):
        hyp, change = change, {}
    mended = normalizer(**{"extends": preset} | change)
    assert warnings_of(mended, language, [(ref, hyp)] * 3) == []
    rows = mended.without_patterns(rows_of(language, [(ref, hyp)])).with_columns(position=0)
    assert set(align(rows, mended)["ops"][0]) == {"C"}


def test_every_remedy_has_a_case(normalizer):
    followed = {
        warnings_of(normalizer(preset), language, [(ref, hyp)] * 3)[0]["remedy"]
        for language, preset, ref, hyp, *_ in CASES
    }
    assert followed == {check.remedy for check in warnings._CHECKS}


def garbled(text):
    return text.encode().decode("cp1252", "replace")


@pytest.mark.parametrize(
    ("language", "ref", "hyp"),
    [
        ("fr", "un été", garbled("un été")),
        ("ar", garbled("سلام"), "سلام"),
        ("fr", "un été", "un \ufffdt\ufffd"),
        ("ary", "بغيت نخلص", "???? ????"),
        ("en", "ok", "{'text': 'ok'}"),
        ("ar", ">hlA mrHbA", ">hlA mrHbA"),
    ],
)
def test_a_damaged_file_is_refused_from_version_3(normalizer, language, ref, hyp):
    with pytest.raises(ScorecardError, match="u0"):
        warnings_of(normalizer("standard"), language, [(ref, hyp)] * 3)
    assert warnings_of(normalizer("standard@2"), language, [(ref, hyp)] * 3)


@pytest.mark.parametrize(
    ("language", "pairs"),
    [
        ("fr", [("un été", "un \ufffdt\ufffd")] * 3 + [("oui", "oui")] * 13),
        ("fr", [("mot", "mot " * 400 + "\ufffdt\ufffd " * 3)]),
        ("th", [("ภาษา", "ภาษ\ufffd")] * 3),
    ],
)
def test_a_little_damage_or_a_models_own_is_only_warned_of(normalizer, language, pairs):
    kinds = [warning["kind"] for warning in warnings_of(normalizer("standard"), language, pairs)]
    assert "garbled_encoding" in kinds
