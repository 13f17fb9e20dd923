"""An analyst's own query, which may read anything and write nothing."""

import duckdb
import polars as pl

from typer_app.errors import ScorecardError
from typer_app.store.connection import Store

# A PIVOT counts as MULTI, because it first looks up its own columns.
_QUERIES = ("SELECT", "MULTI")


def run_query(store: Store, sql: str) -> pl.DataFrame:
    try:
        statements = store.connection.extract_statements(sql)
        if len(statements) != 1 or statements[0].type.name not in _QUERIES:
            raise ScorecardError(
                "`scorecard sql` runs one query, and only reads.",
                "To keep a result use --output; to add your own tables open the file in DuckDB.",
            )
        store.execute("set autoload_known_extensions = false")
        # As a subquery, the statement cannot be a COPY of a PIVOT.
        is_pivot = statements[0].type.name == "MULTI"
        frame = store.frame(f"from ({sql.rstrip().removesuffix(';')}\n)" if is_pivot else sql)
    except (duckdb.Error, pl.exceptions.PolarsError) as error:
        remedy = 'List the views with: scorecard sql "show tables"'
        raise ScorecardError(str(error), remedy) from None
    # DuckDB sums integers into 128 bits, which arrive as decimals.
    whole = [name for name, kind in frame.schema.items() if kind == pl.Decimal(38, 0)]
    return frame.cast(dict.fromkeys(whole, pl.Int64))
