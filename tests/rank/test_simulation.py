"""Equal systems are seldom called behind. Run this file to print the table of docs/evidence.md."""

import duckdb
import numpy as np
import polars as pl
import pytest

from typer_app.store import Store, schema

pytestmark = pytest.mark.slow

SIZES = (2, 3, 5, 10, 20)
WORSE = 21  # the id of a system with half as many errors again


def simulated(trials, speakers, loops=0.0):
    """Each trial is a test set. Speakers differ in size, in difficulty and in whom they suit."""
    rng, shape = np.random.default_rng(speakers), (trials, speakers)
    words = np.maximum(20, rng.lognormal(5, 0.7, shape)).astype(int)
    hardness = 0.12 * rng.lognormal(0, 0.5, shape)
    store = Store(duckdb.connect())
    schema.upgrade(store, 0)
    numbers = np.arange(trials)
    fill(store, "test_sets", pl.DataFrame({"test_set_id": numbers, "name": numbers.astype(str)}))
    for system in range(1, WORSE + 1):
        rates = hardness * rng.lognormal(0, 0.25, shape) * (1.5 if system == WORSE else 1)
        errors = rng.poisson(rates * words) + 500 * (rng.random(shape) < loops)
        ids = numbers * WORSE + system
        runs = pl.DataFrame({"run_id": ids, "scoring_id": ids, "test_set_id": numbers})
        fill(store, "runs", runs.select("run_id", "test_set_id", system=pl.lit(str(system))))
        fill(store, "scorings", runs.drop("test_set_id"))
        languages = runs.select("scoring_id", language=pl.lit("en"), primary_metric=pl.lit("wer"))
        fill(store, "scoring_languages", languages)
        rows = pl.DataFrame(
            {
                "scoring_id": ids.repeat(speakers),
                "position": np.tile(np.arange(speakers), trials),
                "language": "en",
                "words": words.ravel(),
                "insertions": errors.ravel(),
            }
        )
        texts = rows.select("position", run_id="scoring_id", hypothesis=pl.lit("a"))
        fill(store, "hypotheses", texts)
        clusters = {"cluster": pl.col("position").cast(str), "cluster_kind": pl.lit("speaker")}
        fill(store, "counts", rows.with_columns(**clusters))
    return store


def fill(store, table, frame):
    """The columns that a ranking does not read get any value."""
    blanks = {"VARCHAR": "", "VARCHAR[]": [], "DATE": "2026-01-01"}
    others = {
        row["column_name"]: pl.lit(blanks.get(row["column_type"], 0))
        for row in store.rows(f"describe base.{table}")
        if row["null"] == "NO" and row["column_name"] not in frame.columns
    }
    store.append(table, frame.with_columns(**others))


def share_behind(store, systems, of):
    ids = store.values(f"select run_id from base.runs where list_contains({systems}, system::int)")
    sql = f"select avg((standing = 'behind')::integer) from language_ranking({ids})"
    return store.values(f"{sql} where list_contains({of}, system::int)")[0]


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
