"""Read files, folders and data frames into one checked set of transcripts."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import reduce
from itertools import groupby
from operator import and_
from pathlib import Path
from typing import NamedTuple

import polars as pl

from typer_app.errors import ScorecardError
from typer_app.languages import canonical_language
from typer_app.readers.detect_format import format_of
from typer_app.readers.files import File
from typer_app.readers.formats import FORMATS, TABLE_KINDS, Format, Found
from typer_app.readers.headers import header_key
from typer_app.readers.rows import (
    FILE,
    NAME,
    PRIVATE_PREFIX,
    Reading,
    Rows,
    check_unique,
    frame_of,
    noted,
)
from typer_app.readers.schema import (
    SCHEMA,
    Input,
    InputRole,
    Progress,
    ReadOptions,
    Trait,
    Transcripts,
)
from typer_app.readers.scored.pairs import UNITS, with_unit
from typer_app.readers.tables.frames import read_frame
from typer_app.readers.tables.header_names import NO_COLUMN, ROLES, SPELLINGS
from typer_app.readers.tables.loading import wanted_headers
from typer_app.readers.tables.roles import with_roles
from typer_app.readers.tables.text_table import TextTable, as_one
from typer_app.readers.toolkits import kaldi
from typer_app.readers.validation import check_texts
from typer_app.wording import listed, quoted

_LANGUAGE_ROLES = ("language", "detected_language", "reference_language", "speaker_language")
_OF_A_RUN = ("hypothesis", "hypothesis_turns", "alignment", "system", "version")
# What belongs to some other run, or to the reference, when a file is given for another purpose.
_NOT_TAKEN = {
    "run": (),
    "reference": (*_OF_A_RUN, "detected_language", "latency"),
    "metadata": (*_OF_A_RUN, "reference", "other_references", "turns"),
}

# A folder may hold one transcript in several forms, as Whisper's does. The earliest kind is read.
_SUFFIXES = (
    *(".nlp", ".sbs", ".json", ".jsonl", ".txt", ".parquet", ".csv", ".tsv", ".xlsx"),
    *(".sgml", ".pra", ".trn", ".stm", ".ctm", ".eaf", ".textgrid", ".vtt", ".srt"),
)
_NEVER_TRANSCRIPTS = ("license", "licence", "readme")


def read(inputs: Sequence[Input], side: InputRole, options: ReadOptions) -> Transcripts:
    """Read the inputs as one. `side` settles what a lone text is."""
    source = gather(inputs, side, options)
    check_ids(source)
    check_chosen_columns([source], options)
    return finished(source)


def gather(
    inputs: Sequence[Input], side: InputRole, options: ReadOptions, progress: Progress | None = None
) -> Transcripts:
    """As `read`, but the rows still know their file and line, and their ids may repeat."""
    _check_options(options)
    wanted = wanted_headers(SPELLINGS, options)
    reading = Reading(side, options, wanted, progress or (lambda what, done, total: None))
    parts = [part for item in inputs for part in _read_input(item, reading)]
    if not parts:
        raise ScorecardError("there is nothing to read", "Give at least one file.")
    unit = (options.format or "").partition(":")[2]
    source = combined([with_unit(p, unit) if "alignment" in p.frame else p for p in parts])
    if side != "metadata" and reading.text not in source.frame:
        cause = f"it holds no {reading.text}"
        raise ScorecardError(cause, "Give it with --metadata.", path=source.name)
    frame = _with_canonical_languages(source.frame.drop(_NOT_TAKEN[side], strict=False))
    notes = check_texts(frame, is_table=Trait.NAMED_BY_FILE not in source.traits)
    return noted(replace(source, frame=frame), *notes)


def check_ids(source: Transcripts) -> None:
    if "id" in source.frame:
        check_unique(source.frame, "id")


def finished(source: Transcripts) -> Transcripts:
    """Roles first, then attributes; no private column, and no speakers that are only ids."""
    frame, notes = source.frame, source.notes
    if "id" in frame and "speaker" in frame and frame["speaker"].equals(frame["id"]):
        frame = frame.drop("speaker")
        notes += ("Each speaker label is just the utterance's id, so speakers count as unknown.",)
    roles = [role for role in SCHEMA if role in frame]
    others = [name for name in frame.columns if name not in SCHEMA and name[0] != PRIVATE_PREFIX]
    return replace(source, frame=frame[roles + others], notes=notes)


def check_chosen_columns(sources: Iterable[Transcripts], options: ReadOptions) -> None:
    found = {(role, header_key(h)) for source in sources for role, h in source.mapping.items()}
    for role, header in options.columns.items():
        if header != NO_COLUMN and (role, header_key(header)) not in found:
            headers = [
                name.partition(":")[2] or source.mapping[name]
                for source in sources
                for name in source.frame.columns
                if ":" in name or name in source.mapping
            ]
            raise ScorecardError(
                f"--column {role}={header}: no input has that column",
                f"The columns are {listed(list(dict.fromkeys(headers)), 40)}." if headers else "",
            )


def _check_options(options: ReadOptions) -> None:
    name, _, unit = (options.format or "").partition(":")
    if options.format and (name not in FORMATS or unit not in ("", *UNITS)):
        raise ScorecardError(
            f"there is no format called {quoted(options.format)}",
            f"The formats are {', '.join(FORMATS)}. A scored one may end in :words or :characters.",
        )
    if options.wide and {"system", "hypothesis"} & options.columns.keys():
        cause = "--wide already says which columns hold the hypotheses, and of which systems"
        raise ScorecardError(cause, "Leave out --column system and --column hypothesis.")
    for role in options.columns:
        if role not in ROLES:
            cause = f"--column: there is no role called {quoted(role)}"
            raise ScorecardError(cause, f"The roles are {', '.join(ROLES)}.")


def _read_input(item: Input, reading: Reading) -> list[Transcripts]:
    if isinstance(item, pl.DataFrame):
        return [with_roles(read_frame(item), reading)]
    return _read_path(item, reading)


def combined(parts: Sequence[Transcripts]) -> Transcripts:
    first = parts[0]
    for part in parts[1:]:
        for role in ("id", "alignment"):
            if (role in part.frame) != (role in first.frame):
                raise ScorecardError(
                    f"only one of {first.name} and {part.name} has an {role} for each utterance",
                    "Files that are read together must be of one kind.",
                )
        if part.scored_unit != first.scored_unit:
            raise ScorecardError(
                f"{first.name} scores {first.scored_unit}s and {part.name} {part.scored_unit}s",
                "Ingest them as separate runs.",
            )
    names = list(dict.fromkeys(part.name for part in parts))
    return replace(
        first,
        frame=pl.concat([part.frame for part in parts], how="diagonal_relaxed"),
        name=", ".join(names) if len(names) < 4 else f"{names[0]} and {len(names) - 1} more files",
        format=", ".join(dict.fromkeys(part.format for part in parts)),
        mapping={role: header for part in parts for role, header in part.mapping.items()},
        notes=tuple(dict.fromkeys(note for part in parts for note in part.notes)),
        traits=reduce(and_, (part.traits for part in parts)),
    )


def _with_canonical_languages(frame: pl.DataFrame) -> pl.DataFrame:
    for role in _LANGUAGE_ROLES:
        if role in frame:
            labels = frame[role].unique().drop_nulls()
            changes = {
                label: tag for label in labels if (tag := canonical_language(label)) != label
            }
            frame = frame.with_columns(pl.col(role).replace(changes)) if changes else frame
    return frame


class _Read(NamedTuple):
    path: str
    label: str
    format: Format
    found: Found


def _read_path(path: Path, reading: Reading) -> list[Transcripts]:
    file = File(path, reading.options.encoding)
    told = FORMATS[reading.told] if reading.told and reading.side == "run" else None
    if not file.is_folder:
        return [_together([_read(file, reading, in_folder=False)], reading, in_folder=False)]
    if kaldi.is_kaldi_folder(path) and told in (None, FORMATS["kaldi"]):
        return [replace(kaldi.read_kaldi_folder(file, reading), traits=Trait.KEYED_LINES)]
    members, notes = _files_in(file, (told.suffix or f".{told.name}") if told else "")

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


def _files_in(folder: File, wanted: str) -> tuple[list[tuple[Path, str]], tuple[str, ...]]:
    """Each file of one kind, at any depth, with its subfolder; and a note on any other kind."""
    kinds: dict[str, list[tuple[Path, str]]] = defaultdict(list)
    depth = len(folder.path.parts)
    for path in sorted(folder.path.rglob("*"), key=lambda path: path.parts):
        file, parts = File(path), path.parts[depth:]
        hidden = any(part.startswith((".", "~$")) for part in parts)
        sidecar = file.name.endswith((".norm.json", ".wer_tag.json"))
        if not (hidden or sidecar or file.stem.lower() in _NEVER_TRANSCRIPTS or file.is_folder):
            kind = ".sbs" if file.name.endswith(".sbs.txt") else file.suffix
            kinds[kind].append((path, "".join(f"{part}/" for part in parts[:-1])))
    found = [kind for kind in _SUFFIXES if kind in kinds]
    if not found:
        raise folder.error(
            "the folder holds no transcripts",
            f"Name the files themselves, unless they end in one of {' '.join(_SUFFIXES)}",
        )
    chosen = wanted if wanted in found else found[0]
    others = ", ".join(kind for kind in found if kind != chosen)
    note = f"{folder.path}: read the {chosen} files and left the {others} files."
    return kinds[chosen], (note,) if others else ()
