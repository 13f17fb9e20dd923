"""Excel workbooks as tables of text."""

import re
import zipfile
import zlib

import polars as pl

from typer_app.readers.files import File
from typer_app.readers.limits import MAX_CELLS, check_unpacked
from typer_app.readers.rows import TextTable
from typer_app.readers.tables.headers import (
    HEADER_SEARCH_ROWS,
    Wanted,
    column_names,
    find_header,
    title_notes,
)
from typer_app.wording import listed, quoted

_CELL_ADDRESS = re.compile(rb"""<(?:\w+:)?c\s[^<>]*?\br=["']([A-Za-z]+)(\d{1,18})["'][^<>/]*>""")
_ERROR_CELL = re.compile(rb'<c r="([A-Z]+\d+)"[^<>]* t="e"')
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)


def read_xlsx(file: File, wanted: Wanted) -> TextTable:
    name = str(file.path)
    sheets = _sheets(file)
    heads = {title: sheet.head(HEADER_SEARCH_ROWS).rows() for title, sheet in sheets.items()}
    counts = {title: max(map(wanted.count, rows), default=0) for title, rows in heads.items()}
    best = [title for title, count in counts.items() if count == max(counts.values())]
    if not best:
        raise file.error("it is empty")
    if len(best) > 1:
        raise file.error(
            f"the table could be on any of the sheets {listed(best)}",
            "Save each sheet that you want as a file of its own.",
        )
    sheet, rows = sheets[best[0]], heads[best[0]]
    header = find_header(name, rows, wanted)
    above = 0 if header is None else header + 1
    cells = [""] * sheet.width if header is None else rows[header]
    body = sheet[above:]
    body.columns = column_names(name, cells, above)
    notes = title_notes(name, rows[: header or 0])
    if len(sheets) > 1:
        notes += (f"{name}: only the sheet {quoted(best[0])} was read.",)
    notes += _error_notes(file)
    return TextTable(
        body, pl.int_range(above + 1, sheet.height + 1, eager=True), name, "xlsx", notes
    )


def _sheets(file: File) -> dict[str, pl.DataFrame]:
    import fastexcel

    try:
        _check_size(file)
        book = fastexcel.read_excel(file.path.read_bytes())
        sheets = {
            title: book.load_sheet(title, header_row=None, skip_rows=0, dtypes="string").to_polars()
            for title in book.sheet_names
        }
    except (fastexcel.FastExcelError, *_DAMAGE):
        cause = "it is not a readable xlsx workbook"
        raise file.error(cause, "Save it again as xlsx or CSV. Unpack a zip archive.") from None
    return {title: sheet.fill_null("") for title, sheet in sheets.items() if not sheet.is_empty()}


def _error_notes(file: File) -> tuple[str, ...]:
    """The library gives a cell such as #NAME? as an empty one."""
    with zipfile.ZipFile(file.path) as archive:
        sheets = (archive.read(name) for name in archive.namelist() if "worksheets/" in name)
        cells = [cell.decode() for sheet in sheets for cell in _ERROR_CELL.findall(sheet)]
    note = (
        f"{file.path}: {len(cells):,} cell(s) hold errors and count as empty: {listed(cells, 5)}."
    )
    return (note,) if cells else ()


def _check_size(file: File) -> None:
    """A sheet is held as a full grid, so one far-off cell could take all the memory."""
    with zipfile.ZipFile(file.path) as archive:
        check_unpacked(file.path, sum(member.file_size for member in archive.infolist()))
        for member in archive.infolist():
            columns, rows = set(), 0
            for cell in _CELL_ADDRESS.finditer(archive.read(member)):
                columns.add(cell[1].upper())
                rows = max(rows, int(cell[2]))
            if rows * max(map(_column_number, columns), default=0) > MAX_CELLS:
                raise file.error(
                    f"a sheet spans more than {MAX_CELLS:,} cells",
                    "Delete stray cells far from the table, or save it as CSV.",
                )


def _column_number(letters: bytes) -> int:
    return sum(
        (letter - ord("A") + 1) * 26**place for place, letter in enumerate(letters[::-1][:9])
    )
