"""Plan an ingest: read each run, and settle its name, its test set and how it is to be scored."""

import datetime
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import polars as pl

from typer_app.align.imported import ScoredUnit
from typer_app.errors import ScorecardError
from typer_app.fingerprints import fingerprint, short_digest
from typer_app.intake import attributes, duplicates, revisions
from typer_app.intake.assumptions import assumptions
from typer_app.intake.date_and_mode import date_column, with_stated_facts
from typer_app.intake.joining import left_join
from typer_app.intake.prepare import prepared
from typer_app.intake.receipt import Receipt, Status, receipt_of
from typer_app.intake.request import Request
from typer_app.intake.stored_test_sets import StoredTestSets
from typer_app.readers import Paired, read_runs
from typer_app.readers.schema import ATTRIBUTE_PREFIX, Progress, Transcripts
from typer_app.scoring.options import NORMALIZER_FOR_IMPORTS, ImportedAlignment, ScoringOptions
from typer_app.settings import Settings
from typer_app.store import Store, forgetting, runs, scorings
from typer_app.store.runs import RunFacts, StoredRun
from typer_app.store.scorings import StoredScoring
from typer_app.store.test_sets import TestSet
from typer_app.wording import counted, listed

_OUTPUTS = ("hypothesis", "detected_language", "hypothesis_turns", "latency", "failed")


@dataclass(frozen=True)
class PlannedRun:
    """A run that has been read and is ready to be scored."""

    request: Request
    facts: RunFacts
    test_set: TestSet
    rows: pl.DataFrame  # every utterance of the test set, with what this run says about it
    attributes: pl.DataFrame  # those that are the run's and not the test set's
    options: ScoringOptions
    earlier: StoredRun | None  # the stored run of this name
    earlier_scorings: list[StoredScoring]
    is_repeat: bool  # whether `earlier` has the same content
    receipt: Receipt

    @property
    def hypotheses(self) -> pl.DataFrame:
        return _hypotheses(self.rows)

    @cached_property
    def scored_alike(self) -> StoredScoring | None:
        """Find the earlier scoring that was made as this request asks."""
        asked = self.options.to_row()
        return next((old for old in self.earlier_scorings if old.options.scores_like(asked)), None)

    @property
    def states_mode(self) -> bool:
        """Tell whether this request gives the language mode that the stored run only assumed."""
        was_stated = self.earlier is None or self.earlier.language_mode_stated
        return bool(self.facts.language_mode_stated and not was_stated)

    @property
    def status(self) -> Status:
        """Say what storing this run will do."""
        if self.earlier is None:
            return "stored"
        if not self.is_repeat:
            return "replaced"
        if self.scored_alike:
            return "unchanged"
        return "replaced" if self.request.replace else "rescored"

    @property
    def replaces(self) -> bool:
        return self.status == "replaced"

    @property
    def changes_store(self) -> bool:
        """Tell whether there is anything to write. A repeated run may still bring new facts."""
        return self.status != "unchanged" or bool(self.test_set.unsaved) or self.states_mode


def read(
    store: Store, requests: Sequence[Request], settings: Settings, folder: Path, progress: Progress
) -> list[PlannedRun]:
    """Read the requests' files, and plan each run that they hold. Nothing is written."""
    stored_sets, planned = StoredTestSets(store), list[PlannedRun]()
    for done, request in enumerate(requests):
        progress("Reading", done, len(requests) if len(requests) > 1 else None)
        with request.located():
            for run in _runs_of(stored_sets, request, settings, folder, progress):
                duplicates.check_listed_once(run.request, (other.request for other in planned))
                planned.append(run)
    # A later run may have added to the revision that an earlier one is on.
    return [
        replace(run, test_set=stored_sets.revision(run.test_set.name, run.test_set.revision))
        for run in planned
    ]


