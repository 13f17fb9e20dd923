import random

import polars as pl
import pytest
from align.scoring_support import frame_of, normalizer, run_of, with_turns, words
from meeteval.wer import cp_word_error_rate

from typer_app.align.split_recording import share_out
from typer_app.measures.alignments import ALIGNMENTS
from typer_app.measures.attribution import count_attribution
from typer_app.readers.schema import SCHEMA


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


def as_segments(*calls):
    """Stored latest first, so that only their times give the order."""
    said = [(str(n), *turn) for n, (turns, _) in enumerate(calls) for turn in reversed(turns)]
    recordings, speakers, texts = zip(*said, strict=True)
    frame = frame_of([(text, None) for text in texts]).with_columns(
        speaker=pl.Series(speakers, dtype=pl.String),
        recording=pl.Series(recordings),
        start=-pl.col("position").cast(pl.Float64),
    )
    texts, turns = zip(*(with_turns(heard) for _, heard in calls), strict=True)
    names = list(map(str, range(len(calls))))
    whole = {"recording": names, "hypothesis": texts, "hypothesis_turns": turns_column(turns)}
    return share_out(frame, pl.DataFrame(whole), normalizer())


def totals(frame, **options):
    counts = count_attribution(run_of(frame, **options))
    return counts.select("words", "errors", "cp_errors").sum().row(0) if counts.height else None


@pytest.mark.parametrize("shaped", [as_calls, as_segments])
def test_counts_equal_meetevals(shaped):
    generator = random.Random(8)

    def turns(names):
        count = generator.randint(1, 6)
        return [(generator.choice(names), "a " + words(generator, 5)) for _ in range(count)]

    def by_speaker(side):
        return {who: " ".join(text for each, text in side if each == who) for who, _ in side}

    calls = [(turns("xyz"), turns("PQRS")) for _ in range(150)]
    expected = [cp_word_error_rate(*map(by_speaker, call)) for call in calls]
    counts = count_attribution(run_of(shaped(*calls)))
    sums = counts.group_by("cluster", maintain_order=True).agg(pl.sum("words", "cp_errors"))
    assert sums.drop("cluster").rows() == [(each.length, each.errors) for each in expected]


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
    assert totals(as_calls((SAID, heard))) == totals(as_segments((SAID, heard))) == counts


def test_leaving_out_a_calls_speakers_or_words_does_not_help():
    named = (SAID, SAID)
    assert totals(as_calls(named, (SAID, [(None, "a b c d e f")]))) == (12, 0, 4)
    assert totals(as_calls(named, (SAID, []))) == (12, 6, 6)


def test_references_without_speakers_take_no_part():
    unnamed = [(None, "a b c")]
    assert totals(as_calls((SAID, SAID), (unnamed, SAID))) == (6, 0, 0)
    assert totals(as_segments(([*SAID, *unnamed], SAID))) is None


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
