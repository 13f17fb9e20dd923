"""Make a test set's next revision from a sheet, and score every stored run on it."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

import polars as pl

from typer_app.errors import ScorecardError
from typer_app.intake import review_sheet
from typer_app.intake.apply_corrections import revised_utterances
from typer_app.intake.copies import copy_run, renumbered, score_copy
from typer_app.intake.rescoring import score_transcribers
from typer_app.readers.schema import Progress
from typer_app.scoring.options import Choice, Recipe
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
    before: catalog.RunSummary  # its summary on the revision that it came from
    after: catalog.RunSummary


@dataclass(frozen=True)
class Revised:
    test_set: str
    revision: int  # the same as before if nothing was corrected or excluded
    corrected: list[str]  # ids
    excluded: list[str]
    notes: list[str]
    runs: list[RevisedRun] = field(default_factory=list)
    transcribers: list[str] = field(default_factory=list)


def revise(
    store: Store, sheet: Path, name: str, choice: Choice, encoding: str | None, progress: Progress
) -> Revised:
    """`choice` scores the runs that have only another tool's alignment."""
    old = review_sheet.latest_revision(store, name)
    decided = review_sheet.decisions(sheet, old, encoding)
    notes = decided.notes
    result = Revised(name, old.revision, list(decided.corrected), decided.excluded, notes)
    if not decided.corrected and not decided.excluded:
        return result
    if len(decided.excluded) == old.utterances.height:
        raise ScorecardError("it excludes every utterance", "Keep at least one.", path=sheet)
    new = _next_revision(old, decided)
    new = replace(new, test_set_id=test_sets.save(store, new))
    wanted = _runs_of(store, name)
    for done, run in enumerate(wanted):
        progress(f"Scoring {run.name}", done, len(wanted))
        if (run_id := carry_run(store, run, new, choice, notes)) is None:
            continue
        if run.is_human:
            result.transcribers.append(run.name)
        else:
            result.runs.append(RevisedRun(*(_summary(store, at) for at in (run.run_id, run_id))))
    if not result.runs and any(run.test_set_id == old.test_set_id for run in wanted):
        cause = "no run has a transcript of the utterances that it keeps"
        raise ScorecardError(cause, "Exclude fewer.", path=sheet)
    score_transcribers(store, progress)
    if gated := sum(bool(run.gate_decisions) for run in wanted):
        notes.append(
            f"Gate decisions stay with the revision that they were made on. Gate "
            f"{counted(gated, 'run')} again."
        )
    return replace(result, revision=new.revision)


def carry_run(
    store: Store, run: StoredRun, new: TestSet, choice: Choice, notes: list[str]
) -> int | None:
    """Copy a run to a later revision and score it as before. Return the copy's id, if any."""
    run_id = copy_run(store, run, new)
    if not isinstance(run_id, int):
        notes.append(_STAYS[run_id].format(run=run.name, revision=run.revision))
        return None
    if not run.is_human:
        ids = test_sets.revision_ids(store, new.name)
        before = ids[max(number for number in ids if number < new.revision)]
        in_use = [*map(Recipe.of_stored, scorings.methods_in_use(store, before))]
        _score(store, run, run_id, new, _recipes(store, run, in_use, choice, notes))
    return run_id


def _next_revision(old: TestSet, decided: review_sheet.Decisions) -> TestSet:
    kept = revised_utterances(old.utterances, decided)
    utterances = kept.with_columns(position=pl.int_range(pl.len(), dtype=pl.Int32))
    attributes = renumbered(old.attributes, old.utterances, utterances)
    return TestSet(None, old.name, old.revision + 1, utterances, attributes, old.about)


def _runs_of(store: Store, name: str) -> list[StoredRun]:
    """Each measurement once, from the latest revision that has it, in order of arrival."""
    latest = {
        (run.kind, None if run.is_human else run.date): run
        for run in runs.stored_runs(store)
        if run.test_set == name
    }
    arrivals = {each.run_id: each.arrival for each in reversed(catalog.scorings(store))}
    return sorted(latest.values(), key=lambda run: arrivals.get(run.run_id, run.run_id))


def _recipes(
    store: Store, run: StoredRun, in_use: list[Recipe], choice: Choice, notes: list[str]
) -> Iterator[tuple[Recipe, bool]]:
    """How the run was scored, oldest first, and whether that is its primary scoring."""
    for old in scorings.of_run(store, run.run_id):
        if not old.method.scored_by:
            yield Recipe.of_stored(old.method), old.is_primary
        elif old.is_primary:
            recipe = in_use[0] if in_use else choice.recipe()
            notes.append(
                f"The alignment of {run.name} by {old.method.scored_by} was of the old references, "
                f"so its text was aligned here, under {quoted(recipe.normalizer.name)}."
            )
            yield recipe, True


def _score(
    store: Store, run: StoredRun, run_id: int, new: TestSet, recipes: Iterator[tuple[Recipe, bool]]
) -> None:
    for recipe, is_primary in recipes:
        if not (scoring_id := scorings.id_of(store, run_id, recipe.method())):
            made = score_copy(store, run, run_id, new, recipe)
            scoring_id = scorings.add(store, run_id, made)
        if is_primary:
            scorings.make_primary(store, run_id, scoring_id)


def _summary(store: Store, run_id: int) -> catalog.RunSummary:
    ids = [each.scoring_id for each in scorings.of_run(store, run_id) if each.is_primary]
    return catalog.run_summaries(store, ids)[0]
