"""What `ingest`, `apply` and `agreement` give back."""

from __future__ import annotations

import datetime
import shlex
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Self

from typer_app.display.flat import Grid
from typer_app.intake.receipt import Receipt, Status, summed
from typer_app.report import detection, receipts, short_forms, show, trends
from typer_app.report.scorecard import current_scorecard
from typer_app.report.section import Block, Paragraph, Section
from typer_app.results.show import ScorecardSummary
from typer_app.results.shown import Shown
from typer_app.store import Row, Store, catalog
from typer_app.text.warning_record import TextWarning
from typer_app.verdicts import selection
from typer_app.verdicts.baselines import Baselines
from typer_app.verdicts.gate_status import GateStatuses
from typer_app.verdicts.language_id import language_id
from typer_app.verdicts.trends import drift

if TYPE_CHECKING:
    from typer_app.settings import CompareSettings


@dataclass(frozen=True, kw_only=True, repr=False)
class Ingested(Shown):
    """What was read, and what became of it. For several runs the counts are sums."""

    status: Status
    """`stored`, `replaced`, `rescored` (a scoring was added), `unchanged` or `dry_run`."""
    would_be: Status | None
    """After a dry run, the status that a real one would have."""
    utterances: int
    """The utterances of the test set. Runs on one test set count them once."""
    missing: int
    """The utterances without a hypothesis."""
    empty: int
    """The utterances with a blank hypothesis."""
    failed: int
    """The requests that the service answered with an error."""
    extra: int
    """The hypotheses without a reference, which are not scored."""
    inputs: list[Row]
    """Each file's `name` and `format`, and in `columns` the header that was taken for each role."""
    attributes: list[str]
    """The names of the attributes to slice by."""
    notes: list[str]
    """What was assumed or left out."""
    warnings: list[TextWarning]
    """Warnings about text that may mislead."""
    blocks: Sequence[Block] = field(default=(), repr=False, compare=False)
    next_commands: tuple[str, ...] = field(default=(), repr=False)


@dataclass(frozen=True, kw_only=True, repr=False)
class RunReceipt(Ingested):
    """One run or second transcription."""

    system: str
    """The system's name, or the transcriber's."""
    version: str
    """The system's version."""
    date: datetime.date
    """The day of the measurement."""
    test_set: str
    """The test set's name."""
    language_mode: str
    """`forced` or `detected`."""
    custom_vocabulary: str | None
    """The word list that the system was given."""
    is_human: bool
    """Whether it is a second transcription."""
    scoring_id: int | None
    """The scoring's id in the views. A dry run has none."""
    preview: list[Row]
    """The first rows as they were read: `id`, `language`, `speaker`, `reference`, `hypothesis`."""

    def _short_form(self) -> Sequence[Block | Section | Grid]:
        # One of several runs has no report of its own.
        return super()._short_form() or [Paragraph(f"{self.system}@{self.version}: {self.status}")]


@dataclass(frozen=True, kw_only=True, repr=False)
class IngestedRun(RunReceipt):
    """The result of `ingest` for one run."""

    scorecard: ScorecardSummary | None = None
    """The run's main figures, as in `show`. A dry run has none."""
    findings: Sequence[str] = ()
    """What the runs that pair up with this one show, such as drift since an earlier date."""

    @classmethod
    def of_dry_run(cls, receipt: Receipt) -> Self:
        return cls(**vars(receipt), blocks=[receipts.of_run(receipt), *receipts.preview(receipt)])

    @classmethod
    def of_stored(cls, receipt: Receipt, store: Store, settings: CompareSettings) -> Self:
        """Add to the receipt the run's scorecard, and what it shows beside the stored runs."""
        scorings = catalog.scorings(store)
        (stored,) = (scoring for scoring in scorings if scoring.scoring_id == receipt.scoring_id)
        card = current_scorecard(store, scorings, stored, settings)
        findings = []
        if moved := drift(store, scorings, stored):
            findings.append(trends.on_drift(moved))
        detected = language_id(store, scorings, stored, settings.same_period_days)
        if on_detection := detection.release_note(detected):
            findings.append(on_detection)
        return cls(
            **vars(receipt),
            scorecard=ScorecardSummary.of(card),
            findings=findings,
            blocks=[
                receipts.of_run(receipt),
                *short_forms.of_scorecard(card),
                *map(Paragraph, findings),
                *show.footer(card),
            ],
            next_commands=_commands_after_run(store, scorings, stored),
        )


@dataclass(frozen=True, kw_only=True, repr=False)
class IngestedRuns(Ingested):
    """The result of `apply`, and of `ingest` for a table of several systems."""

    runs: list[RunReceipt]
    """Each run and second transcription, in the order in which they were read."""

    @classmethod
    def of(cls, runs: Sequence[Receipt]) -> Self:
        total = summed(runs)
        return cls(
            **vars(total),
            runs=[RunReceipt(**vars(receipt)) for receipt in runs],
            blocks=list(receipts.of_runs(total, runs)),
            next_commands=() if total.status == "dry_run" else _commands_after_runs(runs),
        )


@dataclass(frozen=True, kw_only=True, repr=False)
class Agreement(RunReceipt):
    """The result of `agreement`."""

    floors: list[Row]
    """How far the transcription is from the references: rows of `agreement_scores`."""

    @classmethod
    def of(cls, receipt: Receipt, store: Store) -> Self:
        floors = catalog.agreement_rows(store, receipt.test_set, receipt.system)
        blocks = list(receipts.of_transcription(receipt, floors))
        return cls(**vars(receipt), floors=floors, blocks=blocks, next_commands=("build",))


def _commands_after_run(
    store: Store, scorings: list[catalog.Scoring], stored: catalog.Scoring
) -> tuple[str, ...]:
    """Suggest a comparison if the system has an earlier version."""
    baseline = Baselines(scorings, GateStatuses(store, scorings)).of(stored)
    if (
        baseline is None
        or baseline.version == stored.version
        or baseline.test_set != stored.test_set
    ):
        return ("build",)
    candidate = selection.shortest_arguments(scorings, stored)
    return f"compare {shlex.quote(baseline.run)} {candidate}", "build"


def _commands_after_runs(runs: Sequence[Receipt]) -> tuple[str, ...]:
    """Suggest a ranking if some test set got several systems."""
    systems = {(receipt.test_set, receipt.system) for receipt in runs if not receipt.is_human}
    if len(systems) == len({test_set for test_set, _ in systems}):
        return ("build",)
    if len({receipt.test_set for receipt in runs}) > 1:
        return "rank", "build"
    return f"rank --test-set {shlex.quote(runs[0].test_set)}", "build"
