"""The commands that a receipt gives, in a workspace."""

import polars as pl

from typer_app.workspace import Workspace


def test_another_normalizer_for_a_stored_run_says_which_stays_primary(tmp_path):
    workspace = Workspace(tmp_path)
    rows = pl.DataFrame({"reference": ["pay 25"], "hypothesis": ["pay twenty five"]})
    run = {"system": "s", "version": "1", "test_set": "t", "date": "2026-03-01", "language": "en"}
    workspace.ingest(rows, **run)
    notes = " ".join(workspace.ingest(rows, normalizer="lenient", **run).notes)
    assert "still use the scoring under fair" in notes
    assert "scorecard rescore --normalizer lenient --primary" in notes
    assert [row["normalizer"] for row in workspace.list().runs] == ["fair"]
