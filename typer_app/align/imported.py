"""Count an alignment that another tool made, keeping its operations."""

from typing import Literal

import polars as pl

from typer_app.align.plain import distances, word_counts
from typer_app.align.shape import Scored

# Tokens are stored joined by spaces, so these stand for a space in a token and for an empty token.
VISIBLE_SPACE = "\u2423"
EMPTY_TOKEN = "\u2205"


def keep_alignment(frame: pl.DataFrame, unit: Literal["word", "character"]) -> Scored:
    """Take position, id and alignment. An alignment of characters gives no word counts."""
    op, ref, hyp = (pl.element().struct.field(name) for name in ("op", "ref", "hyp"))
    left_out = (op == "C") & hyp.is_null()
    rows = frame.select(
        "position",
        ops=_joined(pl.when(left_out).then(pl.lit("O")).otherwise(op), ""),
        ref_tokens=_joined(_storable(ref).filter(op != "I"), " "),
        hyp_tokens=_joined(_storable(hyp).filter((op != "D") & ~left_out), " "),
        reference=_joined(ref.filter(op != "I"), " "),
        # Words that the other tool accepted are correct here too, however they are spelled.
        hypothesis=_joined(pl.when(op == "C").then(ref).when(op != "D").then(hyp), " "),
    )
    counts = word_counts()
    if unit == "character":
        return Scored.of(
            rows.with_columns(
                **dict.fromkeys(counts, 0),
                chars=counts.pop("words"),
                char_errors=pl.sum_horizontal(counts.values()),
            )
        )
    return Scored.of(
        rows.with_columns(
            **counts,
            chars=pl.col("reference").str.len_chars(),
            char_errors=distances(rows["reference"].to_list(), rows["hypothesis"].to_list()),
        )
    )


def _joined(part: pl.Expr, separator: str) -> pl.Expr:
    return pl.col("alignment").list.eval(part).list.join(separator).fill_null("")


def _storable(token: pl.Expr) -> pl.Expr:
    return (
        token.fill_null("")
        .replace("", EMPTY_TOKEN)
        .str.replace_all(r"[\s\x1c-\x1f]", VISIBLE_SPACE)
    )
