"""Judge a file at the gate without storing it.

The file is ingested into a temporary excerpt of the store and gated there, so the decision is made
by the very code that `ingest` and `gate` run.
"""

import datetime
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import Any

from typer_app.errors import ScorecardError
from typer_app.intake.ingest import ingest
from typer_app.intake.opening import database_of
from typer_app.intake.receipt import Receipt
from typer_app.intake.request import Request
from typer_app.intake.revisions import OtherReferencesError
from typer_app.intake.stored_scoring import StoredRunScorer
from typer_app.readers.schema import Progress
from typer_app.scoring.options import ScoringOptions
from typer_app.settings import Settings
from typer_app.store import Database, Store, catalog, runs, scorings, shipments, test_sets
from typer_app.store.catalog import Scoring
from typer_app.store.excerpt import copy_excerpt
from typer_app.store.scorings import StoredScoring
from typer_app.verdicts import gate, selection
from typer_app.verdicts.gate_decision import Decision
from typer_app.verdicts.note import Note
from typer_app.verdicts.selection import Selector
from typer_app.wording import counted


def request_of(run: str, **keywords: Any) -> Request:
    """Describe the ingest that a trial stands for, from the keywords of `Workspace.gate`."""
    system, _, version = run.rpartition("@")
    if not (system and version):
        remedy = "Write SYSTEM@VERSION, with a version of the candidate's own, such as atlas@pr-17."
        raise ScorecardError(f"{run!r} does not name a system and a version.", remedy)
    if keywords.get("test_set") is None:
        raise ScorecardError("The file's test set is not named.", "Add --test-set NAME.")
    keywords["custom_vocabulary"] = keywords.get("custom_vocabulary") or None
    # The file is what is judged, even if a run of its name and date is stored.
    request = Request.of(system=system, version=version, replace=True, **keywords)
    if request.is_table:
        remedy = "Give it a file of one system's transcripts."
        raise ScorecardError("The gate judges one run, not a table of several.", remedy)
    return request


def gate_file(
    database: Database,
    request: Request,
    baseline: str | None,
    baseline_date: datetime.date | None,
    settings: Settings,
    folder: Path,
    progress: Progress,
) -> Decision:
    """Decide on the request's run, and only read the store."""
    with database.reading_as_it_is() as store:
        test_sets.stored_revision_ids(store, request.test_set)
    run = f"{request.system}@{request.version}"
    with tempfile.TemporaryDirectory(prefix="scorecard-") as temporary:
        copy = database_of(Path(temporary), progress)
        copy_excerpt(database, copy, request.test_set, [run, baseline or run])
        receipt = _ingest(copy, request, settings, folder, progress)
        vocabulary = receipt.custom_vocabulary or ""
        selector = Selector(run, request.test_set, receipt.date, receipt.language_mode, vocabulary)
        with copy.writing() as store:
            decision = gate.judge(store, selector, baseline, baseline_date, settings).decision
            warnings = receipt.warnings
            if rescored := _score_like_baseline(store, decision):
                decision = gate.judge(store, selector, baseline, baseline_date, settings).decision
                warnings = rescored.warnings
    about_input = [warning["message"] for warning in warnings]
    if receipt.extra:
        about_input.append(
            f"The test set has no reference for {counted(receipt.extra, 'transcript')} of the file."
        )
    notes = [*decision.notes, *(Note("input", {"message": text}) for text in about_input)]
    # The candidate's id was the copy's, and would name another scoring in the store.
    return replace(decision, scoring_id=None, notes=notes)


def _ingest(
    copy: Database, request: Request, settings: Settings, folder: Path, progress: Progress
) -> Receipt:
    try:
        with copy.exclusive():
            (receipt,) = ingest(copy, [request], settings, folder, progress, is_trial=True)
    except OtherReferencesError as error:
        remedy = "The gate goes by the stored references. To set the file's own aside, add "
        raise ScorecardError(
            error.cause, f"{remedy}--column reference=-.", path=error.path
        ) from None
    if receipt.status == "replaced":
        _check_not_in_use(copy, receipt)
    return receipt


def _check_not_in_use(copy: Database, receipt: Receipt) -> None:
    """Refuse a file that took the place of the very run that it should be set against."""
    with copy.reading() as store:
        shipped = [row for row in shipments.stored(store) if row.system == receipt.system]
    if shipped and shipped[-1].version == receipt.version:
        raise ScorecardError(
            f"{receipt.run} is the version in use, and its stored run of {receipt.date} is what "
            "this file would be set against.",
            f"Give the file a version of its own, such as {receipt.system}@candidate.",
        )


def _score_like_baseline(store: Store, decision: Decision) -> StoredScoring | None:
    """Give the candidate a primary scoring that is made as the baseline's was, if it has none."""
    stored = catalog.scorings(store)
    candidate = next(scoring for scoring in stored if scoring.scoring_id == decision.scoring_id)
    baseline = _baseline_of(stored, decision, candidate)
    if baseline is None or baseline.method == candidate.method or baseline.scored_by:
        return None
    options = scorings.by_id(store, baseline.run_id, baseline.scoring_id).options
    run = runs.by_id(store, candidate.run_id)
    scoring_id = StoredRunScorer(store).score(
        run, ScoringOptions.from_row(options), as_primary=True
    )
    return scorings.by_id(store, run.run_id, scoring_id)


def _baseline_of(stored: list[Scoring], decision: Decision, candidate: Scoring) -> Scoring | None:
    """Find the baseline, of which a decision without a rule on regressions has only the name."""
    used = [scoring for scoring in stored if scoring.scoring_id == decision.baseline_scoring_id]
    named = [
        scoring for scoring in stored if scoring.is_primary and scoring.run == decision.baseline
    ]
    alike = [
        scoring
        for scoring in used or selection.most_like(named, candidate)
        if scoring.test_set == candidate.test_set
    ]
    return alike[-1] if alike else None
