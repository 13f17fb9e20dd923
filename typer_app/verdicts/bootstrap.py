"""The percentile bootstrap of speakers, offered because papers report it."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from typer_app.store.queries.compare import ClusterSums, Difference

RESAMPLES = 2000


def resampled(row: Difference, sums: ClusterSums, seed: int) -> Difference:
    """Give the row the bootstrap's interval, unadjusted p value and probability of improvement.

    Where the clusters are a guess at speakers, single utterances count if their interval is wider.
    """
    units = [sums.clusters]
    if len(set(sums.pieces)) > len(set(sums.clusters)):
        units.append(sums.pieces)
    rows = [_resampled(row, sums, unit, seed) for unit in units]
    return max(rows, key=lambda row: (row.high or 0) - (row.low or 0))


def _resampled(row: Difference, sums: ClusterSums, units: list[str], seed: int) -> Difference:
    differences = _resampled_differences(sums, units, seed)
    low, high = np.quantile(differences, [0.025, 0.975])
    # Ties count on both sides, so a run never differs from its own copy.
    no_worse, no_better = float(np.mean(differences <= 0)), float(np.mean(differences >= 0))
    return replace(
        row,
        low=float(low),
        high=float(high),
        p_value=min(1.0, 2 * min(no_worse, no_better)),
        probability_of_improvement=(no_worse + 1 - no_better) / 2,
    )


def _resampled_differences(sums: ClusterSums, units: list[str], seed: int) -> NDArray[np.float64]:
    """Draw the units with replacement, and give the difference in each resample."""
    _, unit_index = np.unique(units, return_inverse=True)
    _, stratum_index = np.unique(sums.strata, return_inverse=True)
    unit_count, stratum_count = unit_index.max() + 1, stratum_index.max() + 1
    # The last axis holds the baseline's errors and size, then the candidate's.
    cells = np.zeros((unit_count, stratum_count, 4))
    np.add.at(cells, (unit_index, stratum_index), np.array(sums.sums, dtype=float))
    by_unit = cells.reshape(unit_count, -1)

    random = np.random.default_rng(seed)
    times_drawn = (
        np.bincount(random.integers(unit_count, size=unit_count), minlength=unit_count)
        for _ in range(RESAMPLES)
    )
    totals = np.array([times @ by_unit for times in times_drawn])
    totals = totals.reshape(RESAMPLES, stratum_count, 4)

    errors, sizes = totals[..., 0::2], totals[..., 1::2]
    rates = errors / np.where(sizes > 0, sizes, np.nan)
    by_stratum = rates[..., 1] - rates[..., 0]
    # A resample that misses a language averages the others.
    has_words = ~np.isnan(by_stratum).all(axis=1)
    return np.asarray(np.nanmean(by_stratum[has_words], axis=1))
