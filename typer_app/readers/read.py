"""Several inputs as one checked set of transcripts."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import reduce
from operator import and_

import polars as pl

from typer_app.errors import ScorecardError
from typer_app.languages import canonical_language
from typer_app.readers.formats import FORMATS
from typer_app.readers.headers import header_key
from typer_app.readers.paths import read_path
from typer_app.readers.rows import PRIVATE_PREFIX, Reading, check_unique, noted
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
from typer_app.readers.validation import check_texts
from typer_app.wording import listed, quoted

# Names for a part in a call, which is played by another person in each.
_LOCAL_SPEAKER = (
    r"(?i)^(?:(?:speaker|spk|locuteur|channel|s)?[ _]?(?:\d{1,2}|[a-z])"
    r"|agent|caller|customer|client)$"
)

_LANGUAGE_ROLES = ("language", "detected_language", "reference_language", "speaker_language")
_OF_A_RUN = ("hypothesis", "hypothesis_turns", "alignment", "system", "version")
# What belongs to some other run, or to the reference, when a file is given for another purpose.
_NOT_TAKEN = {
    "run": (),
    "reference": (*_OF_A_RUN, "detected_language", "latency"),
    "metadata": (*_OF_A_RUN, "reference", "other_references", "turns"),
}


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


def with_speakers_apart(source: Transcripts) -> Transcripts:
    """Where a format's "A" or "Speaker 1" is in several recordings, each takes its name."""
    if Trait.LOCAL_SPEAKERS not in source.traits or not {"speaker", "recording"} <= {
        *source.frame.columns
    }:
        return source
    speaker = pl.col("speaker")
    shared = speaker.str.contains(_LOCAL_SPEAKER) & (
        pl.col("recording").n_unique().over(speaker) > 1
    )
    if not source.frame.select(shared.any()).item():
        return source
    own = pl.when(shared).then(pl.col("recording") + "-" + speaker).otherwise(speaker)
    note = f"{source.name}: a speaker such as A or 1 counts as another person in each recording."
    return noted(replace(source, frame=source.frame.with_columns(speaker=own)), note)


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
    return read_path(item, reading)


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
