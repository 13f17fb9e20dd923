"""The scoring core, with no store."""

from dataclasses import replace
from pathlib import Path

import jiwer
import polars as pl
from support import add_all, random_rows, run_of

from typer_app.measures.registry import MEASURES
from typer_app.measures.words import WORDS
from typer_app.scoring.core import score_run
from typer_app.scoring.options import ScoringOptions
from typer_app.scoring.utterances import as_utterances
from typer_app.settings import Settings
from typer_app.store import runs, scorings, test_sets

STANDARD = ScoringOptions.resolve(None, Settings(), Path())
ERRORS = pl.sum_horizontal("substitutions", "deletions", "insertions").sum()


def utterances(references, hypotheses):
    texts = {"id": references, "reference": references, "hypothesis": hypotheses}
    return as_utterances(pl.DataFrame(texts).with_columns(language=pl.lit("en")))


def test_the_caller_chooses_the_measures_and_gets_jiwers_counts():
    references, hypotheses = ["the cat sat down", "good night"], ["the bat sat", "good good night"]
    scored = score_run(utterances(references, hypotheses), STANDARD, [WORDS])
    assert list(scored.tables) == ["counts"]
    errors, words = scored.tables["counts"].select(ERRORS, pl.sum("words")).row(0)
    assert errors / words == jiwer.wer(references, hypotheses) == 3 / 6
    assert scored.languages.select("language", "primary_metric").rows() == [("en", "wer")]


def test_a_missing_hypothesis_is_deleted_words_unless_it_is_skipped():
    rows = utterances(["one two", "three", "four five six"], ["one two", " ", None])
    for skips_missing, errors in ((False, 4), (True, 1)):
        scored = score_run(rows, STANDARD, [WORDS], skips_missing=skips_missing)
        assert scored.tables["counts"].select(ERRORS).item() == errors
        assert (scored.missing, scored.empty) == (1, 1)


def test_options_come_back_from_their_row():
    settings = Settings(scoring={"slice_by": "speaker", "formatting": True}, weights={"fr": 1.0})
    options = replace(STANDARD, settings=settings, aligner="sclite", optional_words=True)
    row = options.to_row()
    assert ScoringOptions.from_row(row).to_row() == row
    assert row.signature != STANDARD.to_row().signature


def test_the_core_gives_the_counts_that_ingest_stores(workspace):
    add_all(workspace, run_of(random_rows(1)))
    with workspace._database.reading() as store:
        (run,) = runs.stored_runs(store)
        rows = test_sets.load(store, run.test_set_id).utterances
        rows = rows.join(runs.load_hypotheses(store, run.run_id), "position", maintain_order="left")
        stored = store.frame("from base.counts order by position")
        assert scorings.of_run(store, run.run_id)[0].options == STANDARD.to_row()
    counts = score_run(rows, STANDARD, MEASURES).tables["counts"]
    assert stored.select(counts.columns).rows() == counts.rows()
