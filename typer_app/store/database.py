"""The store's file: opening it beside other processes, without ever leaving it half written.

Closing any handle on a file drops all of the process's locks on it, and a notebook that calls us
may hold one. So we touch the file's bytes only after DuckDB has said that nothing here has it open.
Windows replaces no file that is open, so we close our own handles before we replace one.
"""

import glob
import os
import shutil
import stat
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

import duckdb
from filelock import FileLock, Timeout

from typer_app.errors import ScorecardError
from typer_app.store import schema
from typer_app.store.connecting import (
    OLD_CLIENTS,
    connect,
    connect_beside_caller,
    connect_to_memory,
    empty_store,
)
from typer_app.store.connection import Store, identifier, literal
from typer_app.store.errors import RECOVER, check_format, explained, is_held

WAIT_SECONDS = 5.0


class Database:
    """The store's file, which is opened as a `Store` to read or to write.

    `fill_tables` computes the rows of the tables that a migration has added.
    """

    def __init__(
        self,
        path: Path,
        on_wait: Callable[[], None] = lambda: None,
        fill_tables: Callable[[Store, set[str]], None] = lambda store, tables: None,
    ) -> None:
        self.path = path
        self._on_wait = on_wait
        self._fill_tables = fill_tables
        self._locks: dict[Path, FileLock] = {}
        self._seen_current = False  # since the lock was taken

    @property
    def file(self) -> Path:
        """Follow the path to its file. A link to shared storage stays one, and shares its lock."""
        return Path(os.path.realpath(self.path))

    def beside(self, suffix: str) -> Path:
        """Name a file next to the store's, such as its lock or its draft."""
        return self.file.with_name(f"{self.file.name}.{suffix}")

    def backups(self) -> list[Path]:
        """List the copies that upgrades made."""
        return sorted(self.file.parent.glob(f"{glob.escape(self.file.name)}.format-*.backup"))

    def delete_backups(self) -> list[str]:
        """Delete the copies that upgrades made, and return their names."""
        backups = self.backups()
        with explained(self.path):
            for backup in backups:
                backup.unlink()
        return [backup.name for backup in backups]

    def check_exists(self) -> None:
        if not self.path.exists():
            self._check_link()
            remedy = "Add a run with `scorecard ingest`, or try `scorecard demo`."
            raise ScorecardError("nothing is stored here yet", remedy, path=self.path)

    def check_replaceable(self) -> None:
        """Refuse a file with several hard links, of which only one would get the new content."""
        if self.path.exists() and self.file.stat().st_nlink > 1:
            raise ScorecardError(
                "this needs to replace the file, and its other hard links would keep the old one",
                "Make them symbolic links or copies, and run this again. Nothing was changed.",
                path=self.path,
            )

    @contextmanager
    def exclusive(self) -> Iterator[None]:
        """Keep other scorecard commands from writing, so that what was read still holds."""
        lock = self._lock()
        with explained(self.path):
            self._check_link()
            self.path.parent.mkdir(parents=True, exist_ok=True)
            try:
                lock.acquire(timeout=0)
            except Timeout:
                self._on_wait()
                lock.acquire()
        try:
            if lock.lock_counter == 1:
                self._seen_current = False
                self._discard_draft()
                shutil.rmtree(self.beside("scratch"), ignore_errors=True)
            yield
        finally:
            lock.release()

    @contextmanager
    def reading(self) -> Iterator[Store]:
        """Open the store to read, after upgrading it if an earlier release wrote it."""
        with explained(self.path):
            with self.reading_as_it_is() as store:
                if schema.is_current(store):
                    self._seen_current = True
                    yield store
                    return
            with self._upgraded() as database, database.reading_as_it_is() as store:
                yield store

    @contextmanager
    def reading_or_empty(self) -> Iterator[Store]:
        """Open the store to read or, if there is none yet, empty tables in memory."""
        if self.path.exists():
            with self.reading() as store:
                yield store
        else:
            with closing(connect_to_memory()) as connection:
                schema.migrate(store := Store(connection), 0, schema.current_format())
                yield store

    @contextmanager
    def writing(self) -> Iterator[Store]:
        """Open the store for one transaction. A new store appears only if that commits."""
        with self.exclusive(), explained(self.path):
            if self.path.exists():
                self._bring_up_to_date()
                with self._transaction() as store:
                    yield store
            else:
                with self.replacing(empty_store()) as store:
                    store.execute("begin")
                    yield store
                    store.execute("commit")

    @contextmanager
    def replacing(self, content: bytes = b"") -> Iterator[Store]:
        """Open a draft, blank or with this content, which takes the store's place on success."""
        draft = self.beside("draft")
        with self.exclusive(), explained(self.path):
            try:
                if content:
                    draft.write_bytes(content)
                with closing(connect(draft, read_only=False, config=OLD_CLIENTS)) as connection:
                    self._pass_on_permissions(draft)
                    yield Store(connection)
                    connection.execute("checkpoint")
                # DuckDB would replay a log that outlived its file into the new one.
                self.beside("wal").unlink(missing_ok=True)
                self._put_draft_at(self.file)
            finally:
                self._discard_draft()

    @contextmanager
    def rewriting(self) -> Iterator[Store]:
        """Change the store in one transaction, and leave no deleted text in the file's bytes.

        Deleted text lingers in a DuckDB file. So the change is made in a copy, and what remains
        is written to a new file, which takes the store's place only if all of that succeeds.
        """
        with self.exclusive(), explained(self.path), self.scratch() as copy:
            self.check_replaceable()
            if self.path.exists():
                self._bring_up_to_date()
                self._fold_in_log()
                copy.take_copy_of(self)
            else:
                with copy.writing():
                    pass
            with ExitStack() as held:
                if self.path.exists():
                    # What another program wrote meanwhile would be lost, so writers are kept out.
                    held.enter_context(self.reading_as_it_is())
                with copy.writing() as store:
                    yield store
                with self.replacing() as fresh:
                    name = fresh.values("select current_database()")[0]
                    fresh.execute(f"attach {literal(copy.file)} as former (read_only)")
                    fresh.execute(f"copy from database former to {identifier(name)}")
                    fresh.execute("detach former")
                    held.close()

    @contextmanager
    def scratch(self) -> Iterator["Database"]:
        """Give a private place for another store. The next writer clears what a kill leaves."""
        with self.exclusive():
            with explained(self.path):
                (parent := self.beside("scratch")).mkdir(exist_ok=True)
                folder = Path(tempfile.mkdtemp(dir=parent))
            try:
                yield Database(folder / "copy.duckdb", fill_tables=self._fill_tables)
            finally:
                shutil.rmtree(folder)
                if not any(parent.iterdir()):
                    parent.rmdir()

    def take_copy_of(self, original: "Database") -> None:
        """Copy another store to this path and upgrade the copy. The original is only read."""
        with explained(original.path), original.reading_as_it_is():
            shutil.copyfile(original.file, self.file)
            if original.beside("wal").exists():
                shutil.copyfile(original.beside("wal"), self.beside("wal"))
        with explained(original.path), self._transaction() as store:
            if not schema.is_current(store):
                self.upgrade(store, schema.format_of(store))

    def upgrade(self, store: Store, from_format: int) -> None:
        """Migrate an open store to this release's format, and fill the tables that it gains."""
        before = set(schema.tables(store))
        schema.upgrade(store, from_format)
        if added := set(schema.tables(store)) - before:
            self._fill_tables(store, added)

    def _lock(self) -> FileLock:
        path = self.beside("lock")
        return self._locks.setdefault(path, FileLock(path))

    def _check_link(self) -> None:
        if self.path.is_symlink() and not self.file.parent.is_dir():
            cause = f"it is a link to {self.file}, whose folder is not there"
            raise ScorecardError(cause, "Mount or create that folder.", path=self.path)

    def _pass_on_permissions(self, draft: Path) -> None:
        if not self.file.exists():
            return
        original = self.file.stat()
        if hasattr(os, "chown"):
            # Only root may give a file away, but any member may keep its group.
            for owner, group in ((-1, original.st_gid), (original.st_uid, -1)):
                with suppress(PermissionError):
                    os.chown(draft, owner, group)
        draft.chmod(stat.S_IMODE(original.st_mode))

    def _discard_draft(self) -> None:
        for suffix in ("draft", "draft.wal"):
            self.beside(suffix).unlink(missing_ok=True)
        shutil.rmtree(self.beside("spill"), ignore_errors=True)

    @contextmanager
    def _upgraded(self) -> Iterator["Database"]:
        """Bring this store up to date or, if we may only read it, a private copy of it."""
        if os.access(self.file, os.W_OK) and os.access(self.file.parent, os.W_OK):
            with self.exclusive():
                self._bring_up_to_date()
            yield self
            return
        with tempfile.TemporaryDirectory() as folder:
            copy = Database(Path(folder) / self.file.name, fill_tables=self._fill_tables)
            copy.take_copy_of(self)
            yield copy

    def _bring_up_to_date(self) -> None:
        if self._seen_current:
            return
        with self.reading_as_it_is() as store:
            stored_format, is_current = schema.format_of(store), schema.is_current(store)
        if stored_format < schema.current_format():
            self._fold_in_log()
            self._copy_to_draft()
            self._put_draft_at(self.beside(f"format-{stored_format}.backup"))
        if not is_current:
            with self._transaction() as store:
                self.upgrade(store, stored_format)
        self._seen_current = True

    def _fold_in_log(self) -> None:
        """Move the commits that a crash left in the log into the file, so that it is whole."""
        if self.beside("wal").exists():
            with closing(self._patiently(self._connect_to_write)) as connection:
                connection.execute("checkpoint")

    @contextmanager
    def _transaction(self) -> Iterator[Store]:
        with closing(self._patiently(self._connect_to_write)) as connection:
            connection.execute("begin")
            yield Store(connection)
            connection.execute("commit")

    def _connect_to_write(self) -> duckdb.DuckDBPyConnection:
        try:
            return connect(self.file, read_only=False)
        except duckdb.IOException as error:
            if not is_held(error):
                raise
        # Readers keep the old file while we write to a copy, and any log fits both.
        # Opening it fails if the holder is a writer, and keeps writers out meanwhile.
        with closing(connect(self.file, read_only=True)):
            self.check_replaceable()
            self._copy_to_draft()
        self._put_draft_at(self.file)
        return connect(self.file, read_only=False)

    def _copy_to_draft(self) -> None:
        """Copy the file byte for byte, completely or not at all."""
        draft = self.beside("draft")
        try:
            with self.file.open("rb") as original, draft.open("wb") as copy:
                self._pass_on_permissions(draft)
                shutil.copyfileobj(original, copy, 1 << 22)
                copy.flush()
                os.fsync(copy.fileno())
        except BaseException:
            self._discard_draft()
            raise

    def _put_draft_at(self, target: Path) -> None:
        try:
            self.beside("draft").replace(target)
        except PermissionError:
            raise ScorecardError(
                "the file cannot be replaced, as happens on Windows while a program has it open",
                "Close it there, and run this again. Nothing was changed.",
                path=target,
            ) from None
        finally:
            self._discard_draft()

    @contextmanager
    def reading_as_it_is(self) -> Iterator[Store]:
        """Open a store of any known format to read, without upgrading it."""
        self.check_exists()
        with closing(self._patiently(self._connect_to_read)) as connection:
            store = Store(connection)
            try:
                check_format(schema.format_of(store), self.path)
            except (duckdb.CatalogException, duckdb.BinderException):
                cause = "this DuckDB file is not a scorecard store"
                raise ScorecardError(cause, RECOVER, path=self.path) from None
            yield store

    def _connect_to_read(self) -> duckdb.DuckDBPyConnection:
        try:
            return connect(self.file, read_only=True)
        except duckdb.ConnectionException:
            # The caller has it open too. If that is to read, it has replayed any log already.
            return connect_beside_caller(self.file)

    def _patiently(
        self, opened: Callable[[], duckdb.DuckDBPyConnection]
    ) -> duckdb.DuckDBPyConnection:
        deadline = time.monotonic() + WAIT_SECONDS
        while True:
            try:
                return opened()
            except duckdb.IOException as error:
                if not is_held(error):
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
            with self._lock().acquire(timeout=0):
                return False
        except Timeout:
            return True
