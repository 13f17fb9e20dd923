"""A store in memory, for answers that are not kept. It has the same views as any other."""

from __future__ import annotations

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING

from typer_app.store import schema
from typer_app.store.connecting import connect_to_memory
from typer_app.store.connection import Store

if TYPE_CHECKING:
    import polars as pl

_ONE_AT_A_TIME = threading.Lock()


class _MemoryStore(Store):
    def _insert_many(self, insert: str, table: str, frame: pl.DataFrame) -> None:
        """Insert without a limit on memory, since there is no file to move rows to."""
        self.execute(insert)


@contextmanager
def temporary_store() -> Iterator[Store]:
    """Lend an empty store, and discard all that is written to it."""
    with _ONE_AT_A_TIME:
        store = _empty_store()
        store.execute("begin")
        try:
            yield store
        finally:
            store.execute("rollback")


@cache
def _empty_store() -> Store:
    """Make the store once for each process, since its views are slow to install."""
    store = _MemoryStore(connect_to_memory())
    schema.upgrade(store, from_format=0)
    return store
