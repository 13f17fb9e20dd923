"""Lists, columns and tables of Python, pandas and Hugging Face as Polars data.

They are known by what they can do, so none of those libraries is imported, and pandas needs no
pyarrow.
"""

import re
from collections.abc import Iterable, Mapping, Set
from pathlib import Path
from typing import Any

import polars as pl

from typer_app.errors import ScorecardError
from typer_app.wording import shortened

_FILE_NAME = re.compile(r"[\w ./\\:-]{1,200}\.\w{1,8}", re.ASCII)
_TEXT_REMEDY = (
    "Give one string for each utterance. Decode token ids and class labels, join lists of words "
    "with spaces, and read a file with dtype=str."
)


def as_frame(table: Any) -> pl.DataFrame:
    """Turn a data frame, a Hugging Face dataset or a mapping of columns into a Polars frame."""
    if isinstance(table, pl.DataFrame | pl.LazyFrame):
        return table.lazy().collect()
    if hasattr(table, "iloc") and hasattr(table, "columns"):
        return _of_pandas(table)
    if hasattr(table, "features") and hasattr(table, "with_format"):
        return _of_dataset(table)
    try:
        if isinstance(table, Mapping):
            table = {name: _pandas_values(column) for name, column in table.items()}
        return pl.DataFrame(table, strict=False)
    except (TypeError, ValueError, pl.exceptions.PolarsError):
        raise ScorecardError(
            f"A {type(table).__name__} cannot be read as a table.",
            "Give a path, a data frame, one split of a dataset, or columns of equal length.",
        ) from None


def as_texts(what: str, given: Any) -> pl.Series:
    """Turn one string or a column into a series. `what` names it in an error."""
    if isinstance(given, pl.Series) and given.dtype == pl.String:
        return given
    if isinstance(given, str) and _FILE_NAME.fullmatch(given) and Path(given).is_file():
        cause = f"The {what} are the name of a file, {given!r}, and not its text."
        raise ScorecardError(cause, "Use Workspace().score(HYPOTHESES, reference=REFERENCES).")
    values = _values(what, given)
    if set(map(type, values)) - {str, type(None)}:
        values = [_text(what, value, row) for row, value in enumerate(values, 1)]
    return _series(what, values)


def as_labels(what: str, given: Any) -> pl.Series:
    """Turn a column of names or numbers, such as speakers' ids, into a series of text."""
    return _series(what, [None if _is_absent(v) else str(v) for v in _values(what, given)])


def _values(what: str, given: Any) -> list[Any]:
    if isinstance(given, str):
        return [given]
    # Going through these would give their keys, their bytes, or their items in any order.
    is_misleading = isinstance(given, Mapping | Set | bytes) or hasattr(given, "columns")
    if is_misleading or not isinstance(given, Iterable):
        raise ScorecardError(
            f"The {what} cannot be a {type(given).__name__}.",
            "Give a string, a list or one column. For files and tables, use Workspace().score().",
        )
    return list(_pandas_values(given))


def _pandas_values(column: Any) -> Any:
    """Give a pandas column as a list, with None for each of its kinds of absent value."""
    if not hasattr(column, "notna"):
        return column
    present = column.notna().tolist()
    return [value if ok else None for value, ok in zip(column.tolist(), present, strict=True)]


def _is_absent(value: object) -> bool:
    is_nan = isinstance(value, float) and value != value
    return value is None or is_nan or type(value).__name__ == "NAType"


def _text(what: str, value: object, row: int) -> str | None:
    if _is_absent(value):
        return None
    if not isinstance(value, str):
        cause = f"Item {row:,} of the {what} is not a string: {shortened(repr(value), 60)}"
        raise ScorecardError(cause, _TEXT_REMEDY)
    return str.__str__(value)


def _series(what: str, values: list[str | None]) -> pl.Series:
    try:
        return pl.Series(values, dtype=pl.String)
    except (UnicodeError, TypeError):
        cause = f"The {what} hold half of a character (a lone surrogate)."
        raise ScorecardError(cause, "Read the text again in its right encoding.") from None


def _of_pandas(table: Any) -> pl.DataFrame:
    named_levels = [name for name in table.index.names if name and name not in table.columns]
    if named_levels:  # as after set_index("id")
        table = table.reset_index(named_levels)
    columns: dict[str, pl.Series] = {}
    for header, column in table.items():
        if str(header) in columns:
            cause = f"Two columns of the data frame are called {str(header)!r}."
            raise ScorecardError(cause, "Rename or drop one of them.")
        values = _pandas_values(column)
        if column.dtype.kind == "f" and column.hasnans and (column.dropna() % 1 == 0).all():
            # One blank cell makes pandas turn ids such as 7 into 7.0.
            values = [value if value is None else int(value) for value in values]
        try:
            columns[str(header)] = pl.Series(values, strict=False)
        except (TypeError, ValueError, OverflowError, pl.exceptions.PolarsError):
            cause = f"The column {str(header)!r} of the data frame cannot be read."
            raise ScorecardError(cause, "Drop it, or turn it into text.") from None
    return pl.DataFrame(columns)


def _of_dataset(dataset: Any) -> pl.DataFrame:
    """Read a dataset without decoding its audio, and with the names of its class labels."""
    if not hasattr(dataset, "num_rows"):
        remedy = "Collect it first, with Dataset.from_list(list(stream))."
        raise ScorecardError("A streamed dataset cannot be read as a table.", remedy)
    table = dataset.with_format("arrow")[:].flatten()
    light = [field.name for field in table.schema if not str(field.type).endswith("binary")]
    frame = pl.DataFrame(table.select(light))
    return frame.with_columns(
        frame[header].replace_strict(dict(enumerate(feature.names)), default=None)
        for header, feature in dataset.features.items()
        if hasattr(feature, "names")
    )
