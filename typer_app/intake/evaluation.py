"""An evaluation file: test sets, their runs by file pattern, and their second transcribers."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, StrictStr

from typer_app.errors import ScorecardError
from typer_app.intake.file_patterns import matches, near_misses
from typer_app.intake.options import AboutTestSet, RunOptions, Texts, TranscriptOptions
from typer_app.intake.request import FileEntry, Request
from typer_app.settings_file import KeyPath, SettingsFile
from typer_app.wording import listed

Patterns = Annotated[Texts, Field(default_factory=list)]

_SIDE_FILES = ("reference", "metadata", "elements")
_TABLES = ("columns", "conditions")  # a run's entries add to its test set's


def _entries(given: object) -> object:
    if isinstance(given, dict):
        raise ValueError("each entry's heading goes in [[double brackets]]")
    return given


class _RunsEntry(RunOptions):
    files: Patterns
    metadata: Patterns


class _TranscriberEntry(TranscriptOptions):
    name: StrictStr = ""
    files: Patterns


class _TestSetEntry(AboutTestSet, RunOptions):
    """The options that a test set states hold for each of its runs."""

    reference: Patterns
    metadata: Patterns
    elements: Patterns
    runs: Annotated[list[_RunsEntry], BeforeValidator(_entries), Field(default_factory=list)]
    transcribers: Annotated[
        list[_TranscriberEntry], BeforeValidator(_entries), Field(default_factory=list)
    ]


class _Evaluation(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    test_sets: dict[str, _TestSetEntry] = {}


def requests(path: Path, **flags: bool) -> list[Request]:
    """Read all that the file lists, in its order. `flags` are replace, revise and dry_run."""
    file = SettingsFile(path)
    test_sets = file.validated(_Evaluation).test_sets
    if not test_sets:
        raise file.error((), "It lists no test set.", "Start one with [test_sets.NAME].")
    requested, patterns = list[Request](), list[str]()
    for name, test_set in test_sets.items():
        requested += _requests_of_test_set(file, name, test_set, flags)
        patterns += [pattern for entry in test_set.runs for pattern in entry.files]
    # A misnamed file would otherwise drop out of the evaluation unnoticed.
    if strays := _stray_files(path, patterns, requested):
        note = f"Passed over, because no pattern fits: {listed(strays, 3)}."
        return [request.with_note(note) for request in requested]
    return requested


def _stray_files(path: Path, patterns: list[str], requested: list[Request]) -> list[str]:
    """List the files that nearly fit a pattern, and that no request uses."""
    used: set[object] = {path}
    for request in requested:
        used.update(request.sources, request.reference, request.metadata, request.elements)
    near = {file for pattern in patterns for file in near_misses(path.parent, pattern)}
    return sorted(os.path.relpath(file, path.parent) for file in near - used)


def _requests_of_test_set(
    file: SettingsFile, name: str, test_set: _TestSetEntry, flags: dict[str, bool]
) -> Iterator[Request]:
    place: KeyPath = ("test_sets", name)
    _check_complete(file, place, test_set)
    shared = _stated(file, place, test_set, exclude={"runs", "transcribers"})
    transcribers = []
    for number, person in enumerate(test_set.transcribers):
        origin = FileEntry(file, (*place, "transcribers", number))
        transcribers.append((origin, _stated(file, origin.place, person, paths=("files",))))
    for number, entry in enumerate(test_set.runs):
        origin = FileEntry(file, (*place, "runs", number))
        of_entry = _stated(file, origin.place, entry, exclude={"files"})
        options = shared | of_entry
        options |= {key: shared.get(key, {}) | of_entry.get(key, {}) for key in _TABLES}
        options["metadata"] = shared.get("metadata", []) + of_entry.get("metadata", [])
        # A pattern such as calls/{system}.csv must not take the references for a system.
        not_runs = {path for key in _SIDE_FILES for path in options.get(key, ())}
        not_runs.update(path for _, stated in transcribers for path in stated["files"])
        with origin.locating("files"):
            matched = matches(file.path.parent, entry.files, not_runs | {file.path})
        for captured, paths in matched:
            if twice := sorted(of_entry.keys() & captured.keys()):
                cause = f"{twice[0]} is both stated and taken from the files' names."
                raise file.error((*origin.place, "files"), cause, "Keep one of the two.")
            with origin.locating():
                stated = options | captured | flags
                yield Request.of(sources=paths, test_set=name, listed_at=origin, **stated)
    for origin, stated in transcribers:
        with origin.locating():
            yield Request.of_transcriber(
                sources=stated.pop("files"),
                transcriber=stated.pop("name"),
                test_set=name,
                listed_at=origin,
                **stated | flags | {"revise": False},
            )


def _check_complete(file: SettingsFile, place: KeyPath, test_set: _TestSetEntry) -> None:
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
    """Give what the entry itself says, with its patterns turned into paths."""
    stated = entry.model_dump(exclude_unset=True, exclude=exclude)
    for key in stated.keys() & paths:
        with FileEntry(file, place).locating(key):
            if any("{" in pattern for pattern in stated[key]):
                raise ScorecardError("Only the files of runs take placeholders.", "Use * here.")
            stated[key] = [
                path for _, group in matches(file.path.parent, stated[key]) for path in group
            ]
    return stated
