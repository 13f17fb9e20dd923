"""A workspace, with one method for each command. Heavy libraries load where they are needed."""

from __future__ import annotations

import datetime
from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import replace as with_changes
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias, TypedDict, Unpack

from typer_app import starter
from typer_app.errors import ScorecardError
from typer_app.intake.arguments import (
    Day,
    Inputs,
    Location,
    as_date,
    as_inputs,
    check_language_mode,
    check_name,
)
from typer_app.intake.opening import database_of
from typer_app.report import spot_checks
from typer_app.results.listing import Listing
from typer_app.results.normalize import Normalized
from typer_app.store import archive, catalog
from typer_app.verdicts import selection
from typer_app.verdicts.compare import by_groups, compare
from typer_app.verdicts.explanation import explained
from typer_app.verdicts.selection import Selector

if TYPE_CHECKING:
    import polars as pl

    from typer_app.intake.receipt import Receipt
    from typer_app.intake.request import Request
    from typer_app.publish import Built
    from typer_app.readers.schema import Progress
    from typer_app.results.brief import BriefResult
    from typer_app.results.compare import Compared
    from typer_app.results.gate import GateResult, ShipResult
    from typer_app.results.ingest import Agreement, IngestedRun, IngestedRuns
    from typer_app.results.merge import Merged
    from typer_app.results.plan import Plan
    from typer_app.results.rank import RankResult
    from typer_app.results.removal import Forgotten, Removed
    from typer_app.results.review import Review, Revised
    from typer_app.results.score import Scored
    from typer_app.results.show import ScorecardResult
    from typer_app.results.spot_check import SpotCheckResult
    from typer_app.settings import Settings
    from typer_app.text.normalizer import Normalizer

Requests: TypeAlias = "Sequence[Request]"
Summaries: TypeAlias = list[catalog.RunSummary]
Paths: TypeAlias = list[Path]
Names: TypeAlias = list[str]


class Narrowing(TypedDict, total=False):
    """What tells apart the runs of one `system@version`."""

    test_set: str | None
    date: Day
    language_mode: str | None
    custom_vocabulary: str | None


