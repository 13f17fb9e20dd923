"""Queries whose rows were read by another query."""

from collections.abc import Iterable
from dataclasses import replace

from typer_app.store import Row, published
from typer_app.store.published import QueryResult

Table = QueryResult


class Query(published.Query):
    def sql(self, **values: object) -> str:
        return self._sql(values)

    def where(self, condition: str) -> "Query":
        return replace(self, source=f"{self.source} and {condition}")

    def holding(self, rows: Iterable[Row], **values: object) -> QueryResult:
        return self.with_rows(list(rows), **values)
