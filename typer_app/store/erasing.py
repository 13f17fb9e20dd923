"""Erase the text of a service's errors that an earlier release stored. No count changes."""

import polars as pl

from typer_app.store.connection import Store
from typer_app.store.runs import StoredRun

_THEIRS = """
    scoring_id in (select scoring_id from base.scorings where run_id = $1)
    and position in (select unnest($2::integer[]))
"""
_ERASURES = (
    "update base.hypotheses set hypothesis = '', hypothesis_turns = null, failed = true"
    " where run_id = $1 and position in (select unnest($2::integer[]))",
    # The stored operations still need a token for each word that was written.
    "update base.aligned set hyp_tokens = regexp_replace(hyp_tokens, '[^ ]+', '[failed]', 'g'),"
    f" hypothesis_turn_steps = null where {_THEIRS}",
    f"update base.element_results set heard = '' where heard != '' and {_THEIRS}",
)
_WITHOUT_EXAMPLES = """
    update base.scorings set warnings = to_json(list_transform(
        warnings::json[],
        lambda warning: case when list_contains($2, warning ->> 'example_id')
            then json_merge_patch(warning, '{"example": "", "example_id": ""}') else warning end
    )) where run_id = $1
"""


def erase_hypotheses(store: Store, run: StoredRun, positions: list[int]) -> None:
    """Mark these utterances of a run as failed, and erase what was written for them."""
    for statement in _ERASURES:
        store.execute(statement, [run.run_id, positions])
    ids = store.values(
        "select id from base.utterances"
        " where test_set_id = $1 and position in (select unnest($2::integer[]))",
        [run.test_set_id, positions],
    )
    store.execute(_WITHOUT_EXAMPLES, [run.run_id, ids])


def attribute_values(store: Store) -> pl.DataFrame:
    return store.frame("select distinct value from base.attributes")


def replace_attribute_values(store: Store, values: list[str], replacement: str) -> None:
    sql = "update base.attributes set value = $2 where value in (select unnest($1::varchar[]))"
    store.execute(sql, [values, replacement])
