"""The percentile bootstrap of speakers, offered because papers report it."""

import numpy as np

from typer_app.store import Row

RESAMPLES = 2000


def resample(sums: Row, seed: int) -> Row:
    """One slice's interval, p value and probability of improvement."""
    _, cluster = np.unique(sums["clusters"], return_inverse=True)
    _, stratum = np.unique(sums["strata"], return_inverse=True)
    count, strata = cluster.max() + 1, stratum.max() + 1
    cells = np.zeros((count, strata, 4))
    cells[cluster, stratum] = np.array(sums["sums"], dtype=float)
    flat = cells.reshape(count, -1)
    random = np.random.default_rng(seed)
    totals = np.array(
        [
            np.bincount(random.integers(count, size=count), minlength=count) @ flat
            for _ in range(RESAMPLES)
        ]
    ).reshape(RESAMPLES, strata, 4)
    # A resample that misses a language averages the others.
    totals = np.ma.masked_array(totals)
    by_stratum = totals[..., 2] / totals[..., 3] - totals[..., 0] / totals[..., 1]
    differences = by_stratum.mean(axis=1).compressed()
    low, high = np.quantile(differences, [0.025, 0.975])
    # Ties count on both sides, so a run never differs from its own copy.
    at_most, at_least = np.mean(differences <= 0), np.mean(differences >= 0)
    return {
        "low": float(low),
        "high": float(high),
        "p_value": float(min(1, 2 * min(at_most, at_least))),
        "probability_of_improvement": float((at_most + 1 - at_least) / 2),
    }
