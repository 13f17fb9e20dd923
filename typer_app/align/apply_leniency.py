"""Forgive, among the errors that alignment leaves, those that are only a matter of writing."""

from collections.abc import Sequence
from functools import lru_cache

import polars as pl

from typer_app.align.levenshtein import operations
from typer_app.text.leniency import Leniency, may_forgive, windows
from typer_app.text.normalizer import Normalizer
from typer_app.text.rules import Rules

_COLUMNS = ("ref_tokens", "hyp_tokens", "ops")


def forgiven(rows: pl.DataFrame, languages: pl.Series, normalizer: Normalizer) -> pl.DataFrame:
    """Aligned rows, with the reference's form in place of each forgiven part of a hypothesis."""
    for language in languages.unique():
        if (rules := normalizer.rules(language)).is_lenient:
            rows = with_leniency(rows, languages == language, _leniency(rules))
    return rows


@lru_cache(maxsize=256)
def _leniency(rules: Rules) -> Leniency:
    return Leniency(rules.choices, rules.language)


def with_leniency(rows: pl.DataFrame, chosen: pl.Series, leniency: Leniency) -> pl.DataFrame:
    suspects = rows.select(_COLUMNS).with_row_index().filter(chosen)
    changes = [
        (index, *change)
        for index, ref, hyp, ops in suspects.filter(may_forgive(*map(pl.col, _COLUMNS))).iter_rows()
        if (change := _rewritten(ref.split(), hyp.split(), ops, leniency))
    ]
    if not changes:
        return rows
    indexes, tokens, ops, sources = zip(*changes, strict=True)
    rows = rows.with_columns(
        rows["hyp_tokens"].clone().scatter(indexes, tokens),
        rows["ops"].clone().scatter(indexes, ops),
    )
    if "hyp_written" in rows and rows["hyp_written"].null_count() < rows.height:
        raw = rows.select("ref_written", "hyp_written").rows()
        written = [hyp for _, hyp in raw]
        for index, own in zip(indexes, sources, strict=True):
            written[index] = raw[index][1] and [raw[index][side][at] for side, at in own]
        rows = rows.with_columns(hyp_written=pl.Series(written, dtype=pl.List(pl.String)))
    return rows


def _rewritten(
    said: Sequence[str], written: Sequence[str], ops: str, leniency: Leniency
) -> tuple[str, str, list[tuple[int, int]]] | None:
    """The new tokens and operations, and each token's side (0 is the reference) and index."""
    changes = [
        (window, found)
        for window in windows(ops)
        if (found := leniency.in_stretch(said[window.said], written[window.written]))
    ]
    if not changes:
        return None
    sides = (said, written)
    sources = [(1, at) for at in range(len(written))]
    for window, found in reversed(changes):
        part, first = sources[window.written], window.said.start
        for said_start, said_end, written_start, written_end, _ in reversed(found):
            part[written_start:written_end] = [
                (0, first + at) for at in range(said_start, said_end)
            ]
        sources[window.written] = part
        again = operations(said[window.said], [sides[side][at] for side, at in part])
        ops = ops[: window.steps.start] + again + ops[window.steps.stop :]
    return " ".join(sides[side][at] for side, at in sources), ops, sources
