"""The one table shape that every reader returns."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Flag, auto
from pathlib import Path
from typing import Literal

import polars as pl

# `start` and `end` are offsets into the reference in code points, or null if they are not known.
ELEMENT = pl.Struct(
    {
        "type": pl.String,
        "text": pl.String,
        "variants": pl.List(pl.String),
        "start": pl.Int64,
        "end": pl.Int64,
    }
)
_TIMES = {"start_time": pl.Float64, "end_time": pl.Float64}  # seconds into the recording
# A turn lasts from `start`, its offset into the text, until the next turn's. The rest may be null.
TURN = pl.Struct({"speaker": pl.String, "start": pl.Int64, **_TIMES})
# The absent side of a D or an I is null, as is the hypothesis of an optional word left out (a C).
ALIGNED_PAIR = pl.Struct({"op": pl.String, "ref": pl.String, "hyp": pl.String})

_TYPES: dict[str, pl.DataType | type[pl.DataType]] = {
    "id": pl.String,
    "reference": pl.String,
    "hypothesis": pl.String,
    "language": pl.String,
    "speaker": pl.String,
    "recording": pl.String,
    "duration": pl.Float64,
    "detected_language": pl.String,
    "reference_language": pl.String,
    "speaker_language": pl.String,
    "elements": pl.List(ELEMENT),
    "turns": pl.List(TURN),
    "alignment": pl.List(ALIGNED_PAIR),
    "audio": pl.String,  # the path as it was written
    "start": pl.Float64,  # seconds into the recording
    "end": pl.Float64,
    "channel": pl.String,
    "ignored": pl.List(pl.Struct(_TIMES)),  # stretches beside this segment that are not scored
    "other_references": pl.List(pl.String),
    "hypothesis_turns": pl.List(TURN),
    "latency": pl.Float64,  # seconds that the system took
    "system": pl.String,
    "version": pl.String,
}
SCHEMA = pl.Schema(_TYPES)
# Any other column is text to slice by. The prefix keeps its name apart from the roles.
ATTRIBUTE_PREFIX = "attribute:"

AUDIO_EXTENSIONS = "wav|flac|mp3|mp4|m4a|ogg|opus|webm|sph|aac|wma"

Input = Path | pl.DataFrame
InputRole = Literal["run", "reference", "metadata"]
Progress = Callable[[str, int, int | None], None]  # what is being done, how much, out of how much


class Trait(Flag):
    """What the rows of a format are like, which is all that pairing knows of it."""

    NONE = 0
    PLAIN_LINES = auto()  # lines that seem to have no ids
    KEYED_LINES = auto()  # lines that seem to start with ids
    WHOLE_RECORDINGS = auto()
    SEGMENTS = auto()  # cut wherever the maker chose, with ids made up here
    TIMED_WORDS = auto()  # each word can be placed in a segment by its time
    NAMED_BY_FILE = auto()  # nothing but the file's name says which recording it is
    LOCAL_SPEAKERS = auto()  # a speaker such as "A" is another person in each recording


@dataclass(frozen=True)
class ReadOptions:
    """What the user said about how to read the inputs."""

    format: str | None = None
    columns: Mapping[str, str] = field(default_factory=dict)  # role to header
    encoding: str | None = None
    wide: Sequence[str] = ()  # the headers of a table that has a column for each system
    revise: bool = False  # the references are to replace those that are stored
    failed_jobs_are_missing: bool = False  # so that `--missing` can skip or refuse them
    as_paired: bool = False  # rows that seem to be out of step do belong together
    is_order_checked: bool = False  # by the caller, so it need not be checked again


@dataclass(frozen=True)
class Transcripts:
    """What was read. The frame holds those columns of SCHEMA that the input has, and attributes.

    A null hypothesis is a missing one; an empty one is the empty string.
    """

    frame: pl.DataFrame
    name: str
    format: str
    mapping: Mapping[str, str] = field(default_factory=dict)  # role to header
    notes: tuple[str, ...] = ()
    scored_by: str | None = None  # the tool that made the `alignment` column
    scored_unit: Literal["word", "character"] = "word"
    traits: Trait = Trait.NONE


@dataclass(frozen=True)
class Paired:
    """One run with its references. Each step of `read_runs` fills in what it learns."""

    source: Transcripts  # one row per reference; its notes are those of every input and the pairing
    extra: list[str] = field(default_factory=list)  # ids of hypotheses that have no reference
    inputs: list[Transcripts] = field(default_factory=list)  # each input as it was read
    recordings: pl.DataFrame | None = None  # whole hypotheses, not cut like their references
    system: str | None = None  # where the table names it
    version: str | None = None
    by_recording: bool = False  # as opposed to row by row