def _runs_of(
    stored_sets: StoredTestSets,
    request: Request,
    settings: Settings,
    folder: Path,
    progress: Progress,
) -> Iterator[PlannedRun]:
    """Plan the request's one run, or one for each system of its table."""
    _, stored = _possible_revisions(stored_sets, request)[0]
    systems = read_runs(
        request.sources,
        request.reference,
        request.metadata,
        request.read_options,
        revisions.as_transcripts(stored) if stored else None,
        progress,
        stored_sets.references,
    )
    options = _scoring_options(stored_sets, request, systems[0].source, settings, folder)
    digests = forgetting.digests(stored_sets.store, request.test_set)
    systems = [prepared(paired, request, options, stored, digests) for paired in systems]
    if len(systems) > 1 and (stored is None or request.revise):
        # What differs between the systems, such as a latency, describes no utterance.
        shared = attributes.agreed([paired.source.frame for paired in systems])
        source = replace(systems[0].source, frame=shared)
        test_set, notes = revisions.settle(source, request.test_set, stored, revise=request.revise)
        stored_sets.keep(test_set)
        systems = [_with_notes(paired, notes) for paired in systems]
    for paired in systems:
        named = request.for_system(paired.system, paired.version)
        yield _plan_run(stored_sets, with_stated_facts(named, paired, stored_sets), paired, options)


def _with_notes(paired: Paired, notes: list[str]) -> Paired:
    return replace(paired, source=replace(paired.source, notes=(*paired.source.notes, *notes)))


def _possible_revisions(
    stored_sets: StoredTestSets, request: Request
) -> list[tuple[StoredRun | None, TestSet | None]]:
    """List the revisions that a run may be on, likeliest first, each with its stored namesake."""
    earlier = duplicates.namesakes(stored_sets, request)
    if not earlier or request.replace or request.revise:
        return [(next(iter(earlier), None), stored_sets.latest(request.test_set))]
    return [(run, stored_sets.revision(run.test_set, run.revision)) for run in earlier]


def _plan_run(
    stored_sets: StoredTestSets, request: Request, paired: Paired, options: ScoringOptions
) -> PlannedRun:
    store = stored_sets.store
    earlier, test_set, notes = _settle_revision(stored_sets, request, paired.source)
    rows = _run_rows(paired, test_set, request)
    run_attributes = attributes.not_shared(attributes.of(rows), test_set.attributes)
    differing = set(run_attributes["name"].unique()) & set(test_set.attributes["name"].unique())
    differing.discard((date_column(rows) or "").removeprefix(ATTRIBUTE_PREFIX))
    if names := sorted(differing):
        notes.append(f"This run has its own values of {listed(names, 5)}, unlike the test set's.")
    date = earlier.date if earlier and request.is_of_any_day else request.day
    facts = _facts(request, date, paired, *_as_given(rows, paired.recordings), run_attributes)
    is_repeat = False
    if not earlier and (earlier := duplicates.in_wrong_mode(stored_sets, request, facts, test_set)):
        facts = replace(facts, date=earlier.date)
        notes.append(
            f"This is the run that was stored as {earlier.language_mode}, and replaces it."
        )
    elif earlier:
        change, added = duplicates.change(
            store, earlier, facts, test_set, _hypotheses(rows), run_attributes
        )
        if change and not request.replace:
            raise duplicates.clash(request, earlier, change)
        is_repeat = not change and not (added and request.replace)
        if is_repeat and added:
            notes.append(duplicates.note_on_additions(added))
        if is_repeat and not request.listed_at:
            notes += duplicates.notes_on_revision(stored_sets, earlier)
        if is_repeat and paired.recordings is not None:
            # Another normalizer may cut a recording elsewhere, but a run has one text.
            rows = rows.with_columns(runs.load_hypotheses(store, earlier.run_id))
    if not (request.is_human or (is_repeat and request.listed_at)):
        notes += assumptions(request, facts, test_set, rows)
    return PlannedRun(
        request=request,
        facts=facts,
        test_set=test_set,
        rows=rows,
        attributes=run_attributes,
        options=options,
        earlier=earlier,
        earlier_scorings=scorings.of_run(store, earlier.run_id) if earlier else [],
        is_repeat=is_repeat,
        receipt=receipt_of(facts, test_set.name, paired, rows, [*request.notes, *notes]),
    )


