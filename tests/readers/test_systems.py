"""Long and wide tables: several systems in one file."""

import polars as pl
import pytest
from readers.reader_support import column, pair, refusal, said, table

from typer_app.readers import read_runs
from typer_app.readers.schema import ReadOptions

LONG = table(
    model=["x", "y", "y", "x", "y"],
    id=["a", "c", "a", "b", "b"],
    lang=["en", "fr", "en", "en", "en"],
    ref=["red kite", "oui non", "red kite", "blue boat", "blue boat"],
    hyp=["red bite", "oui", "red kite", "blue goat", ""],
    latency=[1, 2, 3, 4, 5],
)
WIDE = table(
    id=["a", "b"],
    ref=["the red kite", "a blue boat"],
    whisper=["the red bite", "a blue boat"],
    Nova=["the red kite", "a blue goat"],
    topic=["birds of prey", "sea travel"],
)


def runs(source, *references, **options):
    return read_runs([source], references, [], ReadOptions(**options))


@pytest.mark.parametrize("without", [[], ["id"]])
def test_every_run_of_a_long_table_has_every_utterance(without):
    x, y = runs(LONG.drop(without), columns={"system": "model"})
    assert (x.system, y.system) == ("x", "y")
    assert x.source.frame["id", "reference", "language"].equals(
        y.source.frame["id", "reference", "language"]
    )
    assert x.source.frame["language", "hypothesis", "latency"].rows() == [
        ("en", "red bite", 1),
        ("fr", None, None),
        ("en", "blue goat", 4),
    ]
    assert column(y.source, "hypothesis") == ["red kite", "oui", ""]


def test_versions_are_runs_too_and_references_may_lie_apart():
    outputs = LONG.drop("ref").with_columns(release=pl.Series(["1", "1", "1", "2", "1"]))
    references = LONG.select("id", "ref").unique(maintain_order=True)
    found = runs(outputs, references, columns={"system": "model", "version": "release"})
    assert [(r.system, r.version, r.source.frame["hypothesis"].count()) for r in found] == [
        ("x", "1", 1),
        ("y", "1", 3),
        ("x", "2", 1),
    ]


@pytest.mark.parametrize(
    ("changed", "cause", "line"),
    [
        ({"ref": ["red kite", "oui", "RED", "blue boat", "blue boat"]}, "another system's row", 3),
        ({"model": ["x", "y", "y", "", "y"]}, "no system", 4),
        ({"model": ["x", "y", "x", "x", "y"]}, "already used", 3),
        ({"id": [*"12345"]}, "no id in common", None),
    ],
)
def test_a_long_table_that_does_not_add_up_is_refused(changed, cause, line):
    error = refusal(runs, LONG.with_columns(table(**changed)), columns={"system": "model"})
    assert (cause in error.cause, error.line) == (True, line)


@pytest.mark.parametrize(
    "given",
    [LONG, LONG.drop("id"), LONG.drop("id").with_row_index("id"), LONG.rename({"model": "who"})],
)
def test_a_long_table_without_the_option_names_it(given):
    assert (
        f"--column system={given.drop('id', strict=False).columns[0]}"
        in refusal(pair, given).remedy
    )


def test_a_column_called_model_may_be_about_phones():
    calls = LONG.drop("id").with_columns(speaker=pl.Series([*"abcde"]))
    assert pair(calls).source.frame.height == 5
    assert pair(LONG.drop("id"), columns={"system": "-"}).source.frame.height == 5


def test_a_wide_table_gives_a_run_for_each_column():
    found = runs(WIDE, wide=["whisper", "nova"])
    assert [(run.system, column(run.source, "hypothesis")) for run in found] == [
        (name, WIDE[name].to_list()) for name in ("whisper", "Nova")
    ]
    assert found[0].source.frame.columns == ["id", "reference", "hypothesis", "attribute:topic"]
    assert "no such column" in refusal(runs, WIDE, wide=["wisper"]).cause


@pytest.mark.parametrize("given", [WIDE, WIDE.drop("ref")])
def test_a_wide_table_without_the_option_names_it(given):
    assert "--wide whisper --wide Nova," in refusal(pair, given).remedy


def test_other_systems_transcripts_never_become_attributes():
    paired = pair(WIDE.with_columns(raw_text="ref"), columns={"hypothesis": "whisper"})
    assert paired.source.frame.columns[3:] == ["attribute:topic", "attribute:raw_text"]
    assert said(paired, "--wide whisper --wide Nova.")


def test_the_bake_off_is_eight_runs_on_one_test_set(public_data):
    found = runs(public_data / "bake-off/outputs.parquet", columns={"system": "model"})
    assert [run.source.frame.height for run in found] == [2400] * 8
    covered = {run.system: run.source.frame.drop_nulls("hypothesis") for run in found}
    assert covered["amivoice"]["language"].unique().to_list() == ["ja"]
    frame = covered["gpt-4o-transcribe"]
    assert (frame["latency"] / frame["duration"]).median() == pytest.approx(0.0928, abs=5e-5)
