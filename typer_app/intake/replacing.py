"""Check that a replacement loses nothing by a slip, and carry it to every copy of the run."""

import datetime
from collections.abc import Sequence
from dataclasses import replace

from typer_app.errors import ScorecardError
from typer_app.intake.copies import copy_run, score_copy
from typer_app.intake.plan import Incoming
from typer_app.intake.removing import command_to_remove, notes_on_reopened
from typer_app.scoring.options import Recipe
from typer_app.store import Store, removal, runs, scorings, test_sets
from typer_app.store.runs import StoredRun
from typer_app.store.test_sets import TestSet
from typer_app.wording import counted, listed


def check(store: Store, incoming: Sequence[Incoming]) -> None:
    """Refuse a replacement that misses the stored run, or that would lose its transcripts."""
    stored = runs.stored_runs(store)
    for new in incoming:
        with new.request.located():
            if new.earlier and new.replaces:
                _check_nothing_is_lost(store, new.earlier, new)
            elif new.request.replace and not new.earlier:
                _check_no_date_is_meant(stored, new)


def _check_no_date_is_meant(stored: Sequence[StoredRun], new: Incoming) -> None:
    run, today = new.run, datetime.date.today()
    if run.is_human or new.request.date or run.date != today:
        return
    dates = sorted(
        {
            str(other.date)
            for other in stored
            if other.test_set == new.test_set.name and other.kind == run.kind
        }
    )
    if dates:
        raise ScorecardError(
            f"--replace would replace nothing: without --date this run is dated today, and "
            f"{run.name} is stored for {new.test_set.name} on {dates[-1]}.",
            f"To overwrite that run, add --date {dates[-1]}. To store a new run of today, "
            "leave out --replace.",
        )


def _check_nothing_is_lost(store: Store, earlier: StoredRun, new: Incoming) -> None:
    before = runs.transcribed_ids(store, earlier)
    given = new.rows.drop_nulls("hypothesis")["id"]
    lost = before.filter(~before.is_in(given.implode()))
    # Another revision may drop or rename utterances on purpose, but hardly most of the sample.
    if new.test_set.revision != earlier.revision and 2 * len(given) >= len(before):
        lost = lost.filter(lost.is_in(new.rows["id"].implode()))
    if len(lost):
        raise ScorecardError(
            f"Replacing {earlier.name} on {earlier.test_set} would lose {len(lost):,} of its "
            f"{counted(len(before), 'transcript')}, which this input lacks: "
            f"{listed(lost.to_list(), 3)}.",
            "Give all of its transcripts, not only those that changed. If you do mean to keep "
            f"fewer, first delete the stored ones: {command_to_remove(earlier)}",
        )


def complete(store: Store, earlier: StoredRun, run_id: int, recipe: Recipe) -> list[str]:
    """Put the stored replacement in the place of every copy of the old run, and say what changed.

    `recipe` scores a copy that had only another tool's alignment.
    """
    stored = runs.stored_runs(store)
    new = next(run for run in stored if run.run_id == run_id)
    old_copies = [run for run in runs.copies(stored, earlier) if run.run_id != run_id]
    notes = []
    for old in old_copies:
        if old.run_id == earlier.run_id:
            continue
        # After a move to other references, the same id may no longer name the same audio.
        if new.revision == earlier.revision and _remake(store, old, new, recipe):
            notes.append(f"Its copy on revision {old.revision} now has the new text too.")
        else:
            notes.append(
                f"Its copy on revision {old.revision} was of the old text and cannot be made from "
                "the new, so it is dropped with its page."
            )
    if decisions := sum(old.gate_decisions for old in old_copies):
        notes.append(
            f"Dropped {counted(decisions, 'gate decision')} on the old text. Gate it again."
        )
    reopened = removal.remove_runs(store, [old.run_id for old in old_copies])
    return [*notes, *notes_on_reopened(reopened)]


def _remake(store: Store, old: StoredRun, new: StoredRun, recipe: Recipe) -> bool:
    """Copy the new text to the old copy's revision, if it has all of that one's utterances."""
    revision = test_sets.load(store, old.test_set_id)
    copy_id = copy_run(store, new, revision)
    if not isinstance(copy_id, int):
        return False
    if not new.is_human:
        _score_in_place(store, old, new, copy_id, revision, recipe)
    return True


def _score_in_place(
    store: Store, old: StoredRun, new: StoredRun, copy_id: int, revision: TestSet, recipe: Recipe
) -> None:
    """Make each of the old copy's scorings again, so that its page keeps its address."""
    for slot in scorings.of_run(store, old.run_id):
        if slot.method.scored_by and not slot.is_primary:
            continue
        way = recipe if slot.method.scored_by else Recipe.of_stored(slot.method)
        if not (scoring_id := scorings.id_of(store, copy_id, way.method())):
            made = score_copy(store, new, copy_id, revision, way)
            scoring_id = scorings.add(store, copy_id, replace(made, in_place_of=slot))
        if slot.is_primary:
            scorings.make_primary(store, copy_id, scoring_id)
