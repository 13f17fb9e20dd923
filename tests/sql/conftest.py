import duckdb
import pytest

from typer_app.store import Store, schema


@pytest.fixture(scope="session")
def store():
    """An empty one, for the macros and for simulated counts."""
    store = Store(duckdb.connect())
    schema.upgrade(store, 0)
    return store
