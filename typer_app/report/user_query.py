"""The rows of an analyst's own query, as a table."""

import polars as pl

from typer_app.messages import message
from typer_app.report.section import Cell, Column, Record, Table


def query_table(frame: pl.DataFrame) -> Table:
    """Show a frame under its own column names, with numbers to the right."""
    columns = [_column(name, kind) for name, kind in frame.schema.items()]
    return Table.of_rows(message("Result"), frame.iter_rows(named=True), columns)


def _column(name: str, kind: pl.DataType) -> Column:
    def cell(row: Record) -> Cell:
        return Cell(_as_text(row[name]))

    return Column(name, cell, "number" if kind.is_numeric() else "text")


def _as_text(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.6g}" if abs(value) < 1e5 else f"{value:.1f}"
    return "NULL" if value is None else str(value)
