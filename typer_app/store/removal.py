"""Take runs and spot checks out of a store. Their tables are found by the ids that they carry."""

from collections.abc import Sequence

from typer_app.store import schema
from typer_app.store.connection import Store


def remove_runs(store: Store, run_ids: Sequence[int]) -> int:
    """Delete these runs, and return how many passes of the gate lapse with them.

    A test set's first revision goes with its last run. A later one holds corrections, and stays.
    """
    reopened = _reopen_passes(store, run_ids)
    sql = "select scoring_id from base.scorings where list_contains(?::integer[], run_id)"
    _delete(store, "scoring_id", store.values(sql, [run_ids]))
    _delete(store, "run_id", run_ids)
    unused = "select test_set_id from base.test_sets anti join base.runs using (test_set_id)"
    _delete(store, "test_set_id", store.values(f"{unused} where revision = 1"))
    return reopened


def remove_revision(store: Store, test_set_id: int) -> int:
    """Delete a revision with its runs, and return how many passes of the gate lapse with them."""
    sql = "select run_id from base.runs where test_set_id = ?"
    reopened = remove_runs(store, store.values(sql, [test_set_id]))
    _delete(store, "test_set_id", [test_set_id])
    return reopened


def remove_spot_check(store: Store, spot_check_id: int) -> None:
    _delete(store, "spot_check_id", [spot_check_id])


def _reopen_passes(store: Store, run_ids: Sequence[int]) -> int:
    """Keep a version's other passes from becoming its answer once a failure is gone."""
    update = (
        "update base.gate_decisions set is_reopened = true"
        " where decision_id in (from _passes_reopened_by(?::integer[]))"
    )
    return int(store.values(update, [run_ids])[0])


def _delete(store: Store, key: str, ids: Sequence[int]) -> None:
    for table in schema.tables(store, key) if ids else ():
        for id_ in ids:
            store.execute(f"delete from base.{table} where {key} = ?", [id_])
