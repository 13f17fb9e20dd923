"""Erase the text of a service's errors that an earlier release stored. No count changes."""

import polars as pl

from typer_app.store import schema
from typer_app.store.connection import Store
from typer_app.store.runs import StoredRun

_ERASURES = (
    "erase_hypotheses",
    "erase_aligned_hypotheses",
    "erase_element_hypotheses",
    "erase_forgiven_hypotheses",
)


def erase_hypotheses(store: Store, run: StoredRun, positions: list[int]) -> None:
    """Mark these utterances of a run as failed, and erase what was written for them."""
    for statement in _ERASURES:
        store.execute(schema.statement(statement), [run.run_id, positions])
    ids = store.values(
        "select id from base.utterances"
        " where test_set_id = $1 and position in (select unnest($2::integer[]))",
        [run.test_set_id, positions],
    )
    store.execute(schema.statement("erase_warning_examples"), [run.run_id, ids])


def attribute_values(store: Store) -> pl.DataFrame:
    """List each attribute's values, with whether one stands beside no transcript (is_blank)."""
    return store.frame(schema.statement("attribute_values"))


def replace_attribute_values(store: Store, values: list[str], replacement: str) -> None:
    sql = "update base.attributes set value = $2 where value in (select unnest($1::varchar[]))"
    store.execute(sql, [values, replacement])
