"""The spot check's sheet: the elements that someone heard in each call."""

from collections.abc import Iterable
from pathlib import Path

import polars as pl

from typer_app.errors import ScorecardError
from typer_app.languages import canonical_language
from typer_app.readers.rows import first_row
from typer_app.readers.schema import ReadOptions
from typer_app.readers.tables.element_rows import read_element_rows
from typer_app.spreadsheet import as_csv, as_typed
from typer_app.wording import quoted

EMPTY_HEADER = ("call", "type", "element", "variants", "language", "intact")

_CALL_HEADERS = ("call", "call_id", "id", "recording", "recording_id", "file", "audio", "appel")
_YES = ("yes", "y", "x", "true", "1", "intact", "ok", "✓", "✔", "oui", "vrai", "نعم")
_NO = ("no", "n", "false", "0", "lost", "miss", "non", "faux", "لا")
_VERDICTS = dict.fromkeys(_YES, True) | dict.fromkeys(_NO, False)


def read_sheet(path: Path, options: ReadOptions) -> pl.DataFrame:
    """Gives line, call, element_type, text, variants, language and overrule."""
    rows = read_element_rows(
        path,
        options,
        "call",
        _CALL_HEADERS,
        language=("language", "lang", "langue"),
        overrule=("intact", "overrule", "overruled", "override", "verdict"),
    )
    typed = pl.col("overrule").str.to_lowercase()
    if row := first_row(rows, ~typed.is_in(list(_VERDICTS))):
        raise ScorecardError(
            f"{quoted(row['overrule'])} says neither yes nor no",
            "Write yes if the element arrived intact, no if it did not, or leave the cell empty.",
            path=path,
            line=row["line"],
        )
    languages = {label: canonical_language(label) for label in rows["language"].drop_nulls()}
    return rows.select(
        "line",
        pl.col("call").map_elements(as_typed, pl.String),
        pl.col("type").str.to_lowercase().alias("element_type"),
        "text",
        "variants",
        pl.col("language").replace(languages).forward_fill().over("call"),
        typed.replace_strict(_VERDICTS, return_dtype=pl.Boolean),
    ).drop_nulls("text")


def write_empty_sheet(path: Path, calls: Iterable[str]) -> None:
    """A header, and a row to start from for each call."""
    if path.suffix.lower() != ".csv":
        remedy = "Give it a name that ends in .csv. Once filled in, it may be saved as xlsx."
        raise ScorecardError("the empty sheet is written as CSV", remedy, path=path)
    blanks = [""] * (len(EMPTY_HEADER) - 1)
    try:
        with path.open("xb") as file:
            file.write(as_csv(EMPTY_HEADER, ([call, *blanks] for call in calls)).encode())
    except FileExistsError:
        raise ScorecardError("it already exists", "Choose another name.", path=path) from None
    except OSError as error:
        raise ScorecardError(f"it cannot be written: {error.strerror}", path=path) from None
