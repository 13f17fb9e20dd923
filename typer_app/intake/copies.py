"""Put a stored run's text on another revision of its test set."""

from dataclasses import replace
from typing import Literal

import polars as pl

from typer_app.fingerprints import short_digest
from typer_app.intake.joining import left_join
from typer_app.store import Store, runs, test_sets
from typer_app.store.runs import StoredRun
from typer_app.store.test_sets import TestSet

# Why a run has no copy on a revision.
Obstacle = Literal["no_transcripts", "other_utterances"]


def copy_run(store: Store, run: StoredRun, target: TestSet) -> StoredRun | Obstacle:
    """Store the run's copy on the target revision and return it, or say why it can have none."""
    source = test_sets.load(store, run.test_set_id).utterances
    hypotheses = renumbered(runs.load_hypotheses(store, run.run_id), source, target.utterances)
    if hypotheses["hypothesis"].null_count() == hypotheses.height:
        return "no_transcripts"
    if not run.is_human and not target.utterances["id"].is_in(source["id"].implode()).all():
        return "other_utterances"
    hypotheses = left_join(target.utterances.select("position"), hypotheses, "position")
    attributes = renumbered(runs.load_own_attributes(store, run.run_id), source, target.utterances)
    copy = replace(run, fingerprint=short_digest(run.fingerprint, target.revision))
    copy_id = runs.add_run(store, target.test_set_id or 0, copy, hypotheses, attributes)
    return runs.by_id(store, copy_id)


def renumbered(rows: pl.DataFrame, source: pl.DataFrame, target: pl.DataFrame) -> pl.DataFrame:
    """Keep the rows whose utterance the target revision has, under its position there."""
    places = source.select("id", "position").join(target.select("id", moved="position"), on="id")
    kept = rows.join(places.drop("id"), on="position", maintain_order="left")
    return kept.with_columns(position="moved").drop("moved")
