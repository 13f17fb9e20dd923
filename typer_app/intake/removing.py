"""Delete what a user names: a run with all its copies, a spot check, or a test set's revision."""

import shlex
from collections.abc import Sequence

from typer_app.errors import ScorecardError
from typer_app.store import Row, Store, catalog, removal, runs, test_sets
from typer_app.store.runs import StoredRun
from typer_app.verdicts import selection
from typer_app.verdicts.selection import Selector
from typer_app.wording import counted, joined, quoted


def remove_run(store: Store, selector: Selector, *, is_human: bool) -> Row:
    """Delete one run or second transcription from every revision, and return what named it."""
    if is_human:
        newest = {
            (row["transcriber"], row["test_set"], row["date"]): row
            for row in sorted(catalog.transcribers(store), key=lambda row: row["revision"])
        }
        named = selection.only_row([*newest.values()], selector, "transcription")
    else:
        named = vars(selection.exactly(catalog.scorings(store), selector))
    stored = runs.stored_runs(store)
    run = next(run for run in stored if run.run_id == named["run_id"])
    copies = runs.copies(stored, run)
    reopened = removal.remove_runs(store, [copy.run_id for copy in copies])
    return named | {
        "revisions": [copy.revision for copy in copies],
        "notes": [*notes_on_reopened(reopened), *_notes_on_unused_revision(store, run.test_set)],
    }


def remove_spot_check(store: Store, selector: Selector) -> Row:
    named = selection.only_row(catalog.spot_check_totals(store), selector, "spot check")
    removal.remove_spot_check(store, named["spot_check_id"])
    return named


def remove_revision(store: Store, name: str | None, revision: int) -> Row:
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
    return {"test_set": name, "revision": revision, "notes": notes_on_reopened(reopened)}


def command_to_remove(run: StoredRun) -> str:
    """Write the command that deletes exactly this run."""
    where = ["--test-set", run.test_set, "--date", str(run.date)]
    if run.is_human:
        return shlex.join(["scorecard", "remove", "--transcriber", run.name, *where])
    kind = ["--language-mode", run.language_mode, "--custom-vocabulary", run.custom_vocabulary]
    return shlex.join(["scorecard", "remove", run.name, *where, *(word or "" for word in kind)])


def notes_on_reopened(count: int) -> Sequence[str]:
    if not count:
        return []
    return [
        "What is gone had not passed the gate, so the same version's other passes no longer "
        "stand. Run the gate again."
    ]


def _notes_on_unused_revision(store: Store, name: str) -> Sequence[str]:
    """Say that the next run is scored on a revision which `list` no longer shows."""
    ids = test_sets.revision_ids(store, name)
    if not ids or any(run.test_set_id == ids[max(ids)] for run in runs.stored_runs(store)):
        return []
    command = shlex.join(["scorecard", "remove", "--test-set", name, "--revision", str(max(ids))])
    return [
        f"Revision {max(ids)} of {name} stays with its corrections, and the next run is scored on "
        f"it. To delete it too: {command}"
    ]
