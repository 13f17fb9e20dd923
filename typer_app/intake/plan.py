"""The first step: read each run, and settle its name, its test set and how it is to be scored."""

import datetime
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import polars as pl

from typer_app.errors import ScorecardError
from typer_app.intake import attributes, duplicates, revisions
from typer_app.intake.assumptions import assumptions
from typer_app.intake.date_and_mode import date_column, with_stated_facts
from typer_app.intake.joining import left_join
from typer_app.intake.prepare import prepared
from typer_app.intake.receipt import Receipt, receipt_of
from typer_app.intake.request import Request
from typer_app.intake.stored_test_sets import StoredTestSets
from typer_app.readers import Paired, read_runs
from typer_app.readers.schema import ATTRIBUTE_PREFIX, Progress, Transcripts
from typer_app.scoring.options import Choice, Imported, Recipe
from typer_app.settings import Settings
from typer_app.store import Store, forgetting, runs, scorings
from typer_app.store.fingerprints import fingerprint, short_digest
from typer_app.store.runs import Run, StoredRun
from typer_app.store.scorings import StoredScoring
from typer_app.store.test_sets import TOLD_OF, TestSet
from typer_app.text.normalizer import Normalizer
from typer_app.text.resolve import newer_version_note
from typer_app.wording import counted, listed

_OUTPUTS = ("hypothesis", "detected_language", "hypothesis_turns", "latency", "failed")


@dataclass(frozen=True)
class Incoming:
    """A run that is ready to be scored."""

    request: Request
    run: Run
    test_set: TestSet
    rows: pl.DataFrame  # every utterance of the test set, with what this run says about it
    attributes: pl.DataFrame  # its own
    recipe: Recipe
    imported: Imported | None
    earlier: StoredRun | None  # the stored run of this name
    earlier_scorings: list[StoredScoring]
    is_repeat: bool
    receipt: Receipt

    @property
    def hypotheses(self) -> pl.DataFrame:
        return _hypotheses(self.rows)

    @cached_property
    def scored_alike(self) -> StoredScoring | None:
        """The earlier scoring that was made as this request asks."""
        asked = self.recipe.method(self.imported)
        return next((old for old in self.earlier_scorings if old.method.is_like(asked)), None)

    @property
    def states_mode(self) -> bool:
        """Whether this request gives the language mode that the stored run only assumed."""
        was_stated = self.earlier is None or self.earlier.language_mode_stated
        return bool(self.run.language_mode_stated and not was_stated)

    @property
    def replaces(self) -> bool:
        is_new = not self.is_repeat or (self.request.replace and self.scored_alike is None)
        return self.earlier is not None and is_new


def read(
    store: Store, requests: Sequence[Request], settings: Settings, folder: Path, progress: Progress
) -> list[Incoming]:
    known, found = StoredTestSets(store), list[Incoming]()
    for done, request in enumerate(requests):
        progress("Reading", done, len(requests) if len(requests) > 1 else None)
        with request.located():
            for each in _runs_of(known, request, settings, folder, progress):
                duplicates.check_listed_once(each.request, (other.request for other in found))
                found.append(each)
    return [
        replace(each, test_set=known.revision(each.test_set.name, each.test_set.revision))
        for each in found
    ]


def _runs_of(
    known: StoredTestSets, request: Request, settings: Settings, folder: Path, progress: Progress
) -> Iterator[Incoming]:
    """The request's one run, or one for each system of its table."""
    stored = _candidates(known, request)[0][1]
    found = read_runs(
        request.sources,
        request.reference,
        request.metadata,
        request.read_options,
        revisions.as_transcripts(stored) if stored else None,
        progress,
        known.references,
    )
    recipe, imported = _method(known, request, found[0].source, settings, folder)
    digests = forgetting.digests(known.store, request.test_set)
    found = [prepared(each, request, recipe, stored, digests) for each in found]
    if len(found) > 1 and (stored is None or request.revise):
        # What differs between the systems, such as a latency, describes no utterance.
        shared = attributes.agreed([each.source.frame for each in found])
        source = replace(found[0].source, frame=shared)
        test_set, notes = revisions.settle(source, request.test_set, stored, revise=request.revise)
        known.keep(test_set)
        found = [
            replace(each, source=replace(each.source, notes=(*each.source.notes, *notes)))
            for each in found
        ]
    for paired in found:
        named = with_stated_facts(request.named(paired.system, paired.version), paired, known)
        yield _incoming(known, named, paired, recipe, imported)


def _candidates(
    known: StoredTestSets, request: Request
) -> list[tuple[StoredRun | None, TestSet | None]]:
    """The revisions that a run may be on, each with its stored namesake: the likeliest first."""
    earlier = duplicates.namesakes(known, request)
    if not earlier or request.replace or request.revise:
        return [(next(iter(earlier), None), known.latest(request.test_set))]
    return [(run, known.revision(run.test_set, run.revision)) for run in earlier]


