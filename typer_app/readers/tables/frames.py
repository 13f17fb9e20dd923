"""Parquet files and data frames as tables of text."""

import json

import polars as pl

from typer_app.errors import ScorecardError
from typer_app.readers.files import File
from typer_app.readers.limits import check_columns
from typer_app.readers.tables.text_table import TextTable
from typer_app.wording import quoted

FRAME_NAME = "the data frame"


def read_parquet(file: File) -> TextTable:
    try:
        with file.path.open("rb") as stream:
            scan = pl.scan_parquet(stream)
            frame = scan.select(_text_columns(scan.collect_schema())).collect()
            stream.seek(0)
            metadata = pl.read_parquet_metadata(stream)
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError):
        raise file.error("it is not a readable Parquet file", "Write it again.") from None
    labels = _class_labels(metadata.get("huggingface", ""))
    named = (frame[header].replace(labels[header]) for header in labels if header in frame)
    return _table(frame.with_columns(named), str(file.path), "parquet")


def _class_labels(metadata: str) -> dict[str, dict[str, str | None]]:
    """Give the names of Hugging Face's class labels, stored as an index or -1 for none."""
    try:
        return {
            header: {"-1": None} | {str(at): str(name) for at, name in enumerate(kind["names"])}
            for header, kind in json.loads(metadata)["info"]["features"].items()
            if "names" in kind
        }
    except (AttributeError, KeyError, TypeError, ValueError):
        return {}


def read_frame(frame: pl.DataFrame) -> TextTable:
    try:
        return _table(frame.select(_text_columns(frame.schema)), FRAME_NAME, "data frame")
    except pl.exceptions.PolarsError as error:
        cause = f"a column of the data frame cannot be read as text: {quoted(str(error))}"
        raise ScorecardError(cause, "Drop it, or cast it to String.") from None


def _table(frame: pl.DataFrame, name: str, format_name: str) -> TextTable:
    check_columns(name, frame.width)
    return TextTable(frame, pl.int_range(1, frame.height + 1, eager=True), name, format_name)


def _text_columns(schema: pl.Schema) -> list[pl.Expr]:
    return [
        column
        for index, (name, dtype) in enumerate(schema.items())
        for column in _as_text(pl.nth(index), name, dtype)
    ]


def _as_text(column: pl.Expr, name: str, dtype: pl.DataType) -> list[pl.Expr]:
    """Turn a column into text: a struct's fields become `struct.field`, and a list JSON.

    Audio is left out.
    """
    if isinstance(dtype, pl.Struct):
        return [
            text
            for index, (field, inner) in enumerate(pl.Schema(dtype.to_schema()).items())
            for text in _as_text(column.struct[index], f"{name}.{field}", inner)
        ]
    if isinstance(dtype, pl.List | pl.Array):
        if dtype.inner.is_float() or dtype.inner == pl.Binary:
            return []
        encoded = pl.struct(v=column).struct.json_encode().str.slice(len('{"v":')).str.head(-1)
        return [pl.when(column.is_not_null()).then(encoded).alias(name)]
    if dtype == pl.Binary:
        return []
    if dtype == pl.Duration:
        column = column.dt.total_microseconds() / 1e6
    elif dtype.is_float():
        column = column.fill_nan(None)
    return [column.cast(pl.String).alias(name)]
