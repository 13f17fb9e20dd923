"""Read the sheets that people fill in: a review of references, and a spot check of calls."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from typer_app.errors import ScorecardError
from typer_app.languages import canonical_language
from typer_app.readers.elements import ID_HEADERS
from typer_app.readers.review_marks import mark_of
from typer_app.readers.rows import first_row
from typer_app.readers.schema import ReadOptions
from typer_app.readers.tables.elements import read_element_rows
from typer_app.readers.tables.loading import read_table
from typer_app.readers.tables.text_table import TextTable
from typer_app.spreadsheet import as_csv, as_typed, is_shortened_number, write_new_sheet
from typer_app.wording import listed, quoted

_YES = ("yes", "y", "x", "true", "1", "✓", "✔", "oui", "vrai", "نعم")
_NO = ("no", "n", "false", "0", "non", "faux", "لا")
_EXCLUDES, _KEEPS = (*_YES, "exclude"), (*_NO, "keep", "")
_INTACT, _LOST = (*_YES, "intact", "ok"), (*_NO, "lost", "miss")

_REVIEW_HEADERS = {
    "id": ID_HEADERS,
    "reference": ("reference",),
    "corrected": ("corrected", "correction", "corrected_reference", "new_reference"),
    "exclude": ("exclude", "excluded"),
    "key": ("key",),
    "consensus": ("consensus",),
}
_REVIEW_REMEDY = "It needs an id column, and corrected or exclude. `scorecard review` writes one."

_SPOT_COLUMNS = ("call", "type", "element", "variants", "language", "intact")

_CALL_HEADERS = ("call", "call_id", "id", "recording", "recording_id", "file", "audio", "appel")
_VERDICTS = dict.fromkeys(_INTACT, True) | dict.fromkeys(_LOST, False)


@dataclass(frozen=True)
class ReviewRow:
    """One utterance's row of a review sheet, as it was filled in."""

    line: int
    id: str
    key: str  # empty on a row that was added by hand
    reference: str  # empty if the sheet does not repeat it
    corrected: str
    consensus: str  # what the systems heard, if the sheet says
    is_excluded: bool


def read_review_sheet(path: Path, encoding: str | None) -> list[ReviewRow]:
    """Read the sheet on which someone corrects or excludes references."""
    table = read_table(path, _REVIEW_HEADERS, ReadOptions(encoding=encoding), _REVIEW_REMEDY)
    headers = {name: table.find(spellings) for name, spellings in _REVIEW_HEADERS.items()}
    # A misspelled heading must not make the decisions under it vanish.
    needed = ["id", "corrected", "exclude"] if headers["key"] else ["id"]
    absent = [name for name in needed if not headers[name]]
    if absent or not (headers["reference"] or headers["corrected"] or headers["exclude"]):
        cause = f"it has no {(absent or ['corrected'])[0]} column"
        cause += f"; its columns are {listed(table.frame.columns)}"
        raise ScorecardError(cause, _REVIEW_REMEDY, path=table.name)
    columns = {
        name: table.cells(header).fill_null("") if header else [""] * table.frame.height
        for name, header in headers.items()
    }
    return [
        _review_row(
            table, at, **{name: as_typed(cells[at]).strip() for name, cells in columns.items()}
        )
        for at in range(table.frame.height)
    ]


def _review_row(table: TextTable, at: int, *, key: str, exclude: str, **texts: str) -> ReviewRow:
    is_excluded = exclude.lower() in _EXCLUDES
    if not (is_excluded or exclude.lower() in _KEEPS or _is_filler(exclude)):
        remedy = "Write yes to take the utterance out of the test set, or leave the cell empty."
        raise table.error(at, f"under exclude, {quoted(exclude)} says neither yes nor no", remedy)
    if is_shortened_number(texts["corrected"]):
        cause = f"a spreadsheet has shortened the correction to {texts['corrected']}"
        raise table.error(at, cause, "Format the cell as text and type it again.")
    return ReviewRow(line=table.lines[at], key=key.lower(), is_excluded=is_excluded, **texts)


def _is_filler(cell: str) -> bool:
    """Tell a dash or n/a from any other sign, which under exclude may well mean yes."""
    return not cell.strip("-–—_./ ") or (any(map(str.isalpha, cell)) and mark_of(cell) == "blank")


def read_spot_sheet(path: Path, options: ReadOptions) -> pl.DataFrame:
    """Read the elements that someone heard in each call.

    The columns are line, call, element_type, text, variants, language and overrule.
    """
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


def write_spot_sheet(path: Path, calls: Iterable[str]) -> None:
    """Write a header, and a row to start from for each call."""
    if path.suffix.lower() != ".csv":
        remedy = "Give it a name that ends in .csv. Once filled in, it may be saved as xlsx."
        raise ScorecardError("the empty sheet is written as CSV", remedy, path=path)
    blanks = [""] * (len(_SPOT_COLUMNS) - 1)
    rows = ([call, *blanks] for call in calls)
    write_new_sheet(path, as_csv(_SPOT_COLUMNS, rows), "Choose another name.")
