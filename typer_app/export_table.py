"""A query's result as CSV, JSON or Parquet."""

import json
import tempfile
from pathlib import Path

import polars as pl
import polars.selectors as cs

from typer_app.errors import ScorecardError
from typer_app.spreadsheet import FORMULA_SIGN, guarded


def as_csv(frame: pl.DataFrame) -> str:
    """Write a frame as CSV, with an apostrophe before text that would run as a formula."""
    # Renamed meanwhile, because Polars takes a name such as `^a$` for a pattern.
    cells = pl.DataFrame([_as_cells(column.alias(str(at))) for at, column in enumerate(frame)])
    cells.columns = list(map(guarded, frame.columns))
    return cells.write_csv()


def as_json(frame: pl.DataFrame) -> str:
    """Write a frame as a JSON list of objects, with null for a number that is not finite."""
    rows = frame.with_columns(cs.decimal().cast(pl.Float64)).with_columns(
        pl.when(cs.float().is_finite()).then(cs.float())
    )
    return json.dumps(rows.to_dicts(), default=str, ensure_ascii=False, indent=2) + "\n"


def save(frame: pl.DataFrame, path: Path) -> None:
    """Save a frame in the format of the path's suffix.

    It is written aside and renamed, so the file is complete or as it was.
    """
    kind = path.suffix.lower()
    if kind not in (".csv", ".json", ".parquet"):
        raise ScorecardError("its type is unknown", "End it in .csv, .json or .parquet.", path=path)
    try:
        with tempfile.TemporaryDirectory(dir=path.parent) as aside:
            draft = Path(aside) / "result"
            if kind == ".parquet":
                frame.write_parquet(draft)
            else:
                draft.write_bytes((as_csv(frame) if kind == ".csv" else as_json(frame)).encode())
            draft.replace(path)
    except OSError as error:
        cause = f"it cannot be written: {error.strerror or error}"
        raise ScorecardError(cause, "Check the folder and the free space.", path=path) from None


def _as_cells(column: pl.Series) -> pl.Series:
    if column.dtype.is_nested() or column.dtype in (pl.Binary, pl.Duration):
        column = pl.Series(column.name, map(_as_text, column.to_list()), pl.String)
    if column.dtype not in (pl.String, pl.Categorical, pl.Enum):
        return column
    texts = column.cast(pl.String)
    suspects = texts.str.contains(FORMULA_SIGN).arg_true()
    return texts.scatter(suspects, pl.Series(map(guarded, texts[suspects]), dtype=pl.String))


def _as_text(value: object) -> str | None:
    return None if value is None else json.dumps(value, default=str, ensure_ascii=False)
