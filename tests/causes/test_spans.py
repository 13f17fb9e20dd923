"""Each cause on a case worked out by hand, and what must hold for any alignment."""

import itertools
import random

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import Levenshtein

from typer_app.align.levenshtein import operations
from typer_app.alignment import Alignment
from typer_app.measures.causes import spans
from typer_app.measures.causes.kinds import Cause
from typer_app.measures.causes.spans import find_spans
from typer_app.measures.causes.word_pairs import likeliest_pairs, phrase
from typer_app.report.cause_labels import CAUSE_LABELS, CAUSE_MEANINGS

REQUEST = "it looks like you did not attach the audio so please provide a link"
CLAUSE = "because the bridge was closed for repairs until late october"


def aligned(cases):
    """From (reference, hypothesis, language) or the same with given operations."""
    rows = [
        {
            "position": at,
            "language": language,
            "ref_tokens": ref,
            "hyp_tokens": hyp,
            "ops": ops[0] if ops else operations(ref.split(), hyp.split()),
            "char_errors": Levenshtein.distance(ref, hyp),
        }
        for at, (ref, hyp, language, *ops) in enumerate(cases)
    ]
    return pl.DataFrame(rows)


def described(ref, hyp, language="en", *ops):
    def words(text, start, count):
        return " ".join(text.split()[start : start + count])

    return [
        (
            Cause(row["cause"]).name,
            words(ref, row["ref_start"], row["ref_count"]),
            words(hyp, row["hyp_start"], row["hyp_count"]),
            row["errors"],
        )
        for row in find_spans(aligned([(ref, hyp, language, *ops)])).to_dicts()
    ]


@pytest.mark.parametrize(
    ("ref", "hyp", "language", "expected"),
    [
        ("good morning", "", "en", ("no_output", "good morning", "", 2)),
        ("thank you", "thank you " * 5 + "thank you", "en", ("loop", "", 10)),
        ("no", "no no no no no no no", "en", ("loop", "", 6)),
        ("ha", "ha" * 40, "en", ("loop", "ha", 1)),
        ("cancel", REQUEST, "en", ("added_passage", "cancel", REQUEST, 14)),
        ("", REQUEST, "en", ("added_passage", "", REQUEST, 14)),
        (f"we left {CLAUSE}", "we left", "en", ("dropped_passage", CLAUSE, "", 10)),
        ("شكرا merci بزاف", "شكرا ميرسي بزاف", "ary+fr", ("wrong_script", "merci", "ميرسي", 1)),
        ("in 25 days", "in twenty five days", "en", ("number_format", "25", "twenty five", 2)),
        ("am hauptbahnhof", "am haupt bahnhof", "de", ("word_boundary", "hauptbahnhof", 2)),
        ("l i a n only", "lian only", "en", ("word_boundary", "l i a n", "lian", 4)),
        ("ещё раз", "еще раз", "ru", ("spelling_variant", "ещё", "еще", 1)),
        ("车 辆 很 多", "車 輛 很 多", "zh", ("spelling_variant", "车 辆", "車 輛", 2)),
        ("so um yes", "so yes", "en", ("filler", "um", "", 1)),
        ("so um yes", "so uh yes", "en", ("filler", "um", "uh", 1)),
        ("tenho um carro", "tenho carro", "pt", ("other", "um", "", 1)),
        ("ask bennet now", "ask bennett now", "en", ("near_miss", "bennet", "bennett", 1)),
        ("room 15 please", "room 16 please", "en", ("other", "15", "16", 1)),
        ("in 25 days", "in twenty six days", "en", ("other", "25", "twenty six", 2)),
        ("the red car", "the blue car", "en", ("other", "red", "blue", 1)),
    ],
)
def test_one_span_of_each_cause(ref, hyp, language, expected):
    (found,) = described(ref, hyp, language)
    assert (*found[: len(expected) - 1], found[-1]) == expected


def test_a_stretch_is_split_where_its_parts_have_different_causes():
    assert described("a ka makɔnɔni na", "a makonɔni na", "bm") == [
        ("other", "ka", "", 1),
        ("near_miss", "makɔnɔni", "makonɔni", 1),
    ]
    ending = "untertitel der amara org community"
    assert described("das nutzen", f"das nützen {ending}", "de") == [
        ("near_miss", "nutzen", "nützen", 1),
        ("added_passage", "", ending, 5),
    ]


def test_a_split_word_beside_a_fused_one_keeps_the_count_of_errors():
    ref, hyp = "internetradioseite toginet radio", "internetradio seite toginetradio"
    assert described(ref, hyp, "de") == [("word_boundary", ref, hyp, 3)]


def test_a_number_whose_unit_lies_past_a_correct_word_is_one_cause():
    found = described("paid $7.1 million then", "paid 7.1 million dollars then")
    assert [(cause, errors) for cause, *_, errors in found] == [("number_format", 1)] * 2


def test_a_wrong_number_spelled_out_is_no_added_passage():
    hyp = "en mille neuf cent quatre vingt dix sept"
    assert {cause for cause, *_ in described("en 1987", hyp, "fr")} == {"other"}


