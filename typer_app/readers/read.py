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
from typer_app.readers.detect_format import TRANSCRIBE_FIRST, format_of, is_audio
from typer_app.readers.files import File
from typer_app.readers.formats import FAILED_REQUEST, FORMATS, TABLE_KINDS, Content, FileFormat
from typer_app.readers.headers import header_key
from typer_app.readers.rows import (
    FILE,
    NAME,
    PRIVATE_PREFIX,
    ReadContext,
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
from typer_app.readers.tables.loading import expected_headers
from typer_app.readers.tables.n_best import with_best_hypotheses
from typer_app.readers.tables.partial_results import without_partial_results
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
    *(".ass", ".ssa"),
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
    """Read the inputs as one, but keep each row's file and line, and let ids repeat."""
    _check_options(options)
    expected = expected_headers(SPELLINGS, options)
    context = ReadContext(side, options, expected, progress or (lambda what, done, total: None))
    parts = [part for item in inputs for part in _read_input(item, context)]
    if not parts:
        raise ScorecardError("there is nothing to read", "Give at least one file.")
    unit = (options.format or "").partition(":")[2]
    source = combined([with_unit(p, unit) if "alignment" in p.frame else p for p in parts])
    if side != "metadata" and context.text_role not in source.frame:
        cause = f"it holds no {context.text_role}"
        raise ScorecardError(cause, "Give it with --metadata.", path=source.name)
    frame = _with_canonical_languages(source.frame.drop(_NOT_TAKEN[side], strict=False))
    notes = check_texts(frame, is_table=Trait.NAMED_BY_FILE not in source.traits)
    return noted(replace(source, frame=frame), *notes)


def check_ids(source: Transcripts) -> None:
    """Refuse a missing or repeated id, where there are ids."""
    if "id" in source.frame:
        check_unique(source.frame, "id")


def finished(source: Transcripts) -> Transcripts:
    """Put the roles first, and drop private columns and speakers that are only ids."""
    frame, notes = source.frame, source.notes
    if "id" in frame and "speaker" in frame and frame["speaker"].equals(frame["id"]):
        frame = frame.drop("speaker")
        notes += ("Each speaker label is just the utterance's id, so speakers count as unknown.",)
    roles = [role for role in SCHEMA if role in frame]
    others = [name for name in frame.columns if name not in SCHEMA and name[0] != PRIVATE_PREFIX]
    return replace(source, frame=frame[roles + others], notes=notes)


def check_chosen_columns(sources: Iterable[Transcripts], options: ReadOptions) -> None:
    """Refuse a `--column` that names a header which no input has."""
    taken = {
        (role, header_key(header)) for source in sources for role, header in source.mapping.items()
    }
    for role, header in options.columns.items():
        if header != NO_COLUMN and (role, header_key(header)) not in taken:
            headers = [
                name.partition(":")[2] or source.mapping[name]
                for source in sources
                for name in source.frame.columns
                if ":" in name or name in source.mapping
            ]
            raise ScorecardError(
                f"--column {role}={header}: no input has that column",
                f"The columns are {listed(list(dict.fromkeys(headers)), 40)}."
                if headers
                else "Spell a tier's name as its file does, or leave out this --column.",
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


def _read_input(item: Input, context: ReadContext) -> list[Transcripts]:
    if isinstance(item, pl.DataFrame):
        return [with_roles(_with_one_hypothesis(read_frame(item), context), context)]
    return _read_path(item, context)


def combined(parts: Sequence[Transcripts]) -> Transcripts:
    """Stack transcripts that were read apart, and refuse those of different kinds."""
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
            if changes:
                frame = frame.with_columns(pl.col(role).replace(changes))
    return frame


class _ReadFile(NamedTuple):
    """What a format's reader gave for one file."""

    path: str
    label: str
    format: FileFormat
    content: Content


def _read_path(path: Path, context: ReadContext) -> list[Transcripts]:
    """Read a file, or a folder in whatever formats it holds."""
    file = File(path, context.options.encoding)
    named = (
        FORMATS[context.named_format] if context.named_format and context.side == "run" else None
    )
    if not file.is_folder:
        return [_as_transcripts([_read(file, context, in_folder=False)], context, in_folder=False)]
    if kaldi.is_kaldi_folder(path) and named in (None, FORMATS["kaldi"]):
        return [replace(kaldi.read_kaldi_folder(file, context), traits=Trait.KEYED_LINES)]
    members, notes = _files_in(file, (named.suffix or f".{named.name}") if named else "")

    def read_members() -> Iterator[_ReadFile]:
        for done, (member, subfolder) in enumerate(members):
            context.progress("Reading", done, len(members))
            yield _read(File(member, file.given_encoding, subfolder), context, in_folder=True)

    parts = [
        _as_transcripts(list(alike), context, True) for _, alike in groupby(read_members(), _kind)
    ]
    if any("id" not in part.frame for part in parts):
        parts = [_without_id(p) if p.format == FAILED_REQUEST.name else p for p in parts]
    return [replace(part, name=str(path), notes=notes + part.notes) for part in parts]


def _without_id(failed: Transcripts) -> Transcripts:
    """Name failed jobs as the tables beside them are named, which is by their files alone."""
    return replace(failed, frame=failed.frame.rename({"id": NAME}))


def _read(file: File, context: ReadContext, in_folder: bool) -> _ReadFile:
    kind = format_of(file, context, in_folder)
    content = kind.read(file, context)
    if isinstance(content, Rows):
        if not content.records:
            raise file.error(f"it holds no utterances in the {kind.name} format", "Check --format.")
        content = replace(content, notes=file.notes + content.notes)
    return _ReadFile(str(file.path), file.label, kind, content)


def _kind(read: _ReadFile) -> Hashable:
    """Give a key for files that can become one frame at once, which is far quicker."""
    if isinstance(read.content, Rows) and not read.content.scored_by:
        return read.format.name
    if isinstance(read.content, TextTable) and read.content.format in ("json", "jsonl"):
        return read.content.format, *read.content.frame.columns
    return read.path


def _as_transcripts(
    reads: Sequence[_ReadFile], context: ReadContext, in_folder: bool
) -> Transcripts:
    first = reads[0]
    if isinstance(first.content, Transcripts):
        return replace(first.content, traits=first.format.traits)
    if isinstance(first.content, TextTable):
        return _from_tables(reads, context, in_folder)
    rows = {read.path: read.content for read in reads if isinstance(read.content, Rows)}
    return Transcripts(
        frame_of([record | {FILE: path} for path in rows for record in rows[path].records]),
        first.path,
        first.format.name,
        {role: choice for part in rows.values() for role, choice in part.mapping.items()},
        tuple(note for part in rows.values() for note in part.notes),
        first.content.scored_by,
        first.content.scored_unit,
        first.format.traits,
    )


def _from_tables(reads: Sequence[_ReadFile], context: ReadContext, in_folder: bool) -> Transcripts:
    table = as_one([read.content for read in reads if isinstance(read.content, TextTable)])
    named = context.named_format if context.side == "run" else ""
    kinds = (
        kind for kind in TABLE_KINDS if kind.name == named or (not named and kind.recognises(table))
    )
    kind = next(kinds, None)
    table = kind.adapt(table) if kind else table
    source = with_roles(table if table.roles else _with_one_hypothesis(table, context), context)
    frame = source.frame
    is_whole = in_folder and frame.height == len(reads) and "id" not in frame
    if "recording" not in frame and (is_whole or "start" in frame):
        labels = {read.path: read.label for read in reads}
        frame = frame.with_columns(pl.col(FILE).cast(pl.String).replace(labels).alias(NAME))
    return replace(source, frame=frame, traits=kind.traits if kind else Trait.NONE)


def _with_one_hypothesis(table: TextTable, context: ReadContext) -> TextTable:
    """Leave out what a system wrote before or beside its answer."""
    if context.side != "run":
        return table
    return with_best_hypotheses(without_partial_results(table, context), context)


def _files_in(folder: File, named_suffix: str) -> tuple[list[tuple[Path, str]], tuple[str, ...]]:
    """List the files of one kind, at any depth, with their subfolders.

    Any other kind gets a note.
    """
    kinds: dict[str, list[tuple[Path, str]]] = defaultdict(list)
    depth = len(folder.path.parts)
    for path in sorted(folder.path.rglob("*"), key=lambda path: path.parts):
        file, parts = File(path), path.parts[depth:]
        hidden = any(part.startswith((".", "~$")) for part in parts)
        sidecar = file.name.endswith((".norm.json", ".wer_tag.json"))
        if not (hidden or sidecar or file.stem.lower() in _NEVER_TRANSCRIPTS or file.is_folder):
            kind = ".sbs" if file.name.endswith(".sbs.txt") else file.suffix
            kinds[kind].append((path, "".join(f"{part}/" for part in parts[:-1])))
    present = [kind for kind in _SUFFIXES if kind in kinds]
    if not present and any(is_audio(File(files[0][0])) for files in kinds.values()):
        raise folder.error("the folder holds audio and no transcripts", TRANSCRIBE_FIRST)
    if not present:
        raise folder.error(
            "the folder holds no transcripts",
            f"Name the files themselves, unless they end in one of {' '.join(_SUFFIXES)}",
        )
    chosen = named_suffix if named_suffix in present else present[0]
    others = ", ".join(kind for kind in present if kind != chosen)
    note = f"{folder.path}: read the {chosen} files and left the {others} files."
    return kinds[chosen], (note,) if others else ()
