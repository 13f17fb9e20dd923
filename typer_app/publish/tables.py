"""A table's rows, the query that gives them, and their download."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from typer_app.spreadsheet import FORMULA
from typer_app.store import Row, Store
from typer_app.store.connection import literal


@dataclass(frozen=True)
class Query:
    """`source` runs from the view's name to the end of the filter, with {named} gaps."""

    name: str
    columns: str  # separated by commas; no expression holds one
    source: str
    order: str
    limit: int | None = None

    def sql(self, **values: object) -> str:
        source = self.source.format(**{name: _constant(each) for name, each in values.items()})
        limit = f"\nlimit {self.limit}" * (self.limit is not None)
        return f"select {self.columns}\nfrom {source}\norder by {self.order}{limit}"

    def where(self, condition: str) -> "Query":
        return replace(self, source=f"{self.source} and {condition}")

    def holding(self, rows: Iterable[Row], **values: object) -> "Table":
        """For rows that were read already, perhaps with more columns."""
        fields = [column.split()[-1] for column in self.columns.split(",")]
        return Table(self.name, self.sql(**values), fields, list(rows))

    def run(self, store: Store, **values: object) -> "Table":
        return self.holding(store.rows(self.sql(**values)), **values)


@dataclass(frozen=True)
class Table:
    name: str
    sql: str
    fields: list[str]  # the query's columns; all that a download holds
    rows: list[Row] = field(default_factory=list)

    def __bool__(self) -> bool:
        return bool(self.rows)

    def csv(self, notice: str | None) -> str:
        """A row's own notice, else the page's, goes with it wherever the file is sent."""
        notices = [row.get("notice", notice) for row in self.rows]
        text = io.StringIO()
        writer = csv.writer(text)
        writer.writerow([*self.fields, *["notice"] * any(notices)])
        for row, own in zip(self.rows, notices, strict=True):
            writer.writerow(
                map(_cell, [*(row[name] for name in self.fields), *[own] * any(notices)])
            )
        # Without the byte-order mark Excel reads Arabic and N'Ko as Windows-1252.
        return "\ufeff" + text.getvalue()


def _constant(value: object) -> str:
    if isinstance(value, int):
        return str(value)
    if isinstance(value, Sequence) and not isinstance(value, str):
        return f"({', '.join(map(_constant, value)) or 'null'})"
    return literal(value)


def _cell(value: object) -> object:
    if isinstance(value, float):
        # The last digits of a sum depend on the order in which threads finish.
        return round(value, 9) + 0
    if isinstance(value, list):
        value = " ".join(value)
    if isinstance(value, str):
        # Where the list separator is a semicolon, a cell also starts after each one.
        return re.sub(rf'(^|(?<=[;\n\r\t]))(?="*{FORMULA})', "'", value.replace("\0", "\ufffd"))
    return value
