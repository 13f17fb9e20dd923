"""Find the languages that a system did not cover."""

from collections import defaultdict
from collections.abc import Sequence

from typer_app.store.connection import Store
from typer_app.store.query import run_statement


def languages_without_output(store: Store, scoring_ids: Sequence[int]) -> dict[int, list[str]]:
    """List, by scoring, the languages in which the system wrote nothing."""
    silent: dict[int, list[str]] = defaultdict(list)
    if not scoring_ids:
        return silent
    # The counts rule out most scorings, whose text then need not be read.
    suspects = [
        row["scoring_id"] for row in run_statement(store, "only_deletions", ids=scoring_ids)
    ]
    if suspects:
        sql = f"select scoring_id, language from _coverage({suspects}) where not has_output"
        for row in store.rows(f"{sql} order by language"):
            silent[row["scoring_id"]].append(row["language"])
    return silent
