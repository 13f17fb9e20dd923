"""A store as a folder of Parquet files, and back."""

import json
import shutil
import tempfile
from pathlib import Path

import duckdb

from typer_app.errors import ScorecardError
from typer_app.store import schema
from typer_app.store.connection import Row, Store, identifier, literal
from typer_app.store.database import Database
from typer_app.store.errors import check_format

MANIFEST = "scorecard-export.json"
# One row per token would dwarf the rest; utterance_scores holds the same in three columns.
_NOT_EXPORTED = {"alignments"}


def export(store: Store, folder: Path) -> None:
    """Write the store to a folder. It is written aside and renamed, so it is whole or absent."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise ScorecardError("it is not empty", "Name a new or an empty folder.", path=folder)
    folder.absolute().parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.absolute().parent, prefix=".export-") as aside:
        draft = Path(aside) / "export"
        for part in ("tables", "views", "analyst"):
            (draft / part).mkdir(parents=True)
        for table in schema.tables(store):
            _write(store, f"base.{table}", draft / "tables" / f"{table}.parquet")
        for view in set(schema.our_views()) - _NOT_EXPORTED:
            _write(store, view, draft / "views" / f"{view}.parquet")
        manifest = {
            "format_version": schema.current_format(),
            "analyst_objects": _export_analysts_work(store, draft / "analyst"),
        }
        (draft / MANIFEST).write_text(json.dumps(manifest, indent=2), "utf-8")
        if folder.exists():
            folder.rmdir()
        shutil.move(draft, folder)


def restore(database: Database, folder: Path) -> list[str]:
    """Rebuild a store from an export, and name the analyst's views that could not be rebuilt."""
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        stored_format, objects = int(manifest["format_version"]), manifest["analyst_objects"]
    except (OSError, ValueError, KeyError, TypeError):
        remedy = "Name a folder that `scorecard export` wrote."
        raise ScorecardError(f"it holds no readable {MANIFEST}", remedy, path=folder) from None
    check_format(stored_format, folder)
    with database.exclusive():
        if database.path.exists():
            remedy = "Restore into another workspace with -C, or move this file aside."
            raise ScorecardError("a store is already here", remedy, path=database.path)
        with database.replacing() as store:
            schema.migrate(store, 0, stored_format)
            for table in schema.tables(store):
                store.execute(f"delete from base.{table}")
                _read(
                    store,
                    f"insert into base.{table} by name",
                    folder / "tables" / f"{table}.parquet",
                )
            database.upgrade(store, stored_format)
            return _restore_analysts_work(store, folder / "analyst", objects)


def _write(store: Store, source: str, path: Path) -> None:
    store.execute(f"copy (from {source}) to {literal(path)} (format parquet, compression zstd)")


def _read(store: Store, statement: str, path: Path) -> None:
    # DuckDB reads these characters in a path as a pattern.
    exact = "".join(f"[{char}]" if char in "[*?" else char for char in str(path.absolute()))
    try:
        store.execute(f"{statement} from read_parquet(?, hive_partitioning = false)", [exact])
    except duckdb.Error as error:
        cause = f"it is missing or damaged ({str(error).splitlines()[0]})"
        raise ScorecardError(
            cause, "Use a complete export. Nothing was written.", path=path
        ) from None


def _export_analysts_work(store: Store, folder: Path) -> list[Row]:
    """Write the analyst's tables as files, and list them with the analyst's views."""
    objects = store.rows(schema.statement("analysts_objects"))
    for number, item in enumerate(objects):
        del item["made"]
        if item["kind"] == "table":
            # Parquet would hold the result of a sum() as a double.
            described = store.rows(f"describe {_qualified(item)}")
            item["hugeints"] = [
                column["column_name"] for column in described if column["column_type"] == "HUGEINT"
            ]
            source = f"({_cast(item['hugeints'], 'decimal(38, 0)')} from {_qualified(item)})"
            _write(store, source, folder / f"{number}.parquet")
    return objects


def _restore_analysts_work(store: Store, folder: Path, objects: list[Row]) -> list[str]:
    for number, item in enumerate(objects):
        store.execute(f"create schema if not exists {identifier(item['schema'])}")
        if item["kind"] == "table":
            columns = _cast(item["hugeints"], "hugeint")
            _read(
                store, f"create table {_qualified(item)} as {columns}", folder / f"{number}.parquet"
            )
    # The manifest is only text, so its SQL gets no access to files.
    store.execute("set enable_external_access = false")
    waiting = [item for item in objects if item["kind"] == "view"]
    # A view may rest on a later one, so each is tried again for as long as any other succeeds.
    while True:
        failed = [view for view in waiting if not _create_view(store, view["sql"])]
        if len(failed) == len(waiting):
            return [view["name"] for view in failed]
        waiting = failed


def _create_view(store: Store, sql: str) -> bool:
    """Run one CREATE statement, and tell whether it succeeded."""
    try:
        (statement,) = store.connection.extract_statements(sql)
        if statement.type != duckdb.StatementType.CREATE:
            return False
        store.execute(sql)
    except (duckdb.Error, ValueError):
        return False
    return True


def _cast(names: list[str], kind: str) -> str:
    casts = ", ".join(f"{name}::{kind} as {name}" for name in map(identifier, names))
    return f"select * replace ({casts})" if names else "select *"


def _qualified(item: Row) -> str:
    return f"{identifier(item['schema'])}.{identifier(item['name'])}"
