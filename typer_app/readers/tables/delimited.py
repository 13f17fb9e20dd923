"""CSV and TSV files as tables of text, with any of the usual separators."""

import csv
import re
from collections.abc import Iterator, Sequence
from itertools import islice

import polars as pl

from typer_app.readers.files import File
from typer_app.readers.headers import (
    HEADER_SEARCH_ROWS,
    ExpectedHeaders,
    column_names,
    find_header,
    title_notes,
)
from typer_app.readers.limits import MAX_LINE_BYTES
from typer_app.readers.tables.text_table import NumberedRecord, TextTable, text_columns
from typer_app.small_files import SEPARATORS, cells_of, separator_of
from typer_app.wording import counted

_QUOTED = r'"(?:[^"]|"")*"'
_QUOTING_REMEDY = 'Put the whole cell in quotes and double the quotes inside it ("").'

csv.field_size_limit(MAX_LINE_BYTES)


def head_rows(file: File, expected: ExpectedHeaders) -> tuple[str, list[list[str]]]:
    """Give the separator that best splits the first lines, and those lines split by it."""
    lines = [line.replace("\r", " ") for line in file.head[:HEADER_SEARCH_ROWS]]
    separator = separator_of(
        lines, ",;\t|" if file.suffix == ".csv" else SEPARATORS, expected.count
    )
    return separator, [cells_of(line, separator) for line in lines]


def read_delimited(file: File, expected: ExpectedHeaders) -> TextTable:
    name = str(file.path)
    separator, rows = head_rows(file, expected)
    header = find_header(name, rows, expected)
    above = 0 if header is None else header + 1
    cells = [""] * len(next(filter(None, rows), [])) if header is None else rows[header]
    names = column_names(name, cells, above or None)
    unquoted = separator == "\t" and (header is None or '"' not in file.head[header])
    if (frame := _plain_rows(file, above, separator, names, unquoted)) is not None:
        lines = pl.int_range(above + 1, above + 1 + frame.height, eager=True)
    else:
        frame, lines = text_columns(name, _records(file, above, separator, names))
    notes = file.notes + title_notes(name, rows[: header or 0])
    return TextTable(frame, lines, name, "tsv" if separator == "\t" else "csv", notes)


def _plain_rows(
    file: File, above: int, separator: str, names: list[str], unquoted: bool
) -> pl.DataFrame | None:
    """Read the rows with Polars, or give None unless every line is one whole row.

    This is the fast path of `_records`. Polars is three times as fast as Python's parser, but pads
    short rows and merges others without a word.
    """
    mark = re.escape(separator)
    cell = r"[^\t\r]*" if unquoted else rf'(?:{_QUOTED}|[^"\r {mark}][^"\r{mark}]*|)'
    row = rf"^(?:{cell}(?:{mark}{cell}){{{len(names) - 1}}})?$"
    # A first row of our own keeps Polars from judging the file by a blank one.
    body = b"".join(file.utf8.split(b"\n", above)[above:])
    data = separator.join("-" * len(names)).encode() + b"\n" + body
    if not pl.read_lines(data).to_series().str.contains(row).all():
        return None
    frame = pl.read_csv(
        data,
        has_header=False,
        separator=separator,
        quote_char=None if unquoted else '"',
        schema=dict.fromkeys(names, pl.String),
        empty_string_is_null=False,
    )[1:].fill_null("")
    return _unwrapped(frame) if unquoted else frame


def _records(file: File, above: int, separator: str, names: list[str]) -> Iterator[NumberedRecord]:
    """Read the rows with Python's parser, and name the line of any that is malformed."""
    body = [f"{line}\n" for _, line in islice(file.lines(), above, None)]
    reader = csv.reader(body, delimiter=separator, skipinitialspace=True, strict=True)
    width, done = len(names), 0
    try:
        for cells in reader:
            number, first, done = above + done + 1, done, reader.line_num
            merged = done - first > 1 and _merged_rows(body[first:done], separator, width)
            if merged and not _is_prose(body[first + 1 : done], body, separator):
                cause = f"a quote opens here and takes in {counted(merged, 'more row')}"
                raise file.error(cause, _QUOTING_REMEDY, number)
            cells = cells if "".join(cells).strip() else [""] * width
            if len(cells) < width or "".join(cells[width:]).strip():
                raise file.error(
                    f"the row has {counted(len(cells), 'cell')} where {width} were expected",
                    f"Give every row all its cells; quote any that holds {separator!r}.",
                    number,
                )
            yield number, dict(zip(names, cells, strict=False))
    except csv.Error:
        cause = "a cell has an unpaired quote, text after its closing quote or a stray line break"
        raise file.error(cause, _QUOTING_REMEDY, above + done + 1) from None


def _unwrapped(frame: pl.DataFrame) -> pl.DataFrame:
    """Unquote the cells of a TSV that were evidently escaped as in a CSV.

    Any other quote is part of the text.
    """
    cells = [pl.nth(index) for index in range(frame.width)]
    if not frame.select(
        pl.any_horizontal(cell.str.starts_with('"').any() for cell in cells)
    ).item():
        return frame
    wrapped = f"^{_QUOTED}$"
    # Excel quotes every cell that holds a comma or a quote, and no other.
    as_excel = (cell.str.contains(wrapped) == cell.str.contains('[",]') for cell in cells)
    by_excel = frame.select(pl.all_horizontal(as_excel).all() & _has_comma(cells)).item()
    return frame.select(
        pl.when(cell.str.contains(wrapped) & (cell.str.contains('""') | by_excel))
        .then(cell.str.slice(1).str.head(-1).str.replace_all('""', '"', literal=True))
        .otherwise(cell)
        for cell in cells
    )


def _has_comma(cells: Sequence[pl.Expr]) -> pl.Expr:
    return pl.any_horizontal(cell.str.contains(",").any() for cell in cells)


def _merged_rows(lines: list[str], separator: str, width: int) -> int:
    """Count the rows that a stray quote joined to the first, if each line could be a row."""
    first, *others = (line.count(separator) + 1 for line in lines if line.strip())
    # Only the outer lines can have quoted cells, which may hold separators.
    opens_a_row = first == width or (first > width and lines[0].count('"') > 1)
    are_rows = all(cells == width for cells in others[:-1]) and min(others, default=0) >= width
    return len(others) if width > 1 and opens_a_row and are_rows else 0


def _is_prose(lines: list[str], body: list[str], separator: str) -> bool:
    """Tell that the separators in a cell's further lines are punctuation, and part no cells.

    Each then has a space after it, in a file that quotes such cells and has no space after them.
    """
    mark = re.escape(separator)
    if any(re.search(rf"{mark}(?! )", line) for line in lines):
        return False
    quoted_cell = rf'"[^"{mark}]*{mark}[^"]*"'
    return any(re.search(rf"^{quoted_cell}{mark}\S|\S{mark}{quoted_cell}", line) for line in body)
