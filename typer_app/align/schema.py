"""The table that every way of aligning returns, and what is read from its whole columns."""

from collections.abc import Sequence
from itertools import accumulate, pairwise

import numpy as np
import polars as pl

from typer_app.alignment import Alignment

ERRORS = {"S": "substitutions", "D": "deletions", "I": "insertions"}

# A stretch that was forgiven. One kind's stretches never overlap, but those of two kinds may.
FORGIVEN = pl.Schema(
    {
        "ref_start": pl.Int32(),  # in `ref_tokens`; an added hesitation starts where it ends
        "ref_end": pl.Int32(),
        "kind": pl.String(),  # a `Kind` of text/forgiving/stretch.py
        "errors": pl.Int32(),  # saved; together they are those as written less those left
        "char_errors": pl.Int32(),  # the distance between its two forms
        "reference": pl.String(),
        "hypothesis": pl.String(),  # the system's own tokens
    }
)

# One row per utterance. Tokens are joined by single spaces, and `ops` has one letter a step,
# as `typer_app.alignment` explains.
ALIGNED = pl.Schema(
    {
        "position": pl.Int32(),
        "ref_tokens": pl.String(),  # of the reading that was chosen
        "hyp_tokens": pl.String(),
        "ops": pl.String(),
        "chars": pl.Int32(),  # of the reference
        "char_errors": pl.Int32(),
        # Before anything was forgiven.
        "hyp_as_written": pl.String(),
        "ops_as_written": pl.String(),
        "chars_as_written": pl.Int32(),
        "char_errors_as_written": pl.Int32(),
        "forgiven": pl.List(pl.Struct(FORGIVEN)),  # in order, or null where nothing was
        # The rest is null for plain text without turns. Offsets point into the raw reference, and
        # `written` is each token's raw text, empty for a variant. Without turns, the words between
        # two braces or slashes may share one offset, and the first then has the text of them all.
        "ref_offsets": pl.List(pl.Int32),
        "inaudible_offsets": pl.List(pl.Int32),
        "ref_written": pl.List(pl.String),
        "hyp_written": pl.List(pl.String),
    }
)
AS_WRITTEN = {
    "hyp_as_written": "hyp_tokens",
    "ops_as_written": "ops",
    "chars_as_written": "chars",
    "char_errors_as_written": "char_errors",
}


def shaped(rows: pl.DataFrame) -> pl.DataFrame:
    """Select the columns of ALIGNED. Those that `rows` lacks are null, or as nothing forgiven."""
    rows = rows.with_columns(
        pl.col(column).alias(name)
        for name, column in AS_WRITTEN.items()
        if name not in rows.columns and column in rows.columns
    )
    return rows.select(
        (pl.col(name) if name in rows.columns else pl.lit(None)).cast(dtype).alias(name)
        for name, dtype in ALIGNED.items()
    )


def word_counts(column: str = "ops") -> dict[str, pl.Expr]:
    """Count words and each kind of error in a column of operations."""
    ops = pl.col(column)
    counts = {name: ops.str.count_matches(op, literal=True) for op, name in ERRORS.items()}
    forgiven = ops.str.count_matches("F", literal=True)
    return {"words": ops.str.len_bytes() - counts["insertions"] - forgiven, **counts}


def scored_hyp_tokens(aligned: pl.DataFrame) -> pl.Series:
    """Give each `Alignment.scored_hyp`, with which characters and sounds are compared."""
    altered = aligned["ops"].str.contains("[FO]").arg_true()
    if altered.is_empty():
        return aligned["hyp_tokens"]
    rows = aligned.select("ref_tokens", "hyp_tokens", "ops")[altered].iter_rows()
    scored = [" ".join(Alignment.of_text(*row).scored_hyp()) for row in rows]
    return aligned["hyp_tokens"].clone().scatter(altered, scored)


def cut_operations(ops: str, sizes: Sequence[int]) -> list[str]:
    """Cut along parts of the reference with these sizes. An insertion goes with what it follows."""
    letters = np.frombuffer(ops.encode(), "S1")
    places = [*np.flatnonzero((letters != b"I") & (letters != b"F")).tolist(), len(ops)]
    cuts = [places[before] for before in accumulate(sizes[:-1])]
    return [ops[start:end] for start, end in pairwise([0, *cuts, len(ops)])]
