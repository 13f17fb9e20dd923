"""The sheet on which someone corrects or excludes references."""

import re
from dataclasses import dataclass
from pathlib import Path

from typer_app.errors import ScorecardError
from typer_app.readers.elements import ID_HEADERS
from typer_app.readers.review_marks import mark_of
from typer_app.readers.schema import ReadOptions
from typer_app.readers.tables.loading import read_table
from typer_app.readers.tables.text_table import TextTable
from typer_app.spreadsheet import as_typed
from typer_app.wording import listed, quoted

_HEADERS = {
    "id": ID_HEADERS,
    "reference": ("reference",),
    "corrected": ("corrected", "correction", "corrected_reference", "new_reference"),
    "exclude": ("exclude", "excluded"),
    "key": ("key",),
    "consensus": ("consensus",),
}
_YES = {"yes", "y", "x", "true", "1", "exclude", "✓", "✔", "oui", "vrai", "نعم"}
_NO = {"", "no", "n", "false", "0", "keep", "non", "faux", "لا"}
_SHORTENED_NUMBER = re.compile(r"\d(?:[.,]\d+)?E\+\d\d")
_REMEDY = "It needs an id column, and corrected or exclude. `scorecard review` writes one."


@dataclass(frozen=True)
class SheetRow:
    line: int
    id: str
    key: str  # empty on a row that was added by hand
    reference: str  # empty if the sheet does not repeat it
    corrected: str
    consensus: str  # what the systems heard, if the sheet says
    is_excluded: bool


def read_review_sheet(path: Path, encoding: str | None) -> list[SheetRow]:
    try:
        table = read_table(path, _HEADERS, ReadOptions(encoding=encoding))
    except ScorecardError as error:
        if "--column" not in error.remedy:  # an option that `revise` does not have
            raise
        raise ScorecardError(error.cause, _REMEDY, path=error.path) from None
    headers = {name: table.find(spellings) for name, spellings in _HEADERS.items()}
    # A misspelled heading must not make the decisions under it vanish.
    needed = ["id", "corrected", "exclude"] if headers["key"] else ["id"]
    absent = [name for name in needed if not headers[name]]
    if absent or not (headers["reference"] or headers["corrected"] or headers["exclude"]):
        cause = f"it has no {(absent or ['corrected'])[0]} column"
        cause += f"; its columns are {listed(table.frame.columns)}"
        raise ScorecardError(cause, _REMEDY, path=table.name)
    columns = {
        name: table.cells(header).fill_null("") if header else [""] * table.frame.height
        for name, header in headers.items()
    }
    return [
        _row(table, at, **{name: as_typed(cells[at]).strip() for name, cells in columns.items()})
        for at in range(table.frame.height)
    ]


def _row(table: TextTable, at: int, *, key: str, exclude: str, **texts: str) -> SheetRow:
    is_excluded = exclude.lower() in _YES
    if not (is_excluded or exclude.lower() in _NO or _is_filler(exclude)):
        remedy = "Write yes to take the utterance out of the test set, or leave the cell empty."
        raise table.error(at, f"under exclude, {quoted(exclude)} says neither yes nor no", remedy)
    if _SHORTENED_NUMBER.fullmatch(texts["corrected"]):
        cause = f"a spreadsheet has shortened the correction to {texts['corrected']}"
        raise table.error(at, cause, "Format the cell as text and type it again.")
    return SheetRow(line=table.lines[at], key=key.lower(), is_excluded=is_excluded, **texts)


def _is_filler(cell: str) -> bool:
    """Tell a dash or n/a from any other sign, which under exclude may well mean yes."""
    return not cell.strip("-–—_./ ") or (any(map(str.isalpha, cell)) and mark_of(cell) == "blank")
