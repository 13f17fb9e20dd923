"""Give the scorings of an upgraded store the measures and clusters that their release lacked."""

from dataclasses import replace
from pathlib import Path

import polars as pl

from typer_app.intake import speaker_labels
from typer_app.measures.forgiven import FORGIVEN_STRETCHES
from typer_app.measures.registry import MEASURES
from typer_app.readers.schema import Progress
from typer_app.scoring.core import measure_aligned
from typer_app.scoring.options import (
    NORMALIZER_FOR_IMPORTS,
    ImportedAlignment,
    OptionsRow,
    ScoringOptions,
)
from typer_app.settings import Settings
from typer_app.store import Store, clusters, runs, scorings


def fill_tables(store: Store, tables: set[str], progress: Progress) -> None:
    """Complete a change of format. Nothing is aligned again, so no count or rate changes."""
    tables = tables - {FORGIVEN_STRETCHES.table}  # a stored alignment does not show them
    measures = [measure for measure in MEASURES if measure.table in tables]
    stored = runs.stored_runs(store) if measures else []
    for done, run in enumerate(stored):
        progress("Upgrading the store", done, len(stored))
        for scoring in scorings.of_run(store, run.run_id):
            aligned = scorings.load_alignment(store, run, scoring.scoring_id)
            if aligned.is_empty():
                continue
            options = _options_of(scoring.options, aligned)
            for table, rows in measure_aligned(aligned, options, measures).items():
                store.append(table, rows, scoring_id=scoring.scoring_id)
    for test_set_id in store.values("select test_set_id from base.test_sets order by test_set_id"):
        speaker_labels.adopt_attribute(store, test_set_id)
        clusters.regroup(store, test_set_id)


def _options_of(row: OptionsRow, aligned: pl.DataFrame) -> ScoringOptions:
    if row.scored_by is None:
        return ScoringOptions.from_row(row)
    options = ScoringOptions.resolve(NORMALIZER_FOR_IMPORTS, Settings(), Path())
    imported = ImportedAlignment(row.scored_by, row.normalizer, aligned["word_unit"][0])
    return replace(options, imported=imported)
