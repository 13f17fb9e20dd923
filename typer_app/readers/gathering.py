"""Several inputs as one checked Transcripts."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import polars as pl

from typer_app.errors import ScorecardError
from typer_app.languages import canonical_language
from typer_app.readers.formats import FORMATS, read_path
from typer_app.readers.limits import MAX_WORDS
from typer_app.readers.rows import (
    PRIVATE_PREFIX,
    check_unique,
    first_row,
    header_key,
    row_error,
    text_role,
)
from typer_app.readers.scored.pairs import UNITS, with_unit
from typer_app.readers.shape import SCHEMA, ReadOptions, Side, Transcripts
from typer_app.readers.tables.frames import read_frame
from typer_app.readers.tables.roles import NO_COLUMN, ROLES, source_from_table
from typer_app.wording import listed, quoted

Input = Path | pl.DataFrame

_LANGUAGE_ROLES = ("language", "detected_language", "reference_language", "speaker_language")
# What belongs to some other run, or to the reference, when a file is given for another purpose.
_NOT_TAKEN = {
    "run": (),
    "reference": ("hypothesis", "alignment", "detected_language"),
    "metadata": ("hypothesis", "alignment", "reference", "turns"),
}


def read(inputs: Sequence[Input], side: Side, options: ReadOptions) -> Transcripts:
    """Read the inputs as one Transcripts. `side` settles what a lone text is."""
    source = gather(inputs, side, options)
    check_chosen_columns([source], options)
    return finished(source)


def gather(inputs: Sequence[Input], side: Side, options: ReadOptions) -> Transcripts:
    """As `read`, but the rows still know their file and line."""
    _check_options(options)
    told, _, unit = (options.format or "").partition(":")
    parts = [part for item in inputs for part in _read_input(item, side, told, options)]
    if not parts:
        raise ScorecardError("there is nothing to read", "Give at least one file.")
    source = _combined([with_unit(p, unit) if "alignment" in p.frame else p for p in parts])
    if side != "metadata" and text_role(side) not in source.frame:
        cause = f"it holds no {text_role(side)}"
        raise ScorecardError(cause, "Give it with --metadata.", path=source.name)
    frame = _with_canonical_languages(source.frame.drop(_NOT_TAKEN[side], strict=False))
    if "id" in frame:
        check_unique(frame, "id")
    _check_lengths(frame)
    return replace(source, frame=frame)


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
    for role in options.columns:
        if role not in ROLES:
            cause = f"--column: there is no role called {quoted(role)}"
            raise ScorecardError(cause, f"The roles are {', '.join(ROLES)}.")


def _read_input(item: Input, side: Side, told: str, options: ReadOptions) -> list[Transcripts]:
    if isinstance(item, pl.DataFrame):
        return [source_from_table(read_frame(item), side, options.columns)]
    return read_path(item, side, told, options)


def _combined(parts: Sequence[Transcripts]) -> Transcripts:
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


def _check_lengths(frame: pl.DataFrame) -> None:
    for role in ("reference", "hypothesis"):
        if role in frame:
            long = frame.filter(pl.col(role).str.len_bytes() > 2 * MAX_WORDS)
            if row := first_row(long, pl.col(role).str.count_matches(r"\S+") > MAX_WORDS):
                cause = f"the {role} has more than {MAX_WORDS:,} words"
                raise row_error(row, cause, "Split the recording into shorter utterances.")