def test_a_word_that_matches_by_chance_does_not_break_up_a_passage():
    found = described("sorry", "it appears that sorry nobody attached anything")
    assert [(cause, errors) for cause, *_, errors in found] == [("added_passage", 3)] * 2


def test_scattered_deletions_are_no_passage():
    words = [f"{first}{second}ology" for first in "abcd" for second in "aeiou"]
    assert {cause for cause, *_ in described(" ".join(words), " ".join(words[::2]))} == {"other"}


def test_forgiven_and_optional_words_are_in_no_span():
    assert described("a um b cat", "a xx b cut", "en", "COFCS") == [("near_miss", "cat", "cut", 1)]


def test_another_tools_deletion_beside_an_insertion_keeps_both_errors():
    assert described("a red b", "a blue b", "en", "CDIC") == [("other", "red", "blue", 2)]


def test_characters_go_to_the_span_that_holds_them():
    rows = aligned([("a bennet and the dog", "a bennett and dog", "en")])
    assert find_spans(rows)["char_errors"].to_list() == [1, len("the ")]


def test_every_cause_has_its_wording():
    assert set(CAUSE_LABELS) == set(CAUSE_MEANINGS) == {cause.name for cause in Cause}


WORDS = "a um uh cat cut cats dog hot hotdog 2 two 25 twenty five дом ещё еще 车 車 extraordinarily"
texts = st.lists(st.sampled_from(WORDS.split()), max_size=14).map(" ".join)


@given(
    st.lists(st.tuples(texts, texts, st.sampled_from(["en", "ru", "zh"])), min_size=1, max_size=8)
)
def test_the_spans_cover_every_error_once(cases):
    rows = aligned(cases)
    found = find_spans(rows)
    for row in rows.to_dicts():
        in_row = found.filter(position=row["position"]).to_dicts()
        ops = row["ops"]
        covered = [
            at for span in in_row for at in range(span["step"], span["step"] + span["errors"])
        ]
        assert covered == [at for at, op in enumerate(ops) if op != "C"]
        assert sum(span["char_errors"] for span in in_row) == row["char_errors"]
        assert all(span["errors"] > 0 and span["char_errors"] >= 0 for span in in_row)
        for side, absent in (("ref", "I"), ("hyp", "D")):
            taken = [
                span[f"{side}_start"] + at for span in in_row for at in range(span[f"{side}_count"])
            ]
            assert taken == [at for at, op in enumerate(ops.replace(absent, "")) if op != "C"]


def test_the_fast_path_changes_no_cause(monkeypatch):
    rng = random.Random(1)
    vocabulary = [*WORDS.split(), "table", "cable", "river", "driver", "moon", "light", "moonlight"]
    sides = [" ".join(rng.choices(vocabulary, k=rng.randint(0, 4))) for _ in range(1600)]
    rows = aligned([(*pair, "en") for pair in zip(sides[::2], sides[1::2], strict=True)])
    quick = find_spans(rows)
    settle_ordinary = spans.settle_ordinary

    def nothing_is_ordinary(*arguments):
        causes = settle_ordinary(*arguments).causes
        return causes, np.ones(len(causes), bool), np.ones(len(causes), bool)

    monkeypatch.setattr(spans, "settle_ordinary", nothing_is_ordinary)
    assert quick.drop("char_errors").equals(find_spans(rows).drop("char_errors"))
    assert quick["cause"].n_unique() >= 7


def pairs(ref, hyp):
    ref, hyp = ref.split(), hyp.split()
    found = likeliest_pairs(Alignment(ref, hyp, operations(ref, hyp)))
    return [(pair.ops, phrase(pair.ref), phrase(pair.hyp)) for pair in found]


def test_a_word_is_paired_with_the_one_most_like_it():
    assert pairs("ka makɔnɔni", "makonɔni") == [("D", "ka", ""), ("S", "makɔnɔni", "makonɔni")]


def test_a_split_or_fused_word_is_one_phrase():
    assert pairs("to kalio max", "to caliomax")[1:] == [("SD", "kalio max", "caliomax")]
    assert pairs("the hauptbahnhof", "a haupt bahnhof")[1:] == [
        ("IS", "hauptbahnhof", "haupt bahnhof")
    ]


@given(texts, texts)
def test_the_likeliest_pairing_keeps_the_counts_and_has_the_fewest_edits(ref, hyp):
    ref, hyp = [f"{w}x" for w in ref.split()[:7]], [f"{w}y" for w in hyp.split()[:7]]
    ops = operations(ref, hyp)
    found = likeliest_pairs(Alignment(ref, hyp, ops))
    shown = "".join(pair.ops for pair in found)
    assert sorted(shown) == sorted(ops)
    assert [word for pair in found for word in pair.ref] == ref
    assert [word for pair in found for word in pair.hyp] == hyp

    def edits(order):
        refs, hyps = iter(ref), iter(hyp)
        steps = (("" if op == "I" else next(refs), "" if op == "D" else next(hyps)) for op in order)
        return sum(itertools.starmap(Levenshtein.distance, steps))

    assert edits(shown) == min(map(edits, set(itertools.permutations(ops))))
