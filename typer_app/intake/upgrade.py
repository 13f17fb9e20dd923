"""Give the scorings of an upgraded store the measures and clusters that their release lacked."""

from pathlib import Path

import polars as pl

from typer_app.intake import speaker_labels
from typer_app.measures.base import AlignedRun
from typer_app.measures.registry import MEASURES
from typer_app.readers.schema import Progress
from typer_app.scoring.options import Choice, Imported, Recipe
from typer_app.settings import Settings
from typer_app.store import Store, clusters, runs, scorings
from typer_app.store.scorings import Method


def fill_tables(store: Store, tables: set[str], progress: Progress) -> None:
    """Complete a change of format. Nothing is aligned again, so no count or rate changes."""
    measures = [measure for measure in MEASURES if measure.table in tables]
    stored = runs.stored_runs(store) if measures else []
    for done, run in enumerate(stored):
        progress("Upgrading the store", done, len(stored))
        for scoring in scorings.of_run(store, run.run_id):
            rows = scorings.load_alignment(store, run, scoring.scoring_id)
            for measure in measures if rows.height else ():
                table = measure.compute(_aligned_run(rows, scoring.method))
                store.append(measure.table, table, scoring_id=scoring.scoring_id)
    for test_set_id in store.values("select test_set_id from base.test_sets order by test_set_id"):
        speaker_labels.adopt_attribute(store, test_set_id)
        clusters.regroup(store, test_set_id)


def _aligned_run(rows: pl.DataFrame, method: Method) -> AlignedRun:
    if method.scored_by is None:
        recipe = Recipe.of_stored(method)
        return AlignedRun(rows, recipe.normalizer, None, recipe.settings.elements)
    standard = Choice(Imported.OUR_NORMALIZER, Settings(), Path()).recipe()
    return AlignedRun(rows, standard.normalizer, rows["word_unit"][0])
