"""Logs of streaming recognition, in which each partial result is replaced by the next."""

from dataclasses import replace

import polars as pl

from typer_app.readers.rows import ReadContext
from typer_app.readers.tables.header_names import SPELLINGS
from typer_app.readers.tables.text_table import TextTable
from typer_app.wording import counted

# Each group of headers, with the values that mark a partial result under them.
_MARKS = {
    ("is_final", "final", "end_of_turn"): "false|0|no",
    ("is_partial", "partial", "is_interim", "interim"): "true|1|yes",
    ("message_type", "type", "event"): "(?:partial|interim)(?:_?(?:transcript|result))?",
}


def without_partial_results(table: TextTable, context: ReadContext) -> TextTable:
    """Drop each partial result that a later row replaces. A stream's last one is all there is."""
    for headers, values in _MARKS.items():
        if not (header := table.find(headers)):
            continue
        is_partial = table.cells(header).str.contains(rf"(?i)^\s*(?:{values})\s*$").fill_null(False)
        if not is_partial.any():
            continue
        keep = ~is_partial | _ends_a_stream(table, context)
        if dropped := int((~keep).sum()):
            count = counted(dropped, "partial result")
            return replace(
                table,
                frame=table.frame.filter(keep).drop(header),
                lines=table.lines.filter(keep),
                files=None if table.files is None else table.files.filter(keep),
                notes=(*table.notes, f"{table.name}: left out {count} that later ones replace."),
            )
    return table


def _ends_a_stream(table: TextTable, context: ReadContext) -> pl.Series:
    """Tell for each row whether it is the last of its recording or utterance."""
    roles = ("id", "recording", "reference", "channel", "system", "version")
    chosen = context.options.columns
    headers = {
        role: table.named(chosen[role]) if role in chosen else table.find(SPELLINGS[role])
        for role in roles
    }
    if headers["recording"] and not headers["reference"]:
        headers["id"] = None  # which may number the messages
    keys = {role: table.cells(header) for role, header in headers.items() if header}
    files = [table.name for _ in table.lines] if table.files is None else table.files
    streams = pl.DataFrame({**keys, "file": files})
    return streams.select(pl.struct(pl.all()).is_last_distinct()).to_series()
