"""Bring a store's tables up to this release's format, and its macros and views up to date."""

import hashlib
import re
import tomllib
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from graphlib import TopologicalSorter
from importlib.resources import files
from importlib.resources.abc import Traversable
from itertools import chain, count, takewhile
from threading import Event

from typer_app.store.connection import Store, identifier, literal

_BOUNDS = {"low": "The lower", "high": "The upper"}
_COLUMN_COMMENT = re.compile(r"^--   (\w+): (.*)$", re.MULTILINE)
_MACRO_NAME = re.compile(r"^create or replace macro (\w+)", re.MULTILINE)
_QUERIED_NAME = re.compile(r"\b(?:from|join) (\w+)")


def scripts(folder: str) -> list[Traversable]:
    found = (files("typer_app.sql") / folder).iterdir()
    return sorted((file for file in found if file.name.endswith(".sql")), key=lambda f: f.name)


def statement(name: str) -> str:
    """Read SQL that is too long to stand in the code, from sql/statements."""
    return (files("typer_app.sql") / "statements" / f"{name}.sql").read_text("utf-8")


def current_format() -> int:
    """Each migration is one format version."""
    return len(scripts("migrations"))


def format_of(store: Store) -> int:
    return int(store.values("select format_version from base.store")[0])


def is_current(store: Store) -> bool:
    if format_of(store) != current_format():
        return False
    return store.values("select digest from base.installed") == [_digest()]


def tables(store: Store, *columns: str) -> list[str]:
    """The tables in `base` that have all these columns."""
    return store.values(
        "select table_name from duckdb_columns()"
        " where database_name = current_database() and schema_name = 'base' group by table_name"
        " having list_has_all(list(column_name), ?::varchar[]) order by table_name",
        [list(columns)],
    )


def our_views() -> dict[str, str]:
    return {view.name.removesuffix(".sql"): view.read_text("utf-8") for view in scripts("views")}


def migrate(store: Store, from_format: int, to_format: int) -> None:
    for migration in scripts("migrations")[from_format:to_format]:
        store.execute(migration.read_text("utf-8"))
    store.execute("update base.store set format_version = ?", [to_format])


def upgrade(store: Store, from_format: int) -> None:
    migrate(store, from_format, current_format())
    install(store)


def install(store: Store) -> None:
    """Only our own views and macros are replaced, so whatever an analyst added stays."""
    for statement in _installation(store):
        store.execute(statement)


@contextmanager
def installing(store: Store) -> Iterator[None]:
    """Install while the block runs, in a transaction of its own. An error does not wait for it."""
    given_up = Event()

    def work(own: Store) -> None:
        statements = chain(["begin"], _installation(own), ["commit"])
        for statement in takewhile(lambda _: not given_up.is_set(), statements):
            own.execute(statement)

    with closing(store.connection.cursor()) as cursor, ThreadPoolExecutor(1) as meanwhile:
        installed = meanwhile.submit(work, Store(cursor))
        try:
            yield
            installed.result()
        finally:
            given_up.set()


def _installation(store: Store) -> Iterator[str]:
    """Each statement must have run before the next is asked for."""
    views, macros = our_views(), [script.read_text("utf-8") for script in scripts("macros")]
    (installed,) = store.rows("from base.installed")
    yield from (f"drop view if exists {identifier(name)}" for name in installed["views"])
    yield from (f"drop macro if exists {identifier(name)}" for name in installed["macros"])
    yield from _renaming_analysts_namesakes(store, set(views))
    yield from macros
    yield from (f"create view {name} as {views[name]}" for name in _in_order_of_need(views))
    yield ";".join(_comments(store, views))
    names = _MACRO_NAME.findall("\n".join(macros))
    yield f"update base.installed set digest = '{_digest()}', views = {[*views]}, macros = {names}"


def _shared_comments() -> Traversable:
    return files("typer_app.sql") / "columns.toml"


def _digest() -> str:
    hashed = hashlib.sha256()
    for file in (*scripts("macros"), *scripts("views"), _shared_comments()):
        hashed.update(file.name.encode() + file.read_bytes())
    return hashed.hexdigest()


def _renaming_analysts_namesakes(store: Store, ours: set[str]) -> Iterator[str]:
    """A release may bring a view whose name the analyst has used already."""
    kinds = {
        row["name"]: "view" if row["table_type"] == "VIEW" else "table"
        for row in store.rows(
            "select lower(table_name) as name, table_type from information_schema.tables"
            " where table_catalog = current_database() and table_schema = 'main'"
        )
    }
    for name in ours & set(kinds):
        free = next(new for times in count(1) if (new := name + "_yours" * times) not in kinds)
        yield f"alter {kinds[name]} {name} rename to {free}"


def _in_order_of_need(views: dict[str, str]) -> Iterator[str]:
    needs = {
        name: sorted(set(_QUERIED_NAME.findall(re.sub(r"--.*", "", sql))) & set(views) - {name})
        for name, sql in views.items()
    }
    return iter(TopologicalSorter(needs).static_order())


def _comments(store: Store, views: dict[str, str]) -> Iterator[str]:
    """A view's file opens with its comment, then `--   name: meaning` for its own columns."""
    own = {name: dict(_COLUMN_COMMENT.findall(sql)) for name, sql in views.items()}
    for name, sql in views.items():
        heading = takewhile(lambda line: re.match(r"-- \S", line), sql.splitlines())
        yield f"comment on view {name} is {literal(' '.join(line[3:] for line in heading))}"
    shared = tomllib.loads(_shared_comments().read_text("utf-8"))
    for row in store.rows(
        "select table_name as view, column_name as name from duckdb_columns() where database_name"
        " = current_database() and schema_name = 'main' and list_contains(?, table_name)",
        [list(views)],
    ):
        view, column = row["view"], row["name"]
        figure, _, bound = column.rpartition("_")
        comment = own[view].get(column) or shared.get(column)
        if not comment and bound in _BOUNDS:
            comment = f"{_BOUNDS[bound]} end of {figure}'s 95% interval."
        if comment:
            yield f"comment on column {view}.{identifier(column)} is {literal(comment)}"
