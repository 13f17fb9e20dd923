"""Take over an alignment that another tool made, with its operations."""

from typing import Literal

import polars as pl

from typer_app.align.batch_levenshtein import distances
from typer_app.align.schema import shaped, word_counts

ScoredUnit = Literal["word", "character"]

# Tokens are stored joined by spaces, so these stand for a space in a token and for an empty token.
VISIBLE_SPACE = "\u2423"
EMPTY_TOKEN = "\u2205"


def keep_alignment(frame: pl.DataFrame, unit: ScoredUnit) -> pl.DataFrame:
    """Turn position, reference and alignment into rows of ALIGNED.

    An utterance without an alignment is all deleted.
    """
    op, ref, hyp = (pl.element().struct.field(name) for name in ("op", "ref", "hyp"))
    left_out = (op == "C") & hyp.is_null()
    tokens = pl.col("reference").str.extract_all(r"\S" if unit == "character" else r"\S+")
    deletion = pl.struct(op=pl.lit("D"), ref=pl.element(), hyp=pl.lit(None, pl.String))
    deleted = tokens.list.eval(deletion).cast(frame.schema["alignment"])
    rows = frame.with_columns(pl.col("alignment").fill_null(deleted)).select(
        "position",
        ops=_joined(pl.when(left_out).then(pl.lit("O")).otherwise(op), ""),
        ref_tokens=_joined(_storable(ref).filter(op != "I"), " "),
        hyp_tokens=_joined(_storable(hyp).filter((op != "D") & ~left_out), " "),
        reference=_joined(ref.filter(op != "I"), " "),
        # Words that the other tool accepted are correct here too, however they are spelled.
        hypothesis=_joined(pl.when(op == "C").then(ref).when(op != "D").then(hyp), " "),
    )
    if unit == "character":
        errors = pl.col("ops").str.count_matches("[SDI]")
        return shaped(rows.with_columns(chars=word_counts()["words"], char_errors=errors))
    distance = distances(rows["reference"].to_list(), rows["hypothesis"].to_list())
    chars = pl.col("reference").str.len_chars()
    return shaped(rows.with_columns(chars=chars, char_errors=distance))


def _joined(part: pl.Expr, separator: str) -> pl.Expr:
    return pl.col("alignment").list.eval(part).list.join(separator).fill_null("")


def _storable(token: pl.Expr) -> pl.Expr:
    return (
        token.fill_null("")
        .replace("", EMPTY_TOKEN)
        .str.replace_all(r"[\s\x1c-\x1f]", VISIBLE_SPACE)
    )
