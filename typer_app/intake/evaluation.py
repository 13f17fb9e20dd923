"""An evaluation file: test sets, their runs by file pattern, and their second transcribers."""

import datetime
import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, StrictBool, StrictStr

from typer_app.errors import ScorecardError
from typer_app.intake.file_patterns import matches, near_misses
from typer_app.intake.request import Listed, Request
from typer_app.settings_file import KeyPath, SettingsFile
from typer_app.wording import listed

Texts = Annotated[list[StrictStr], BeforeValidator(lambda v: v if isinstance(v, list) else [v])]
Day = Annotated[str, BeforeValidator(lambda v: f"{v:%F}" if isinstance(v, datetime.date) else v)]
Condition = Annotated[str, BeforeValidator(lambda v: v if isinstance(v, list | dict) else str(v))]

_SIDE_FILES = ("reference", "metadata", "elements")
_TABLES = ("columns", "conditions")  # a run's entries add to its test set's


def _entries(given: object) -> object:
    if isinstance(given, dict):
        raise ValueError("each entry's heading goes in [[double brackets]]")
    return given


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
    files: Texts = []


class _Transcriber(_Reading):
    name: StrictStr = ""
    files: Texts = []


class _TestSet(_RunOptions):
    reference: Texts = []
    elements: Texts = []
    description: StrictStr | None = None
    transcribed_by: StrictStr | None = None
    instructions: StrictStr | None = None
    notice: StrictStr | None = None
    runs: Annotated[list[_Runs], BeforeValidator(_entries)] = []
    transcribers: Annotated[list[_Transcriber], BeforeValidator(_entries)] = []


class _Evaluation(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    test_sets: dict[str, _TestSet] = {}


def requests(path: Path, **flags: bool) -> list[Request]:
    """Everything that the file lists, in its order. `flags` are replace, revise and dry_run."""
    file = SettingsFile(path)
    test_sets = file.validated(_Evaluation).test_sets
    if not test_sets:
        raise file.error((), "It lists no test set.", "Start one with [test_sets.NAME].")
    found = [
        each for name in test_sets for each in _of_test_set(file, name, test_sets[name], flags)
    ]
    patterns = [each for one in test_sets.values() for entry in one.runs for each in entry.files]
    notes = _notes_on_strays(path, patterns, found)
    return [replace(each, notes=notes) for each in found]


def _notes_on_strays(path: Path, patterns: list[str], found: list[Request]) -> list[str]:
    """A misnamed file would otherwise drop out of the evaluation unnoticed."""
    used = {
        item
        for each in found
        for item in (path, *each.sources, *each.reference, *each.metadata, *each.elements)
    }
    near = {each for pattern in patterns for each in near_misses(path.parent, pattern)}
    strays = sorted(os.path.relpath(each, path.parent) for each in near - used)
    return [f"Passed over, because no pattern fits: {listed(strays, 3)}."] * bool(strays)


def _of_test_set(
    file: SettingsFile, name: str, test_set: _TestSet, flags: dict[str, bool]
) -> Iterator[Request]:
    place: KeyPath = ("test_sets", name)
    _check_complete(file, place, test_set)
    shared = _stated(file, place, test_set, exclude={"runs", "transcribers"})
    people = [
        (at := (*place, "transcribers", number), _stated(file, at, person, paths=("files",)))
        for number, person in enumerate(test_set.transcribers)
    ]
    for number, entry in enumerate(test_set.runs):
        origin = Listed(file, (*place, "runs", number))
        own = _stated(file, origin.place, entry, exclude={"files"})
        options = shared | own | {key: shared.get(key, {}) | own.get(key, {}) for key in _TABLES}
        options["metadata"] = shared.get("metadata", []) + own.get("metadata", [])
        # A pattern such as calls/{system}.csv must not take the references for a system.
        not_runs = {path for key in _SIDE_FILES for path in options.get(key, ())}
        not_runs.update(path for _, person in people for path in person["files"])
        with origin.locating("files"):
            found = matches(file.path.parent, entry.files, not_runs | {file.path})
            for captured, paths in found:
                if twice := sorted(own.keys() & captured.keys()):
                    cause = f"{twice[0]} is both stated and taken from the files' names."
                    raise ScorecardError(cause, "Keep one of the two.")
                stated = options | captured | flags
                yield Request.of(sources=paths, test_set=name, listed_at=origin, **stated)
    for at, person in people:
        origin = Listed(file, at)
        with origin.locating():
            yield Request.of_transcriber(
                sources=person.pop("files"),
                transcriber=person.pop("name"),
                test_set=name,
                listed_at=origin,
                **person | flags | {"revise": False},
            )


def _check_complete(file: SettingsFile, place: KeyPath, test_set: _TestSet) -> None:
    if not test_set.runs:
        remedy = f'Add [[test_sets.{place[-1]}.runs]], and under it files = "PATTERN".'
        raise file.error(place, "The test set has no runs.", remedy)
    for kind in ("runs", "transcribers"):
        for number, entry in enumerate(getattr(test_set, kind)):
            for key in ("files", "name"):
                if not getattr(entry, key, True):
                    cause = f"This entry has no {key}."
                    raise file.error((*place, kind, number), cause, f'Add {key} = "…" to it.')


def _stated(
    file: SettingsFile,
    place: KeyPath,
    entry: BaseModel,
    exclude: set[str] | None = None,
    paths: tuple[str, ...] = _SIDE_FILES,
) -> dict[str, Any]:
    """What the entry itself says, with its patterns turned into paths."""
    stated = entry.model_dump(exclude_unset=True, exclude=exclude)
    for key in stated.keys() & paths:
        with Listed(file, place).locating(key):
            if any("{" in pattern for pattern in stated[key]):
                raise ScorecardError("Only the files of runs take placeholders.", "Use * here.")
            stated[key] = [
                path for _, each in matches(file.path.parent, stated[key]) for path in each
            ]
    return stated
