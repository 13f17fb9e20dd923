"""Make a test set's next revision from a sheet, and score every stored run on it."""

from dataclasses import dataclass, field, replace
from pathlib import Path

import polars as pl

from typer_app.errors import ScorecardError
from typer_app.intake import review_sheet
from typer_app.intake.apply_corrections import revised_utterances
from typer_app.intake.copies import copy_run, renumbered
from typer_app.intake.rescoring import score_transcribers
from typer_app.intake.stored_scoring import StoredRunScorer
from typer_app.readers.schema import Progress
from typer_app.scoring.options import ScoringOptions
from typer_app.settings import Settings
from typer_app.store import Store, catalog, runs, scorings, test_sets
from typer_app.store.runs import StoredRun
from typer_app.store.test_sets import TestSet
from typer_app.wording import counted, quoted

_STAYS = {
    "no_transcripts": "{run} stays on revision {revision} only: it has no transcript of the "
    "utterances that are left.",
    "other_utterances": "{run} stays on revision {revision} only: it was never given some of the "
    "utterances of the new one.",
}


@dataclass(frozen=True)
class RevisedRun:
    """A run on the revision that it came from, and on the new one."""

    before: catalog.RunSummary
    """Its row of `list` on the earlier revision."""
    after: catalog.RunSummary
    """Its row of `list` on the new revision."""


@dataclass(frozen=True)
class RevisionOutcome:
    """What a sheet did to a test set. `results.review.Revised` describes the fields."""

    test_set: str
    revision: int
    corrected: list[str]
    excluded: list[str]
    notes: list[str]
    runs: list[RevisedRun] = field(default_factory=list)
    transcribers: list[str] = field(default_factory=list)


def revise(
    store: Store,
    sheet: Path,
    name: str,
    encoding: str | None,
    settings: Settings,
    folder: Path,
    progress: Progress,
) -> RevisionOutcome:
    """Apply a sheet's corrections to a test set's latest revision, and carry its runs over."""
    old = review_sheet.latest_revision(store, name)
    decided = review_sheet.decisions(sheet, old, encoding)
    notes = decided.notes
    outcome = RevisionOutcome(name, old.revision, list(decided.corrected), decided.excluded, notes)
    if not decided.corrected and not decided.excluded:
        return outcome
    if len(decided.excluded) == old.utterances.height:
        raise ScorecardError("it excludes every utterance", "Keep at least one.", path=sheet)
    new = _next_revision(old, decided)
    new = replace(new, test_set_id=test_sets.save(store, new))
    to_carry = _runs_of(store, name)
    for done, run in enumerate(to_carry):
        progress(f"Scoring {run.name}", done, len(to_carry))
        if (copy := carry_run(store, run, new, settings, folder, notes)) is None:
            continue
        if run.is_human:
            outcome.transcribers.append(run.name)
        else:
            outcome.runs.append(RevisedRun(_summary(store, run), _summary(store, copy)))
    if not outcome.runs and any(run.test_set_id == old.test_set_id for run in to_carry):
        cause = "no run has a transcript of the utterances that it keeps"
        raise ScorecardError(cause, "Exclude fewer.", path=sheet)
    score_transcribers(store, progress)
    if gated := sum(bool(run.gate_decisions) for run in to_carry):
        notes.append(
            f"Gate decisions stay with the revision that they were made on. Gate "
            f"{counted(gated, 'run')} again."
        )
    return replace(outcome, revision=new.revision)


def carry_run(
    store: Store, run: StoredRun, new: TestSet, settings: Settings, folder: Path, notes: list[str]
) -> StoredRun | None:
    """Copy a run to a later revision and score it as before. Return the copy, if it can have one.

    What the user should know is added to `notes`.
    """
    copy = copy_run(store, run, new)
    if not isinstance(copy, StoredRun):
        notes.append(_STAYS[copy].format(run=run.name, revision=run.revision))
        return None
    if run.is_human:
        return copy  # it is scored once all the systems are
    scorer = StoredRunScorer(store)
    for old in scorings.of_run(store, run.run_id):
        if not old.options.scored_by:
            scorer.score(copy, ScoringOptions.from_row(old.options), as_primary=old.is_primary)
        elif old.is_primary:
            options = _usual_options(store, new) or ScoringOptions.resolve(None, settings, folder)
            notes.append(
                f"The alignment of {run.name} by {old.options.scored_by} was of the old "
                "references, so its text was aligned here, under "
                f"{quoted(options.normalizer.name)}."
            )
            scorer.score(copy, options, as_primary=True)
    return copy


def _usual_options(store: Store, new: TestSet) -> ScoringOptions | None:
    """Find how the systems were scored on the revision before this one."""
    ids = test_sets.revision_ids(store, new.name)
    previous = max(number for number in ids if number < new.revision)
    in_use = scorings.options_in_use(store, ids[previous])
    return ScoringOptions.from_row(in_use[0]) if in_use else None


def _next_revision(old: TestSet, decided: review_sheet.Decisions) -> TestSet:
    kept = revised_utterances(old.utterances, decided)
    utterances = kept.with_columns(position=pl.int_range(pl.len(), dtype=pl.Int32))
    attributes = renumbered(old.attributes, old.utterances, utterances)
    return TestSet(None, old.name, old.revision + 1, utterances, attributes, old.about)


def _runs_of(store: Store, name: str) -> list[StoredRun]:
    """List each run once, from the latest revision that has it, in order of arrival."""
    latest = {
        (run.kind, None if run.is_human else run.date): run
        for run in runs.stored_runs(store)
        if run.test_set == name
    }
    arrivals = {scoring.run_id: scoring.arrival for scoring in reversed(catalog.scorings(store))}
    return sorted(latest.values(), key=lambda run: arrivals.get(run.run_id, run.run_id))


def _summary(store: Store, run: StoredRun) -> catalog.RunSummary:
    primary = next(scoring for scoring in scorings.of_run(store, run.run_id) if scoring.is_primary)
    return catalog.run_summaries(store, [primary.scoring_id])[0]
