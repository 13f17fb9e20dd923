"""An inaudible passage takes in no more words than could have been spoken in it."""

import polars as pl
import pytest
from align.scoring_support import counted, errors, frame_of, normalizer, run_of


def scored(reference, words, duration=None, preset="standard", **options):
    frame = frame_of([(reference, reference.replace("[inaudible]", "la " * words))])
    frame = frame.with_columns(duration=pl.lit(duration, pl.Float64))
    [row] = counted(run_of(frame, normalizer(preset), **options))
    return row


@pytest.mark.parametrize("aligner", ["levenshtein", "sclite"])
@pytest.mark.parametrize("opening", ["i said", "i said " * 200], ids=["short", "long"])
def test_a_loop_opposite_a_passage_is_counted(opening, aligner):
    row = scored(f"{opening} [inaudible] today", 600, aligner=aligner)
    assert (row["insertions"], errors(row)) == (600 - 25, 600 - 25)
    assert row["char_errors"] == 575 * len("la ")


@pytest.mark.parametrize(
    ("reference", "words", "duration", "insertions"),
    [
        ("i said [inaudible] today", 25, None, 0),
        ("i said [inaudible] and [inaudible] today", 26, None, 2),
        ("i said [inaudible] today", 20, 2.0, 20 - 2 * 7),
        ("i said [inaudible] today", 600, 3600.0, 600 - 25),
        ("[inaudible]", 80, 30.0, 0),
        ("[inaudible]", 600, 30.0, 600 - 30 * 7),
    ],
)
def test_the_room_in_a_passage(reference, words, duration, insertions):
    assert errors(scored(reference, words, duration)) == insertions


def test_a_test_set_of_an_earlier_version_is_counted_as_before():
    assert errors(scored("i said [inaudible] today", 600, preset="standard@2")) == 0
