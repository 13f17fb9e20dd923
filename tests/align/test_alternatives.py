import random
from functools import cache

import pytest
from align.scoring_support import errors, marked_up, normalizer, one, rows, words
from hypothesis import given
from hypothesis import strategies as st

from typer_app.align import batch_lattice_search, lattice_search
from typer_app.errors import ScorecardError

pytestmark = pytest.mark.slow


def least_errors(reference, hypothesis):
    """The textbook recursion, on one reading."""

    @cache
    def cost(i, j):
        if i == len(reference):
            return len(hypothesis) - j
        word = reference[i]
        if word == "[inaudible]":
            return min(cost(i + 1, k) for k in range(j, len(hypothesis) + 1))
        moves = [cost(i + 1, j) + (not word.startswith("("))]
        if j < len(hypothesis):
            moves += [cost(i, j + 1) + 1, cost(i + 1, j + 1) + (word.strip("()") != hypothesis[j])]
        return min(moves)

    return cost(0, 0)


@pytest.mark.parametrize(
    "cells_held", [lattice_search.CELLS_HELD, 1], ids=["one block", "many blocks"]
)
def test_fewest_errors_then_fewest_words_over_all_readings(monkeypatch, cells_held):
    monkeypatch.setattr(lattice_search, "CELLS_HELD", cells_held)
    generator = random.Random(cells_held)
    cases = [
        (
            marked_up(generator, 6, groups=0.25, optional=0.1, inaudible=0.1),
            marked_up(generator, 7, groups=0.08),
        )
        for _ in range(500)
    ]
    scored = rows([(ref[0], hyp[0]) for ref, hyp in cases], optional_words=True)
    for ((_, references), (_, hypotheses)), row in zip(cases, scored, strict=True):
        assert (errors(row), row["words"]) == min(
            (least_errors(ref, hyp), len(ref) - ref.count("[inaudible]"))
            for ref in references
            for hyp in hypotheses
        )
        assert row["hyp_tokens"].split() in hypotheses
        said, heard = iter(row["ref_tokens"].split()), iter(row["hyp_tokens"].split())
        for op in row["ops"]:
            pair = (op in "CSDO" and next(said), op in "CSIF" and next(heard))
            assert (pair[0] == pair[1]) == (op == "C")
        assert [*said, *heard] == []


def test_chosen_reading_scores_as_if_it_had_been_written_plainly():
    generator = random.Random(2)
    scored = rows(
        [(marked_up(generator, 8, groups=0.3)[0], words(generator, 8)) for _ in range(400)]
    )
    plainly = rows([(row["ref_tokens"], row["hyp_tokens"]) for row in scored])
    assert [row | {"ref_offsets": None} for row in scored] == plainly


@pytest.mark.parametrize(
    ("reference", "hypothesis", "reading", "ops"),
    [
        ("we { OK / all right / @ } left", "we all right left", "we all right left", "CCCC"),
        ("we { ok / all right / @ } left", "we left", "we left", "CC"),
        ("{ a / { b / c d } e }", "c d e", "c d e", "CCC"),
        ("{it is / it has} gone", "it has gone", "it has gone", "CCC"),
        ("say { a / b }, then", "say b then", "say b then", "CCC"),
        ("{ a / } b", "b", "b", "C"),
        ("我{ 要 / 想 }去", "我想去", "我 想 去", "CCC"),
        # Equal errors: the shorter reading, then the one written first.
        ("{ um / @ }", "so", "", "I"),
        ("{ twenty one / 21 }", "twenty", "21", "S"),
        ("{ grey / gray }", "green", "grey", "S"),
    ],
)
def test_reading_chosen(reference, hypothesis, reading, ops):
    row = one(reference, hypothesis)
    assert (row["ref_tokens"], row["ops"]) == (reading, ops)


@pytest.mark.parametrize(
    "text", ["{lkitAb $y} qA}d", "{ a }", "{a/b}", "a / b", "} a / b {", "{x} a / b", "a @ (b)"]
)
def test_other_braces_and_slashes_are_text(text):
    row = one(text, text, normalizer("none"))
    assert (row["ref_tokens"], row["ops"]) == (text, "C" * len(text.split()))


def test_buckwalter_letters_inside_a_group():
    row = one("{lY { $y} / {bn }", "{lY {bn", normalizer("none"))
    assert (row["ref_tokens"], row["ops"]) == ("{lY {bn", "CC")


@pytest.mark.parametrize(
    ("pair", "message"),
    [
        (("x { a / b", "a"), "reference of utterance 'u1'.* character 3 are never closed"),
        (("{ a / b} c", "a"), "reference of utterance 'u1'.* never closed"),
        (("a", "{ a / b"), "hypothesis of utterance 'u1'.* never closed"),
        (("{ a / " * 5000 + "b" + " }" * 5000, "a"), "utterance 'u1'.* nested more than 20 deep"),
        (("a " * 9000, "{ a / b } " * 3000), "utterance 'u1'.* too many words and alternatives"),
    ],
    ids=["unclosed", "closed by a letter", "hypothesis", "deep", "huge"],
)
def test_bad_markup_names_the_utterance(pair, message):
    with pytest.raises(ScorecardError, match=message):
        rows([("a", "a"), pair])


