"""A file or a folder, read in whatever formats it holds."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import polars as pl

from typer_app.readers.detect_format import format_of
from typer_app.readers.files import File
from typer_app.readers.folders import files_in
from typer_app.readers.formats import FORMATS, TABLE_KINDS, Format, Found
from typer_app.readers.rows import FILE, NAME, Reading, Rows, frame_of
from typer_app.readers.schema import Trait, Transcripts
from typer_app.readers.tables.roles import with_roles
from typer_app.readers.tables.text_table import TextTable, as_one
from typer_app.readers.toolkits import kaldi


class _Read(NamedTuple):
    path: str
    label: str
    format: Format
    found: Found


def read_path(path: Path, reading: Reading) -> list[Transcripts]:
    file = File(path, reading.options.encoding)
    told = FORMATS[reading.told] if reading.told and reading.side == "run" else None
    if not file.is_folder:
        return [_together([_read(file, reading, in_folder=False)], reading, in_folder=False)]
    if kaldi.is_kaldi_folder(path) and told in (None, FORMATS["kaldi"]):
        return [replace(kaldi.read_kaldi_folder(file, reading), traits=Trait.KEYED_LINES)]
    members, notes = files_in(file, (told.suffix or f".{told.name}") if told else "")

    def each_file() -> Iterator[_Read]:
        for done, (member, subfolder) in enumerate(members):
            reading.progress("Reading", done, len(members))
            yield _read(File(member, file.given_encoding, subfolder), reading, in_folder=True)

    parts = [_together(list(alike), reading, True) for _, alike in groupby(each_file(), _kind)]
    return [replace(part, name=str(path), notes=notes + part.notes) for part in parts]


def _read(file: File, reading: Reading, in_folder: bool) -> _Read:
    kind = format_of(file, reading, in_folder)
    found = kind.read(file, reading)
    if isinstance(found, Rows):
        if not found.records:
            raise file.error(f"it holds no utterances in the {kind.name} format", "Check --format.")
        found = replace(found, notes=file.notes + found.notes)
    return _Read(str(file.path), file.label, kind, found)


def _kind(read: _Read) -> Hashable:
    """Files of one kind become one frame at once, which is far quicker than a frame for each."""
    if isinstance(read.found, Rows) and not read.found.scored_by:
        return read.format.name
    if isinstance(read.found, TextTable) and read.found.format in ("json", "jsonl"):
        return read.found.format, *read.found.frame.columns
    return read.path


def _together(reads: Sequence[_Read], reading: Reading, in_folder: bool) -> Transcripts:
    first = reads[0]
    if isinstance(first.found, Transcripts):
        return replace(first.found, traits=first.format.traits)
    if isinstance(first.found, TextTable):
        return _from_tables(reads, reading, in_folder)
    rows = {read.path: read.found for read in reads if isinstance(read.found, Rows)}
    return Transcripts(
        frame_of([record | {FILE: path} for path in rows for record in rows[path].records]),
        first.path,
        first.format.name,
        {role: choice for each in rows.values() for role, choice in each.mapping.items()},
        tuple(note for each in rows.values() for note in each.notes),
        first.found.scored_by,
        first.found.scored_unit,
        first.format.traits,
    )


def _from_tables(reads: Sequence[_Read], reading: Reading, in_folder: bool) -> Transcripts:
    table = as_one([read.found for read in reads if isinstance(read.found, TextTable)])
    told = reading.told if reading.side == "run" else ""
    kinds = (k for k in TABLE_KINDS if k.name == told or (not told and k.recognises(table)))
    kind = next(kinds, None)
    source = with_roles(kind.adapt(table) if kind else table, reading)
    frame = source.frame
    is_whole = in_folder and frame.height == len(reads) and "id" not in frame
    if "recording" not in frame and (is_whole or "start" in frame):
        labels = {read.path: read.label for read in reads}
        frame = frame.with_columns(pl.col(FILE).cast(pl.String).replace(labels).alias(NAME))
    return replace(source, frame=frame, traits=kind.traits if kind else Trait.NONE)
