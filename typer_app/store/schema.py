"""Bring a store's tables up to this release's format, and its macros and views up to date."""

import hashlib
import re
import tomllib
from collections.abc import Iterable, Iterator
from functools import cache
from graphlib import TopologicalSorter
from importlib.resources import files
from importlib.resources.abc import Traversable
from itertools import chain, takewhile

from typer_app.store.connection import Store, identifier, literal

_BOUNDS = {"low": "The lower", "high": "The upper"}
_MACRO_FOLDERS = ("statistics", "steps", "public")
_COLUMN_COMMENT = re.compile(r"^--   (\w+): (.*)$", re.MULTILINE)
_MACRO = re.compile(r"^(create or replace macro (\w+).*?);$", re.MULTILINE | re.DOTALL)
_ID_PARAMETER = re.compile(r"\b(?:ids|of_id|old_id|new_id)\b")
# A view that is read, or a macro that is called.
_USED_NAME = re.compile(r"\b(?:from|join) ([\w.]+)|\b(\w+)\(")


def scripts(folder: str) -> list[Traversable]:
    """List the SQL files in a folder of sql/, by name."""
    entries = (files("typer_app.sql") / folder).iterdir()
    return sorted((file for file in entries if file.name.endswith(".sql")), key=lambda f: f.name)


def statement(name: str) -> str:
    """Read SQL that is too long to stand in the code, from sql/statements."""
    return (files("typer_app.sql") / "statements" / f"{name}.sql").read_text("utf-8")


def current_format() -> int:
    """Give this release's format version, which is the number of its migrations."""
    return len(scripts("migrations"))


def format_of(store: Store) -> int:
    return int(store.values("select format_version from base.store")[0])


def is_current(store: Store) -> bool:
    """Tell whether a store has this release's tables, macros and views."""
    if format_of(store) != current_format():
        return False
    return store.values("select digest from base.installed") == [_digest()]


def tables(store: Store, *columns: str) -> list[str]:
    """List the tables in `base` that have all these columns."""
    return store.values(
        "select table_name from duckdb_columns()"
        " where database_name = current_database() and schema_name = 'base' group by table_name"
        " having list_has_all(list(column_name), ?::varchar[]) order by table_name",
        [list(columns)],
    )


def our_views() -> dict[str, str]:
    """Read the SQL of each documented view, by its name."""
    return _by_name("views")


def public_macros() -> dict[str, str]:
    """Read the SQL of each documented macro, by its name."""
    return _by_name("macros/public")


def heading(sql: str) -> str:
    """Give the comment that opens the file of a view or a documented macro."""
    lines = takewhile(lambda line: re.match(r"-- \S", line), sql.splitlines())
    return " ".join(line.removeprefix("-- ") for line in lines)


def column_comments(sql: str, columns: Iterable[str]) -> dict[str, str]:
    """Explain columns from their file's `--   name: meaning` lines, or else from columns.toml."""
    meanings = _shared_comments() | dict(_COLUMN_COMMENT.findall(sql))
    comments = {}
    for column in columns:
        figure, _, bound = column.rpartition("_")
        if column in meanings:
            comments[column] = meanings[column]
        elif figure and bound in _BOUNDS:
            comments[column] = f"{_BOUNDS[bound]} end of {figure}'s 95% interval."
    return comments


def migrate(store: Store, from_format: int, to_format: int) -> None:
    """Change the tables from one format to a later one."""
    for migration in scripts("migrations")[from_format:to_format]:
        store.execute(migration.read_text("utf-8"))
    store.execute("update base.store set format_version = ?", [to_format])


def upgrade(store: Store, from_format: int) -> None:
    """Migrate the tables to this release's format, and install its macros and views."""
    migrate(store, from_format, current_format())
    install(store)


