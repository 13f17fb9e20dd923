"""Write test sets, runs and scorings, and read back their raw text."""

from dataclasses import dataclass

import polars as pl

from typer_app.store.connection import Row, Store

ATTRIBUTES = pl.Schema({"position": pl.Int32, "name": pl.String, "value": pl.String})


@dataclass(frozen=True)
class TestSet:
    """One revision. Without an id it is not stored yet."""

    test_set_id: int | None
    name: str
    revision: int
    utterances: pl.DataFrame
    attributes: pl.DataFrame


@dataclass(frozen=True)
class NewScoring:
    header: Row
    tables: dict[str, pl.DataFrame]


def latest_test_set_id(store: Store, name: str) -> int | None:
    sql = "select test_set_id from base.test_sets where name = ? order by revision desc"
    return next(iter(store.values(sql, [name])), None)


def load_test_set(store: Store, test_set_id: int) -> TestSet:
    (row,) = store.rows("from base.test_sets where test_set_id = ?", [test_set_id])
    utterances = store.frame(
        "select * exclude (test_set_id) from base.utterances where test_set_id = ?", [test_set_id]
    )
    attributes = store.frame(
        "select position, name, value from base.attributes"
        " where test_set_id = ? and run_id is null",
        [test_set_id],
    )
    if not utterances["position"].is_sorted():
        utterances = utterances.sort("position")
    return TestSet(test_set_id, row["name"], row["revision"], utterances, attributes)


def load_hypotheses(store: Store, run_id: int) -> pl.DataFrame:
    return store.frame(
        "select position, hypothesis from base.hypotheses where run_id = ? order by position",
        [run_id],
    )


def add_test_set(store: Store, test_set: TestSet, fingerprint: str) -> int:
    """A new revision starts with what was said about the one before."""
    earlier = store.row(
        "select description, transcribed_by, instructions, notice from base.test_sets"
        " where name = ? order by revision desc",
        [test_set.name],
    )
    new_id = store.next_id()
    store.insert(
        "test_sets",
        test_set_id=new_id,
        name=test_set.name,
        revision=test_set.revision,
        fingerprint=fingerprint,
        **(earlier or {}),
    )
    store.append("utterances", test_set.utterances, test_set_id=new_id)
    store.append("attributes", test_set.attributes, test_set_id=new_id)
    return new_id


def describe_test_set(store: Store, test_set_id: int, facts: dict[str, str]) -> None:
    for name, value in facts.items():
        sql = f"update base.test_sets set {name} = ? where test_set_id = ?"
        store.execute(sql, [value, test_set_id])


def add_run(
    store: Store, test_set_id: int, header: Row, hypotheses: pl.DataFrame, attributes: pl.DataFrame
) -> int:
    run_id = store.next_id()
    names = attributes["name"].unique().sort().to_list()
    store.insert("runs", run_id=run_id, test_set_id=test_set_id, own_attributes=names, **header)
    store.append("hypotheses", hypotheses, run_id=run_id)
    store.append("attributes", attributes, test_set_id=test_set_id, run_id=run_id)
    return run_id


def add_scoring(store: Store, run_id: int, scoring: NewScoring) -> int:
    """A run's first scoring is its primary one."""
    scoring_id = store.next_id()
    is_first = not store.row("from base.scorings where run_id = ?", [run_id])
    place = {"scoring_id": scoring_id, "run_id": run_id, "arrival": scoring_id}
    store.insert("scorings", **place, is_primary=is_first, **scoring.header)
    for table, frame in scoring.tables.items():
        store.append(table, frame, scoring_id=scoring_id)
    return scoring_id


def make_primary(store: Store, run_id: int, scoring_id: int) -> None:
    sql = "update base.scorings set is_primary = (scoring_id = ?) where run_id = ?"
    store.execute(sql, [scoring_id, run_id])
