"""meeteval's SegLST: a JSON list of segments, which is a table but for its `words`."""

import json
from collections.abc import Callable
from dataclasses import replace
from operator import itemgetter

import polars as pl

from typer_app.readers.tables.header_names import TEXT_HEADERS
from typer_app.readers.tables.text_table import TextTable


def is_seglst(table: TextTable) -> bool:
    headers = set(table.frame.columns)
    has_text = TEXT_HEADERS.count(list(headers))
    return table.format == "json" and {"session_id", "words"} <= headers and not has_text


def as_seglst(table: TextTable) -> TextTable:
    """Make the table's `words` its text. They may be a list, and then so are the times."""
    frame = table.frame
    for header, merged in (
        ("words", " ".join),
        ("start_time", itemgetter(0)),
        ("end_time", itemgetter(-1)),
    ):
        if header in frame and frame[header].str.starts_with("[").any():
            cells = [_merged(cell, merged) for cell in frame[header]]
            frame = frame.with_columns(pl.Series(header, cells, pl.String))
    return replace(table, frame=frame, format="seglst", text_header=table.named("words"))


def _merged(cell: str | None, merge: Callable[[list[str]], str]) -> str | None:
    try:
        items = json.loads(cell or "", parse_int=str, parse_float=str)
        return merge(items) if isinstance(items, list) else cell
    except (IndexError, TypeError, ValueError, RecursionError):
        return cell