def install(store: Store) -> None:
    """Replace our views and macros, and keep whatever an analyst added."""
    views = {f"steps.{name}": sql for name, sql in _by_name("views/steps").items()} | our_views()
    macros = {
        name: sql
        for script in _macro_scripts()
        for sql, name in _MACRO.findall(_without_comments(script.read_text("utf-8")))
    }
    macros |= {name: _checking_ids(macros[name]) for name in public_macros()}
    _uninstall(store)
    _rename_analysts_namesakes(store, set(views))
    store.execute("create schema if not exists steps")
    definitions = macros | {name: f"create view {name} as {sql}" for name, sql in views.items()}
    # In one call, since each would wait for Python's lock while another thread scores a run.
    store.execute("\n;".join(definitions[name] for name in _in_order_of_need(definitions)))
    store.execute(";".join(_commenting(store, views)))
    names = f"views = {[*views]}, macros = {[*macros]}"
    store.execute(f"update base.installed set digest = '{_digest()}', {names}")


def _checking_ids(macro: str) -> str:
    """Make a table macro refuse an id that no scoring has, if it takes any."""
    head, body = re.split(r"(?<=\) as table)\s", macro, maxsplit=1)
    ids = _ID_PARAMETER.findall(head)
    if not ids:
        return macro
    listed = "ids" if ids == ["ids"] else f"[{', '.join(ids)}]"
    return f"{head} from ({body}) where _are_stored({listed})"


def _uninstall(store: Store) -> None:
    """Drop the views and macros that this or another release installed."""
    (installed,) = store.rows("from base.installed")
    for name in installed["views"]:
        store.execute(f"drop view if exists {'.'.join(map(identifier, name.split('.')))}")
    for name in installed["macros"]:
        store.execute(f"drop macro if exists {identifier(name)}")


def _by_name(folder: str) -> dict[str, str]:
    return {file.name.removesuffix(".sql"): file.read_text("utf-8") for file in scripts(folder)}


def _macro_scripts() -> list[Traversable]:
    return [script for folder in _MACRO_FOLDERS for script in scripts(f"macros/{folder}")]


def _shared_comments_file() -> Traversable:
    return files("typer_app.sql") / "columns.toml"


@cache
def _shared_comments() -> dict[str, str]:
    return tomllib.loads(_shared_comments_file().read_text("utf-8"))


def _digest() -> str:
    """Hash all that is installed, so that any edit to it is installed too."""
    hashed = hashlib.sha256()
    views = scripts("views/steps") + scripts("views")
    for file in (*_macro_scripts(), *views, _shared_comments_file()):
        hashed.update(file.name.encode() + file.read_bytes())
    return hashed.hexdigest()


def _rename_analysts_namesakes(store: Store, our_names: set[str]) -> None:
    """Rename an analyst's table or view whose name a release brings, by adding `_yours`."""
    kinds = {
        row["name"]: "view" if row["table_type"] == "VIEW" else "table"
        for row in store.rows(
            "select lower(concat_ws('.', nullif(table_schema, 'main'), table_name)) as name,"
            " table_type from information_schema.tables where table_catalog = current_database()"
        )
    }
    for name in our_names & set(kinds):
        free_name = f"{name}_yours"
        while free_name in kinds:
            free_name += "_yours"
        store.execute(f"alter {kinds[name]} {name} rename to {free_name.removeprefix('steps.')}")


def _without_comments(sql: str) -> str:
    return re.sub(r"--.*", "", sql)


def _in_order_of_need(definitions: dict[str, str]) -> Iterator[str]:
    """Order the names of views and macros so that each comes after those that it uses."""
    needs = {}
    for name, sql in definitions.items():
        used = set(chain.from_iterable(_USED_NAME.findall(_without_comments(sql))))
        needs[name] = sorted(used.intersection(definitions) - {name})
    return iter(TopologicalSorter(needs).static_order())


def _commenting(store: Store, views: dict[str, str]) -> Iterator[str]:
    """Yield the statements that comment on each view, and on each documented column."""
    for name, sql in views.items():
        yield f"comment on view {name} is {literal(heading(sql))}"
    for view in store.rows(
        "select table_name as name, list(column_name) as columns from duckdb_columns()"
        " where database_name = current_database() and schema_name = 'main'"
        " and list_contains(?, table_name) group by table_name",
        [list(views)],
    ):
        name = view["name"]
        for column, comment in column_comments(views[name], view["columns"]).items():
            yield f"comment on column {name}.{identifier(column)} is {literal(comment)}"
