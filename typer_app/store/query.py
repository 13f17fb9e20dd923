"""Queries that readers see: each gives a table, its download and the SQL printed under it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from typer_app.store.connection import Row, Store, Typed, as_records, literal


@dataclass(frozen=True)
class QueryResult:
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
    """It may name only documented views and macros, and its order must leave no ties."""

    name: str
    columns: str  # separated by commas; no expression holds one
    source: str  # from the view's name to the end of the filter, with {named} gaps
    order: str
    limit: int | None = None
    unlisted: str = ""  # more columns, read for sentences and links but not published

    def where(self, condition: str) -> "Query":
        return replace(self, source=f"{self.source} and {condition}")

    def run(self, store: Store, **values: object) -> QueryResult:
        return self.with_rows(store.rows(self._with_unlisted()._sql(values)), **values)

    def run_by(
        self, store: Store, column: str, keys: Iterable[str], **values: object
    ) -> dict[str, QueryResult]:
        """The result of `where column = key` for each key, from a single pass over the view."""
        source = self.source
        if self.limit is not None:
            source += f" qualify row_number() over (partition by {column} order by {self.order})"
            source += f" <= {self.limit}"
        whole = replace(self._with_unlisted(column), source=source, limit=None)
        found = defaultdict(list)
        for row in store.rows(whole._sql(values)):
            found[row[column]].append(row)
        one = self.where(f"{column} = {{key}}")
        return {key: one.with_rows(found[key], **values, key=key) for key in keys}

    def with_rows(self, rows: list[Row], **values: object) -> QueryResult:
        """For rows that were read from the same view before, in this order, and kept."""
        fields = [column.split()[-1].strip('"') for column in self.columns.split(",")]
        return QueryResult(self.name, self._sql(values), fields, rows)

    def _with_unlisted(self, *more: str) -> "Query":
        return replace(self, columns=", ".join(filter(None, [self.columns, self.unlisted, *more])))

    def _sql(self, values: Row) -> str:
        source = self.source.format(**{name: _constant(each) for name, each in values.items()})
        limit = f"\nlimit {self.limit}" * (self.limit is not None)
        return f"select {self.columns}\nfrom {source}\norder by {self.order}{limit}"


def _constant(value: object) -> str:
    """A sequence is written in round brackets, for `in`."""
    if value is None:
        return "null"
    if isinstance(value, int | float):
        return str(value).lower()
    if isinstance(value, Sequence) and not isinstance(value, str):
        return f"({', '.join(map(_constant, value)) or 'null'})"
    return literal(value)
