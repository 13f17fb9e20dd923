import random

import polars as pl
import pytest
from align.scoring_support import frame_of, normalizer, run_of, with_turns, words
from meeteval.wer import cp_word_error_rate

from typer_app.align.sharing import share_out
from typer_app.measures.alignments import ALIGNMENTS
from typer_app.measures.attribution import count_attribution
from typer_app.readers.shape import SCHEMA


def turns_column(values):
    return pl.Series(values, dtype=SCHEMA["turns"])


def as_calls(*calls):
    """Each call is its reference's turns and its hypothesis's."""
    sides = [[with_turns(side) for side in call] for call in calls]
    frame = frame_of([(ref[0], hyp[0]) for ref, hyp in sides], turns=[ref[1] for ref, _ in sides])
    return frame.with_columns(
        hypothesis_turns=turns_column([hyp[1] for _, hyp in sides]),
        speaker=pl.lit(None, pl.String),
        recording=pl.lit(None, pl.String),
    )


def as_segments(said, heard):
    """Stored latest first, so that only their times give the order."""
    frame = frame_of([(text, None) for _, text in reversed(said)]).with_columns(
        speaker=pl.Series([speaker for speaker, _ in reversed(said)], dtype=pl.String),
        recording=pl.lit("call"),
        start=-pl.col("position").cast(pl.Float64),
    )
    text, turns = with_turns(heard)
    whole = {"recording": ["call"], "hypothesis": [text], "hypothesis_turns": turns_column([turns])}
    return share_out(frame, pl.DataFrame(whole), normalizer())


def totals(frame, **options):
    counts = count_attribution(run_of(frame, **options))
    return counts.select("words", "errors", "cp_errors").sum().row(0) if counts.height else None


def test_counts_equal_meetevals():
    generator = random.Random(8)
    for _ in range(40):
        said, heard = (
            [(generator.choice(names), "a " + words(generator, 5)) for _ in range(count)]
            for names, count in (
                ("xyz", generator.randint(1, 6)),
                ("PQRS", generator.randint(1, 6)),
            )
        )
        expected = cp_word_error_rate(
            *(
                {who: " ".join(text for each, text in side if each == who) for who, _ in side}
                for side in (said, heard)
            )
        )
        for frame in (as_calls((said, heard)), as_segments(said, heard)):
            assert totals(frame)[::2] == (expected.length, expected.errors)


SAID = [("ann", "a b c"), ("bo", "d e"), ("ann", "f")]


@pytest.mark.parametrize(
    ("heard", "counts"),
    [
        ([("2", "A, b c."), ("1", "D e"), ("2", "f")], (6, 0, 0)),
        ([("2", "a b"), ("1", "c d e"), ("2", "f")], (6, 0, 2)),  # one word lost here, added there
        ([("1", "a b c d e f")], (6, 0, 4)),
        ([("1", "d e"), ("2", "a b c f")], (6, 4, 0)),  # the order between speakers is free
        ([(None, "a b c d e f")], None),
    ],
)
def test_what_attribution_costs(heard, counts):
    assert totals(as_calls((SAID, heard))) == totals(as_segments(SAID, heard)) == counts


def test_leaving_out_a_calls_speakers_or_words_does_not_help():
    named = (SAID, SAID)
    assert totals(as_calls(named, (SAID, [(None, "a b c d e f")]))) == (12, 0, 4)
    assert totals(as_calls(named, (SAID, []))) == (12, 6, 6)


def test_references_without_speakers_take_no_part():
    unnamed = [(None, "a b c")]
    assert totals(as_calls((SAID, SAID), (unnamed, SAID))) == (6, 0, 0)
    assert totals(as_segments([*SAID, *unnamed], SAID)) is None


def test_what_the_alignment_forgives_stays_forgiven():
    said = [("ann", "a (uh) { b / c }"), ("bo", "[inaudible] d")]
    frame = as_calls((said, [("1", "a c x"), ("2", "y d")]))
    assert totals(frame, optional_words=True) == (4, 0, 0)


def test_the_steps_at_which_turns_begin():
    said = [("ann", "a b"), ("bo", "[noise]"), ("ann", "{ x / c } f d e")]
    table = ALIGNMENTS.compute(run_of(as_calls((said, [("1", "a b um c f"), ("2", "e")]))))
    assert table.select("ops", "turn_steps", "hypothesis_turn_steps").rows() == [
        ("CCICCDC", [0, 3, 3], [0, 6])
    ]
