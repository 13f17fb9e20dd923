import polars as pl
from align.scoring_support import counted, frame_of, normalizer

from typer_app.align.imported import keep_alignment
from typer_app.align.schema import ALIGNED
from typer_app.measures.base import AlignedRun
from typer_app.readers.schema import SCHEMA


def kept(steps, unit="word"):
    alignment = [dict(zip(("op", "ref", "hyp"), step, strict=True)) for step in steps]
    column = pl.Series([alignment], dtype=SCHEMA["alignment"])
    frame = frame_of([("", "")]).with_columns(alignment=column)
    aligned = keep_alignment(frame, unit)
    assert aligned.schema == ALIGNED
    return counted(AlignedRun(frame.with_columns(aligned), normalizer(), unit))[0]


def word_counts(row):
    return [row[name] for name in ("words", "substitutions", "deletions", "insertions")]


def test_operations_are_kept_though_a_cheaper_path_exists():
    row = kept([("D", "red", None), ("I", None, "red"), ("S", "kite", "bite")])
    assert (row["ops"], row["ref_tokens"], row["hyp_tokens"]) == ("DIS", "red kite", "red bite")
    assert word_counts(row) == [2, 1, 1, 1]
    assert (row["chars"], row["char_errors"]) == (8, 1)


def test_what_the_other_tool_accepted_has_no_character_errors():
    row = kept([("C", "(uh)", None), ("C", "pre-", "prefix")])
    assert (row["ops"], row["hyp_tokens"], row["char_errors"]) == ("OC", "prefix", 0)
    assert word_counts(row) == [2, 0, 0, 0]


def test_any_token_stays_one_token():
    row = kept([("S", "new york", "a\tb\n"), ("S", "", " "), ("D", "\x1c\u00a0", None)])
    assert row["ref_tokens"].split() == ["new␣york", "∅", "␣␣"]
    assert row["hyp_tokens"].split() == ["a␣b␣", "␣"]


def test_characters_are_never_counted_as_words():
    row = kept([("C", "a", "a"), ("D", " ", None), ("S", "b", "p"), ("I", None, "s")], "character")
    assert word_counts(row) == [0, 0, 0, 0]
    assert (row["chars"], row["char_errors"], row["ref_tokens"]) == (3, 3, "a ␣ b")


def test_empty_alignment():
    row = kept([])
    assert (row["ops"], row["words"], row["chars"]) == ("", 0, 0)
