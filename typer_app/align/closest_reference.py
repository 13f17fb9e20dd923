"""Of an utterance's several references, the closest to the hypothesis counts."""

from collections.abc import Callable

import polars as pl

from typer_app.align.schema import word_counts


def with_closest(rows: pl.DataFrame, align: Callable[[pl.DataFrame], pl.DataFrame]) -> pl.DataFrame:
    """Keep the closest reference of rows that are aligned with their first.

    As among alternatives, fewer errors win, then fewer words, then the reference given first.
    `reference` becomes the one that won, and `closest` its number, from 0. Turns are offsets into
    the first, and go if it loses.
    """
    others = (
        rows.with_columns(pl.when(False).then(pl.col("^turns$")), reference="other_references")
        .explode("reference")
        .with_columns(closest=pl.int_range(1, pl.len() + 1, dtype=pl.Int32).over("position"))
        .drop_nulls("reference")
    )
    has_others = pl.col("position").is_in(others["position"].implode())
    first = rows.with_columns(closest=pl.when(has_others).then(pl.lit(0, pl.Int32)))
    counts = word_counts()
    words = counts.pop("words")
    return (
        pl.concat([first, others.with_columns(align(others))])
        .sort("position", pl.sum_horizontal(counts.values()), words, "closest")
        .unique("position", keep="first", maintain_order=True)
    )
