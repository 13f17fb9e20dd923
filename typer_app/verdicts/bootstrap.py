"""The percentile bootstrap of speakers, offered because papers report it."""

from dataclasses import replace

import numpy as np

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
    _, cluster = np.unique(units, return_inverse=True)
    _, stratum = np.unique(sums.strata, return_inverse=True)
    count, strata = cluster.max() + 1, stratum.max() + 1
    cells = np.zeros((count, strata, 4))
    np.add.at(cells, (cluster, stratum), np.array(sums.sums, dtype=float))
    flat = cells.reshape(count, -1)
    random = np.random.default_rng(seed)
    totals = np.array(
        [
            np.bincount(random.integers(count, size=count), minlength=count) @ flat
            for _ in range(RESAMPLES)
        ]
    ).reshape(RESAMPLES, strata, 4)
    # A resample that misses a language averages the others.
    errors, sizes = totals[..., 0::2], totals[..., 1::2]
    rates = errors / np.where(sizes > 0, sizes, np.nan)
    by_stratum = rates[..., 1] - rates[..., 0]
    differences = np.nanmean(by_stratum[~np.isnan(by_stratum).all(axis=1)], axis=1)
    low, high = np.quantile(differences, [0.025, 0.975])
    # Ties count on both sides, so a run never differs from its own copy.
    at_most, at_least = np.mean(differences <= 0), np.mean(differences >= 0)
    return replace(
        row,
        low=float(low),
        high=float(high),
        p_value=float(min(1, 2 * min(at_most, at_least))),
        probability_of_improvement=float((at_most + 1 - at_least) / 2),
    )
