"""Queries that readers see, each with its download and its SQL, and statements that they do not."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from string import Template

from typer_app.store.connection import Row, Store, Typed, as_records, literal
from typer_app.store.schema import statement


@dataclass(frozen=True)
class QueryResult:
    """The rows of a table, with the SQL that is printed under it."""

    name: str  # of its download
    sql: str
    fields: list[str]  # the columns that `sql` gives
    rows: list[Row] = field(default_factory=list)

    def __bool__(self) -> bool:
        return bool(self.rows)

    def records(self, kind: type[Typed]) -> list[Typed]:
        return as_records(kind, self.rows)


@dataclass(frozen=True)
class Query:
    """The SQL behind a table. It names only documented views and macros, and leaves no ties."""

    name: str
    columns: str  # separated by commas; no expression holds one
    source: str  # from the view's name to the end of the filter, with {named} placeholders
    order: str
    limit: int | None = None
    unlisted: str = ""  # more columns, read for sentences and links but not published

    def where(self, condition: str) -> "Query":
        """Add a condition to the filter that the source ends with."""
        return replace(self, source=f"{self.source} and {condition}")

    def run(self, store: Store, **values: object) -> QueryResult:
        """Run the query with these values in its placeholders."""
        return self.with_rows(store.rows(self._with_unlisted()._sql(values)), **values)

    def run_by(
        self, store: Store, column: str, keys: Iterable[str], **values: object
    ) -> dict[str, QueryResult]:
        """Give the result of `where column = key` for each key, from one pass over the view."""
        source = self.source
        if self.limit is not None:
            source += f" qualify row_number() over (partition by {column} order by {self.order})"
            source += f" <= {self.limit}"
        whole = replace(self._with_unlisted(column), source=source, limit=None)
        rows_by_key = defaultdict(list)
        for row in store.rows(whole._sql(values)):
            rows_by_key[row[column]].append(row)
        of_key = self.where(f"{column} = {{key}}")
        return {key: of_key.with_rows(rows_by_key[key], **values, key=key) for key in keys}

    def with_rows(self, rows: list[Row], **values: object) -> QueryResult:
        """Make a result of rows that were read from the same view before, in this order."""
        fields = [column.split()[-1].strip('"') for column in self.columns.split(",")]
        return QueryResult(self.name, self._sql(values), fields, rows)

    def _with_unlisted(self, *more: str) -> "Query":
        return replace(self, columns=", ".join(filter(None, [self.columns, self.unlisted, *more])))

    def _sql(self, values: Row) -> str:
        source = self.source.format(**{name: _constant(value) for name, value in values.items()})
        limit = "" if self.limit is None else f"\nlimit {self.limit}"
        return f"select {self.columns}\nfrom {source}\norder by {self.order}{limit}"


def filled(sql: str, **values: object) -> str:
    """Put each value in place of its `$name`. A sequence becomes a list.

    Unlike with DuckDB's parameters, the SQL may leave some of the values unused."""
    constants = {}
    for name, value in values.items():
        if isinstance(value, Sequence) and not isinstance(value, str):
            constants[name] = f"[{', '.join(map(_constant, value))}]"
        else:
            constants[name] = _constant(value)
    return Template(sql).substitute(constants)


def run_statement(store: Store, name: str, /, **values: object) -> list[Row]:
    """Run a file of sql/statements with these values."""
    return store.rows(filled(statement(name), **values))


def _constant(value: object) -> str:
    """Write a value as SQL. A sequence is written in round brackets, for `in`."""
    if value is None:
        return "null"
    if isinstance(value, int | float):
        return str(value).lower()
    if isinstance(value, Sequence) and not isinstance(value, str):
        return f"({', '.join(map(_constant, value)) or 'null'})"
    return literal(value)
