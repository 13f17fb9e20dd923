"""Rows that remember where they came from, so that a later check can name the place."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import polars as pl

from typer_app.errors import ScorecardError
from typer_app.readers.files import File
from typer_app.readers.headers import ExpectedHeaders
from typer_app.readers.schema import SCHEMA, InputRole, Progress, ReadOptions, Transcripts
from typer_app.wording import quoted

# Columns that start with this are the readers' own, and are dropped before the rows leave them.
PRIVATE_PREFIX = "@"
FILE = "@file"
LINE = "@line"
NAME = "@name"  # the recording, where only the name of a table's file tells it
PIECES = "@pieces"  # a recording's text as its timed words or phrases, in JSON
CHANNEL_NAME = "@channel name"  # beside its number, where the response has one
FORMER_TEXT = "@former text"  # as format 1 stored it, where that differs

_TYPES = {**SCHEMA, LINE: pl.Int64(), FILE: pl.Categorical()}

RowValues = dict[str, Any]


@dataclass(frozen=True)
class ReadContext:
    """What a reader is asked for."""

    side: InputRole  # what the files were given as
    options: ReadOptions
    expected: ExpectedHeaders
    progress: Progress

    @property
    def text_role(self) -> str:
        """Give the role of a file's only text."""
        return "hypothesis" if self.side == "run" else "reference"

    @property
    def named_format(self) -> str:
        """Give the format that the user named for the run's files, if any."""
        return (self.options.format or "").partition(":")[0]


@dataclass(frozen=True)
class Rows:
    """What a reader found in one file: records keyed by column, LINE among them."""

    records: Sequence[RowValues]
    notes: tuple[str, ...] = ()
    mapping: Mapping[str, str] = field(default_factory=dict)  # what it took of `--column`
    scored_by: str | None = None
    scored_unit: Literal["word", "character"] = "word"


def frame_of(records: Sequence[RowValues]) -> pl.DataFrame:
    """Make a frame of records. A column with no value is left out, unless it is the hypothesis."""
    names = dict.fromkeys(
        name
        for record in records
        for name, value in record.items()
        if value is not None or name == "hypothesis"
    )
    return pl.DataFrame(
        [
            pl.Series(name, [record.get(name) for record in records], _TYPES.get(name))
            for name in names
        ]
    )


def numbered_lines(file: File) -> pl.DataFrame:
    """Give a file's lines as the columns `text` and LINE."""
    text = pl.Series("text", [line for _, line in file.lines()], pl.String)
    return text.to_frame().with_columns(pl.int_range(1, pl.len() + 1).alias(LINE))


def placed(frame: pl.DataFrame, name: str) -> pl.DataFrame:
    """Add the column that says which file the rows came from."""
    return frame.with_columns(pl.lit(name, dtype=pl.Categorical).alias(FILE))


def noted(source: Transcripts, *notes: str) -> Transcripts:
    """Add notes to the transcripts."""
    return replace(source, notes=source.notes + notes)


def first_row(frame: pl.DataFrame, condition: pl.Expr) -> dict[str, Any] | None:
    """Give the first row that meets the condition, if any."""
    index = frame.select(condition.arg_true().first()).item()
    return None if index is None else frame.row(index, named=True)


def check_unique(frame: pl.DataFrame, key: str) -> None:
    """Refuse a row whose key is missing or was already used."""
    if row := first_row(frame, pl.col(key).is_null()):
        raise row_error(row, f"the row has no {key}", "Give it one, or remove the row.")
    if frame[key].n_unique() < frame.height:
        repeated = frame.filter(~pl.col(key).is_first_distinct()).row(0, named=True)
        earlier = frame.filter(pl.col(key) == repeated[key]).row(0, named=True)
        remedy = f"Give each row its own {key}, or name another column with --column {key}=HEADER."
        if key == "id" and "recording" in frame and earlier["recording"] != repeated["recording"]:
            remedy += " If each recording numbers its own rows, add --column id=-."
        elif key == "id" and {"start", "audio", "speaker"} & {*frame.columns}:
            remedy += " If the column names recordings, add --column recording=HEADER."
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
    """Make an error that names the row's file and line."""
    return ScorecardError(cause, remedy, path=row.get(FILE), line=row.get(LINE))


def place_of(row: Mapping[str, Any]) -> str:
    """Name the row's file and line."""
    return f"{row[FILE]}, line {row[LINE]}" if row.get(LINE) else str(row[FILE])
