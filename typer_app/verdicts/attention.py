"""Which language or group of a scoring needs most attention."""

import math
from collections.abc import Sequence

from typer_app.store import Row

WEAKEST_SHOWN = 3


def pooled_rate(total: Row, metric: str | None = None) -> float | None:
    """From a row of run_scores, in the sample's own metric unless another is named."""
    rate: float | None = total[f"micro_{metric or total['primary_metric'] or 'wer'}"]
    return rate


def weakest_languages(total: Row, languages: Sequence[Row]) -> list[Row]:
    """Those furthest above the pooled rate in their own metric, so that no CER meets a WER."""

    def times_pooled(row: Row) -> float:
        rate, pooled = row["rate"] or 0, pooled_rate(total, row["primary_metric"])
        return rate / pooled if pooled else 0

    above = [row for row in languages if len(languages) > 1 and times_pooled(row) > 1]
    return sorted(above, key=times_pooled, reverse=True)[:WEAKEST_SHOWN]


def weakest_group(total: Row, slices: Sequence[Row]) -> Row | None:
    metric, pooled = total["primary_metric"] or "wer", pooled_rate(total)
    above = [
        row
        for row in slices
        if (row[f"{metric}_low"] or 0) > (math.inf if pooled is None else pooled)
    ]
    return max(above, key=lambda row: row[metric], default=None)