def _settle_revision(
    stored_sets: StoredTestSets, request: Request, source: Transcripts
) -> tuple[StoredRun | None, TestSet, list[str]]:
    """Find the revision that fits these references, with the run's namesake there and notes.

    After `revise` a run is stored on each revision, and only the references say which is meant.
    """
    refusals = []
    for earlier, stored in _possible_revisions(stored_sets, request):
        try:
            test_set, notes = revisions.settle(
                source, request.test_set, stored, revise=request.revise
            )
        except ScorecardError as refusal:
            refusals.append(refusal)
        else:
            test_set = revisions.described(test_set, request.about_test_set)
            stored_sets.keep(test_set)
            return earlier, test_set, notes
    raise refusals[0]


def _scoring_options(
    stored_sets: StoredTestSets,
    request: Request,
    source: Transcripts,
    settings: Settings,
    folder: Path,
) -> ScoringOptions:
    """Settle how a run is scored. A second transcription is scored as the systems are."""
    in_use = stored_sets.options_in_use(request.test_set)
    if request.is_human and in_use:
        return in_use[0]
    normalizer, imported = request.normalizer, None
    if source.scored_by and not request.is_human:
        unit: ScoredUnit = "character" if source.scored_unit == "character" else "word"
        imported = ImportedAlignment(source.scored_by, normalizer or "imported", unit)
        normalizer = NORMALIZER_FOR_IMPORTS
    options = replace(
        ScoringOptions.resolve(normalizer, settings, folder, in_use),
        aligner=request.aligner,
        optional_words=request.optional_words,
        imported=imported,
    )
    if not imported:
        stored_sets.use_options(request.test_set, options)
    return options


def _run_rows(paired: Paired, test_set: TestSet, request: Request) -> pl.DataFrame:
    """Put the run's output beside every utterance of the test set."""
    frame = paired.source.frame
    outputs = [column for column in ("id", *_OUTPUTS, "alignment") if column in frame]
    rows = left_join(test_set.utterances, frame.select(*outputs, *attributes.columns(frame)), "id")
    absent = rows.filter(pl.col("hypothesis").is_null())["id"]
    if request.missing == "error" and len(absent):
        whose = f" from {paired.system}" if paired.system else ""
        raise ScorecardError(
            f"{counted(len(absent), 'utterance has', 'utterances have')} no hypothesis"
            f"{whose}: {listed(absent.to_list(), 3)}",
            "Add them, or use --missing empty to score them as deleted, or --missing skip.",
            path=paired.source.name,
        )
    return rows


def _hypotheses(rows: pl.DataFrame) -> pl.DataFrame:
    return rows.select("position", *(column for column in _OUTPUTS if column in rows))


def _as_given(rows: pl.DataFrame, recordings: pl.DataFrame | None) -> list[pl.DataFrame]:
    """Give the run's text for its fingerprint, with whole recordings uncut."""
    if recordings is None:
        return [_hypotheses(rows)]
    uncut = rows.with_columns(recording=pl.coalesce("recording", "id"))
    uncut = uncut.join(recordings, ["recording", "channel"], "anti")
    uncut = uncut.join(recordings.filter(pl.col("channel").is_null()), "recording", "anti")
    return [_hypotheses(uncut.sort("position")), recordings]


def _facts(
    request: Request, date: datetime.date, paired: Paired, *content: pl.DataFrame
) -> RunFacts:
    conditions = json.dumps(dict(request.conditions), sort_keys=True, ensure_ascii=False)
    skips = request.missing == "skip"
    return RunFacts(
        is_human=request.is_human,
        system=str(request.system),
        version=str(request.version),
        date=date,
        language_mode=request.mode,
        custom_vocabulary=request.custom_vocabulary,
        conditions=conditions,
        skips_missing=skips,
        language_mode_stated=request.language_mode is not None and not request.is_mode_inferred,
        extra=len(paired.extra),
        source_format=paired.source.format,
        fingerprint=short_digest([fingerprint(frame) for frame in content], conditions, skips),
    )
