"""The options of `ingest`, listed once for Python, the command line and evaluation files.

The files are not among them: an evaluation file gives patterns where a request has paths.
"""

import datetime
from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, Strict, StrictBool, StrictStr

from typer_app.errors import ScorecardError
from typer_app.intake.arguments import as_date


def _as_list(given: object) -> object:
    return given if isinstance(given, list | tuple) else [given]


def _as_text(given: object) -> object:
    return given if isinstance(given, list | dict) else str(given)


def _as_day(given: datetime.date | str) -> datetime.date | None:
    try:
        return as_date(given)
    except ScorecardError:
        raise ValueError("write the date year first, as in 2026-03-31") from None


Texts = Annotated[list[StrictStr], BeforeValidator(_as_list)]  # one text stands for a list of one


class _Options(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class TranscriptOptions(_Options):
    """When transcripts were made, and how their files are read."""

    date: Annotated[datetime.date, Strict(), BeforeValidator(_as_day)] | None = None
    format: StrictStr | None = None
    columns: dict[str, StrictStr] = Field(default_factory=dict)
    encoding: StrictStr | None = None
    as_paired: StrictBool = False


class RunOptions(TranscriptOptions):
    """What a run is, and how it is to be scored."""

    system: StrictStr | None = None
    version: StrictStr | None = None
    wide: Texts = Field(default_factory=list)
    language: StrictStr | None = None
    language_mode: Literal["forced", "detected"] | None = None
    normalizer: StrictStr | None = None
    aligner: Literal["levenshtein", "sclite"] = "levenshtein"
    optional_words: StrictBool = False
    custom_vocabulary: StrictStr | None = None
    conditions: dict[str, Annotated[str, BeforeValidator(_as_text)]] = Field(default_factory=dict)
    missing: Literal["empty", "skip", "error"] = "empty"


class AboutTestSet(_Options):
    """What the pages say about a test set."""

    description: StrictStr | None = None
    transcribed_by: StrictStr | None = None
    instructions: StrictStr | None = None
    notice: StrictStr | None = None