def _incoming(
    known: StoredTestSets,
    request: Request,
    paired: Paired,
    recipe: Recipe,
    imported: Imported | None,
) -> Incoming:
    earlier, test_set, notes = _settled(known, request, paired.source)
    rows = _run_rows(paired, test_set, request)
    own = attributes.own(attributes.of(rows), test_set.attributes)
    differing = set(own["name"].unique()) & set(test_set.attributes["name"].unique())
    differing.discard((date_column(rows) or "").removeprefix(ATTRIBUTE_PREFIX))
    if names := sorted(differing):
        notes.append(f"This run has its own values of {listed(names, 5)}, unlike the test set's.")
    date = earlier.date if earlier and request.is_of_any_day else request.day
    run = _run(request, date, paired, *_as_given(rows, paired.recordings), own)
    is_repeat = False
    if earlier:
        change, added = duplicates.change(
            known.store, earlier, run, test_set, _hypotheses(rows), own
        )
        if change and not request.replace:
            raise duplicates.clash(request, earlier, change)
        is_repeat = not change and not (added and request.replace)
        notes += [duplicates.note_on_additions(added)] if added and is_repeat else []
        if is_repeat and paired.recordings is not None:
            # Another normalizer may cut a recording elsewhere, but a run has one text.
            rows = rows.with_columns(runs.load_hypotheses(known.store, earlier.run_id))
    if not (request.is_human or (is_repeat and request.listed_at)):
        notes += assumptions(request, run, test_set, rows)
    if not (is_repeat or imported):
        notes += _newer_version(known, test_set, recipe.normalizer)
    scored = scorings.of_run(known.store, earlier.run_id) if earlier else []
    receipt = receipt_of(run, test_set.name, paired, rows, [*request.notes, *notes])
    return Incoming(
        request, run, test_set, rows, own, recipe, imported, earlier, scored, is_repeat, receipt
    )


def _settled(
    known: StoredTestSets, request: Request, source: Transcripts
) -> tuple[StoredRun | None, TestSet, list[str]]:
    """After `revise`, a run is stored on each revision, and the references say which is meant."""
    refusals = []
    for earlier, stored in _candidates(known, request):
        try:
            test_set, notes = revisions.settle(
                source, request.test_set, stored, revise=request.revise
            )
        except ScorecardError as refusal:
            refusals.append(refusal)
        else:
            known.keep(test_set := revisions.described(test_set, request.about_test_set))
            return earlier, test_set, notes
    raise refusals[0]


def _method(
    known: StoredTestSets, request: Request, source: Transcripts, settings: Settings, folder: Path
) -> tuple[Recipe, Imported | None]:
    imported, name, in_use = None, request.normalizer, known.recipes(request.test_set)
    if request.is_human and in_use:
        return in_use[0], None
    if source.scored_by and not request.is_human:
        imported = Imported(source.scored_by, name or "imported", source.scored_unit == "character")
        name = Imported.OUR_NORMALIZER
    recipe = Choice(name, settings, folder, request.aligner, request.optional_words).recipe(in_use)
    if not imported:
        known.use(request.test_set, recipe)
    return recipe, imported


def _run_rows(paired: Paired, test_set: TestSet, request: Request) -> pl.DataFrame:
    frame = paired.source.frame
    outputs = [column for column in ("id", *_OUTPUTS, "alignment") if column in frame]
    rows = left_join(test_set.utterances, frame.select(*outputs, *attributes.columns(frame)), "id")
    absent = rows.filter(pl.col("hypothesis").is_null())["id"]
    if request.missing == "error" and len(absent):
        raise ScorecardError(
            f"{counted(len(absent), 'utterance has', 'utterances have')} no hypothesis"
            f"{f' from {paired.system}' * bool(paired.system)}: {listed(absent.to_list(), 3)}",
            "Add them, or use --missing empty to score them as deleted, or --missing skip.",
            path=paired.source.name,
        )
    return rows


def _hypotheses(rows: pl.DataFrame) -> pl.DataFrame:
    return rows.select("position", *(column for column in _OUTPUTS if column in rows))


def _as_given(rows: pl.DataFrame, recordings: pl.DataFrame | None) -> list[pl.DataFrame]:
    """The run's text, with whole recordings uncut."""
    if recordings is None:
        return [_hypotheses(rows)]
    uncut = rows.with_columns(recording=pl.coalesce("recording", "id"))
    uncut = uncut.join(recordings, ["recording", "channel"], "anti")
    uncut = uncut.join(recordings.filter(pl.col("channel").is_null()), "recording", "anti")
    return [_hypotheses(uncut.sort("position")), recordings]


def _run(request: Request, date: datetime.date, paired: Paired, *content: pl.DataFrame) -> Run:
    conditions = json.dumps(dict(request.conditions), sort_keys=True, ensure_ascii=False)
    skips = request.missing == "skip"
    return Run(
        is_human=request.is_human,
        system=str(request.system),
        version=str(request.version),
        date=date,
        language_mode=request.mode,
        custom_vocabulary=request.custom_vocabulary,
        conditions=conditions,
        skips_missing=skips,
        language_mode_stated=request.language_mode is not None,
        extra=len(paired.extra),
        source_format=paired.source.format,
        fingerprint=short_digest([fingerprint(frame) for frame in content], conditions, skips),
    )


def _newer_version(known: StoredTestSets, test_set: TestSet, normalizer: Normalizer) -> list[str]:
    """Said once for a test set, which remembers it."""
    if normalizer.newer_version is None or normalizer.newer_version == test_set.about.get(TOLD_OF):
        return []
    known.keep(revisions.described(test_set, {TOLD_OF: normalizer.newer_version}))
    return [newer_version_note(normalizer, test_set.name)]
