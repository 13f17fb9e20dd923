"""How often equal systems are called different when nobody labelled the speakers."""

import os

import numpy as np
import polars as pl
import pytest
from scipy import stats

from typer_app.measures.clusters import clusters_of

pytestmark = pytest.mark.slow

TRIALS = int(os.environ.get("SIMULATED_TRIALS", "150"))
ROWS = 900


def simulated(store, speakers, growth=1.0):
    """Store the errors of two systems, each of which suits some speakers more than others."""
    random, who = np.random.default_rng(speakers), np.arange(ROWS) * speakers // ROWS
    size = random.integers(5, 21, (TRIALS, ROWS))
    rates = 0.15 * random.lognormal(-0.125, 0.5, (TRIALS, speakers))
    old, new = (
        random.poisson(size * (rates * factor * random.lognormal(-0.045, 0.3, rates.shape))[:, who])
        for factor in (1, growth)
    )
    trial, position = np.indices(size.shape)
    arrays = {"trial": trial, "position": position, "size": size, "old": old, "new": new}
    store.execute(f"create or replace table base.simulated ({' int, '.join(arrays)} int)")
    store.append("simulated", pl.DataFrame({name: array.ravel() for name, array in arrays.items()}))
    return who, new - old


def called_different(store, **columns):
    """The share of the trials, with the clusters that a test set of these columns gets."""
    rows = pl.DataFrame({"position": range(ROWS), "id": map(str, range(ROWS))} | columns)
    store.execute(
        "create or replace table base.units (position int, cluster text, cluster_kind text)"
    )
    store.append("units", clusters_of(rows.with_columns(language=pl.lit("en"))).utterances)
    (share,) = store.values(
        """
        with paired as (
            select *, 0 as baseline_id, trial as candidate_id, 1 as slice, 'wer' as metric,
                old as baseline_errors, new as candidate_errors,
                size as baseline_size, size as candidate_size
            from base.simulated inner join base.units using (position)
        )
        select avg((p_value < 0.05)::integer) from _differences('paired')
        """
    )
    return share


def shares(store, speakers, growth=1.0):
    who, changes = simulated(store, speakers, growth)
    result = {
        "utterances": np.mean(stats.ttest_1samp(changes, 0, axis=1).pvalue < 0.05),
        "blocks": called_different(store),
        "ids": called_different(store, id=[f"{speaker}-{at}" for at, speaker in enumerate(who)]),
        "labels": called_different(store, speaker=who.astype(str)),
    }
    print(
        f"{speakers} speakers, errors times {growth}:", {k: f"{v:.1%}" for k, v in result.items()}
    )
    return result


def at_most(share):
    """Allow three standard errors for the number of trials."""
    return share + 3 * np.sqrt(share * (1 - share) / TRIALS)


@pytest.mark.parametrize(
    ("speakers", "by_blocks"), [(6, 0.18), (20, 0.05), (60, 0.05), (900, 0.05)]
)
def test_equal_systems_are_seldom_called_different_without_labels(store, speakers, by_blocks):
    result = shares(store, speakers)
    assert result["blocks"] <= at_most(by_blocks)
    assert max(result["ids"], result["labels"]) <= at_most(0.05)
    assert speakers == ROWS or result["utterances"] > 2 * result["blocks"]


def test_a_wrong_guess_costs_little_power(store):
    result = shares(store, ROWS, growth=1.2)
    assert result["blocks"] > 0.95
