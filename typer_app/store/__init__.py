"""The only code that opens DuckDB."""

from typer_app.store.connection import Row, Store, as_records
from typer_app.store.database import Database

__all__ = ["Database", "Row", "Store", "as_records"]
