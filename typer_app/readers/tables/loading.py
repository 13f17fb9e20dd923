"""Any tabular file as columns of text."""

import re
from collections.abc import Collection, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import polars as pl

from typer_app.readers.files import File
from typer_app.readers.headers import ExpectedHeaders, header_key
from typer_app.readers.schema import ReadOptions
from typer_app.readers.tables.delimited import read_delimited
from typer_app.readers.tables.frames import read_frame, read_parquet
from typer_app.readers.tables.header_names import SECOND_ROLES
from typer_app.readers.tables.json_records import json_objects, read_json, read_json_lines
from typer_app.readers.tables.text_table import TextTable
from typer_app.readers.tables.xlsx import read_xlsx
from typer_app.wording import counted

TABLE_FORMATS = ("jsonl", "json", "csv", "tsv", "parquet", "xlsx")

_SUFFIXES = {".jsonl": "jsonl", ".ndjson": "jsonl", ".json": "json"}
_TOTALS = ("total", "totals", "grandtotal", "sum", "average", "mean")
_FIGURE = re.compile(r"[-+\d\s.,:%]*")
_RULE = re.compile(r"[\s:]*---[-\s:]*")  # under the header of a Markdown table
_JSON_START = re.compile(r'\s*(?:\[\s*[{\]]|\{\s*["}])')


def read_table(
    given: Path | pl.DataFrame,
    spellings: Mapping[str, Collection[str]],
    options: ReadOptions,
    remedy: str = "",
) -> TextTable:
    """Read a table whose header is the row with the most of these spellings.

    `options.columns` counts too. `remedy` says what to do if no row has any of them.
    """
    if isinstance(given, pl.DataFrame):
        return read_frame(given)
    file = File(given, options.encoding)
    expected = replace(expected_headers(spellings, options), remedy=remedy)
    return load_table(file, table_format(file) or "csv", expected)


def expected_headers(
    spellings: Mapping[str, Collection[str]], options: ReadOptions
) -> ExpectedHeaders:
    """Gather the headers by which a table's header row is recognised."""
    chosen = [header for header in options.columns.values() if not header.isdecimal()]
    # A transcript's line may well be "stop" or "end".
    names = [name for role in spellings if role not in SECOND_ROLES for name in spellings[role]]
    return ExpectedHeaders(
        [*names, *chosen, *options.wide], numbered=len(chosen) < len(options.columns)
    )


def table_format(file: File) -> str | None:
    """Give the format of a file whose first bytes show it to be a table."""
    if file.starts_with(b"PAR1\x15") or file.suffix == ".parquet":
        return "parquet"
    if file.content.startswith(b"PK\x03\x04"):
        return "xlsx"
    lines = [line.strip() for line in file.head if line.strip()]
    if not _JSON_START.match("".join(lines[:2])):
        return _SUFFIXES.get(file.suffix)
    if lines[0].startswith("["):
        return "json"
    if len(lines) == 1:
        return _SUFFIXES.get(file.suffix, "json")
    return "jsonl" if lines[0].endswith("}") or lines[1].startswith("{") else "json"


def first_object(file: File) -> dict[str, Any]:
    """Give a JSON file's object, or the first of its list or its lines."""
    if table_format(file) == "jsonl":
        return next((value for _, value in json_objects(file, file.lines())), {})
    first = file.json[0] if isinstance(file.json, list) and file.json else file.json
    return first if isinstance(first, dict) else {}


def json_or_lines(file: File) -> Any:
    """Give a JSON file's value, or the objects of JSON Lines as a list."""
    if table_format(file) == "jsonl":
        return [value for _, value in json_objects(file, file.lines())]
    return file.json


def load_table(file: File, format_name: str, expected: ExpectedHeaders) -> TextTable:
    """Read a file of a known table format as columns of text."""
    match format_name:
        case "jsonl":
            return read_json_lines(file)
        case "json":
            return read_json(file, expected)
        case "parquet":
            return read_parquet(file)
        case "xlsx":
            return _without_totals(_without_padding(read_xlsx(file, expected)))
        case _:
            return _without_totals(_without_padding(read_delimited(file, expected)))


def _without_padding(table: TextTable) -> TextTable:
    """Drop a sheet's blank rows, its blank unnamed columns and any repeat of its header."""
    frame, notes = table.frame, table.notes
    # With one column, a blank row is an utterance with no words, and dropping it shifts the rest.
    if frame.is_empty() or frame.width == 1:
        return table
    cells = {name: pl.nth(index) for index, name in enumerate(frame.columns)}
    filled = {name: cell.str.contains(r"\S") for name, cell in cells.items()}
    rows = frame.select(
        filled=pl.any_horizontal(filled.values()),
        header=pl.all_horizontal(
            cell.str.strip_chars_start("\ufeff") == name for name, cell in cells.items()
        ),
    )
    named = any(header_key(name) and not name.isdecimal() for name in cells)
    repeats = rows["header"] & named
    if repeats.any():
        notes += (f"{table.name}: skipped {counted(int(repeats.sum()), 'repeat')} of the header.",)
    blank = [
        n for n in cells if named and n.isdecimal() and not frame.select(filled[n].any()).item()
    ]
    keep = rows["filled"] & ~repeats
    keep[0] = keep[0] and not _RULE.fullmatch("".join(frame.row(0)))
    frame = frame.drop(blank).filter(keep)
    return replace(table, frame=frame, lines=table.lines.filter(keep), notes=notes)


def _without_totals(table: TextTable) -> TextTable:
    """Drop a last row that is the word Total followed by figures."""
    label, *cells = table.frame.row(-1) if table.frame.height > 1 else ("",)
    if header_key(label) not in _TOTALS or not any(cells) or not all(map(_FIGURE.fullmatch, cells)):
        return table
    note = f"{table.name}: skipped the row of totals on line {table.lines[-1]}."
    return replace(
        table, frame=table.frame[:-1], lines=table.lines[:-1], notes=(*table.notes, note)
    )
