"""Bring a store's tables, macros and views up to this release's format."""

import re
import tomllib
from collections.abc import Iterator
from importlib.resources import files
from importlib.resources.abc import Traversable
from itertools import takewhile

from typer_app.store.connection import Store, identifier, literal

_BOUNDS = {"low": "The lower", "high": "The upper"}
_COLUMN_COMMENT = re.compile(r"^--   (\w+): (.*)$", re.MULTILINE)


def scripts(folder: str) -> list[Traversable]:
    found = (files("typer_app.sql") / folder).iterdir()
    return sorted((file for file in found if file.name.endswith(".sql")), key=lambda f: f.name)


def current_format() -> int:
    """Each migration is one format version."""
    return len(scripts("migrations"))


def migrate(store: Store, from_format: int, to_format: int) -> None:
    for migration in scripts("migrations")[from_format:to_format]:
        store.execute(migration.read_text("utf-8"))
    store.execute("update base.store set format_version = ?", [to_format])


def upgrade(store: Store, from_format: int) -> None:
    """Only our own views are replaced, so whatever an analyst added stays."""
    migrate(store, from_format, current_format())
    for macros in scripts("macros"):
        store.execute(macros.read_text("utf-8"))
    views = {view.name.removesuffix(".sql"): view.read_text("utf-8") for view in scripts("views")}
    for name, sql in views.items():
        store.execute(f"create or replace view {name} as {sql}")
    store.execute(";".join(_comments(store, views)))


def _comments(store: Store, views: dict[str, str]) -> Iterator[str]:
    """A view's file opens with its comment, then `--   name: meaning` for its own columns."""
    own = {name: dict(_COLUMN_COMMENT.findall(sql)) for name, sql in views.items()}
    for name, sql in views.items():
        heading = takewhile(lambda line: re.match(r"-- \S", line), sql.splitlines())
        yield f"comment on view {name} is {literal(' '.join(line[3:] for line in heading))}"
    shared = tomllib.loads((files("typer_app.sql") / "columns.toml").read_text("utf-8"))
    for row in store.rows(
        "select table_name as view, column_name as name from duckdb_columns() where database_name"
        " = current_database() and schema_name = 'main' and list_contains(?, table_name)",
        [list(views)],
    ):
        view, column = row["view"], row["name"]
        figure, _, bound = column.rpartition("_")
        comment = own[view].get(column) or shared.get(column)
        comment = comment or f"{_BOUNDS[bound]} end of {figure}'s 95% interval."
        yield f"comment on column {view}.{identifier(column)} is {literal(comment)}"
