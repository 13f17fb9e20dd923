"""What can go wrong with the store's file, in words that say what to do."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb

from typer_app.errors import ScorecardError
from typer_app.store import schema

RECOVER = "It was left untouched. Put back a copy, or move it aside and use `scorecard restore`."
_MAKE_ROOM = "Check the disk's free space and the permissions. Stored runs are whole."
_FILE_ERRORS = (
    duckdb.IOException,
    duckdb.SerializationException,
    duckdb.TransactionException,
    duckdb.FatalException,
)
_WRITE_SIGNS = ("No space", "too large", "quota", "Permission denied", "Read-only", "not write")
# DuckDB takes a CSV, JSON or Parquet file for a database in memory.
_FOREIGN_SIGNS = ("not a valid DuckDB", "sqlite", "Cannot launch in-memory database")
_HELD_SIGNS = ("Could not set lock", "already open", "used by another process")


class DiskError(ScorecardError):
    """The disk refused a file, as it does when it is full."""


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turn a failure of the disk or of DuckDB's file into an error with a remedy."""
    try:
        yield
    except duckdb.ConnectionException:
        cause = "this Python process has it open on a connection of its own"
        raise ScorecardError(cause, "Close that connection first.", path=path) from None
    except OSError as error:
        cause = error.strerror or str(error)
        raise DiskError(cause, _MAKE_ROOM, path=error.filename or path) from None
    except duckdb.Error as error:
        detail = str(error).splitlines()[0]
        if any(sign in detail.replace(str(path.resolve()), "") for sign in _FOREIGN_SIGNS):
            raise ScorecardError("this is not a DuckDB file", RECOVER, path=path) from None
        if not (isinstance(error, _FILE_ERRORS) or "Corrupt" in detail):
            raise
        if any(sign in detail for sign in _WRITE_SIGNS):
            raise DiskError(f"cannot write ({detail})", _MAKE_ROOM, path=path) from None
        raise ScorecardError(f"the file is damaged ({detail})", RECOVER, path=path) from None


def check_format(stored_format: int, path: Path) -> None:
    """Refuse a store that a later release wrote."""
    newest = schema.current_format()
    if stored_format > newest:
        raise ScorecardError(
            f"it has format {stored_format}, and this release reads up to {newest}",
            "A newer scorecard wrote it: upgrade asr-scorecard. It was left untouched.",
            path=path,
        )


def is_held(error: duckdb.IOException) -> bool:
    """Tell whether another process's lock is all that stands in the way."""
    return any(sign in str(error) for sign in _HELD_SIGNS)
