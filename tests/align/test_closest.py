import polars as pl
import pytest
from align.scoring_support import frame_of, normalizer, run_of, with_turns

from typer_app.align.closest_reference import with_closest
from typer_app.align.run import align


def closest(pairs, others, turns=None):
    frame = frame_of(pairs, turns=turns).with_columns(
        other_references=pl.Series(others, dtype=pl.List(pl.String))
    )
    return with_closest(
        run_of(frame).rows, lambda rows: align(rows, normalizer()), normalizer()
    ).to_dicts()


@pytest.mark.parametrize(
    ("references", "hypothesis", "number", "ops"),
    [
        (["it is grey", "It's gray.", "its gray"], "it's gray", 1, "CC"),
        (["a b c", "a b"], "a b x", 1, "CCI"),  # one error each: the shorter
        (["a x", "a y"], "a z", 0, "CS"),  # and then the first
        (["a", None, "{ b / c } [inaudible]"], "c d", 2, "CF"),
    ],
)
def test_the_closest_reference_counts(references, hypothesis, number, ops):
    [row] = closest([(references[0], hypothesis)], [references[1:]])
    assert (row["closest"], row["reference"], row["ops"]) == (number, references[number], ops)


def test_each_utterance_chooses_for_itself():
    found = closest([("a", "b"), ("a", "b"), ("a", "a"), ("a", "b")], [["b"], None, ["b"], []])
    assert [(row["closest"], row["ops"], row["char_errors"]) for row in found] == [
        (1, "C", 0),
        (None, "S", 1),
        (0, "C", 0),
        (None, "S", 1),
    ]


def test_turns_belong_to_the_first_reference():
    text, turns = with_turns([("ann", "a"), ("bo", "b")])
    found = closest([(text, "a b"), (text, "c")], [["c"], ["c"]], [turns, turns])
    assert [row["turns"] for row in found] == [turns, None]
