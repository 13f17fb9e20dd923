import random
from dataclasses import replace

import polars as pl
import pytest
from align.scoring_support import frame_of, normalizer, run_of

from typer_app.measures.formatting import count_formatting


def marks(pairs, rules=None, language="en"):
    """For each mark: how many the reference has, how many the hypothesis, and how many agree."""
    frame = frame_of(pairs, language).with_columns(slice="language")
    counts = count_formatting(replace(run_of(frame, rules), formatting=True))
    sums = counts.group_by("mark").agg(pl.sum("in_reference", "in_hypothesis", "correct"))
    return {mark: tuple(amounts) for mark, *amounts in sums.rows()}


@pytest.mark.parametrize(
    ("reference", "hypothesis", "expected"),
    [
        ("yes, it is.", "yes it, is?", {",": (1, 1, 0), ".": (1, 0, 0), "?": (0, 1, 0)}),
        ("Ask NASA in Paris", "Ask Nasa In paris", {"case": (3, 3, 1)}),
        ("see Paris.", "see Pears.", {".": (1, 1, 1)}),  # a wrong word has no case to judge
        ("i like it. go", "i like. go", {".": (1, 1, 1)}),
        ("stop. go", "stop it. go", {".": (1, 1, 1)}),
        ("yes, no.", "", {",": (1, 0, 0), ".": (1, 0, 0)}),
        ("", "thanks.", {".": (0, 1, 0)}),
        ("3.5 at 6:30 on example.com", "3.5 at 6:30 on example.com", {}),
        ('he said, "well-known."', "he said,well known.", {",": (1, 1, 1), ".": (1, 1, 1)}),
        ("so... yes", "so… yes", {"…": (1, 1, 1)}),
        ("{ ok / fine, then }. go", "fine, then. go", {",": (1, 1, 1), ".": (1, 1, 1)}),
        ("{ ok, / fine } go", "fine go", {}),
        ("to [inaudible 00:01]. go", "to, the end. go", {".": (1, 1, 1)}),
        ("¿qué tal?", "qué tal?", {"¿": (1, 0, 0), "?": (1, 1, 1)}),
        ("ça va ? oui", "ça va? oui", {"?": (1, 1, 1)}),
        ("واخا، فين؟", "واخا, فين.", {"،": (1, 1, 1), "؟": (1, 0, 0), ".": (0, 1, 0)}),
        ("你好，再见。", "你好再见。", {"，": (1, 0, 0), "。": (1, 1, 1)}),
        ("ठीक है। चलो", "ठीक है। चलो", {"।": (1, 1, 1)}),
        ("ߒߞߏ߫߸ ߊ߹", "ߒߞߏ߫߸ ߊ", {"߸": (1, 1, 1), "߹": (1, 0, 0)}),
        ("Да, Ɲuman", "Да, ɲuman", {",": (1, 1, 1), "case": (2, 1, 1)}),
    ],
)
def test_marks_and_capitals(reference, hypothesis, expected):
    assert marks([(reference, hypothesis)]) == expected


@pytest.mark.parametrize("preset", ["standard", "none"])
def test_counts_follow_from_how_the_text_was_made(preset):
    generator = random.Random(9)
    expected, pairs = {}, []
    for _ in range(100):
        sides = ([], [])
        for word in generator.sample(["éa", "bb", "да", "dd", "ee"], 4):
            ends = generator.choices(["", "", ",", ".", "?"], k=2)
            cases = generator.choices(["", "", "case"], k=2)
            for side, end, case in zip(sides, ends, cases, strict=True):
                side.append((word.title() if case else word) + end)
            for said, heard in (ends, cases):
                for mark in {said, heard} - {""}:
                    more = (said == mark, heard == mark, said == heard)
                    before = expected.get(mark, (0, 0, 0))
                    expected[mark] = tuple(map(sum, zip(before, more, strict=True)))
        pairs.append(tuple(map(" ".join, sides)))
    assert marks(pairs, normalizer(preset)) == expected


def test_a_removed_filler_leaves_one_place_for_a_comma():
    assert marks([("so, um, yes", "so, yes")], normalizer(fillers=["um"])) == {",": (1, 1, 1)}


def test_nothing_is_counted_unless_asked_for():
    assert count_formatting(run_of(frame_of([("A.", "A.")]))).is_empty()
