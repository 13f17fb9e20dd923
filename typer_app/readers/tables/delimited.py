"""CSV and TSV files as tables of text, with any of the usual separators."""

import csv
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import polars as pl

from typer_app.readers.files import Block, File
from typer_app.readers.limits import MAX_LINE_BYTES
from typer_app.readers.rows import TextTable, text_columns
from typer_app.readers.tables.headers import (
    HEADER_SEARCH_ROWS,
    Wanted,
    column_names,
    find_header,
    title_notes,
)

_SEPARATORS = "\t,;|"
_QUOTED = r'"(?:[^"]|"")*"'
_QUOTING_REMEDY = 'Put the whole cell in quotes and double the quotes inside it ("").'

csv.field_size_limit(MAX_LINE_BYTES)


@dataclass(frozen=True)
class _Layout:
    separator: str
    names: list[str]
    header_line: int  # 0 if there is no header

    def body(self, file: File) -> Iterator[Block]:
        for block in file.blocks():
            above = max(0, self.header_line + 1 - block.first_line)
            data = block.data.split(b"\n", above)[-1]
            if above < len(block.lines):
                yield Block(block.first_line + above, data, block.lines[above:])


def head_rows(file: File, wanted: Wanted) -> tuple[str, list[list[str]]]:
    """The separator that best splits the first lines, and those lines split by it."""

    def merit(separator: str) -> tuple[int, int]:
        rows = split[separator]
        fewest_cells = min((len(row) for row in rows if row), default=0)
        return max(map(wanted.count, rows), default=0), min(fewest_cells, 2)

    lines = [line.replace("\r", " ") for line in file.head[:HEADER_SEARCH_ROWS]]
    preferred = _SEPARATORS if file.suffix != ".csv" else ",;\t|"
    split = {
        mark: [next(csv.reader([line], delimiter=mark, skipinitialspace=True)) for line in lines]
        for mark in preferred
    }
    separator = max(split, key=merit)
    return separator, split[separator]


def read_delimited(file: File, wanted: Wanted) -> TextTable:
    name = str(file.path)
    separator, rows = head_rows(file, wanted)
    header = find_header(name, rows, wanted)
    if header is None:
        first = next((line for line in file.head if line.strip()), "")
        cells = first.split("\t") if separator == "\t" else next(filter(None, rows), [])
        layout = _Layout(separator, column_names(name, [""] * len(cells), None), 0)
    else:
        layout = _Layout(separator, column_names(name, rows[header], header + 1), header + 1)
    unquoted = separator == "\t" and (header is None or '"' not in file.head[header])
    frame, lines = _read_body(file, layout, unquoted)
    notes = file.notes + title_notes(name, rows[: header or 0])
    return TextTable(frame, lines, name, "tsv" if separator == "\t" else "csv", notes)


def _read_body(file: File, layout: _Layout, unquoted: bool) -> tuple[pl.DataFrame, pl.Series]:
    """Polars reads a file whose every line is one whole row; Python reads any other."""
    mark = re.escape(layout.separator)
    cell = r"[^\t\r]*" if unquoted else rf'(?:{_QUOTED}|[^"\r {mark}][^"\r{mark}]*|)'
    row = rf"(?:{cell}(?:{mark}{cell}){{{len(layout.names) - 1}}})?"
    schema = dict.fromkeys(layout.names, pl.String)
    # A first row of our own keeps Polars from judging the file by a blank one.
    padding = layout.separator.join("-" * len(schema)).encode() + b"\n"
    frames, lines = [pl.DataFrame(schema=schema)], [pl.Series(dtype=pl.Int64)]
    for block in layout.body(file):
        if not block.matches(row):
            return text_columns(str(file.path), _records(file, layout))
        cells = pl.read_csv(
            padding + block.data,
            has_header=False,
            separator=layout.separator,
            quote_char=None if unquoted else '"',
            schema=schema,
            empty_string_is_null=False,
        )
        frames.append(cells[1:].fill_null(""))
        lines.append(block.numbers())
    frame = pl.concat(frames)
    return _unwrapped(frame) if unquoted else frame, pl.concat(lines)


def _unwrapped(frame: pl.DataFrame) -> pl.DataFrame:
    """In a TSV a quote is part of the text, unless the cell was evidently escaped as in a CSV."""
    cells = [pl.nth(index) for index in range(frame.width)]
    if not frame.select(pl.any_horizontal(c.str.starts_with('"').any() for c in cells)).item():
        return frame
    wrapped = f"^{_QUOTED}$"
    # Excel quotes every cell that holds a comma or a quote, and no other.
    as_excel = (c.str.contains(wrapped) == c.str.contains('[",]') for c in cells)
    by_excel = frame.select(pl.all_horizontal(as_excel).all() & _has_comma(cells)).item()
    return frame.select(
        pl.when(cell.str.contains(wrapped) & (cell.str.contains('""') | by_excel))
        .then(cell.str.slice(1).str.head(-1).str.replace_all('""', '"', literal=True))
        .otherwise(cell)
        for cell in cells
    )


def _has_comma(cells: Sequence[pl.Expr]) -> pl.Expr:
    return pl.any_horizontal(cell.str.contains(",").any() for cell in cells)


def _merged_rows(lines: list[str], layout: _Layout) -> int:
    """How many rows a stray quote joined to the first, if each line would be a row by itself."""
    first, *others = (line.count(layout.separator) + 1 for line in lines if line.strip())
    width = len(layout.names)
    # Only the outer lines can have quoted cells, which may hold separators.
    opens_a_row = first == width or (first > width and lines[0].count('"') > 1)
    are_rows = all(cells == width for cells in others[:-1]) and min(others, default=0) >= width
    return len(others) if width > 1 and opens_a_row and are_rows else 0


def _records(file: File, layout: _Layout) -> Iterator[tuple[int, dict[str, str]]]:
    width = len(layout.names)
    taken: list[str] = []  # the lines of the row being read

    def lines() -> Iterator[str]:
        for block in layout.body(file):
            for line in block.lines:
                taken.append(line)
                yield line + "\n"

    number = layout.header_line + 1
    reader = csv.reader(lines(), delimiter=layout.separator, skipinitialspace=True, strict=True)
    try:
        for cells in reader:
            if len(taken) > 1 and (merged := _merged_rows(taken, layout)):
                cause = f"a quote opens here and takes in {merged} more row(s)"
                raise file.error(cause, _QUOTING_REMEDY, number)
            if width == 1 and not cells:
                cells = [""]
            if width == 1 or "".join(cells).strip():
                if len(cells) < width or "".join(cells[width:]).strip():
                    raise file.error(
                        f"the row has {len(cells)} cells where {width} were expected",
                        f"Give every row all its cells; quote any that holds {layout.separator!r}.",
                        number,
                    )
                yield number, dict(zip(layout.names, cells, strict=False))
            number += len(taken)
            taken.clear()
    except csv.Error:
        cause = "a cell has an unpaired quote, text after its closing quote or a stray line break"
        raise file.error(cause, _QUOTING_REMEDY, number) from None
