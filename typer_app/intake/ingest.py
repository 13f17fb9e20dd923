"""Read a list of runs, score them, and store all of them or none."""

import shlex
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from typer_app.intake import plan, replacing, rescoring, speaker_labels
from typer_app.intake.plan import PlannedRun
from typer_app.intake.receipt import Receipt
from typer_app.intake.request import Request
from typer_app.measures.base import Measure
from typer_app.measures.registry import MEASURES
from typer_app.readers.schema import Progress
from typer_app.scoring.core import ScoredRun, no_progress, score_run
from typer_app.settings import Settings
from typer_app.store import Database, Store, runs, scorings, test_sets
from typer_app.store.connecting import empty_store
from typer_app.store.scorings import StoredScoring


def ingest(
    database: Database,
    requests: Sequence[Request],
    settings: Settings,
    folder: Path,
    progress: Progress,
    *,
    is_trial: bool = False,
) -> list[Receipt]:
    """Store the runs. The caller holds the database's lock, unless this is a dry run.

    A trial writes to a temporary copy of the store, in which a replacement can lose nothing.
    """
    is_dry = any(request.dry_run for request in requests)
    with ThreadPoolExecutor(1) as meanwhile:
        if not (is_dry or database.path.exists()):
            meanwhile.submit(empty_store)  # which is then ready when the runs are
        with database.reading_or_empty() as store:
            planned = plan.read(store, requests, settings, folder, progress)
            if not is_trial:
                replacing.check(store, planned)
        scored = _score_all(planned, MEASURES, progress)
    receipts = [_receipt(run, scoring) for run, scoring in zip(planned, scored, strict=True)]
    if is_dry:
        return [receipt.of_dry_run() for receipt in receipts]
    if not any(run.changes_store for run in planned):
        return receipts
    with database.writing() as store:
        return _store_all(store, planned, scored, receipts, progress)


def ingest_into(
    store: Store,
    requests: Sequence[Request],
    settings: Settings,
    folder: Path,
    progress: Progress,
    measures: Sequence[Measure] = MEASURES,
) -> list[Receipt]:
    """Add runs to an open store that holds none yet."""
    planned = plan.read(store, requests, settings, folder, progress)
    scored = _score_all(planned, measures, progress)
    receipts = [_receipt(run, scoring) for run, scoring in zip(planned, scored, strict=True)]
    return _store_all(store, planned, scored, receipts, progress)


def _store_all(
    store: Store,
    planned: Sequence[PlannedRun],
    scored: Sequence[ScoredRun | StoredScoring],
    receipts: list[Receipt],
    progress: Progress,
) -> list[Receipt]:
    progress("Storing", 0, None)
    run_ids = _store_texts(store, planned)
    for run, run_id, scoring in zip(planned, run_ids, scored, strict=True):
        _store_scoring(store, run, run_id, scoring, progress)
    # Only now, since removing a run also removes a first revision that has none yet.
    receipts = [
        _complete(store, run, run_id, receipt)
        for run, run_id, receipt in zip(planned, run_ids, receipts, strict=True)
    ]
    speaker_labels.regroup_changed(store, (run.test_set for run in planned))
    rescoring.score_transcribers(store, progress)
    return receipts


def _score_all(
    planned: Sequence[PlannedRun], measures: Sequence[Measure], progress: Progress
) -> list[ScoredRun | StoredScoring]:
    """Score each run. Progress counts utterances for a single run, and otherwise runs."""
    scored, is_alone = [], len(planned) == 1
    for done, run in enumerate(planned):
        if not is_alone:
            progress(f"Scoring {run.facts.name}", done, len(planned))
        with run.request.located(None if is_alone else run.facts.name):
            scored.append(_score(run, measures, progress if is_alone else no_progress))
    return scored


def _score(
    run: PlannedRun, measures: Sequence[Measure], progress: Progress
) -> ScoredRun | StoredScoring:
    """Score a run, unless the store has this very scoring of it."""
    if run.is_repeat and run.scored_alike:
        return run.scored_alike
    skips_missing = run.facts.skips_missing
    return score_run(
        run.rows, run.options, measures, skips_missing=skips_missing, progress=progress
    )


def _receipt(run: PlannedRun, scoring: ScoredRun | StoredScoring) -> Receipt:
    """Add to what was read what the scoring has shown."""
    notes = list(run.receipt.notes)
    if run.status == "rescored":
        notes += _notes_on_primary(run)
    elif run.status == "replaced":
        notes += replacing.notes_on_other_scorings(run)
    return replace(
        run.receipt,
        status=run.status,
        scoring_id=scoring.scoring_id if isinstance(scoring, StoredScoring) else None,
        missing=scoring.missing,
        empty=scoring.empty,
        warnings=scoring.warnings,
        notes=notes,
    )


def _notes_on_primary(run: PlannedRun) -> list[str]:
    """Say that an earlier scoring stays primary, since a rebuilt store would show other figures."""
    asked = run.options.to_row().normalizer
    return [
        f"Rankings and the gate still use the scoring under {old.options.normalizer}. To move "
        f"every run: scorecard rescore --normalizer {shlex.quote(asked)} --primary"
        for old in run.earlier_scorings
        if old.is_primary and old.options.normalizer != asked
    ]


def _store_texts(store: Store, planned: Sequence[PlannedRun]) -> list[int]:
    """Store the test sets and the runs' raw text, and return each run's id."""
    revisions = {(run.test_set.name, run.test_set.revision): run.test_set for run in planned}
    revision_ids = {key: test_sets.save(store, revision) for key, revision in revisions.items()}
    run_ids = []
    for run in planned:
        if run.earlier and not run.replaces:
            run_ids.append(run.earlier.run_id)
            if run.states_mode:
                runs.state_language_mode(store, run.earlier)
        else:
            test_set_id = revision_ids[run.test_set.name, run.test_set.revision]
            run_ids.append(
                runs.add_run(store, test_set_id, run.facts, run.hypotheses, run.attributes)
            )
    return run_ids


def _store_scoring(
    store: Store,
    run: PlannedRun,
    run_id: int,
    scoring: ScoredRun | StoredScoring,
    progress: Progress,
) -> None:
    if isinstance(scoring, StoredScoring):
        return
    with run.request.located():
        if run.replaces:
            replacing.add_scorings(store, run, run_id, scoring, progress)
        else:
            scorings.add(store, run_id, scoring)


def _complete(store: Store, run: PlannedRun, run_id: int, receipt: Receipt) -> Receipt:
    """Remove the run that this one replaces, if any, and give the receipt its scoring's id."""
    notes = list(receipt.notes)
    if run.earlier and run.replaces:
        notes += replacing.complete(store, run.earlier, run_id, run.options)
    scoring_id = scorings.id_of(store, run_id, run.options.to_row())
    return replace(receipt, scoring_id=scoring_id, notes=notes)
