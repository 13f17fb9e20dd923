"""Add all that another store holds to this one, or nothing."""

import datetime
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path

from typer_app.errors import ScorecardError
from typer_app.intake.forgotten import stored_places
from typer_app.intake.merged_revisions import pair_revisions
from typer_app.intake.merged_runs import pair_runs, pair_spot_checks
from typer_app.intake.rescoring import score_transcribers
from typer_app.intake.revising import carry_run
from typer_app.readers.schema import Progress
from typer_app.settings import Settings
from typer_app.store import Database, Store, archive, forgetting, runs, scorings, test_sets
from typer_app.store.forgetting import EVERYWHERE, Mark
from typer_app.store.runs import StoredRun
from typer_app.store.transfer import Transfer
from typer_app.store.withdrawal import Call, UtteranceKey, calls, withdraw
from typer_app.wording import listed, quoted


@dataclass(frozen=True)
class MergeOutcome:
    """What a merge added and withdrew. `results.merge.Merged` describes the fields."""

    runs: list[str]
    known_runs: int
    transcribers: list[str]
    revisions: int
    scorings: int
    gate_decisions: int
    shipments: int
    spot_checks: int
    notes: list[str]
    left_out_utterances: int = 0
    withdrawn_utterances: int = 0
    withdrawn_spot_check_items: int = 0
    deleted_backups: list[str] = field(default_factory=list)

    @property
    def has_withdrawn(self) -> bool:
        return bool(self.withdrawn_utterances or self.withdrawn_spot_check_items)


def merge(
    database: Database,
    source: Path,
    settings: Settings,
    folder: Path,
    progress: Progress,
    day: datetime.date,
) -> MergeOutcome:
    """Merge from a private copy of the source, which is upgraded and changed in its place."""
    progress("Reading the other store", 0, None)
    with database.exclusive(), database.scratch() as copy:
        _take_copy(source, copy)
        with copy.writing() as theirs:
            their_marks = forgetting.marks(theirs)
            with database.reading_or_empty() as ours:
                our_marks = forgetting.marks(ours)
                _check_meant_everywhere(theirs, ours, their_marks - our_marks)
                places, gone_calls = _covered(ours, their_marks - our_marks)
            left_out = withdraw(theirs, *_covered(theirs, our_marks - their_marks), day)
            must_rewrite = places or gone_calls or not database.path.exists()
            progress("Merging", 0, None)
            with database.rewriting() if must_rewrite else database.writing() as ours:
                withdrawn = withdraw(ours, places, gone_calls, day)
                forgetting.remember(ours, forgetting.marks(theirs))
                merged = _add_all(Transfer(theirs, ours), settings, folder, progress)
        return replace(
            merged,
            left_out_utterances=left_out.utterances,
            withdrawn_utterances=withdrawn.utterances,
            withdrawn_spot_check_items=withdrawn.spot_check_items,
            deleted_backups=database.delete_backups() if places or gone_calls else [],
        )


def _take_copy(source: Path, copy: Database) -> None:
    if (source / archive.MANIFEST).is_file():
        archive.restore(copy, source)
        return
    files = (source, source / "data" / "results.duckdb", source / "results.duckdb")
    if not (file := next(filter(Path.is_file, files), None)):
        raise ScorecardError(
            "there is no store or export here",
            "Name a results.duckdb file, its workspace, or a folder that `scorecard export` wrote.",
            path=source,
        )
    copy.take_copy_of(Database(file))


def _covered(store: Store, marks: Collection[Mark]) -> tuple[list[UtteranceKey], list[Call]]:
    """Find what a store holds of the people whom the other one has forgotten."""
    everywhere = forgetting.holding_in(EVERYWHERE, marks)
    forgotten_calls = [
        call
        for call in calls(store)
        if forgetting.is_forgotten_call(call.name, call.elements, everywhere)
    ]
    return [*chain(*stored_places(store, marks).values())], forgotten_calls


def _check_meant_everywhere(theirs: Store, ours: Store, marks: Collection[Mark]) -> None:
    """Refuse to erase a stranger for a label that an earlier release forgot everywhere unasked."""
    unasked = [mark for mark in marks if (mark.test_set, mark.kind) == (EVERYWHERE, "speaker")]
    meant = {(mark.test_set, mark.digest) for mark in forgetting.marks(theirs)}
    for mark in unasked:
        if names := [n for n in stored_places(ours, [mark]) if (n, mark.digest) not in meant]:
            raise ScorecardError(
                "The other store has forgotten a speaker's label in every test set, and someone "
                f"here has that label in {listed(names)}. Nothing was merged.",
                "If it is the same person, forget them here first. If not, ingest the other "
                "store's files here instead.",
            )


def _add_all(both: Transfer, settings: Settings, folder: Path, progress: Progress) -> MergeOutcome:
    known = set(map(_identity, runs.stored_runs(both.ours)))
    given = {_identity(run): run for run in runs.stored_runs(both.theirs)}
    pair_revisions(both)
    primaries = pair_runs(both)
    pair_spot_checks(both)
    both.pair_decisions()
    both.pair_shipments()
    both.copy()
    for run_id, scoring_id in primaries.items():
        scorings.make_primary(both.ours, both.ids[run_id], both.ids[scoring_id])
    notes = []
    if both.new["run_id"] or both.new["test_set_id"]:
        names = {run.test_set for run in given.values()}
        notes = _carry_forward(both.ours, names, settings, folder)
    score_transcribers(both.ours, progress)
    added = [run for identity, run in given.items() if identity not in known]
    return MergeOutcome(
        runs=[f"{run.name} on {run.test_set}" for run in added if not run.is_human],
        known_runs=sum(not run.is_human for identity, run in given.items() if identity in known),
        transcribers=[run.name for run in added if run.is_human],
        revisions=len(both.new["test_set_id"]),
        scorings=len(both.new["scoring_id"]),
        gate_decisions=len(both.new_decisions),
        shipments=len(both.new["shipment_id"]),
        spot_checks=len(both.new["spot_check_id"]),
        notes=notes,
    )


def _identity(run: StoredRun) -> tuple[object, ...]:
    return run.test_set, run.kind, None if run.is_human else run.date


def _carry_forward(
    store: Store, names: Collection[str], settings: Settings, folder: Path
) -> list[str]:
    """Score each run on the revisions that `revise` made while it was in another store.

    Such a revision shares a run with an earlier one. Any other may give its ids to other audio.
    """
    notes: list[str] = []
    for name in sorted(names):
        ids = test_sets.revision_ids(store, name)
        for number in sorted(ids)[1:]:
            stored = [run for run in runs.stored_runs(store) if run.test_set == name]
            present = {_identity(run) for run in stored if run.revision == number}
            earlier = [run for run in stored if run.revision < number]
            corrected = {run.revision for run in earlier if _identity(run) in present}
            absent = {
                _identity(run): run
                for run in earlier
                if run.revision in corrected and _identity(run) not in present
            }
            target = test_sets.load(store, ids[number])
            for run in sorted(absent.values(), key=lambda run: run.run_id):
                if carry_run(store, run, target, settings, folder, notes):
                    notes.append(
                        f"{run.name} is also scored on revision {number} of {quoted(name)}."
                    )
    return notes
