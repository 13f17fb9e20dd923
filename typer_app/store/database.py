"""The store's file: opening it beside other processes, without ever leaving it half written."""

import os
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import duckdb
from filelock import FileLock, Timeout

from typer_app.errors import ScorecardError
from typer_app.store import schema
from typer_app.store.connection import Store

WAIT_SECONDS = 5.0
# Older DuckDB clients cannot open the default storage format.
OLD_CLIENTS = {"storage_compatibility_version": "v1.0.0"}
_MAKE_ROOM = "Check the disk's free space and the permissions. Stored runs are whole."
_RECOVER = "It was left untouched. Put back a copy, or move it aside and use `scorecard restore`."


class Database:
    def __init__(self, path: Path, on_wait: Callable[[], None] = lambda: None) -> None:
        self.path = path
        self._on_wait = on_wait
        self._lock = FileLock(self.beside("lock"))

    def beside(self, suffix: str) -> Path:
        return self.path.with_name(f"{self.path.name}.{suffix}")

    def check_exists(self) -> None:
        if not self.path.exists():
            remedy = "Add a run with `scorecard ingest`, or try `scorecard demo`."
            raise ScorecardError("nothing is stored here yet", remedy, path=self.path)

    @contextmanager
    def exclusive(self) -> Iterator[None]:
        """Keep other scorecard commands from writing, so that what was read still holds."""
        with self._explained():
            self.path.parent.mkdir(parents=True, exist_ok=True)
            try:
                self._lock.acquire(timeout=0)
            except Timeout:
                self._on_wait()
                self._lock.acquire()
        try:
            self._discard_draft()
            yield
        finally:
            self._lock.release()

    @contextmanager
    def reading(self) -> Iterator[Store]:
        with self._explained():
            store = self._open_checked()
            if _format_of(store) < schema.current_format():
                store.connection.close()
                self._upgrade()
                store = self._open_checked()
            with closing(store.connection):
                yield store

    @contextmanager
    def writing(self) -> Iterator[Store]:
        """One transaction. A store that does not exist yet appears only if it commits."""
        with self.exclusive(), self._explained():
            if self.path.exists():
                self._upgrade()
                with self._transaction() as store:
                    yield store
            else:
                with self.replacing() as store:
                    store.execute("begin")
                    schema.upgrade(store, from_format=0)
                    yield store
                    store.execute("commit")

    @contextmanager
    def replacing(self) -> Iterator[Store]:
        """An empty file that takes the store's place if all goes well."""
        draft = self.beside("draft")
        with self.exclusive(), self._explained():
            try:
                with closing(_connect(draft, read_only=False, config=OLD_CLIENTS)) as connection:
                    yield Store(connection)
                    connection.execute("checkpoint")
                # DuckDB would replay a log that outlived its file into the new one.
                self.beside("wal").unlink(missing_ok=True)
                draft.replace(self.path)
            finally:
                self._discard_draft()

    def _discard_draft(self) -> None:
        for suffix in ("draft", "draft.wal"):
            self.beside(suffix).unlink(missing_ok=True)
        shutil.rmtree(self.beside("spill"), ignore_errors=True)

    def _upgrade(self) -> None:
        with self.exclusive():
            with closing(self._open_checked().connection) as connection:
                found = _format_of(Store(connection))
            if found < schema.current_format():
                # Closing a writer folds any log into the file, so that the backup is whole.
                self._patiently(self._connect_to_write).close()
                shutil.copy(self.path, self.beside(f"format-{found}.backup"))
                with self._transaction() as store:
                    schema.upgrade(store, found)

    @contextmanager
    def _transaction(self) -> Iterator[Store]:
        with closing(self._patiently(self._connect_to_write)) as connection:
            connection.execute("begin")
            yield Store(connection)
            connection.execute("commit")

    def _connect_to_write(self) -> duckdb.DuckDBPyConnection:
        try:
            return _connect(self.path, read_only=False)
        except duckdb.IOException as error:
            if not _is_held(error):
                raise
        self._leave_readers_behind()
        return _connect(self.path, read_only=False)

    def _leave_readers_behind(self) -> None:
        """Swap in a byte-for-byte copy. Readers keep the old file, and any log fits both."""
        draft = self.beside("draft")
        try:
            # This fails if the holder is a writer, and keeps writers out meanwhile.
            with (
                closing(_connect(self.path, read_only=True)),
                self.path.open("rb") as original,
                draft.open("wb") as copy,
            ):
                shutil.copyfileobj(original, copy, 1 << 22)
                copy.flush()
                os.fsync(copy.fileno())
                shutil.copymode(self.path, draft)
                draft.replace(self.path)
        finally:
            self._discard_draft()

    def _open_checked(self) -> Store:
        self.check_exists()
        with self.path.open("rb") as file:
            if file.read(12)[8:] != b"DUCK":
                raise ScorecardError("this is not a DuckDB file", _RECOVER, path=self.path)
        store = Store(self._patiently(lambda: _connect(self.path, read_only=True)))
        try:
            check_format(_format_of(store), self.path)
        except (duckdb.CatalogException, duckdb.BinderException):
            store.connection.close()
            cause = "this DuckDB file is not a scorecard store"
            raise ScorecardError(cause, _RECOVER, path=self.path) from None
        except BaseException:
            store.connection.close()
            raise
        return store

    def _patiently(
        self, connect: Callable[[], duckdb.DuckDBPyConnection]
    ) -> duckdb.DuckDBPyConnection:
        deadline = time.monotonic() + WAIT_SECONDS
        while True:
            try:
                return connect()
            except duckdb.IOException as error:
                if not _is_held(error):
                    raise
            if self._another_command_writes():
                deadline = time.monotonic() + WAIT_SECONDS
            if time.monotonic() > deadline:
                raise ScorecardError(
                    "another program has it open for writing",
                    "Close it there, or open it read-only (duckdb -readonly, or read_only=True), "
                    "and run this again. Nothing was changed.",
                    path=self.path,
                )
            time.sleep(0.1)

    def _another_command_writes(self) -> bool:
        try:
            with self._lock.acquire(timeout=0):
                return False
        except Timeout:
            return True

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except duckdb.ConnectionException:
            cause = "this Python process has it open on a connection of its own"
            raise ScorecardError(cause, "Close that connection first.", path=self.path) from None
        except OSError as error:
            path = error.filename or self.path
            raise ScorecardError(error.strerror or str(error), _MAKE_ROOM, path=path) from None
        except duckdb.Error as error:
            detail = str(error).splitlines()[0]
            if not (isinstance(error, _FILE_ERRORS) or "Corrupt" in detail):
                raise
            if any(sign in detail for sign in _WRITE_SIGNS):
                raise ScorecardError(
                    f"cannot write ({detail})", _MAKE_ROOM, path=self.path
                ) from None
            cause = f"the file is damaged ({detail})"
            raise ScorecardError(cause, _RECOVER, path=self.path) from None


