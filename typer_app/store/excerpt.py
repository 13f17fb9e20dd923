"""Copy the part of a store that a few systems' figures on one test set rest on."""

from collections.abc import Collection

from typer_app.store import schema
from typer_app.store.connection import Store
from typer_app.store.database import Database


def copy_excerpt(original: Database, copy: Database, test_set: str, runs: Collection[str]) -> None:
    """Make a store that lists every run, but has the text and counts of these runs' systems only.

    The original is only read. One of an earlier format is copied whole, as its upgrade needs it.
    """
    with original.reading_as_it_is() as source, copy.replacing() as target:
        stored_format = schema.format_of(source)
        schema.migrate(target, 0, stored_format)
        is_current = stored_format == schema.current_format()
        conditions = _conditions(source, test_set, runs) if is_current else {}
        for table in schema.tables(target):
            target.execute(f"delete from base.{table}")
            rows = source.frame(f"from base.{table} where {conditions.get(table, 'true')}")
            target.append(table, rows)
        copy.upgrade(target, stored_format)


def _conditions(store: Store, test_set: str, runs: Collection[str]) -> dict[str, str]:
    """Choose the rows of each large table, which is one that has rows for single utterances."""
    on_test_set = store.rows(
        "select scoring_id, run_id, is_human, system from base.scorings"
        " inner join base.runs using (run_id) inner join base.test_sets using (test_set_id)"
        " where name = ?",
        [test_set],
    )
    wanted = [
        row
        for row in on_test_set
        if row["is_human"] or any(run.startswith(f"{row['system']}@") for run in runs)
    ]
    ids = {key: {row[key] for row in wanted} for key in ("scoring_id", "run_id")}
    # It comes last, so that a test set's attributes are chosen by it and not by their run.
    ids["test_set_id"] = {
        *store.values("select test_set_id from base.test_sets where name = ?", [test_set])
    }
    conditions = dict.fromkeys(schema.tables(store, "position"), "false")
    for key, chosen in ids.items():
        for table in schema.tables(store, key, "position") if chosen else ():
            conditions[table] = f"{key} in ({', '.join(map(str, sorted(chosen)))})"
    return conditions