MARKUP = st.lists(st.sampled_from([*"{}/@()ab   ", " / ", "[inaudible]"])).map("".join)


@given(MARKUP, MARKUP, st.sampled_from(["levenshtein", "sclite"]))
def test_any_markup_is_scored_or_refused(reference, hypothesis, aligner):
    try:
        row = one(reference, hypothesis, aligner=aligner, optional_words=True)
    except ScorecardError as error:
        assert "never closed" in error.cause
    else:
        assert row["words"] == len(row["ref_tokens"].split())


@pytest.mark.parametrize(
    ("hypothesis", "optional", "ops", "char_errors"),
    [
        ("we left", True, "COC", 0),
        ("we uh left", True, "CCC", 0),
        ("we um left", True, "CSC", 1),
        ("we left", False, "CDC", 3),
    ],
)
def test_optional_word(hypothesis, optional, ops, char_errors):
    row = one("we (uh), left", hypothesis, optional_words=optional)
    assert (row["ops"], row["words"], row["chars"], row["char_errors"]) == (ops, 3, 10, char_errors)


@pytest.mark.parametrize(
    ("reference", "hypothesis", "ops"),
    [
        ("OK then", "okay then", "CC"),
        ("I am going to go", "I am gonna go", "CCCC"),
        ("gonna go", "going to go", "CCC"),
        ("going to day", "going today", "CC"),
        ("going to day", "gonna day", "CC"),
        ("{ ok / fine }", "okay", "C"),
        ("joke", "jokaye", "S"),
    ],
)
def test_accepted_variants(reference, hypothesis, ops):
    rules = normalizer(variants=[["ok", "okay"], ["going to", "gonna"], ["to day", "today"]])
    row = one(reference, hypothesis, rules)
    assert (row["ops"], row["char_errors"] == 0) == (ops, "S" not in ops)


def test_utterances_without_alternatives_stay_on_the_fast_path():
    pairs = [("ok then", "okay"), ("a joke", "a"), ("a (b) {c}", "a")]
    scored = rows(pairs, normalizer(variants=[["ok", "okay"]]))
    assert [row["ref_offsets"] is None for row in scored] == [False, True, True]


@pytest.mark.parametrize(
    ("reference", "hypothesis", "ops", "passages", "char_errors"),
    [
        ("to [inaudible] by", "to the main office by", "CFFFC", 1, 0),
        ("to [inaudible] by", "to by", "CC", 1, 0),
        ("to [inaudible] by", "do the buy", "SFS", 1, 2),
        ("[inaudible] to by <inaudible>", "a to by b c", "FCCFF", 2, 0),
        ("to by", "to [inaudible] by", "CC", 0, 0),
    ],
)
def test_inaudible(reference, hypothesis, ops, passages, char_errors):
    row = one(reference, hypothesis)
    assert (row["ops"], row["inaudible"], row["char_errors"]) == (ops, passages, char_errors)
    assert (row["ref_tokens"], row["words"], row["chars"]) == ("to by", 2, 5)


def test_inaudible_is_a_word_where_the_normalizer_has_no_such_tag():
    assert one("a [inaudible]", "a b", normalizer("none"))["ops"] == "CS"


def test_offsets_point_into_the_raw_reference():
    reference = "Well-known { a / B c } [noise] end."
    turns = [[{"speaker": "ann", "start": 0}]]
    offsets = one(reference, "well known b c end", turns=turns)["ref_offsets"]
    assert offsets == [reference.index(raw) for raw in ("Well", "known", "B", "c", "end")]
    # Without turns it is enough to know between which marks a word stands.
    assert one(reference, "well known b c end")["ref_offsets"] == [0, 0, 16, 16, 22]


def test_searching_side_by_side_breaks_ties_as_searching_alone(monkeypatch):
    generator = random.Random(5)
    ends = ["", " á", " { [noise] / b }", " { / a }."]
    pairs = [
        (
            marked_up(generator, 7, groups=0.25, inaudible=0.15)[0] + generator.choice(ends),
            words(generator, 9, ["a", "à", "b", "c", "d", "[inaudible]"]),
        )
        for _ in range(600)
    ]
    rules = normalizer(diacritics="separate")
    monkeypatch.setattr(batch_lattice_search, "CELLS_HELD", 40_000)
    side_by_side = rows(pairs, rules)
    monkeypatch.setattr(batch_lattice_search, "MAX_TOKENS", 0)
    for found, alone in zip(side_by_side, rows(pairs, rules), strict=True):
        assert found | {"ref_offsets": None} == alone | {"ref_offsets": None}
