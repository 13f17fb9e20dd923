"""An open store: rows and frames out, rows and frames in."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypeVar, cast

import duckdb

if TYPE_CHECKING:
    import polars as pl

Row = dict[str, Any]
Typed = TypeVar("Typed", bound=Mapping[str, object])
Parameters = Sequence[object]
_ROW_GROUP = 122_880  # the rows that DuckDB must hold at once
_FEW_ROWS = 20_000  # below this, changing settings takes longer than it saves
_SENTENCE_TABLES = ("utterances", "hypotheses", "aligned")


def identifier(name: str) -> str:
    """Quote a name for SQL."""
    return '"' + name.replace('"', '""') + '"'


def literal(text: object) -> str:
    """Quote a text for SQL, for the few statements that take no parameters."""
    return "'" + str(text).replace("'", "''") + "'"


def as_records(kind: type[Typed], rows: list[Row]) -> list[Typed]:
    """Type the rows of one query as a TypedDict, whose keys it must give. It may give more."""
    if rows and (absent := cast("Any", kind).__required_keys__ - rows[0].keys()):
        raise TypeError(f"the query gives no {', '.join(sorted(absent))} for {kind.__name__}")
    return cast("list[Typed]", rows)


class _ArrowStream:
    """Shows DuckDB only a frame's stream; given the frame itself, it would want pyarrow."""

    def __init__(self, frame: pl.DataFrame) -> None:
        self.__arrow_c_stream__ = frame.__arrow_c_stream__


class Store:
    """An open connection to a store."""

    def __init__(self, connection: duckdb.DuckDBPyConnection) -> None:
        self.connection = connection

    def execute(self, sql: str, parameters: Parameters = ()) -> None:
        self.connection.execute(sql, parameters)

    def prepare(self, sql: str) -> None:
        """Run a statement whose only purpose is to make later queries quicker."""
        self.execute(sql)

    def rows(self, sql: str, parameters: Parameters = ()) -> list[Row]:
        result = self.connection.execute(sql, parameters)
        names = [column[0] for column in result.description]
        return [dict(zip(names, values, strict=True)) for values in result.fetchall()]

    def records(self, kind: type[Typed], sql: str, parameters: Parameters = ()) -> list[Typed]:
        """Run a query and give its rows as a TypedDict."""
        return as_records(kind, self.rows(sql, parameters))

    def row(self, sql: str, parameters: Parameters = ()) -> Row | None:
        """Run a query and give its first row, if it has one."""
        return next(iter(self.rows(sql, parameters)), None)

    def values(self, sql: str, parameters: Parameters = ()) -> list[Any]:
        """Run a query and give its first column."""
        return [values[0] for values in self.connection.execute(sql, parameters).fetchall()]

    def frame(self, sql: str, parameters: Parameters = ()) -> pl.DataFrame:
        import polars as pl

        return pl.DataFrame(self.connection.sql(sql, params=parameters))

    def next_id(self) -> int:
        """Take a new id. All tables share one counter, so ids tell what came first."""
        return int(self.values("update base.store set last_id = last_id + 1 returning last_id")[0])

    def insert(self, table: str, **row: object) -> None:
        """Add one row to a table of the schema `base`."""
        names, marks = ", ".join(map(identifier, row)), ", ".join("?" * len(row))
        self.execute(f"insert into base.{table} ({names}) values ({marks})", list(row.values()))

    def append(self, table: str, frame: pl.DataFrame, **ids: int) -> None:
        """Add the frame's rows by column name, each with these ids."""
        if frame.is_empty():
            return
        constants = "".join(f", {value:d} as {name}" for name, value in ids.items())
        self.connection.register("incoming", _ArrowStream(frame))
        insert = f"insert into base.{table} by name select *{constants} from incoming"
        if frame.height < _FEW_ROWS:
            self.execute(insert)
        else:
            self._insert_many(insert, table, frame)
        self.connection.unregister("incoming")

    def _insert_many(self, insert: str, table: str, frame: pl.DataFrame) -> None:
        # Without a limit, DuckDB keeps a copy of every block that it has written.
        largest = max((part.estimated_size() for part in frame.iter_slices(_ROW_GROUP)), default=0)
        self.execute(f"set memory_limit = '{250 + 5 * largest / 1e6:.0f}MB'; set threads = 2")
        if table in _SENTENCE_TABLES:
            # Sentences seldom repeat, and trying a dictionary on them takes a third of the write.
            self.execute("set disabled_compression_methods = 'dictionary'")
        self.execute(insert)
        self.execute("reset memory_limit; reset threads; reset disabled_compression_methods")
