"""The tests of a difference and of a gap. With `-s`, the simulations print the manual's figures."""

import os
from itertools import product

import numpy as np
import polars as pl
import pytest
from pytest import approx
from scipy import stats

pytestmark = pytest.mark.slow

TRIALS = int(os.environ.get("SIMULATED_TRIALS", 700))


def simulate(store, **columns):
    """A table `simulated`, from arrays with one row per trial and one column per speaker."""
    arrays = dict(zip(columns, np.broadcast_arrays(*columns.values()), strict=True))
    trial, speaker = np.indices(arrays["size"].shape)
    arrays |= {"trial": trial, "cluster": speaker}
    frame = pl.DataFrame({name: array.ravel() for name, array in arrays.items()})
    integers = ", ".join(f"{name} bigint" for name in frame.columns)
    store.execute(f"create or replace table base.simulated ({integers})")
    store.append("simulated", frame)


def p_values(store, size, old, new):
    """Of the t test and of the two tests together, for each trial."""
    simulate(store, size=size, baseline_errors=old, candidate_errors=new)
    rows = store.frame(
        """
        with paired as (
            select *, 0 as baseline_id, trial as candidate_id, 1 as slice, 'wer' as metric,
                'speaker' as cluster_kind,
                size as baseline_size, size as candidate_size
            from base.simulated
        )
        select t_p_value, p_value from _differences('paired') order by candidate_id
        """
    )
    return rows.to_numpy().T


def speakers(random, count, sigma=0.5, trials=TRIALS):
    """Their sizes, and the errors to expect of them at a true rate of 15%."""
    size = random.lognormal(4.5, 0.6, (trials, count)).astype(int) + 10
    return size, size * 0.15 * random.lognormal(-(sigma**2) / 2, sigma, size.shape)


def loops(random, size):
    """One or two speakers of each trial get up to as many errors again as the sample has words."""
    extra, trials = np.zeros_like(size), np.arange(len(size))
    for happens in (1, random.integers(2, size=len(size))):
        lengths = happens * random.uniform(0.1, 1, len(size)) * size.sum(axis=1)
        extra[trials, random.integers(size.shape[1], size=len(size))] += lengths.astype(int)
    return extra


@pytest.mark.parametrize(
    "changes",
    [[2, 1, 3, 1, 2, 4, 1, 900], [1, 1, 1, 1, 1, 1, -1, 2, 1, 500], [0, 3, 1, 2, -1, 800]],
)
def test_up_to_ten_speakers_the_sign_flip_test_is_scipys_exact_one(store, changes):
    expected = stats.permutation_test((changes,), np.sum, permutation_type="samples").pvalue
    t_test, both = p_values(store, np.full((1, len(changes)), 100), 5, 5 + np.array([changes]))
    assert both[0] == approx(expected, abs=1e-7)
    assert t_test[0] > 0.3


def test_with_more_speakers_it_is_close_to_the_exact_one(store):
    changes = np.array([4, -2, 7, 3, -5, 6, 1, 2, -3, 8, 5, -1, 2, 4, 900])
    exact = stats.permutation_test(
        (changes,), np.sum, permutation_type="samples", n_resamples=np.inf, vectorized=True
    )
    _, both = p_values(store, np.full((1, len(changes)), 100), 10, 10 + changes[None])
    assert both[0] == approx(exact.pvalue, rel=0.15)


def systems(random, count, factor, trials):
    """Sizes, and the errors of two systems. Each suits some speakers more than others."""
    size, expected = speakers(random, count, trials=trials)
    suited = expected * random.lognormal(0, 0.3, (2, *size.shape))
    return size, random.poisson(suited[0]), random.poisson(factor * suited[1])


def called_different(store, size, old, new):
    return (p_values(store, size, old, new) < 0.05).mean(axis=1).round(4)


def test_equal_systems_are_seldom_called_different_with_or_without_loops(store):
    random, shares = np.random.default_rng(0), []
    for count, has_loops in product([8, 30, 100], [False, True]):
        size, old, new = systems(random, count, 1, TRIALS)
        extra, in_old = has_loops * loops(random, size), random.random(size.shape) < 0.5
        t_test, both = called_different(store, size, old + extra * in_old, new + extra * ~in_old)
        print(f"equal, {count} speakers, loops {has_loops}: t test {t_test}, both tests {both}")
        # One case's share is itself only an estimate.
        assert both <= 0.06 + 2 * np.sqrt(0.06 * 0.94 / TRIALS)
        shares.append(both)
    assert np.mean(shares) <= 0.06


@pytest.mark.parametrize("count", [8, 30, 100])
def test_a_real_difference_is_found_as_often_with_loops_on_top(store, count):
    random = np.random.default_rng(count)
    size, old, new = systems(random, count, 1.5, TRIALS // 4)
    plain = called_different(store, size, old, new)
    looping = called_different(store, size, old, new + loops(random, size))
    print(f"worse, {count} speakers, t test and both tests: {plain}; with loops: {looping}")
    assert looping[1] >= plain[1] >= plain[0] > 0.2 > looping[0]


@pytest.mark.parametrize(("few", "many"), [(4, 24), (20, 20)])
def test_equal_groups_seldom_show_a_gap_and_a_real_one_is_found(store, few, many):
    random = np.random.default_rng(few)
    is_few = np.arange(few + many) < few

    def gaps_found(factor, sigma, languages):
        size, expected = speakers(random, few + many, sigma)
        errors = random.poisson(expected * np.where(is_few, factor, 1))
        simulate(store, size=size, errors=errors, value=is_few * 1)
        (share,) = store.values(
            f"""
            with labelled as (
                select *, trial as filter_id, (cluster % {languages})::varchar as language,
                    'speaker' as cluster_kind
                from base.simulated
            ),
            tests as (select *, filter_id as family from _gaps('labelled'))
            select count(distinct family) filter (p_value < 0.05) / {TRIALS} from _holm('tests')
            """
        )
        return share

    equal = [gaps_found(1, 0.3, 1), gaps_found(1, 0.8, 1), gaps_found(1, 0.5, 2)]
    real = gaps_found(2, 0.5, 1)
    print(few, "against", many, "speakers; equal groups:", equal, "twice the rate:", real)
    assert max(equal) <= 0.06
    assert real > (0.7 if few == 20 else max(equal))
