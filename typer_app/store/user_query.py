"""An analyst's own query, which may read anything and write nothing."""

import duckdb
import polars as pl

from typer_app.errors import ScorecardError
from typer_app.store.connection import Store, identifier

# A PIVOT counts as MULTI, because it first looks up its own columns.
_QUERIES = ("SELECT", "MULTI")


def run_query(store: Store, sql: str) -> pl.DataFrame:
    """Run one query that only reads, and give its rows as a frame."""
    try:
        statements = store.connection.extract_statements(sql)
        if len(statements) != 1 or statements[0].type.name not in _QUERIES:
            raise ScorecardError(
                "`scorecard sql` runs one query, and only reads.",
                "To keep a result use --output; to add your own tables open the file in DuckDB.",
            )
        store.execute("set autoload_known_extensions = false")
        if statements[0].type.name == "MULTI":
            # As a subquery, it cannot be the COPY of a PIVOT.
            sql = f"from ({sql.rstrip().removesuffix(';')}\n)"
        # Selecting again numbers the columns that share a name, as a join's often do.
        result = store.connection.sql(sql).select("*")
        columns = [
            f"{name}::varchar as {name}" if str(kind) == "INTERVAL" else name  # Polars lacks it
            for name, kind in zip(map(identifier, result.columns), result.types, strict=True)
        ]
        frame = pl.DataFrame(result.select(", ".join(columns)))
    except (duckdb.Error, pl.exceptions.PolarsError) as error:
        remedy = 'List the views with: scorecard sql "show tables"'
        raise ScorecardError(str(error), remedy) from None
    # DuckDB sums integers into 128 bits, which arrive as decimals.
    return frame.with_columns(
        column.cast(pl.Int64)
        for column in frame
        if column.dtype == pl.Decimal(38, 0) and (column.alias("sums").abs() < 2**63).all()
    )
