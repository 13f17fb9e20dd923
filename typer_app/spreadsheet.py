"""CSV in which text stays text when a spreadsheet opens it."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from typer_app.errors import ScorecardError

# A spreadsheet runs a cell that starts with one of these, unless an apostrophe comes first.
FORMULA_SIGN = r"[=+\-@]"
# Where the list separator is a semicolon, a cell also starts after each one.
_CELL_START = r"(?:^|(?<=[;\n\r\t]))"
_FORMULA_AHEAD = rf"""(?=["'\s]*{FORMULA_SIGN})"""
_BEFORE_FORMULA = re.compile(_CELL_START + _FORMULA_AHEAD)
_SHORTENED_NUMBER = re.compile(r"\d(?:[.,]\d+)?E\+\d\d")


def as_csv(fields: Sequence[str], rows: Iterable[Iterable[object]]) -> str:
    """Write the text of a whole CSV file, to be saved as UTF-8."""
    text = io.StringIO()
    csv.writer(text).writerows(map(_cell, row) for row in (fields, *rows))
    # Without the byte-order mark Excel reads Arabic and N'Ko as Windows-1252.
    return "\ufeff" + text.getvalue()


def write_new_sheet(path: Path, text: str, remedy_if_taken: str) -> None:
    """Save a sheet for someone to fill in, but never over a file that may hold their work."""
    try:
        with path.open("xb") as file:
            file.write(text.encode())
    except FileExistsError:
        raise ScorecardError("it already exists", remedy_if_taken, path=path) from None
    except OSError as error:
        raise ScorecardError(f"it cannot be written: {error.strerror}", path=path) from None


def is_shortened_number(cell: str) -> bool:
    """Tell whether a spreadsheet has turned a long number into something like 4.11E+15."""
    return _SHORTENED_NUMBER.fullmatch(cell) is not None


def guarded(text: str) -> str:
    """Put an apostrophe before whatever a spreadsheet would run as a formula."""
    return _BEFORE_FORMULA.sub("'", text)


def as_typed(cell: str) -> str:
    """Give the text of a cell that `as_csv` wrote, without the apostrophes that guarded it."""
    return re.sub(f"{_CELL_START}'{_FORMULA_AHEAD}", "", cell)


def _cell(value: object) -> object:
    if isinstance(value, float):
        # The last digits of a sum depend on the order in which threads finish.
        return round(value, 9) + 0
    if isinstance(value, list):
        value = " ".join(map(str, value))
    if isinstance(value, str):
        return guarded(value.replace("\0", "\ufffd"))
    return value
