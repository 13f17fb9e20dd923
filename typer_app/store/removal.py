"""Take runs and spot checks out of a store. Their tables are found by the ids that they carry."""

from typer_app.store import schema
from typer_app.store.connection import Store


def remove_run(store: Store, run_id: int) -> None:
    """Its test set revision goes too, once nothing is measured on it."""
    scoring_ids = store.values("select scoring_id from base.scorings where run_id = ?", [run_id])
    _delete(store, "scoring_id", scoring_ids)
    _delete(store, "run_id", [run_id])
    unused = "select test_set_id from base.test_sets anti join base.runs using (test_set_id)"
    _delete(store, "test_set_id", store.values(unused))


def remove_spot_check(store: Store, spot_check_id: int) -> None:
    _delete(store, "spot_check_id", [spot_check_id])


def _delete(store: Store, key: str, ids: list[int]) -> None:
    for table in schema.tables(store, key) if ids else ():
        for each in ids:
            store.execute(f"delete from base.{table} where {key} = ?", [each])
