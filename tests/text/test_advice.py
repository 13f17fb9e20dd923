import re
from pathlib import Path

import polars as pl
import pytest

from typer_app.align.run import align
from typer_app.measures.base import AlignedRun
from typer_app.scoring.spelling_warning import form_warnings
from typer_app.text.resolve import resolve_normalizer
from typer_app.workspace import Workspace

pytestmark = pytest.mark.slow

SPELLED = ("pay 25 now", "pay twenty five now")  # two errors in three words
MISHEARD = ("a b", "x y")


def advice(pairs, language="en", name="standard", metric="wer", declared=()):
    normalizer = resolve_normalizer(name, {}, Path())
    rows = pl.DataFrame(pairs, ["reference", "hypothesis"], orient="row").with_columns(
        position=pl.int_range(len(pairs), dtype=pl.Int32),
        id=pl.lit("u"),
        language=pl.lit(language),
        slice=pl.lit(language),
    )
    about = {"language_name": "It", "primary_metric": metric, "word_unit": "word"}
    run = AlignedRun(rows.with_columns(align(rows, normalizer)), normalizer)
    return form_warnings(run, pl.DataFrame([{"language": language, **about}]), declared)


def test_the_warning_gives_points_an_example_and_the_command():
    [warning] = advice([SPELLED, MISHEARD])
    assert "It 40.0 points of its 80.0% WER" in warning["message"]
    assert warning["example"] == 'the reference has "25" and the system wrote "twenty five"'
    assert "scorecard rescore --normalizer fair --primary" in warning["remedy"]


def test_the_command_names_the_preset_where_a_workspace_has_its_own_fair():
    [warning] = advice([SPELLED], declared=["fair"])
    assert "--normalizer fair@1 --primary" in warning["remedy"]


def test_the_points_are_those_of_the_primary_metric():
    [warning] = advice([("這是好人", "这是好入")], "zh", metric="cer")
    assert "25.0 points of its 50.0% CER" in warning["message"]


def test_a_twentieth_of_the_errors_is_not_enough():
    assert advice([SPELLED, *[MISHEARD] * 18])
    assert not advice([SPELLED, *[MISHEARD] * 19])


def test_a_large_run_is_estimated_from_a_sample(monkeypatch):
    monkeypatch.setattr("typer_app.scoring.spelling_warning.SAMPLE_TOKENS", 50)
    [warning] = advice([SPELLED] * 100)
    assert (warning["count"], "about 66.7 points" in warning["message"]) == (100, True)


@pytest.mark.parametrize("name", ["fair", "lenient", "none", "sclite"])
def test_no_advice_where_the_choice_has_been_made(name):
    assert not advice([SPELLED], name=name)


def test_another_preset_is_not_told_to_give_up_what_it_does():
    [warning] = advice([SPELLED], name="darija")
    assert "forgive_numbers = true" in warning["remedy"]
    assert "--normalizer fair" not in warning["remedy"]


@pytest.mark.parametrize("name", ["standard", "darija"])
def test_following_the_remedy_saves_the_points(tmp_path, name):
    rows = pl.DataFrame([SPELLED, MISHEARD], ["reference", "hypothesis"], orient="row")
    run = {"system": "s", "version": "1", "test_set": "t", "language": "en"}
    [warning] = Workspace(tmp_path).ingest(rows, normalizer=name, **run).warnings
    advised = re.search(r"rescore --normalizer (\S+) --primary", warning["remedy"])[1]
    if settings := re.findall(r"\w+ = true", warning["remedy"]):
        lines = [f"[normalizers.{advised}]", f'extends = "{name}"', *settings]
        (tmp_path / "scorecard.toml").write_text("\n".join(lines))
    workspace = Workspace(tmp_path)
    workspace.rescore(normalizer=advised, primary=True)
    assert workspace.sql("select errors, words from run_scores where is_primary").row(0) == (2, 5)
