"""What every way of aligning returns, and how to read it."""

from collections.abc import Sequence
from itertools import accumulate, pairwise

import numpy as np
import polars as pl

ERRORS = {"S": "substitutions", "D": "deletions", "I": "insertions"}

# One row per utterance. Tokens are joined by single spaces, and `ops` has one letter a step:
# C and S take a token from both sides, D from the reference, I from the hypothesis.
# O is an optional reference word left out, which counts as correct.
# F is a hypothesis word opposite an inaudible passage, which counts as nothing.
ALIGNED = pl.Schema(
    {
        "position": pl.Int32(),
        "ref_tokens": pl.String(),  # of the reading that was chosen
        "hyp_tokens": pl.String(),
        "ops": pl.String(),
        "chars": pl.Int32(),  # of the reference
        "char_errors": pl.Int32(),
        # The rest is null for plain text without turns. Offsets point into the raw reference, and
        # `written` is each token's raw text, empty for a variant. Without turns, the words between
        # two braces or slashes may share one offset, and the first then has the text of them all.
        "ref_offsets": pl.List(pl.Int32),
        "inaudible_offsets": pl.List(pl.Int32),
        "ref_written": pl.List(pl.String),
        "hyp_written": pl.List(pl.String),
    }
)


def shaped(rows: pl.DataFrame) -> pl.DataFrame:
    """The columns of ALIGNED, null where `rows` lacks them."""
    return rows.select(
        (pl.col(name) if name in rows.columns else pl.lit(None)).cast(dtype).alias(name)
        for name, dtype in ALIGNED.items()
    )


def word_counts() -> dict[str, pl.Expr]:
    """The counts that follow from the `ops` column."""
    ops = pl.col("ops")
    counts = {name: ops.str.count_matches(op, literal=True) for op, name in ERRORS.items()}
    forgiven = ops.str.count_matches("F", literal=True)
    return {"words": ops.str.len_bytes() - counts["insertions"] - forgiven, **counts}


def as_heard(ops: str, reference: Sequence[str], hypothesis: Sequence[str]) -> str:
    """The hypothesis without its forgiven words, and with the optional words that it left out."""
    said, heard = iter(reference), iter(hypothesis)
    kept = []
    for op in ops:
        ref = "" if op in "IF" else next(said, "")
        hyp = ref if op in "DO" else next(heard)
        if op not in "DF":
            kept.append(hyp)
    return " ".join(kept)


def heard_tokens(aligned: pl.DataFrame) -> pl.Series:
    """What units smaller than words are compared with."""
    altered = aligned["ops"].str.contains("[FO]").arg_true()
    if altered.is_empty():
        return aligned["hyp_tokens"]
    rows = aligned.select("ops", "ref_tokens", "hyp_tokens")[altered].iter_rows()
    heard = [as_heard(ops, ref.split(" "), hyp.split(" ")) for ops, ref, hyp in rows]
    return aligned["hyp_tokens"].clone().scatter(altered, heard)


def cut_operations(ops: str, sizes: Sequence[int]) -> list[str]:
    """Cut along parts of the reference with these sizes. An insertion goes with what it follows."""
    letters = np.frombuffer(ops.encode(), "S1")
    places = [*np.flatnonzero((letters != b"I") & (letters != b"F")).tolist(), len(ops)]
    cuts = [places[before] for before in accumulate(sizes[:-1])]
    return [ops[start:end] for start, end in pairwise([0, *cuts, len(ops)])]
