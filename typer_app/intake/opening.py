"""A workspace's database, which knows how to complete an upgrade."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from typer_app.store import Database, Store

if TYPE_CHECKING:
    from typer_app.readers.schema import Progress


def database_of(folder: Path, progress: Progress) -> Database:
    """Give the database of a workspace's folder, which need not exist yet."""

    def fill_tables(store: Store, tables: set[str]) -> None:
        # It loads the scorer, which most commands never need.
        from typer_app.intake import failed_requests, upgrade

        upgrade.fill_tables(store, tables, progress)
        failed_requests.erase_stored_error_text(store)

    return Database(
        folder / "data" / "results.duckdb",
        on_wait=lambda: progress("Waiting for another scorecard command", 0, None),
        fill_tables=fill_tables,
    )
