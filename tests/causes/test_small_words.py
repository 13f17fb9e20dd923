"""The causes of errors in small words, and the view of character confusions."""

import random
from collections import Counter
from pathlib import Path

import polars as pl
import pytest
from rapidfuzz.distance import Levenshtein

from typer_app.align.run import align
from typer_app.measures.causes.kinds import Cause
from typer_app.measures.causes.spans import find_spans
from typer_app.text.resolve import resolve_normalizer
from typer_app.workspace import Workspace

CASES = [
    ("i i think so", "i think so", "repeated_word"),
    ("please wait", "please please please wait", "repeated_word"),
    ("could you could you help", "could you help", "repeated_word"),
    ("dial 4 4 now", "dial 4 now", "other"),
    ("i'm ready", "i am ready", "contraction"),
    ("we do not know", "we don't know", "contraction"),
    ("you've seen", "you seen", "contraction"),
    ("it is not broken", "it is broken", "short_word"),
    ("went home", "and so went home", "short_word"),
    ("take the pill", "take a pill", "short_word_swap"),
    ("take the pill", "take seventeen pill", "other"),
    ("take several pills", "take pills", "other"),
    ("我们走", "我走", "other"),
    ("same", "same", None),
]


def causes(cases, preset):
    normalizer = resolve_normalizer(preset, {}, Path())
    rows = pl.DataFrame([case[:2] for case in cases], ["reference", "hypothesis"], orient="row")
    rows = rows.with_columns(
        position=pl.int_range(pl.len(), dtype=pl.Int32), id=pl.lit("u"), language=pl.lit("en")
    )
    spans = find_spans(rows.with_columns(align(rows, normalizer)), normalizer)
    return [Cause(number).name for number in spans["cause"]]


def test_each_cause():
    assert causes(CASES, "standard") == [cause for *_, cause in CASES if cause]
    assert causes(CASES[-1:], "standard") == []


def test_earlier_presets_keep_the_causes_that_their_stored_runs_have():
    assert set(causes(CASES, "standard@2")) == {"other", "near_miss"}


def test_stored_numbers_keep_their_meaning():
    stored = (
        "no_output loop added_passage dropped_passage wrong_script number_format word_boundary "
        "spelling_variant filler near_miss other"
    )
    assert [Cause(number).name for number in range(1, 12)] == stored.split()


@pytest.fixture(scope="module")
def confused(tmp_path_factory):
    """Ingest cases worked out by hand, and random N'Ko words as the language `man`."""
    rng = random.Random(3)
    words = ["".join(rng.choices("ߊߓߕߞ", k=rng.randint(1, 7))) for _ in range(200)]
    pairs = list(zip(words[::2], words[1::2], strict=True))
    rows = [
        ("他在这里", "她在这里", "zh"),
        ("他来了", "她来", "zh"),
        ("ߓߊ߫ߕߊ߬ ߞߊ", "ߓߊߕߊ߫ ߞߊߊ", "nqo"),
        ("the cat", "the cut", "en"),
        *((*pair, "man") for pair in pairs),
    ]
    workspace = Workspace(tmp_path_factory.mktemp("characters"))
    frame = pl.DataFrame(rows, ["reference", "hypothesis", "language"], orient="row")
    workspace.ingest(frame, system="s", version="1", test_set="t", normalizer="standard")
    return pairs, workspace.sql(
        "select language, op, ref, hyp, occurrences from character_confusions"
    )


def test_character_confusions_by_hand(confused):
    assert set(confused[1].filter(pl.col("language") != "man").rows()) == {
        ("zh", "S", "他", "她", 2),
        ("zh", "D", "了", None, 1),
        ("nqo", "D", "\u07eb", None, 1),
        ("nqo", "S", "\u07ec", "\u07eb", 1),
        ("nqo", "I", None, "ߊ", 1),
    }


def test_character_confusions_are_the_fewest_edits_that_turn_one_side_into_the_other(confused):
    pairs, rows = confused[0], confused[1].filter(language="man")
    assert rows["occurrences"].sum() == sum(Levenshtein.distance(*pair) for pair in pairs)
    letters = Counter("".join(ref for ref, _ in pairs))
    for ref, hyp, times in rows.select("ref", "hyp", "occurrences").rows():
        letters[ref] -= times
        letters[hyp] += times
    del letters[None]
    assert letters == Counter("".join(hyp for _, hyp in pairs))
