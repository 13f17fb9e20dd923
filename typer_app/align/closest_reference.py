"""Of an utterance's several references, the closest to the hypothesis counts."""

from collections.abc import Callable

import polars as pl

from typer_app.align.schema import word_counts
from typer_app.text.normalizer import Normalizer
from typer_app.text.scripts import is_mostly_in, main_script

_AS_WRITTEN = ("hyp_as_written", "ops_as_written", "chars_as_written", "char_errors_as_written")


def with_closest(
    rows: pl.DataFrame, align: Callable[[pl.DataFrame], pl.DataFrame], normalizer: Normalizer
) -> pl.DataFrame:
    """Keep the closest reference of rows that are aligned with their first.

    As among alternatives, fewer errors win, then fewer words, then the reference given first.
    `reference` becomes the one that won, and `closest` its number, from 0. Turns are offsets into
    the first, and go if it loses. The counts as written are those of the closest as written.
    """
    others = (
        rows.with_columns(pl.when(False).then(pl.col("^turns$")), reference="other_references")
        .explode("reference")
        .with_columns(closest=pl.int_range(1, pl.len() + 1, dtype=pl.Int32).over("position"))
        .drop_nulls("reference")
    )
    has_others = pl.col("position").is_in(others["position"].implode())
    first = rows.with_columns(closest=pl.when(has_others).then(pl.lit(0, pl.Int32)))
    offered = _in_own_script(pl.concat([first, others.with_columns(align(others))]), normalizer)
    as_written = _closest(offered, "ops_as_written").select(_AS_WRITTEN)
    return _closest(offered, "ops").with_columns(as_written)


def _closest(offered: pl.DataFrame, ops: str) -> pl.DataFrame:
    counts = word_counts(ops)
    words = counts.pop("words")
    in_order = offered.sort("position", pl.sum_horizontal(counts.values()), words, "closest")
    return in_order.unique("position", keep="first", maintain_order=True)


def _in_own_script(offered: pl.DataFrame, normalizer: Normalizer) -> pl.DataFrame:
    """Drop the references in another script than the system's, where there is one in its own.

    The script is that of the whole run in a language, so that a blank or a French sentence is
    measured like the rest.
    """
    parts = []
    for (language,), rows in offered.partition_by("language", as_dict=True).items():
        script = main_script(rows["hypothesis"])
        if script and normalizer.rules(language).choices.own_script:
            is_own = is_mostly_in(pl.col("ref_tokens"), script)
            has_choice = (is_own.any() & ~is_own.all()).over("position")
            # Systems are paired by speaker, so a call that one of them loses its turns in has none.
            without_turns = pl.when(~has_choice).then(pl.col("^turns$"))
            parts.append(rows.with_columns(without_turns).filter(is_own | ~has_choice))
        else:
            parts.append(rows)
    return pl.concat(parts)
