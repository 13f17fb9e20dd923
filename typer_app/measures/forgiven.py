"""Keep each stretch that the normalizer forgave, with the words that the system wrote there."""

import polars as pl

from typer_app.measures.base import AlignedRun, Measure


def _table(run: AlignedRun) -> pl.DataFrame:
    stretches = run.rows.select("position", "forgiven").drop_nulls("forgiven").explode("forgiven")
    return stretches.unnest("forgiven").select(
        "position",
        "ref_start",
        "kind",
        "errors",
        "char_errors",
        ref_count=pl.col("ref_end") - pl.col("ref_start"),
        said="reference",
        written="hypothesis",
    )


FORGIVEN_STRETCHES = Measure("forgiven_stretches", _table)
