"""Delete what a user names: a run with all its copies, a spot check, or a test set's revision."""

import datetime
import shlex
from dataclasses import dataclass, field
from typing import Literal

from typer_app.errors import ScorecardError
from typer_app.store import Store, catalog, removal, runs, test_sets
from typer_app.store.queries import spot_checks as spot_check_queries
from typer_app.store.runs import StoredRun
from typer_app.verdicts import selection
from typer_app.verdicts.selection import Selector
from typer_app.wording import counted, joined, quoted

RemovedKind = Literal["run", "transcription", "spot_check", "revision"]


@dataclass(frozen=True, kw_only=True)
class Removal:
    """What was deleted. `results.removal.Removed` describes the fields."""

    kind: RemovedKind
    system: str | None = None
    version: str | None = None
    date: datetime.date | None = None
    test_set: str | None = None
    revisions: list[int] = field(default_factory=list)
    language_mode: str | None = None
    custom_vocabulary: str | None = None
    notes: list[str] = field(default_factory=list)


def remove_run(store: Store, selector: Selector, *, is_human: bool) -> Removal:
    """Delete one run or second transcription from every revision."""
    if is_human:
        newest = {
            (row["transcriber"], row["test_set"], row["date"]): row
            for row in sorted(catalog.transcribers(store), key=lambda row: row["revision"])
        }
        run_id = selection.only_row([*newest.values()], selector, "transcription")["run_id"]
    else:
        run_id = selection.exactly(catalog.scorings(store), selector).run_id
    run = runs.by_id(store, run_id)
    copies = runs.copies(runs.stored_runs(store), run)
    reopened = removal.remove_runs(store, [copy.run_id for copy in copies])
    return Removal(
        kind="transcription" if is_human else "run",
        system=run.system,
        version=None if is_human else run.version,
        date=run.date,
        test_set=run.test_set,
        revisions=[copy.revision for copy in copies],
        language_mode=None if is_human else run.language_mode,
        custom_vocabulary=run.custom_vocabulary,
        notes=[*notes_on_reopened(reopened), *_notes_on_unused_revision(store, run.test_set)],
    )


def remove_spot_check(store: Store, selector: Selector) -> Removal:
    """Delete the one spot check that the selector names."""
    check = selection.only_row(spot_check_queries.totals(store, None), selector, "spot check")
    removal.remove_spot_check(store, check["spot_check_id"])
    return Removal(
        kind="spot_check", system=check["system"], version=check["version"], date=check["date"]
    )


def remove_revision(store: Store, name: str | None, revision: int) -> Removal:
    """Delete a revision with the copies that are on it. A run that is only there is refused."""
    if name is None:
        raise ScorecardError("The revision's test set is not named.", "Add --test-set NAME.")
    ids = test_sets.stored_revision_ids(store, name)
    if revision not in ids:
        raise ScorecardError(
            f"The test set {quoted(name)} has no revision {revision}.",
            f"Its revisions are: {joined([str(number) for number in sorted(ids)])}.",
        )
    stored = runs.stored_runs(store)
    on_it = [run for run in stored if run.test_set_id == ids[revision]]
    if only_here := [run for run in on_it if len(runs.copies(stored, run)) == 1]:
        raise ScorecardError(
            f"Removing revision {revision} of {quoted(name)} would lose "
            f"{counted(len(only_here), 'run')} that no other revision has.",
            "\n  ".join(["If you mean that, first run:", *map(command_to_remove, only_here)]),
        )
    reopened = removal.remove_revision(store, ids[revision])
    notes = notes_on_reopened(reopened)
    return Removal(kind="revision", test_set=name, revisions=[revision], notes=notes)


def command_to_remove(run: StoredRun) -> str:
    """Write the command that deletes exactly this run."""
    where = ["--test-set", run.test_set, "--date", str(run.date)]
    if run.is_human:
        return shlex.join(["scorecard", "remove", "--transcriber", run.name, *where])
    kind = ["--language-mode", run.language_mode, "--custom-vocabulary", run.custom_vocabulary]
    return shlex.join(["scorecard", "remove", run.name, *where, *(word or "" for word in kind)])


def notes_on_reopened(count: int) -> list[str]:
    """Say that passes of the gate have lapsed, if any have."""
    if not count:
        return []
    return [
        "What is gone had not passed the gate, so the same version's other passes no longer "
        "stand. Run the gate again."
    ]


def _notes_on_unused_revision(store: Store, name: str) -> list[str]:
    """Say that the next run is scored on a revision which `list` no longer shows."""
    ids = test_sets.revision_ids(store, name)
    if not ids or any(run.test_set_id == ids[max(ids)] for run in runs.stored_runs(store)):
        return []
    command = shlex.join(["scorecard", "remove", "--test-set", name, "--revision", str(max(ids))])
    return [
        f"Revision {max(ids)} of {name} stays with its corrections, and the next run is scored on "
        f"it. To delete it too: {command}"
    ]
