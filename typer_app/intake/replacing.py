"""Check that a replacement loses nothing by a slip, and carry it to every copy of the run."""

import datetime
from collections.abc import Sequence
from dataclasses import replace

from typer_app.errors import ScorecardError
from typer_app.intake.copies import copy_run
from typer_app.intake.plan import PlannedRun
from typer_app.intake.removing import command_to_remove, notes_on_reopened
from typer_app.intake.stored_scoring import StoredRunScorer
from typer_app.readers.schema import Progress
from typer_app.scoring.core import ScoredRun
from typer_app.scoring.options import ScoringOptions
from typer_app.store import Store, removal, runs, scorings, shipments, test_sets
from typer_app.store.runs import StoredRun
from typer_app.store.scorings import StoredScoring
from typer_app.store.shipments import as_accepted
from typer_app.wording import counted, listed


def check(store: Store, planned: Sequence[PlannedRun]) -> None:
    """Refuse a replacement that misses the stored run, or that would lose its transcripts."""
    stored = runs.stored_runs(store)
    for new in planned:
        with new.request.located():
            if new.earlier and new.replaces:
                _check_nothing_is_lost(store, new.earlier, new)
            elif new.request.replace and not new.earlier:
                _check_no_date_is_meant(stored, new)


def _check_no_date_is_meant(stored: Sequence[StoredRun], new: PlannedRun) -> None:
    run, today = new.facts, datetime.date.today()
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


def _check_nothing_is_lost(store: Store, earlier: StoredRun, new: PlannedRun) -> None:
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


def add_scorings(
    store: Store, new: PlannedRun, run_id: int, scored: ScoredRun, progress: Progress
) -> None:
    """Make each of the old run's scorings again in its place, so that its page keeps its address.

    `scored` is the one that the request asked for. It becomes primary if the request chose it.
    """
    run, superseded = runs.by_id(store, run_id), _superseded(new)
    is_chosen = new.request.normalizer is not None or new.scored_alike is None
    scorer, primary_id = StoredRunScorer(store, progress), None
    for old in new.earlier_scorings:
        if old is superseded:
            asked_id = scorings.add(store, run_id, scored, in_place_of=old)
        elif not old.options.scored_by:
            remade_id = scorer.score(run, ScoringOptions.from_row(old.options), in_place_of=old)
            if old.is_primary and not is_chosen:
                primary_id = remade_id
    scorings.make_primary(store, run_id, primary_id or asked_id)


def notes_on_other_scorings(new: PlannedRun) -> list[str]:
    """Say what becomes of the old run's scorings that the request did not ask for."""
    others = [old.options for old in new.earlier_scorings if old is not _superseded(new)]
    return [
        f"The alignment by {options.scored_by} was of the old text, so it is dropped with its "
        "page, and the pages of this run's later scorings move up."
        if options.scored_by
        else f"The scoring under {options.normalizer} was made again from the new text."
        for options in others
    ]


def _superseded(new: PlannedRun) -> StoredScoring:
    """Give the old scoring whose place the requested one takes."""
    return new.scored_alike or new.earlier_scorings[0]


def complete(store: Store, earlier: StoredRun, run_id: int, options: ScoringOptions) -> list[str]:
    """Put the stored replacement in the place of every copy of the old run, and say what changed.

    `options` score a copy that had only another tool's alignment.
    """
    stored, new = runs.stored_runs(store), runs.by_id(store, run_id)
    old_copies = [run for run in runs.copies(stored, earlier) if run.run_id != run_id]
    notes = []
    for old in old_copies:
        if old.run_id == earlier.run_id:
            continue
        # After a move to other references, the same id may no longer name the same audio.
        if new.revision == earlier.revision and _remake(store, old, new, options):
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
    shipped = [shipment for shipment in shipments.stored(store) if shipment.system == new.system]
    if earlier.language_mode != new.language_mode:
        shipments.correct_accepted(store, earlier, new)
    elif shipped and shipped[-1].run == new.name and as_accepted(new) in shipped[-1].accepted_runs:
        notes.append("This run was shipped, so the gate now sets others against the new text.")
    reopened = removal.remove_runs(store, [old.run_id for old in old_copies])
    return [*notes, *notes_on_reopened(reopened)]


def _remake(store: Store, old: StoredRun, new: StoredRun, fallback: ScoringOptions) -> bool:
    """Copy the new text to the old copy's revision and score it as before, if it can go there."""
    copy = copy_run(store, new, test_sets.load(store, old.test_set_id))
    if not isinstance(copy, StoredRun):
        return False
    if new.is_human:
        return True  # it is scored once all the systems are
    scorer = StoredRunScorer(store)
    for scoring in scorings.of_run(store, old.run_id):
        if not scoring.options.scored_by:
            options = ScoringOptions.from_row(scoring.options)
        elif scoring.is_primary:
            options = replace(fallback, imported=None)
        else:
            continue
        scorer.score(copy, options, as_primary=scoring.is_primary, in_place_of=scoring)
    return True
