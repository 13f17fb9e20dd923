"""Open DuckDB with our settings: offline, quiet, and in a format that older clients can read."""

import tempfile
from contextlib import closing
from functools import cache
from pathlib import Path

import duckdb

from typer_app.store import schema
from typer_app.store.connection import Store

# Older DuckDB clients cannot open the default storage format.
OLD_CLIENTS = {"storage_compatibility_version": "v1.0.0"}
# DuckDB would download an extension to replay a log, or to read a file of another kind. It does
# both while it connects, so a later `set` comes too late.
_OFFLINE = {"autoinstall_known_extensions": "false"}


@cache
def empty_store() -> bytes:
    """Give the file of a store without runs. Its views are slow to install, so it is made once."""
    with tempfile.TemporaryDirectory(prefix="scorecard-") as folder:
        path = Path(folder) / "results.duckdb"
        with closing(connect(path, read_only=False, config=OLD_CLIENTS)) as connection:
            connection.execute("begin")
            schema.upgrade(Store(connection), from_format=0)
            connection.execute("commit; checkpoint")
        return path.read_bytes()


def connect_to_memory() -> duckdb.DuckDBPyConnection:
    """Open a blank database that writes no file, however large it grows."""
    return _prepared(duckdb.connect(config={**_OFFLINE, "temp_directory": ""}))


def connect(
    path: Path, *, read_only: bool, config: dict[str, str] | None = None
) -> duckdb.DuckDBPyConnection:
    connection = duckdb.connect(path, read_only=read_only, config={**_OFFLINE, **(config or {})})
    if not read_only:
        # Apart from readers' temporary files, so that the next writer can clear a killed one's.
        spill = path.with_name(f"{path.name.removesuffix('.draft')}.spill")
        connection.execute("set temp_directory = ?", [str(spill)])
    return _prepared(connection)


def connect_beside_caller(path: Path) -> duckdb.DuckDBPyConnection:
    """Open a file that this process is reading already. Only plain settings share its instance."""
    return _prepared(duckdb.connect(path, read_only=True))


def _prepared(connection: duckdb.DuckDBPyConnection) -> duckdb.DuckDBPyConnection:
    connection.execute(
        "set autoinstall_known_extensions = false; set enable_progress_bar = false;"
        "set python_enable_replacements = false; set write_buffer_row_group_count = 1"
    )
    return connection
