"""Tell cheaply whether anything stored about a scoring has changed."""

from typer_app.store.connection import Store
from typer_app.store.query import run_statement


def scoring_stamps(store: Store) -> dict[int, str]:
    """Give each scoring's id a stamp that changes when anything stored about it does."""
    return {row["scoring_id"]: row["stamp"] for row in run_statement(store, "scoring_stamps")}
