import json
import random
import subprocess
import sys
from pathlib import Path

import jiwer
import pytest
from align.scoring_support import errors, frame_of, normalizer, one, rows, words

from typer_app.align import run
from typer_app.align.run import align
from typer_app.align.schema import ALIGNED
from typer_app.align.utterance import align_utterance
from typer_app.errors import ScorecardError

CASES = Path(__file__).parents[1] / "text" / "cases.jsonl"


def jiwer_ops(chunks):
    letters = {"equal": "C", "substitute": "S", "delete": "D", "insert": "I"}
    return "".join(
        letters[c.type] * max(c.ref_end_idx - c.ref_start_idx, c.hyp_end_idx - c.hyp_start_idx)
        for c in chunks
    )


@pytest.mark.parametrize(("pairs", "most"), [(1500, 12), (20, 400)])
def test_operations_and_counts_equal_jiwers(pairs, most):
    generator = random.Random(most)
    vocabulary = ["a", "ab", "ba", "ߒߞߏ", "واخا", "é"]
    texts = [
        ("a " + words(generator, most, vocabulary), words(generator, most, vocabulary))
        for _ in range(pairs)
    ]
    for pair, row in zip(texts, rows(texts, normalizer("none")), strict=True):
        by_word, by_character = jiwer.process_words(*pair), jiwer.process_characters(*pair)
        assert row["ops"] == jiwer_ops(by_word.alignments[0])
        for name in ("substitutions", "deletions", "insertions"):
            assert row[name] == getattr(by_word, name)
        assert errors(row) / row["words"] == pytest.approx(by_word.wer)
        assert row["char_errors"] / row["chars"] == pytest.approx(by_character.cer)
        assert row["ref_offsets"] is None


@pytest.mark.parametrize(
    "case",
    [json.loads(line) for line in CASES.read_text(encoding="utf-8").strip().split("\n")],
    ids=lambda case: case["name"],
)
def test_normalizer_case_gives_its_counts(case):
    row = one(case["reference"], case["hypothesis"], language=case["language"])
    found = {
        "ref_words": row["words"],
        "word_errors": errors(row),
        "ref_chars": row["chars"],
        "char_errors": row["char_errors"],
    }
    expected = {name: case[name] for name in found if name in case}
    assert expected
    assert {name: found[name] for name in expected} == expected


@pytest.mark.parametrize(
    ("reference", "hypothesis", "ops", "chars", "char_errors"),
    [("", "", "", 0, 0), ("", "a b", "II", 0, 3), ("a b", "", "DD", 3, 3)],
)
def test_empty_sides(reference, hypothesis, ops, chars, char_errors):
    row = one(reference, hypothesis)
    assert (row["ops"], row["chars"], row["char_errors"]) == (ops, chars, char_errors)


@pytest.mark.parametrize("pairs", [[], [("a", "b")], [("{ a / b }", "b")]])
def test_tables_keep_their_shape(pairs):
    aligned = align(frame_of(pairs), normalizer())
    assert aligned.schema == ALIGNED
    assert len(aligned) == len(rows(pairs)) == len(pairs)


def test_batches_change_nothing_and_report_progress(monkeypatch):
    generator = random.Random(1)
    pairs = [(words(generator, 9, ["a", "b", "{ a / c }"]), words(generator, 9)) for _ in range(60)]
    whole = rows(pairs)
    monkeypatch.setattr(run, "BATCH_BYTES", 200)
    steps = []
    assert rows(pairs, advance=steps.append) == whole
    assert [row["position"] for row in whole] == list(range(60))
    assert sum(steps) == 60


@pytest.mark.parametrize("aligner", run.ALIGNERS)
def test_plain_text_aligns_in_a_batch_as_it_does_alone(aligner):
    generator, rules = random.Random(5), normalizer()
    frame = frame_of([(words(generator, 10), words(generator, 10)) for _ in range(300)])
    alone = [align_utterance(row, rules.rules("en"), aligner, False) for row in frame.to_dicts()]
    assert align(frame, rules, aligner=aligner)["ops"].to_list() == [row["ops"] for row in alone]


def test_a_very_long_pair_is_still_aligned_as_jiwer_aligns_it():
    generator = random.Random(2)
    said = generator.choices("ab", k=21_000)
    heard = [word if generator.random() < 0.95 else words(generator, 2, "ab") for word in said]
    pair = " ".join(said), " ".join(heard)
    assert one(*pair)["ops"] == jiwer_ops(jiwer.process_words(*pair).alignments[0])


def test_many_distinct_words():
    pairs = [(f"a{n} b{n} c{n}", f"a{n} d{n} c{n}") for n in range(20_000)]
    assert set(align(frame_of(pairs), normalizer("none"))["ops"]) == {"CSC"}


def test_declared_character_classes_are_the_unit_of_cer():
    row = one("nyama", "nama", normalizer(character_classes=["ny"]), language="bm")
    assert (row["chars"], row["char_errors"]) == (4, 1)


def test_overlong_utterance_is_refused():
    with pytest.raises(ScorecardError, match=r"'u1' has more than 200,000 tokens"):
        rows([("a", "a"), ("a", "b " * 200_001)])


def test_polars_has_found_numpy_before_any_thread_starts():
    check = "import polars as pl, typer_app.align.run, numpy; "
    check += "assert pl._dependencies.numpy is numpy"
    subprocess.run([sys.executable, "-c", check], check=True)


def test_unknown_aligner_is_refused():
    with pytest.raises(ScorecardError, match="levenshtein or sclite"):
        one("a", "a", aligner="kaldi")
