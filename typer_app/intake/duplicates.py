"""Tell a run that is stored already from a new one, and from another of the same name."""

from collections.abc import Iterable
from dataclasses import replace

import polars as pl

from typer_app.errors import ScorecardError
from typer_app.fingerprints import without_empty_columns
from typer_app.intake import attributes
from typer_app.intake.request import Request
from typer_app.intake.stored_test_sets import StoredTestSets
from typer_app.store import Store, runs
from typer_app.store.runs import RunFacts, StoredRun
from typer_app.store.test_sets import TestSet
from typer_app.wording import joined

# Format 1 did not keep these, so a run that was stored without them is still the same run.
_LATER_COLUMNS = {"hypothesis_turns": "speakers or times", "latency": "latencies"}


def namesakes(stored_sets: StoredTestSets, request: Request) -> list[StoredRun]:
    """List the stored runs that this request names, on the latest revision first."""
    named = [run for run in reversed(stored_sets.runs) if _name(run) == _name(request)]
    if request.is_human:
        # A person transcribes each revision once, on whatever day.
        latest = stored_sets.latest(request.test_set)
        return [run for run in named if latest and run.revision == latest.revision]
    if not request.is_of_any_day:
        return [run for run in named if run.date == request.day]
    if len(dates := sorted({str(run.date) for run in named})) > 1:
        cause = f"{named[0].name} is stored for {request.test_set} on {joined(dates)}."
        raise ScorecardError(cause, "Give this run the date that it is meant to have.")
    return named


def in_wrong_mode(
    stored_sets: StoredTestSets, request: Request, run: RunFacts, test_set: TestSet
) -> StoredRun | None:
    """Find this very run under the other language mode, if the request corrects that mode.

    A system may write the same in both modes, so a mode that was not inferred needs --replace.
    """
    if not run.language_mode_stated:
        return None
    other_mode = "forced" if run.language_mode == "detected" else "detected"
    for stored in reversed(stored_sets.runs):
        is_same = (
            stored.kind == replace(run, language_mode=other_mode).kind
            and (stored.test_set, stored.revision) == (test_set.name, test_set.revision)
            and stored.fingerprint == run.fingerprint
            and request.date in (None, stored.date)
        )
        was_inferred = other_mode == "detected" and stored.language_mode_stated is False
        if is_same and (was_inferred or request.replace):
            return stored
    return None


def check_listed_once(request: Request, others: Iterable[Request]) -> None:
    """Refuse a run that is asked for twice. One without a date could be any of its name."""
    for other in others:
        is_undated = request.is_human or request.is_of_any_day or other.is_of_any_day
        if _name(other) == _name(request) and (is_undated or other.day == request.day):
            name = request.system if request.is_human else f"{request.system}@{request.version}"
            cause = f"{name} is given twice for {request.test_set}."
            raise ScorecardError(cause, "Give each run its own version, or each its own date.")


def _name(run: Request | StoredRun) -> tuple[object, ...]:
    """Give all that tells runs apart, except their dates."""
    mode = run.language_mode or "forced"
    return run.test_set, run.is_human, run.system, run.version, mode, run.custom_vocabulary


def change(
    store: Store,
    earlier: StoredRun,
    run: RunFacts,
    test_set: TestSet,
    hypotheses: pl.DataFrame,
    own_attributes: pl.DataFrame,
) -> tuple[str | None, list[str]]:
    """Say what tells this run from the stored one, if anything, and what only this one holds."""
    same = {
        "other references": earlier.revision == test_set.revision,
        "other conditions": earlier.conditions == run.conditions,
        "another choice of --missing": earlier.skips_missing == run.skips_missing,
    }
    difference = next((change for change, is_same in same.items() if not is_same), None)
    if difference or earlier.fingerprint == run.fingerprint:
        return difference, []
    # A fingerprint is outdated by `forget`, and by what this release reads that an earlier did not.
    stored = runs.load_hypotheses(store, earlier.run_id)
    given = without_empty_columns(_as_stored_earlier(hypotheses, stored))
    stored = without_empty_columns(stored)
    added = [column for column in _LATER_COLUMNS if column in given and column not in stored]
    stored_attributes = runs.load_own_attributes(store, earlier.run_id)
    if not (
        sorted(stored.columns) == sorted(given.drop(added).columns)
        and stored.equals(given.select(stored.columns))
        and attributes.not_shared(stored_attributes, test_set.attributes).equals(
            own_attributes.sort("name", "position")
        )
    ):
        return "other hypotheses or attributes", []
    return None, [_LATER_COLUMNS[column] for column in added]


def _as_stored_earlier(given: pl.DataFrame, stored: pl.DataFrame) -> pl.DataFrame:
    """Count a saved response that is an error as missing, where an earlier release did."""
    if "failed" not in given or given.height != stored.height:
        return given
    was_missing = given["failed"].fill_null(False) & stored["hypothesis"].is_null()
    return given.with_columns(pl.when(~was_missing).then(pl.col("hypothesis", "failed")))


def note_on_additions(added: list[str]) -> str:
    return (
        f"This input has {joined(added)}, which the stored run lacks. To keep them add --replace."
    )


def notes_on_revision(stored_sets: StoredTestSets, run: StoredRun) -> list[str]:
    """Say how to move a repeated run to its test set's latest revision, if it is not there."""
    latest = stored_sets.latest(run.test_set)
    copies = runs.copies(stored_sets.runs, run)
    if not latest or any(copy.revision == latest.revision for copy in copies):
        return []
    return [
        f"This run is on revision {run.revision}. To score it on revision {latest.revision}, "
        "add --replace."
    ]


def clash(request: Request, earlier: StoredRun, change: str) -> ScorecardError:
    """Make the error for a run whose name is taken by one with other content."""
    if request.is_human:
        cause = f"Another transcription by {earlier.name} is stored for {earlier.test_set}."
        return ScorecardError(cause, "Add --replace to overwrite it.")
    return ScorecardError(
        f"{earlier.name} is already stored for {earlier.test_set} on {earlier.date}, with "
        f"{change}.",
        "Give this run its own --version or --date, or add --replace to overwrite that one.",
    )
