"""Score stored runs again, under another normalizer or aligner."""

from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from typer_app.intake.stored_scoring import StoredRunScorer
from typer_app.intake.stored_test_sets import StoredTestSets
from typer_app.readers.schema import Progress
from typer_app.scoring.options import ScoringOptions
from typer_app.settings import Settings
from typer_app.store import Store, catalog, runs, scorings
from typer_app.store.runs import StoredRun
from typer_app.verdicts import selection
from typer_app.verdicts.selection import Selector


def rescore(
    store: Store,
    selector: Selector,
    normalizer: str,
    settings: Settings,
    folder: Path,
    progress: Progress,
    *,
    aligner: str | None = None,
    optional_words: bool | None = None,
    primary: bool = False,
) -> list[catalog.RunSummary]:
    """Score the chosen runs again, and summarize all their scorings.

    Each run keeps its aligner and its choice of optional words, unless they are given.
    """
    ScoringOptions.resolve(normalizer, settings, folder)  # a bad name is the first thing to say
    chosen = {scoring.run_id for scoring in selection.one_or_all(catalog.scorings(store), selector)}
    stored = StoredTestSets(store)
    planned = []
    for run in stored.runs:
        if run.run_id not in chosen:
            continue
        # Only all of a test set's runs together move to a preset's newest version.
        may_move = selector.run is None and _has_every_system(chosen, stored.runs, run.test_set)
        in_use = () if may_move else stored.options_in_use(run.test_set)
        options = ScoringOptions.resolve(normalizer, settings, folder, in_use)
        options = _aligned_as_before(store, run, options)
        if aligner is not None:
            options = replace(options, aligner=aligner)
        if optional_words is not None:
            options = replace(options, optional_words=optional_words)
        planned.append((run, options))
    scorer = StoredRunScorer(store, progress)
    for run, options in sorted(planned, key=lambda pair: pair[0].run_id):
        scoring_id = scorer.score(run, options, as_primary=primary)
        scorings.add_weights(store, scoring_id, options.to_row().weights)
    score_transcribers(store, progress)
    ids = [scoring.scoring_id for scoring in catalog.scorings(store) if scoring.run_id in chosen]
    return catalog.run_summaries(store, ids)


def score_transcribers(store: Store, progress: Progress) -> None:
    """Score each second transcription in every way that the systems on its revision are scored.

    A human floor holds only under the normalizer of the system that it is set against.
    """
    transcriptions = [run for run in runs.stored_runs(store) if run.is_human]
    scorer = StoredRunScorer(store, progress)
    for run in sorted(transcriptions, key=lambda run: run.run_id):
        for row in scorings.options_in_use(store, run.test_set_id):
            scorer.score(run, ScoringOptions.from_row(row))


def _has_every_system(run_ids: Collection[int], stored: list[StoredRun], test_set: str) -> bool:
    return all(run.run_id in run_ids or run.is_human for run in stored if run.test_set == test_set)


def _aligned_as_before(store: Store, run: StoredRun, options: ScoringOptions) -> ScoringOptions:
    """Take the aligner and optional words of the run's primary scoring, if we made that."""
    for scoring in scorings.of_run(store, run.run_id):
        before = scoring.options
        if scoring.is_primary and not before.scored_by:
            return replace(options, aligner=before.aligner, optional_words=before.optional_words)
    return options
