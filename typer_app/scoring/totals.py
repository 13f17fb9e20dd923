"""Add up a run's errors without a store, for callers that want the rates at once."""

from dataclasses import dataclass

import polars as pl

from typer_app.align.schema import ERRORS, word_counts
from typer_app.scoring.core import aligned_run
from typer_app.scoring.options import ScoringOptions


@dataclass(frozen=True)
class Totals:
    """The counts of all utterances together."""

    utterances: int
    words: int
    substitutions: int
    deletions: int
    insertions: int
    chars: int
    char_errors: int
    errors_as_written: int
    chars_as_written: int
    char_errors_as_written: int


def totals_of(utterances: pl.DataFrame, options: ScoringOptions) -> Totals:
    """Normalize and align utterances that have no turns, and sum their counts."""
    as_written = word_counts("ops_as_written")
    counts = aligned_run(utterances, options).rows.select(
        "chars",
        "char_errors",
        "chars_as_written",
        "char_errors_as_written",
        errors_as_written=pl.sum_horizontal(as_written[kind] for kind in ERRORS.values()),
        **word_counts(),
    )
    return Totals(counts.height, **counts.cast(pl.Int64).sum().row(0, named=True))
