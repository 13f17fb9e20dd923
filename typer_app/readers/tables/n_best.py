"""Ranked lists of hypotheses, of which the best is scored."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

import polars as pl

from typer_app.readers.files import JSON_DECODER
from typer_app.readers.headers import header_key
from typer_app.readers.rows import ReadContext
from typer_app.readers.tables.header_names import SPELLINGS
from typer_app.readers.tables.text_table import TextTable

# Under any other header, a list may as well hold one transcript's words or sentences.
_HEADERS = ("hypotheses", "hyps", "n_best", "nbest_list", "alternatives", "filtered_resps")
_TEXTS = [header_key(name) for name in (*SPELLINGS["hypothesis"], *SPELLINGS["text"], "sentence")]
_RANKS = ("rank", "hypothesisindex", "index")


def with_best_hypotheses(table: TextTable, context: ReadContext) -> TextTable:
    """Put the best of each ranked list in its place, if the lists are the table's hypotheses."""
    header = table.find(_HEADERS)
    chosen = table.named(context.options.columns.get("hypothesis", ""))
    usual = chosen or table.find(SPELLINGS["hypothesis"]) or table.find(SPELLINGS["text"])
    if header is None or usual not in (None, header):
        return table
    cells = table.cells(header)
    best = pl.Series(header, [_best(cell) for cell in cells], pl.String)
    notes = table.notes
    if not best.equals(cells):
        notes += (f"{table.name}: scored the best of each list under {header!r}.",)
    frame = table.frame.with_columns(best)
    return replace(table, frame=frame, notes=notes, text_header=None if usual else header)


def _best(cell: str | None) -> str | None:
    """Give a list's best text. Any other cell stays as it is, and is checked like any text."""
    with suppress(AttributeError, LookupError, RecursionError, TypeError, ValueError):
        if cell and cell.startswith("["):
            entries = [_fields(entry) for entry in JSON_DECODER.decode(cell)]
            ranks = [key for key in _RANKS if entries and key in entries[0]]
            entries.sort(key=lambda entry: float(entry[ranks[0]]) if ranks else 0)
            texts = [entry[key] for entry in entries[:1] for key in _TEXTS if key in entry]
            if not entries or isinstance(texts[0], str):
                return "".join(texts[:1])
    return cell


def _fields(entry: Any) -> dict[str, Any]:
    if isinstance(entry, list):  # a text and its score
        entry = entry[0]
    if isinstance(entry, str):
        return {"text": entry}
    return {header_key(key): value for key, value in entry.items()}
