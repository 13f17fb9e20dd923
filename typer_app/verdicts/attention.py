"""Which language or group of a scoring needs most attention."""

from collections.abc import Sequence

from typer_app.store import Row
from typer_app.store.score_rows import LanguageScores, Metric, Totals

WEAKEST_SHOWN = 3


def pooled_rate(total: Totals, metric: Metric | None = None) -> float | None:
    """In the sample's own metric unless another is named."""
    return total["micro_cer" if (metric or total["primary_metric"]) == "cer" else "micro_wer"]


def has_no_output(row: LanguageScores) -> bool:
    return 0 < row["words"] == row["deletions"]


def is_clearly_above(interval_low: float | None, pooled: float | None) -> bool:
    return interval_low is not None and pooled is not None and interval_low > pooled


def is_clearly_weak(row: LanguageScores, total: Totals) -> bool:
    """False where the gap to the whole sample may be noise."""
    pooled = pooled_rate(total, row["primary_metric"])
    return has_no_output(row) or is_clearly_above(row["rate_low"], pooled)


def weakest_languages(total: Totals, languages: Sequence[LanguageScores]) -> list[LanguageScores]:
    """Those furthest above the pooled rate in their own metric, so that no CER meets a WER."""

    def times_pooled(row: LanguageScores) -> float:
        rate, pooled = row["rate"] or 0, pooled_rate(total, row["primary_metric"])
        return rate / pooled if pooled else 0

    above = [row for row in languages if len(languages) > 1 and times_pooled(row) > 1]
    return sorted(above, key=times_pooled, reverse=True)[:WEAKEST_SHOWN]


def weakest_group(total: Totals, slices: Sequence[Row]) -> Row | None:
    metric, pooled = total["primary_metric"] or "wer", pooled_rate(total)
    above = [row for row in slices if is_clearly_above(row[f"{metric}_low"], pooled)]
    return max(above, key=lambda row: row[metric], default=None)
