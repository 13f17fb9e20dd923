"""Rows that remember where they came from, so that a later check can name the place."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

import polars as pl

from typer_app.errors import ScorecardError
from typer_app.readers.files import File
from typer_app.readers.limits import check_columns
from typer_app.readers.shape import SCHEMA, Side, Transcripts
from typer_app.wording import quoted

# Columns that start with this are the readers' own, and are dropped before Transcripts leaves them.
PRIVATE_PREFIX = "@"
FILE = "@file"
LINE = "@line"

_BATCH_ROWS = 20_000


@dataclass(frozen=True)
class TextTable:
    """Text columns under the file's own headers. A blank cell is "", an absent value null."""

    frame: pl.DataFrame
    lines: pl.Series  # the line on which each row starts; its number, in a file without lines
    name: str
    format: str
    notes: tuple[str, ...] = ()

    def cells(self, header: str) -> pl.Series:
        """Renamed, because Polars takes a name such as `^a$` for a pattern."""
        return self.frame[header].alias("cells")

    def error(self, row: int, cause: str, remedy: str = "") -> ScorecardError:
        return ScorecardError(cause, remedy, path=self.name, line=self.lines[row])

    def find(self, spellings: Collection[str]) -> str | None:
        """The header that has the earliest of these spellings, whatever its case and spacing."""
        headers = {header_key(header): header for header in reversed(self.frame.columns)}
        keys = filter(None, map(header_key, spellings))
        return next((headers[key] for key in keys if key in headers), None)


def header_key(header: str) -> str:
    return "".join(filter(str.isalnum, header.casefold()))


def text_columns(
    name: str, records: Iterable[tuple[int | None, Mapping[str, str | None]]]
) -> tuple[pl.DataFrame, pl.Series]:
    """Gather numbered records into a frame and its line numbers, a batch at a time."""
    frames, lines = [pl.DataFrame()], [pl.Series(dtype=pl.Int64)]
    headers: dict[str, None] = {}
    remaining = iter(records)
    while batch := list(islice(remaining, _BATCH_ROWS)):
        headers |= dict.fromkeys(header for _, record in batch for header in record)
        check_columns(name, len(headers))
        columns = {header: [record.get(header) for _, record in batch] for header in headers}
        frames.append(pl.DataFrame(columns, schema=dict.fromkeys(headers, pl.String)))
        lines.append(pl.Series([line for line, _ in batch], dtype=pl.Int64))
    return pl.concat(frames, how="diagonal"), pl.concat(lines)


def numbered_lines(file: File) -> pl.DataFrame:
    """The columns `text` and LINE."""
    frames = [pl.DataFrame({"text": block.lines, LINE: block.numbers()}) for block in file.blocks()]
    return pl.concat([pl.DataFrame(schema={"text": pl.String, LINE: pl.Int64}), *frames])


def text_role(side: Side) -> str:
    """What the only text of a file is."""
    return "hypothesis" if side == "run" else "reference"


def placed(frame: pl.DataFrame, name: str) -> pl.DataFrame:
    return frame.with_columns(pl.lit(name, dtype=pl.Categorical).alias(FILE))


def source_of(
    file: File, format_name: str, rows: Sequence[Mapping[str, Any]], **details: Any
) -> Transcripts:
    """From rows keyed by column, LINE among them. A column with no value is left out."""
    names = dict.fromkeys(name for row in rows for name, value in row.items() if value is not None)
    types = {**SCHEMA, LINE: pl.Int64()}
    columns = [pl.Series(name, [row.get(name) for row in rows], types.get(name)) for name in names]
    if not columns:
        raise file.error(f"it holds no utterances in the {format_name} format", "Check --format.")
    details["notes"] = (*file.notes, *details.get("notes", ()))
    frame = placed(pl.DataFrame(columns), str(file.path))
    return Transcripts(frame, str(file.path), format_name, **details)


def first_row(frame: pl.DataFrame, condition: pl.Expr) -> dict[str, Any] | None:
    found = frame.select(condition.arg_true().first()).item()
    return None if found is None else frame.row(found, named=True)


def check_unique(frame: pl.DataFrame, key: str) -> None:
    if row := first_row(frame, pl.col(key).is_null()):
        raise row_error(row, f"the row has no {key}", "Give it one, or remove the row.")
    if frame[key].n_unique() < frame.height:
        repeated = frame.filter(~pl.col(key).is_first_distinct()).row(0, named=True)
        earlier = frame.filter(pl.col(key) == repeated[key]).row(0, named=True)
        remedy = f"Give each row its own {key}, or name another column with --column {key}=HEADER."
        if earlier[FILE] != repeated[FILE]:
            remedy += (
                " If the files are different runs, ingest each by itself. If each numbers its own "
                "rows, add --column id=-."
            )
        raise row_error(
            repeated,
            f"the {key} {quoted(repeated[key])} was already used ({place_of(earlier)})",
            remedy,
        )


def row_error(row: Mapping[str, Any], cause: str, remedy: str = "") -> ScorecardError:
    return ScorecardError(cause, remedy, path=row.get(FILE), line=row.get(LINE))


def place_of(row: Mapping[str, Any]) -> str:
    return f"{row[FILE]}, line {row[LINE]}" if row.get(LINE) else str(row[FILE])
