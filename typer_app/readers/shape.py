"""The one table shape that every reader returns."""

from collections.abc import Mapping
from dataclasses import dataclass, field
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
# A turn lasts from its offset into the reference until the next turn's.
TURN = pl.Struct({"speaker": pl.String, "start": pl.Int64})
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
}
SCHEMA = pl.Schema(_TYPES)
# Any other column is text to slice by. The prefix keeps its name apart from the roles.
ATTRIBUTE_PREFIX = "attribute:"

Side = Literal["run", "reference", "metadata"]


@dataclass(frozen=True)
class ReadOptions:
    format: str | None = None
    columns: Mapping[str, str] = field(default_factory=dict)  # role to header
    encoding: str | None = None


@dataclass(frozen=True)
class Source:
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
