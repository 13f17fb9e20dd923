"""An evaluation file: test sets, their runs by file pattern, and their second transcribers."""

import datetime
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, StrictBool, StrictStr

from typer_app.errors import ScorecardError
from typer_app.intake.patterns import matches
from typer_app.intake.request import Listed, Request
from typer_app.settings_file import Place, SettingsFile

Texts = Annotated[list[StrictStr], BeforeValidator(lambda v: [v] if isinstance(v, str) else v)]
Day = Annotated[str, BeforeValidator(lambda v: f"{v:%F}" if isinstance(v, datetime.date) else v)]
Condition = Annotated[str, Field(coerce_numbers_to_str=True)]

_SIDE_FILES = ("reference", "metadata", "elements")
_TABLES = ("columns", "conditions")  # a run's entries add to its test set's


class _Reading(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    date: Day | None = None
    format: StrictStr | None = None
    columns: dict[str, StrictStr] = {}
    encoding: StrictStr | None = None


class _RunOptions(_Reading):
    """The options of `ingest`. Those that a test set states hold for each of its runs."""

    system: StrictStr | None = None
    version: StrictStr | None = None
    wide: Texts = []
    metadata: Texts = []
    language: StrictStr | None = None
    language_mode: Literal["forced", "detected"] | None = None
    normalizer: StrictStr | None = None
    aligner: Literal["levenshtein", "sclite"] = "levenshtein"
    optional_words: StrictBool = False
    custom_vocabulary: StrictStr | None = None
    conditions: dict[str, Condition] = {}
    missing: Literal["empty", "skip", "error"] = "empty"


class _Runs(_RunOptions):
    files: Annotated[Texts, Field(min_length=1)]


class _Transcriber(_Reading):
    name: StrictStr
    files: Annotated[Texts, Field(min_length=1)]


class _TestSet(_RunOptions):
    reference: Texts = []
    elements: Texts = []
    description: StrictStr | None = None
    transcribed_by: StrictStr | None = None
    instructions: StrictStr | None = None
    notice: StrictStr | None = None
    runs: Annotated[list[_Runs], Field(min_length=1)]
    transcribers: list[_Transcriber] = []


class _Evaluation(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    test_sets: Annotated[dict[str, _TestSet], Field(min_length=1)]


def requests(path: Path, **flags: bool) -> list[Request]:
    """Everything that the file lists, in its order. `flags` are replace, revise and dry_run."""
    file = SettingsFile(path)
    return [
        request
        for name, test_set in file.validated(_Evaluation).test_sets.items()
        for request in _of_test_set(file, name, test_set, flags)
    ]


def _of_test_set(
    file: SettingsFile, name: str, test_set: _TestSet, flags: dict[str, bool]
) -> Iterator[Request]:
    place: Place = ("test_sets", name)
    shared = _stated(file, place, test_set, exclude={"runs", "transcribers"})
    people = [
        (at := (*place, "transcribers", number), _stated(file, at, person, paths=("files",)))
        for number, person in enumerate(test_set.transcribers)
    ]
    for number, entry in enumerate(test_set.runs):
        listed = Listed(file, (*place, "runs", number))
        own = _stated(file, listed.place, entry, exclude={"files"})
        options = shared | own | {key: shared.get(key, {}) | own.get(key, {}) for key in _TABLES}
        options["metadata"] = shared.get("metadata", []) + own.get("metadata", [])
        # A pattern such as calls/{system}.csv must not take the references for a system.
        not_runs = {path for key in _SIDE_FILES for path in options.get(key, ())}
        not_runs.update(path for _, person in people for path in person["files"])
        with listed.locating("files"):
            found = matches(file.path.parent, entry.files, not_runs | {file.path})
            for captured, paths in found:
                if twice := sorted(own.keys() & captured.keys()):
                    cause = f"{twice[0]} is both stated and taken from the files' names."
                    raise ScorecardError(cause, "Keep one of the two.")
                stated = options | captured | flags
                yield Request.of(sources=paths, test_set=name, listed_at=listed, **stated)
    for at, person in people:
        listed = Listed(file, at)
        with listed.locating():
            yield Request.of_transcriber(
                sources=person.pop("files"),
                transcriber=person.pop("name"),
                test_set=name,
                listed_at=listed,
                **person | flags | {"revise": False},
            )


def _stated(
    file: SettingsFile,
    place: Place,
    entry: BaseModel,
    exclude: set[str] | None = None,
    paths: tuple[str, ...] = _SIDE_FILES,
) -> dict[str, Any]:
    """What the entry itself says, with its patterns turned into paths."""
    stated = entry.model_dump(exclude_unset=True, exclude=exclude)
    for key in stated.keys() & paths:
        with Listed(file, place).locating(key):
            stated[key] = [
                path for _, each in matches(file.path.parent, stated[key]) for path in each
            ]
    return stated
