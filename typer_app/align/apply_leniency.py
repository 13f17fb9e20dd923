"""Forgive, among the errors that alignment leaves, those that are only a matter of writing."""

from typing import NamedTuple

import polars as pl

from typer_app.align.levenshtein import operations
from typer_app.alignment import Alignment
from typer_app.text.leniency import Leniency, may_forgive, windows

_COLUMNS = ("ref_tokens", "hyp_tokens", "ops")
_REF, _HYP = 0, 1


class _Rewritten(NamedTuple):
    hyp_tokens: str
    ops: str
    sources: list[tuple[int, int]]  # for each new token, _REF or _HYP and its index there


def with_leniency(rows: pl.DataFrame, chosen: pl.Series, leniency: Leniency) -> pl.DataFrame:
    """Rewrite the hypothesis and the operations of the chosen rows, where anything is forgiven."""
    suspects = rows.select(_COLUMNS).with_row_index().filter(chosen)
    suspects = suspects.filter(may_forgive(*map(pl.col, _COLUMNS)))
    changes = {
        index: change
        for index, ref, hyp, ops in suspects.iter_rows()
        if (change := _rewritten(Alignment.of_text(ref, hyp, ops), leniency))
    }
    if not changes:
        return rows
    tokens, ops, _ = zip(*changes.values(), strict=True)
    rows = rows.with_columns(
        rows["hyp_tokens"].clone().scatter(list(changes), tokens),
        rows["ops"].clone().scatter(list(changes), ops),
    )
    if "hyp_written" in rows and rows["hyp_written"].null_count() < rows.height:
        raw_sides = rows.select("ref_written", "hyp_written").rows()
        raw_hyps = [sides[_HYP] for sides in raw_sides]
        for index, change in changes.items():
            if raw_hyps[index]:
                raw_hyps[index] = [raw_sides[index][side][at] for side, at in change.sources]
        rows = rows.with_columns(hyp_written=pl.Series(raw_hyps, dtype=pl.List(pl.String)))
    return rows


def _rewritten(alignment: Alignment, leniency: Leniency) -> _Rewritten | None:
    """Rewrite one hypothesis, or give None if nothing in it is forgiven."""
    ref, hyp, ops = alignment.ref, alignment.hyp, alignment.ops
    changes = [
        (window, parts)
        for window in windows(alignment)
        if (parts := leniency.in_stretch(ref[window.ref], hyp[window.hyp]))
    ]
    if not changes:
        return None
    sides = (ref, hyp)
    sources = [(_HYP, at) for at in range(len(hyp))]
    # From the end, so that a change moves nothing that is still to be changed.
    for window, parts in reversed(changes):
        in_window = sources[window.hyp]
        for part in reversed(parts):
            in_window[part.hyp_start : part.hyp_end] = [
                (_REF, window.ref.start + at) for at in range(part.ref_start, part.ref_end)
            ]
        sources[window.hyp] = in_window
        new_ops = operations(ref[window.ref], [sides[side][at] for side, at in in_window])
        ops = ops[: window.steps.start] + new_ops + ops[window.steps.stop :]
    return _Rewritten(" ".join(sides[side][at] for side, at in sources), ops, sources)
