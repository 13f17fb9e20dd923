"""Align pairs of texts, and count their errors."""

from pathlib import Path

import polars as pl

from typer_app.align.run import align
from typer_app.text.resolve import resolve_normalizer

LENIENT = resolve_normalizer("lenient", {}, Path())


def aligned(pairs, language, normalizer=LENIENT):
    frame = pl.DataFrame(pairs, ["reference", "hypothesis"], orient="row").with_columns(
        position=pl.int_range(len(pairs), dtype=pl.Int32), id=pl.lit("u"), language=pl.lit(language)
    )
    ops = pl.col("ops")
    return align(frame, normalizer).with_columns(
        errors=ops.str.count_matches("[SDI]"), words=ops.str.count_matches("[CSDO]")
    )
