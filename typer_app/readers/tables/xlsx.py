"""Excel workbooks as tables of text."""

import zipfile
import zlib
from string import ascii_letters, digits
from xml.parsers.expat import ExpatError, ParserCreate

import polars as pl

from typer_app.readers.files import File
from typer_app.readers.headers import (
    HEADER_SEARCH_ROWS,
    ExpectedHeaders,
    column_names,
    find_header,
    title_notes,
)
from typer_app.readers.limits import MAX_CELLS, check_size
from typer_app.readers.tables.text_table import TextTable
from typer_app.wording import listed, quoted

_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError, ExpatError)


def read_xlsx(file: File, expected: ExpectedHeaders) -> TextTable:
    """Read the one sheet of a workbook that has the most expected headers."""
    name = str(file.path)
    sheets, errors = _sheets(file)
    heads = {title: sheet.head(HEADER_SEARCH_ROWS).rows() for title, sheet in sheets.items()}
    counts = {title: max(map(expected.count, rows), default=0) for title, rows in heads.items()}
    best = [title for title, count in counts.items() if count == max(counts.values())]
    if not best:
        raise file.error("it is empty")
    if len(best) > 1:
        raise file.error(
            f"the table could be on any of the sheets {listed(best)}",
            "Save each sheet that you want as a file of its own.",
        )
    sheet, rows = sheets[best[0]], heads[best[0]]
    header = find_header(name, rows, expected)
    above = 0 if header is None else header + 1
    cells = [""] * sheet.width if header is None else rows[header]
    body = sheet[above:]
    body.columns = column_names(name, cells, above)
    notes = title_notes(name, rows[: header or 0])
    if len(sheets) > 1:
        notes += (f"{name}: only the sheet {quoted(best[0])} was read.",)
    if errors:
        notes += (f"{name}: cells that hold errors count as empty: {listed(errors, 5)}.",)
    return TextTable(
        body, pl.int_range(above + 1, sheet.height + 1, eager=True), name, "xlsx", notes
    )


def _sheets(file: File) -> tuple[dict[str, pl.DataFrame], list[str]]:
    """Give the filled sheets by title, and the cells that hold errors."""
    import fastexcel

    try:
        errors = _error_cells(file)
        book = fastexcel.read_excel(file.content)
        sheets = {
            title: book.load_sheet(title, header_row=None, skip_rows=0, dtypes="string").to_polars()
            for title in book.sheet_names
        }
    except (fastexcel.FastExcelError, *_DAMAGE):
        cause = "it is not a readable xlsx workbook"
        raise file.error(cause, "Save it again as xlsx or CSV. Unpack a zip archive.") from None
    return {
        name: sheet.fill_null("") for name, sheet in sheets.items() if not sheet.is_empty()
    }, errors


def _error_cells(file: File) -> list[str]:
    """List the cells with an error such as #NAME?, and refuse a sheet that spans too many.

    The library gives such cells as empty ones. It also holds a sheet as a full grid, so one
    far-off cell could take all the memory.
    """
    errors: list[str] = []
    cells: list[str] = []

    def visit(tag: str, attributes: dict[str, str]) -> None:
        if tag.rpartition(":")[2] == "c" and "r" in attributes:
            cells.append(attributes["r"])
            if attributes.get("t") == "e":
                errors.append(attributes["r"])

    with zipfile.ZipFile(file.path) as archive:
        check_size(file.path, sum(member.file_size for member in archive.infolist()))
        for member in archive.namelist():
            if not member.endswith(".xml") or "sharedStrings" in member:
                continue
            cells.clear()
            parser = ParserCreate()
            parser.StartElementHandler = visit
            parser.Parse(archive.read(member), True)
            rows = max((int(cell.lstrip(ascii_letters)) for cell in cells), default=0)
            columns = {cell.rstrip(digits) for cell in cells}
            if rows * max(map(_column_number, columns), default=0) > MAX_CELLS:
                raise file.error(
                    f"a sheet spans more than {MAX_CELLS:,} cells",
                    "Delete stray cells far from the table, or save it as CSV.",
                )
    return errors


def _column_number(letters: str) -> int:
    return sum((int(letter, 36) - 9) * 26**place for place, letter in enumerate(letters[::-1][:9]))