_FILE_ERRORS = (
    duckdb.IOException,
    duckdb.SerializationException,
    duckdb.TransactionException,
    duckdb.FatalException,
)
_WRITE_SIGNS = ("No space", "too large", "quota", "Permission denied", "Read-only", "not write")


def check_format(found: int, path: Path) -> None:
    if found > schema.current_format():
        raise ScorecardError(
            f"it has format {found}, and this release reads up to {schema.current_format()}",
            "A newer scorecard wrote it: upgrade asr-scorecard. It was left untouched.",
            path=path,
        )


def _format_of(store: Store) -> int:
    return int(store.values("select format_version from base.store")[0])


def _is_held(error: duckdb.IOException) -> bool:
    return "Could not set lock" in str(error) or "already open" in str(error)


def _connect(
    path: Path, *, read_only: bool, config: dict[str, str] | None = None
) -> duckdb.DuckDBPyConnection:
    connection = duckdb.connect(path.absolute(), read_only=read_only, config={**(config or {})})
    if not read_only:
        # Apart from readers' temporary files, so that the next writer can clear a killed one's.
        spill = path.with_name(f"{path.name.removesuffix('.draft')}.spill").absolute()
        connection.execute("set temp_directory = ?", [str(spill)])
    connection.execute(
        "set autoinstall_known_extensions = false; set enable_progress_bar = false;"
        "set python_enable_replacements = false; set write_buffer_row_group_count = 1"
    )
    return connection
