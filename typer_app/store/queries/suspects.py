"""Queries about references that may be at fault."""

from dataclasses import replace

from typer_app.store.connection import Row, Store
from typer_app.store.query import Query, QueryResult

SHOWN_CHARACTERS = 100
_ORDER = "is_form, steps desc, errors desc, position"
_SUSPECTS = Query(
    "suspect-references",
    f"utterance_id, language, systems, of_systems, cause, said[:{SHOWN_CHARACTERS}] as said,\n"
    f"  written[:{SHOWN_CHARACTERS}] as written",
    "suspect_references where test_set = {test_set}",
    _ORDER,
    unlisted="count(*) over () as suspects",
)


def largest(store: Store, test_set: str, most: int) -> QueryResult:
    """List the suspects with the largest shared errors. `suspects` counts all of them."""
    return replace(_SUSPECTS, limit=most).run(store, test_set=test_set)


def poorly_recognized(store: Store, test_set_id: int) -> list[str]:
    """List the languages that have no suspects because every system is poor in them."""
    return store.values(
        "select language from steps.poorly_recognized where test_set_id = ? order by language",
        [test_set_id],
    )


def for_review(store: Store, test_set: str, test_set_id: int) -> list[Row]:
    """List all suspect references, with where to find their audio."""
    return store.rows(
        f"""
        select suspects.*, audio, recording, start, "end"
        from suspect_references as suspects inner join base.utterances using (position)
        where test_set = ? and test_set_id = ? order by {_ORDER}
        """,
        [test_set, test_set_id],
    )
