"""The only code that opens DuckDB."""

from typer_app.store.connection import Row, Store
from typer_app.store.database import Database

__all__ = ["Database", "Row", "Store"]
