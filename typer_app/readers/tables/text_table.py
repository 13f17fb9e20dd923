"""A table as it was saved, before its columns have roles."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice

import polars as pl

from typer_app.errors import ScorecardError
from typer_app.readers.headers import header_key
from typer_app.readers.limits import check_columns

_BATCH_ROWS = 20_000

NumberedRecord = tuple[int | None, Mapping[str, str | None]]


@dataclass(frozen=True)
class TextTable:
    """Text columns under the file's own headers. A blank cell is "", an absent value null."""

    frame: pl.DataFrame
    lines: pl.Series  # the line on which each row starts; its number, in a file without lines
    name: str
    format: str
    notes: tuple[str, ...] = ()
    files: pl.Series | None = None  # each row's, if it was gathered from several
    roles: Mapping[str, pl.Series] = field(default_factory=dict)  # worked out, not under a header
    text_header: str | None = None  # where its format has its own name for the only text

    def with_roles(self, **columns: pl.Series | None) -> "TextTable":
        """Add columns whose roles a format's reader has worked out."""
        given = {role: column for role, column in columns.items() if column is not None}
        return replace(self, roles={**self.roles, **given})

    def cells(self, header: str) -> pl.Series:
        """Give a column, renamed because Polars takes a name such as `^a$` for a pattern."""
        return self.frame[header].alias("cells")

    def error(self, row: int, cause: str, remedy: str = "") -> ScorecardError:
        path = self.name if self.files is None else self.files[row]
        return ScorecardError(cause, remedy, path=path, line=self.lines[row])

    def named(self, header: str) -> str | None:
        """Find the header that the user means: this very one, or one spelled like it."""
        return header if header in self.frame.columns else self.find([header])

    def find(self, spellings: Collection[str]) -> str | None:
        """Find the header with the earliest of these spellings, whatever its case and spacing."""
        headers = {header_key(header): header for header in reversed(self.frame.columns)}
        keys = filter(None, map(header_key, spellings))
        return next((headers[key] for key in keys if key in headers), None)


def text_columns(name: str, records: Iterable[NumberedRecord]) -> tuple[pl.DataFrame, pl.Series]:
    """Gather numbered records into a frame and its line numbers, a batch at a time."""
    frames: list[pl.DataFrame] = []
    lines: list[int | None] = []
    headers: dict[str, None] = {}
    remaining = iter(records)
    while batch := list(islice(remaining, _BATCH_ROWS)):
        headers |= dict.fromkeys(header for _, record in batch for header in record)
        check_columns(name, len(headers))
        columns = [pl.Series(h, [record.get(h) for _, record in batch], pl.String) for h in headers]
        frames.append(pl.DataFrame(dict(zip(headers, columns, strict=True))))
        lines += (line for line, _ in batch)
    return pl.concat(frames or [pl.DataFrame()], how="diagonal"), pl.Series(lines, dtype=pl.Int64)


def as_one(tables: Sequence[TextTable]) -> TextTable:
    """Stack tables with the same headers, so that many small files are worked on at once."""
    if len(tables) == 1:
        return tables[0]
    return replace(
        tables[0],
        frame=pl.concat([table.frame for table in tables], rechunk=True),
        lines=pl.concat([table.lines for table in tables], rechunk=True),
        notes=tuple(note for table in tables for note in table.notes),
        files=pl.Series([table.name for table in tables for _ in range(table.frame.height)]),
    )
