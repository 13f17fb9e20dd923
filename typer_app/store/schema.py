"""Bring a store's tables, macros and views up to this release's format."""

import tomllib
from importlib.resources import files
from importlib.resources.abc import Traversable
from itertools import takewhile
from typing import Any

from typer_app.store.connection import Store, identifier, literal

_BOUNDS = {"low": "The lower", "high": "The upper"}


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
    comments = tomllib.loads((files("typer_app.sql") / "columns.toml").read_text("utf-8"))
    for view in scripts("views"):
        _install_view(store, view.name.removesuffix(".sql"), view.read_text("utf-8"), comments)


def _install_view(store: Store, name: str, sql: str, comments: dict[str, Any]) -> None:
    heading = takewhile(lambda line: line.startswith("-- "), sql.splitlines())
    comments = comments | comments["views"].get(name, {})
    store.execute(f"create or replace view {name} as {sql}")
    statements = [f"comment on view {name} is {literal(' '.join(line[3:] for line in heading))}"]
    for column in store.values(f"describe {name}"):
        figure, _, bound = column.rpartition("_")
        comment = comments.get(column) or f"{_BOUNDS[bound]} end of {figure}'s 95% interval."
        statements.append(f"comment on column {name}.{identifier(column)} is {literal(comment)}")
    store.execute(";".join(statements))