class Workspace:
    """A folder with scorecard.toml, mkdocs.yml, data/results.duckdb and site/."""

    def __init__(self, folder: Location = ".", *, progress: Progress | None = None) -> None:
        self.folder = Path(folder)
        self._progress: Progress = progress or (lambda stage, done, total: None)
        self._database = database_of(self.folder, self._progress)

    def init(self) -> Paths:
        """Write the starter files that are not there yet, and return them."""
        return starter.write_all(self.folder)

    def demo(self) -> Built:
        """Ingest the bundled evaluations and build their site."""
        from typer_app.demo import load_demo

        load_demo(self.folder, self._progress)
        return self.build()

    def plan(
        self,
        gap: float,
        runs: str | Sequence[str] | None = None,
        *,
        test_set: str | None = None,
        languages: str | Sequence[str] | None = None,
        locale: str | None = None,
        output: Location | None = None,
        **assumptions: float | None,
    ) -> Plan:
        """Plan the sample that settles a gap, from a pilot test set or with no store at all.

        The assumptions are `rate`, `spread`, `minutes`, `effort` and `floor`, as in the command.
        `output` names a new file for the transcribers' instructions.
        """
        from typer_app.locales import load_locale
        from typer_app.results.plan import Plan
        from typer_app.verdicts.pilot import pilot_of
        from typer_app.verdicts.sample_plan import Assumptions, plan_sample

        settings, pilot = self._settings(), None
        if test_set or runs:
            with self._database.reading() as store:
                pilot = pilot_of(store, test_set, _several(runs or ()), settings.compare)
        planned = plan_sample(gap, _several(languages or ()), Assumptions(**assumptions), pilot)
        result = Plan.of(planned, load_locale(locale or settings.site.locales[0], self.folder))
        if output:
            result.write_instructions(Path(output))
        return result

    def score(self, sources: Inputs, **options: Any) -> Scored:
        """Score files or data frames under this workspace's settings, and store nothing.

        The options are those of the command, such as `reference` and `language`.
        """
        from typer_app.intake.in_memory import request_of
        from typer_app.results.score import scored

        request = request_of(sources=sources, **options)
        return scored(request, self._settings(), self.folder, self._progress)

    def ingest(
        self, sources: Inputs, *, test_set: str, **options: Any
    ) -> IngestedRun | IngestedRuns:
        """Score one run, or each system of a table, and store all of it or nothing.

        The options are those of the command, such as `system`, `version`, `date` and `reference`.
        """
        from typer_app.intake.request import Request
        from typer_app.results.ingest import IngestedRun, IngestedRuns

        request = Request.of(sources=sources, test_set=test_set, **options)
        with nullcontext() if request.dry_run else self._database.exclusive():
            receipts = self._take([request])
            if request.is_table:
                return IngestedRuns.of(receipts)
            if request.dry_run:
                return IngestedRun.of_dry_run(receipts[0])
            with self._database.reading() as store:
                return IngestedRun.of_stored(receipts[0], store, self._settings().compare)

    def apply(
        self,
        evaluation: Location,
        *,
        replace: bool = False,
        revise: bool = False,
        dry_run: bool = False,
    ) -> IngestedRuns:
        """Store all that an evaluation file lists, or nothing. A second time changes nothing."""
        from typer_app.intake.evaluation import requests
        from typer_app.results.ingest import IngestedRuns

        listed = requests(Path(evaluation), replace=replace, revise=revise, dry_run=dry_run)
        with nullcontext() if dry_run else self._database.exclusive():
            return IngestedRuns.of(self._take(listed))

    def agreement(
        self,
        sources: Inputs,
        *,
        test_set: str,
        transcriber: str,
        date: Day = None,
        format: str | None = None,
        columns: Mapping[str, str] | None = None,
        encoding: str | None = None,
        as_paired: bool = False,
        replace: bool = False,
    ) -> Agreement:
        """Store a second human transcription of part of a test set, which gives the floor."""
        from typer_app.intake.request import Request
        from typer_app.results.ingest import Agreement

        request = Request.of_transcriber(
            transcriber,
            sources=sources,
            test_set=test_set,
            date=date,
            format=format,
            columns=columns,
            encoding=encoding,
            as_paired=as_paired,
            replace=replace,
        )
        with self._database.reading() as store:
            selection.check_test_set(catalog.scorings(store), test_set)
        with self._database.exclusive():
            (receipt,) = self._take([request])
            with self._database.reading() as store:
                return Agreement.of(receipt, store)

    def spot_check(
        self,
        elements: Location,
        transcripts: Inputs,
        *,
        system: str,
        version: str,
        date: Day = None,
        language: str | None = None,
        normalizer: str | None = None,
        format: str | None = None,
        columns: Mapping[str, str] | None = None,
        encoding: str | None = None,
        notice: str | None = None,
        replace: bool = False,
    ) -> SpotCheckResult:
        """Look for the elements that a listener wrote down in the system's transcripts."""
        from typer_app.intake import spot_check as spot
        from typer_app.readers.schema import ReadOptions
        from typer_app.results.spot_check import SpotCheckResult
        from typer_app.store.spot_checks import NewSpotCheck, save

        check_name("system", system)
        check_name("version", version)
        check = NewSpotCheck(system, version, as_date(date) or datetime.date.today(), notice)
        items = spot.match_sheet(
            Path(elements),
            as_inputs(transcripts),
            ReadOptions(format, columns or {}, encoding),
            self._normalizer(normalizer),
            language,
        )
        with self._database.exclusive():
            with self._database.writing() as store:
                stored_id = save(store, check, items, replace=replace, is_dated=bool(date))
            with self._database.reading() as store:
                return SpotCheckResult.of(spot_checks.spot_checks(store, stored_id)[0])

    def spot_check_template(self, sheet: Location, transcripts: Inputs = ()) -> None:
        """Write the empty sheet, with a row for each call that has a transcript."""
        from typer_app.intake import spot_check as spot

        spot.write_template(Path(sheet), as_inputs(transcripts))

    def rescore(
        self,
        run: str | None = None,
        *,
        normalizer: str,
        aligner: str | None = None,
        optional_words: bool | None = None,
        primary: bool = False,
        **narrowing: Unpack[Narrowing],
    ) -> Summaries:
        """Score one run's stored text, or every run's, again, and list all their scorings.

        Each run keeps its aligner and its choice of optional words, unless they are given.
        """
        from typer_app.intake.rescoring import rescore

        settings, selector = self._settings(), _selector(run, narrowing)
        self._database.check_exists()
        with self._database.writing() as store:
            return rescore(
                store,
                selector,
                normalizer,
                settings,
                self.folder,
                self._progress,
                aligner=aligner,
                optional_words=optional_words,
                primary=primary,
            )

    def review(self, *, test_set: str, output: Location) -> Review:
        """Write the test set's suspect references to a new CSV sheet."""
        from typer_app.intake.review_sheet import review
        from typer_app.results.review import Review

        with self._database.reading() as store:
            return Review.of(review(store, test_set, Path(output)))

    def revise(self, sheet: Location, *, test_set: str, encoding: str | None = None) -> Revised:
        """Make the revision that the sheet describes, and score every stored run on it."""
        from typer_app.intake.revising import revise
        from typer_app.results.review import Revised

        settings = self._settings()
        self._database.check_exists()
        with self._database.writing() as store:
            outcome = revise(
                store, Path(sheet), test_set, encoding, settings, self.folder, self._progress
            )
        return Revised.of(outcome)

    def list(self) -> Listing:
        """List the runs, spot checks, second transcriptions and versions in use."""
        with self._database.reading() as store:
            return Listing.of(store)

    def show(
        self,
        run: str,
        *,
        normalizer: str | None = None,
        by: str | Sequence[str] = (),
        **narrowing: Unpack[Narrowing],
    ) -> ScorecardResult:
        """Give one run's scorecard, broken down by the attributes named in `by`."""
        from typer_app.report.show import full_scorecard
        from typer_app.results.show import ScorecardResult

        settings = self._settings()
        with self._database.reading() as store:
            scorings = catalog.scorings(store)
            chosen = selection.select(scorings, _selector(run, narrowing, normalizer))
            full = full_scorecard(store, scorings, chosen, _several(by), settings)
        return ScorecardResult.of_full(full)

    def compare(
        self,
        baseline: str,
        candidate: str,
        *,
        baseline_date: Day = None,
        normalizer: str | None = None,
        bootstrap: bool = False,
        seed: int = 0,
        by: str | Sequence[str] = (),
        **narrowing: Unpack[Narrowing],
    ) -> Compared:
        """Compare two runs: the candidate minus the baseline, paired by speaker."""
        from typer_app.results.compare import Compared

        if seed < 0:
            raise ScorecardError("The seed is negative.", "Give a whole number from 0 up.")
        settings = self._settings()
        edges = settings.scoring.duration_buckets
        selector = _selector(candidate, narrowing, normalizer)
        with self._database.reading() as store:
            pair = selection.select_pair(
                catalog.scorings(store), baseline, as_date(baseline_date), selector
            )
            comparison = compare(
                store, *pair, settings.compare, bootstrap_seed=seed if bootstrap else None
            )
            comparison = by_groups(store, comparison, _several(by), edges)
            return Compared.of(explained(store, comparison, edges=edges))

    def rank(
        self,
        runs: str | Sequence[str] = (),
        *,
        test_set: str | Sequence[str] | None = None,
        normalizer: str | None = None,
        language_mode: str | None = None,
    ) -> RankResult:
        """Rank these runs, or each system's latest version, on these test sets or on all."""
        from typer_app.results.rank import rank
        from typer_app.verdicts.entrants import entrants

        check_language_mode(language_mode)
        settings = self._settings()
        with self._database.reading() as store:
            by_test_set = entrants(
                catalog.scorings(store),
                settings.compare,
                runs=_several(runs),
                test_sets=_several(test_set or ()),
                language_mode=language_mode,
                normalizer=normalizer,
            )
            return rank(store, by_test_set, settings.weights)

    def gate(
        self,
        run: str,
        *,
        baseline: str | None = None,
        baseline_date: Day = None,
        sources: Inputs | None = None,
        metadata: Inputs | None = None,
        format: str | None = None,
        columns: Mapping[str, str] | None = None,
        encoding: str | None = None,
        conditions: Mapping[str, str] | None = None,
        missing: str | None = None,
        as_paired: bool = False,
        **narrowing: Unpack[Narrowing],
    ) -> GateResult:
        """Apply the rules in scorecard.toml, and store the outcome with them.

        With `sources`, which are read as by `ingest`, judge them as `run` and store nothing.
        """
        from typer_app.results import gate

        settings, selector = self._settings(), _selector(run, narrowing)
        reading: dict[str, Any] = {"metadata": metadata, "format": format, "columns": columns}
        reading |= {"encoding": encoding, "conditions": conditions, "missing": missing}
        reading["as_paired"] = as_paired
        if sources is not None:
            from typer_app.intake.gate_file import gate_file, request_of

            request = request_of(run, sources=sources, **reading, **narrowing)
            against = baseline, as_date(baseline_date)
            decision = gate_file(
                self._database, request, *against, settings, self.folder, self._progress
            )
            return gate.gate_result(decision)
        if metadata is not None or any(reading.values()):
            remedy = "Add --from FILE, or leave them out to judge the stored run."
            raise ScorecardError("These options say how to read a file, and none is named.", remedy)
        return gate.run_gate(self._database, selector, baseline, as_date(baseline_date), settings)

    def brief(
        self,
        runs: str | Sequence[str] | None = None,
        *,
        output: Location | None = None,
        locale: str | None = None,
        spot_check: bool = False,
        **narrowing: Unpack[Narrowing],
    ) -> BriefResult:
        """Put one version, two runs, a ranking or a spot check on one page, as the result's `html`.

        With `output`, also write it to that file.
        """
        from typer_app.locales import load_locale
        from typer_app.report.brief_subject import brief_on
        from typer_app.results.brief import BriefResult

        settings, selector = self._settings(), _selector(None, narrowing)
        language = load_locale(locale or settings.site.locales[0], self.folder)
        with self._database.reading() as store:
            brief = brief_on(store, _several(runs or ()), selector, settings, spot_check=spot_check)
        return BriefResult.of(brief, language, Path(output) if output else None)

    def ship(self, run: str) -> ShipResult:
        """Record that `system@version` is in use, which makes it the gate's baseline."""
        from typer_app.results.gate import ship

        return ship(self._database, run)

    def build(self, *, transcripts: str | None = None) -> Built:
        """Build the site. `transcripts` takes the place of that setting for this build."""
        return self._build(self._settings(), transcripts, is_preview=False)

    def serve(
        self,
        port: int = 8000,
        ready: Callable[[str], None] = print,
        report: Callable[[Built | ScorecardError], None] | None = None,
        *,
        transcripts: str | None = None,
    ) -> None:
        """Serve the site on the loopback address until interrupted, and keep it up to date.

        `report` is given each build, or its error. With `transcripts`, or where that setting is
        absent, it serves a private preview and leaves the site's own folder alone.
        """
        from typer_app.publish import server

        def build() -> Built:
            settings = self._settings()
            previewed = transcripts or (None if settings.site.sets_transcripts else "examples")
            return self._build(settings, previewed, is_preview=previewed is not None)

        server.serve(server.LiveSite(self.folder, build, report or server.log), port, ready)

    def _build(self, settings: Settings, transcripts: str | None, *, is_preview: bool) -> Built:
        from typer_app.publish import build_site, with_transcripts

        settings, today = with_transcripts(settings, transcripts), datetime.date.today()
        self._progress("Building the site", 0, None)
        with self._database.reading() as store:
            return build_site(self.folder, store, settings, today, is_preview=is_preview)

    def sql(self, query: str) -> pl.DataFrame:
        """Run one query that only reads."""
        from typer_app.store.user_query import run_query

        with self._database.reading() as store:
            return run_query(store, query)

    def export(self, folder: Location) -> None:
        """Write the store and its views as Parquet files, to a new or empty folder."""
        with self._database.reading() as store:
            archive.export(store, Path(folder))

    def restore(self, folder: Location) -> Names:
        """Rebuild the store from an export, and name the analyst's views that no longer bind."""
        return archive.restore(self._database, Path(folder))

    def merge(self, source: Location) -> Merged:
        """Add all that another store, workspace or export holds, or nothing. It is only read."""
        from typer_app.intake.merging import merge
        from typer_app.publish import discard_generated
        from typer_app.results.merge import Merged

        source, settings, today = Path(source), self._settings(), datetime.date.today()
        outcome = merge(self._database, source, settings, self.folder, self._progress, today)
        cleared_sites = discard_generated(self.folder) if outcome.has_withdrawn else []
        return Merged.of(outcome, source, cleared_sites)

    def remove(
        self,
        run: str | None = None,
        *,
        spot_check: bool = False,
        transcriber: str | None = None,
        revision: int | None = None,
        **narrowing: Unpack[Narrowing],
    ) -> Removed:
        """Delete one run, spot check, second transcription or revision."""
        from typer_app.intake import removing
        from typer_app.results.removal import Removed

        if [run, transcriber, revision].count(None) != 2:
            remedy = "Give a RUN, --transcriber NAME, or --test-set NAME with --revision N."
            raise ScorecardError("Name one thing to remove.", remedy)
        selector = _selector(run or transcriber, narrowing)
        self._database.check_exists()
        with self._database.writing() as store:
            if spot_check:
                gone = removing.remove_spot_check(store, selector)
            elif revision is not None:
                gone = removing.remove_revision(store, selector.test_set, revision)
            else:
                gone = removing.remove_run(store, selector, is_human=transcriber is not None)
            return Removed.of(gone, store)

    def forget(
        self,
        speaker: str | None = None,
        *,
        recording: str | None = None,
        where: str | Mapping[str, str] | None = None,
        test_set: str | None = None,
        everywhere: bool = False,
    ) -> Forgotten:
        """Take a person's words out of the store's bytes, and clear the sites built from it."""
        from typer_app.intake.forget import Label, forget
        from typer_app.publish import discard_generated
        from typer_app.results.removal import Forgotten

        label, today = Label.of(speaker, recording, where), datetime.date.today()
        outcome = forget(self._database, label, test_set, everywhere=everywhere, day=today)
        return Forgotten.of(outcome, discard_generated(self.folder))

    def normalize(
        self, text: str, *, normalizer: str | None = None, language: str | None = None
    ) -> Normalized:
        """Show what each step of a normalizer does to a text."""
        from typer_app.languages import canonical_language

        tag = canonical_language(language or "und")
        return Normalized.of(text, self._normalizer(normalizer), tag)

    def _normalizer(self, name: str | None) -> Normalizer:
        from typer_app.text.resolve import resolve_normalizer

        settings = self._settings()
        return resolve_normalizer(
            name or settings.scoring.normalizer, settings.normalizers, self.folder
        )

    def _settings(self) -> Settings:
        from typer_app.settings import load_settings

        return load_settings(self.folder)

    def _take(self, requests: Requests) -> Sequence[Receipt]:
        from typer_app.intake.ingest import ingest

        return ingest(self._database, requests, self._settings(), self.folder, self._progress)


def _several(names: str | Sequence[str]) -> Sequence[str]:
    return [names] if isinstance(names, str) else names


def _selector(run: str | None, narrowing: Narrowing, normalizer: str | None = None) -> Selector:
    selector = Selector(run, normalizer=normalizer, **narrowing)  # type: ignore[arg-type]
    check_language_mode(selector.language_mode)
    return with_changes(selector, date=as_date(narrowing.get("date")))
