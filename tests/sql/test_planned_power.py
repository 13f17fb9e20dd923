"""A planned sample finds its gap, by the tests of `compare`. `-s` prints the manual's figures."""

import os

import numpy as np
import polars as pl
import pytest

from typer_app.store.queries.pilot import PilotLanguage
from typer_app.verdicts.pilot import Pilot
from typer_app.verdicts.sample_plan import Assumptions, plan_sample

TRIALS = int(os.environ.get("SIMULATED_TRIALS", 300))
RATE = 0.2


def as_assumed(random, count, gap, spread):
    """Calls of about four minutes. Half of the baseline's errors are the candidate's too."""
    size = random.lognormal(np.log(520), 0.2, count).astype(int)
    change = random.normal(gap, spread, count)
    old, new = (random.poisson(size * (RATE / 2 + np.maximum(s * change, 0))) for s in (-1, 1))
    shared = random.poisson(size * RATE / 2)
    return size, shared + old, shared + new


def uneven(random, count, gap):
    """Speakers of unequal length and difficulty, whose gaps are skewed."""
    size = random.lognormal(5.5, 0.6, count).astype(int) + 10
    expected = size * RATE * random.lognormal(-(0.5**2) / 2, 0.5, count)
    factor = (1 + gap / RATE) * random.lognormal(-(0.2**2) / 2, 0.2, count)
    return size, random.poisson(expected), random.poisson(expected * factor)


def store_samples(store, samples):
    """A table `planned`, from the sizes and errors of each trial and language."""
    names = ["trial", "language", "size", "baseline_errors", "candidate_errors"]
    rows = np.hstack([np.broadcast_arrays(*key, *counts) for key, counts in samples.items()])
    frame = pl.DataFrame(dict(zip(names, rows, strict=True))).with_row_index("cluster")
    columns = ", ".join(f"{name} bigint" for name in frame.columns)
    store.execute(f"create or replace table base.planned ({columns})")
    store.append("planned", frame)


def share_found(store, samples, languages=1):
    """How often the first language is called worse, in a table that has the averages too."""
    store_samples(store, samples)
    (share,) = store.values(
        f"""
        with paired as (
            select *, 0 as baseline_id, trial as candidate_id, 'wer' as metric, 1 as weight,
                case scope when 'language' then language::varchar else scope end as slice,
                case scope when 'macro' then language else 0 end as stratum,
                'speaker' as cluster_kind, size as baseline_size, size as candidate_size
            from base.planned, (values ('language'), ('macro'), ('micro')) as scopes (scope)
            where scope = 'language' or {languages} > 1
        ),
        tested as (
            select *, candidate_id as family, null::double as floor from _mean_differences('paired')
        )
        select avg((verdict = 'worse')::integer) from _verdicts('tested') where slice = '0'
        """
    )
    return share


@pytest.mark.parametrize(
    ("gap", "spread", "languages"),
    [(0.02, None, 1), (0.04, None, 1), (0.04, None, 3), (0.05, 0.1, 1)],
)
def test_a_plan_from_assumptions_finds_its_gap(store, gap, spread, languages):
    random = np.random.default_rng(1)
    plan = plan_sample(gap, ["fr", "ary", "bm"][:languages], Assumptions(spread=spread))
    samples = {
        (trial, at): as_assumed(random, row.speakers, 0 if at else gap, spread or RATE / 4)
        for trial in range(TRIALS)
        for at, row in enumerate(plan.languages)
    }
    share = share_found(store, samples, languages)
    print(f"{gap=} {spread=} {languages=}: {plan.languages[0].speakers} speakers, {share:.1%}")
    assert 0.7 <= share <= 0.9


@pytest.mark.parametrize(("gap", "pilot_speakers"), [(0.03, 6), (0.03, 15), (0.02, 40)])
def test_a_plan_from_a_pilot_finds_its_gap(store, gap, pilot_speakers):
    """Each trial has a pilot of its own, and then a new sample of the size planned from it."""
    random = np.random.default_rng(2)
    pilots = {(trial, 0): uneven(random, pilot_speakers, gap) for trial in range(TRIALS)}
    store_samples(store, pilots)
    spreads = store.rows(
        """
        with pilots as (
            select *, trial as filter_id, 0 as slice, 'speaker' as cluster_kind from base.planned
        )
        select * exclude (slice) from _spreads_of_differences('pilots') order by filter_id
        """
    )
    samples = {}
    for measured in spreads:
        key = measured.pop("filter_id"), 0
        amounts = {"calls": pilot_speakers, "words": int(pilots[key][0].sum()), "seconds": None}
        language = PilotLanguage(
            "fr", "French", "Latn", "word", "wer", RATE, floor=None, **amounts, **measured
        )
        (row,) = plan_sample(gap, [], Assumptions(), Pilot(["old", "new"], [language])).languages
        assert row.basis == "pilot"
        samples[key] = uneven(random, row.speakers, gap)
    share = share_found(store, samples)
    median = np.median([len(size) for size, _, _ in samples.values()])
    print(f"{gap=} {pilot_speakers=}: a median of {median:.0f} speakers, {share:.1%}")
    assert 0.7 <= share <= 0.9
