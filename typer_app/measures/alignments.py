"""Keep each utterance's alignment, and the step at which each of its turns begins."""

from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import Any

import polars as pl

from typer_app.align.schema import cut_operations
from typer_app.measures.base import AlignedRun, Measure
from typer_app.measures.turns import hyp_offsets, turn_sizes

_SEEN_FROM_THE_HYPOTHESIS = str.maketrans("IFDO", "DDII")


def _table(run: AlignedRun) -> pl.DataFrame:
    table = run.rows.select("position", "ref_tokens", "hyp_tokens", "ops", pl.col("^closest$"))
    for turns, name in (("turns", "turn_steps"), ("hypothesis_turns", "hypothesis_turn_steps")):
        if turns in run.rows and not run.imported:
            calls = run.rows.filter(pl.col(turns).list.len() > 1)
            steps = [_first_steps(call, turns, run) for call in calls.iter_rows(named=True)]
            if steps:
                column = calls.select("position", pl.Series(name, steps, pl.List(pl.Int32)))
                table = table.join(column, on="position", how="left", maintain_order="left")
    return table


def _first_steps(call: Mapping[str, Any], turns: str, run: AlignedRun) -> Sequence[int]:
    """Find the step at which each turn begins. `turns` names the column of one side's turns."""
    if turns == "turns":
        ops, offsets = call["ops"], call["ref_offsets"]
    else:
        ops = call["ops"].translate(_SEEN_FROM_THE_HYPOTHESIS)
        offsets = hyp_offsets(call, run.normalizer)
    parts = cut_operations(ops, turn_sizes(call[turns], offsets))
    return list(accumulate(map(len, parts[:-1]), initial=0))


ALIGNMENTS = Measure("aligned", _table)
