"""Equal systems are seldom called behind. Run this file to print the table of docs/ranking.md."""

import duckdb
import numpy as np
import polars as pl
import pytest

from typer_app.store import Store, schema

SIZES = (2, 3, 5, 10, 20)
WORSE = 21  # the id of a system with half as many errors again


def simulated(trials, speakers, loops=0.0):
    """Each trial is a language. Speakers differ in size, in difficulty and in whom they suit."""
    rng, shape = np.random.default_rng(speakers), (trials, speakers)
    words = np.maximum(20, rng.lognormal(5, 0.7, shape)).astype(int)
    hardness = 0.12 * rng.lognormal(0, 0.5, shape)
    store = Store(duckdb.connect())
    schema.upgrade(store, 0)
    fill(store, "test_sets", pl.DataFrame({"test_set_id": [1], "name": ["simulated"]}))
    rows = pl.DataFrame(
        {
            "position": range(trials * speakers),
            "language": [f"t{at // speakers}" for at in range(trials * speakers)],
            "words": words.ravel(),
        }
    )
    for own in range(1, WORSE + 1):
        rates = hardness * rng.lognormal(0, 0.25, shape) * (1.5 if own == WORSE else 1)
        errors = rng.poisson(rates * words) + 500 * (rng.random(shape) < loops)
        ids = pl.DataFrame({"run_id": [own], "scoring_id": [own], "system": [f"s{own}"]})
        fill(store, "runs", ids.drop("scoring_id"), test_set_id=1)
        fill(store, "scorings", ids.drop("system"))
        fill(store, "hypotheses", rows.select("position", hypothesis=pl.lit("a")), run_id=own)
        languages = rows.select("language", primary_metric=pl.lit("wer")).unique()
        fill(store, "scoring_languages", languages, scoring_id=own)
        counts = rows.with_columns(cluster=pl.col("position").cast(str), insertions=errors.ravel())
        fill(store, "counts", counts, scoring_id=own)
    return store


def fill(store, table, frame, **ids):
    """The columns that a ranking does not read get any value."""
    blanks = {"VARCHAR": "", "VARCHAR[]": [], "DATE": "2026-01-01"}
    others = {
        row["column_name"]: pl.lit(blanks.get(row["column_type"], 0))
        for row in store.rows(f"describe base.{table}")
        if row["null"] == "NO" and row["column_name"] not in [*frame.columns, *ids]
    }
    store.append(table, frame.with_columns(**others), **ids)


def share_behind(store, ids, of):
    sql = "select avg((standing = 'behind')::integer)"
    return store.values(
        f"{sql} from language_ranking({ids}) where list_contains({of}, scoring_id)"
    )[0]


@pytest.fixture(scope="module")
def store():
    return simulated(trials=100, speakers=15, loops=0.01)


@pytest.mark.parametrize("systems", SIZES)
def test_any_one_of_equal_systems_is_best_or_tied_19_times_in_20(store, systems):
    equal = list(range(1, systems + 1))
    assert share_behind(store, equal, equal) <= 0.05


def test_a_worse_system_is_found(store):
    assert share_behind(store, [1, 2, WORSE], [WORSE]) > 0.5


if __name__ == "__main__":
    for speakers, loops in ((8, 0), (30, 0), (30, 0.01)):
        big = simulated(500, speakers, loops)
        groups = [list(range(1, size + 1)) for size in SIZES]
        kept = [f"{1 - share_behind(big, equal, equal):.1%}" for equal in groups]
        found = share_behind(big, [*groups[2], WORSE], [WORSE])
        print(f"{speakers} speakers, loops {loops:.0%}", *kept, f"{found:.0%}", sep=" | ")
