"""What `gate` and `ship` give back.

A decision is stored as the JSON of its result, so the views over it have its English too.
"""

from __future__ import annotations

import datetime
from dataclasses import asdict, dataclass, field, replace

from typer_app.report import gate_sentences
from typer_app.report.gate import decision_blocks
from typer_app.report.section import Block
from typer_app.report.shipping import shipped_blocks
from typer_app.results.shown import Shown
from typer_app.settings import Settings
from typer_app.store import Database, Row, decisions
from typer_app.verdicts import gate, shipping
from typer_app.verdicts.gate_decision import Decision, Finding, Outcome
from typer_app.verdicts.records import record_from
from typer_app.verdicts.selection import Selector
from typer_app.verdicts.shipping import ShipStatus


@dataclass(frozen=True)
class GateFinding:
    """The outcome of one limit on one protected slice."""

    slice: str
    """The protected slice, in words."""
    language: str | None
    """The slice's language tag, if it has one."""
    attribute: str | None
    """The attribute that the rule names, if it names one."""
    attribute_value: str | None
    """The value of that attribute."""
    check: str
    """The limit's name in the settings, such as `max_rate`."""
    limit: float
    """The limit as it then stood."""
    outcome: Outcome
    """`pass`, `fail` or `undecided`."""
    reason: str
    """The figures and what follows from them, in words that may change."""
    metric: str | None
    """`wer`, `cer` or `per`, for a limit on a rate or a regression."""
    estimate: float | None
    """The figure that was set against the limit."""
    low: float | None
    """The lower end of its 95% interval."""
    high: float | None
    """The upper end of its 95% interval."""
    more_speakers: int | None
    """Roughly how many more speakers would settle an undecided outcome."""
    code: str | None
    """The kind of reason, such as `over_limit`. An earlier release's decision has none."""
    values: Row
    """The other names and figures that `reason` is worded from."""

    @staticmethod
    def of(finding: Finding) -> GateFinding:
        name, reason = gate_sentences.slice_name(finding), gate_sentences.reason(finding)
        return record_from(GateFinding, vars(finding), slice=name, reason=reason)


@dataclass(frozen=True)
class GateCaution:
    """A caution beside a decision, for a program to read."""

    code: str
    """The kind of caution, such as `uncovered`."""
    values: Row
    """The names and figures that it is worded from."""


@dataclass(frozen=True, repr=False)
class GateResult(Shown):
    """Whether a run may ship, and why."""

    outcome: Outcome
    """`pass`, `fail` or `undecided`: the worst of the findings."""
    sentence: str
    """The outcome in words, with the worst finding unless it is a pass."""
    run: str
    """The `SYSTEM@VERSION` that was judged."""
    date: str
    """The day on which it was measured."""
    test_set: str
    """The name of the test set."""
    language_mode: str
    """`forced` or `detected`."""
    language_mode_stated: bool
    """Whether somebody gave the language mode. If not, it is assumed."""
    custom_vocabulary: str | None
    """The name of the run's custom vocabulary, if it had one."""
    signature: str
    """The signature of the scoring that was judged."""
    baseline: str | None
    """The version that regressions are measured against."""
    shipped: str | None
    """The version that was in use."""
    decided_on: str
    """The day of the decision."""
    findings: list[GateFinding]
    """One for each limit and protected slice, the worst first."""
    policy: list[Row]
    """The rules of `[[gate.protect]]` as they then stood."""
    notice: str | None
    """The test set's notice."""
    cautions: list[str]
    """What to know beside the decision, in words. None of it changes the outcome."""
    caution_codes: list[GateCaution]
    """The same cautions as codes and values."""
    uncovered: list[str]
    """The tags of the languages that no rule names."""
    scoring_id: int | None
    """The scoring that was judged. A file that was not stored has none."""
    baseline_scoring_id: int | None
    """The baseline's scoring, if a rule has `max_regression`."""
    withdrawn_utterances: int | None
    """How many utterances had been withdrawn from the sample by then."""
    blocks: list[Block] = field(default_factory=list, repr=False, compare=False)

    @staticmethod
    def of(decision: Decision) -> GateResult:
        """Put a decision in English. It has no blocks, as when it is part of another result."""
        return record_from(
            GateResult,
            vars(decision),
            sentence=gate_sentences.headline(decision),
            findings=[GateFinding.of(finding) for finding in decision.findings],
            cautions=gate_sentences.cautions(decision),
            caution_codes=[GateCaution(note.code, dict(note.values)) for note in decision.notes],
        )


@dataclass(frozen=True)
class ShipResult:
    """What shipping a version changed."""

    run: str
    """The `SYSTEM@VERSION` that is now in use."""
    status: ShipStatus
    """`shipped`, `rolled_back`, `measured_again` or `unchanged`."""
    shipped_on: datetime.date
    """The day on which it was shipped."""
    measured_on: datetime.date
    """The date of its latest run, whose rates are accepted."""
    previous: str | None
    """The other version that was in use before."""
    gate: Outcome | None
    """The gate's outcome for the version, if a decision stands."""
    blocks: list[Block] = field(repr=False, compare=False)


def gate_result(decision: Decision) -> GateResult:
    """Give a new decision as the `gate` command prints it."""
    return replace(GateResult.of(decision), blocks=decision_blocks(decision))


def as_stored(decision: Decision) -> Row:
    """Give the JSON that the store keeps of a decision, which `Decision.of_stored` reads."""
    stored = asdict(GateResult.of(decision))
    del stored["blocks"]
    return stored


def run_gate(
    database: Database,
    selector: Selector,
    baseline: str | None,
    baseline_date: datetime.date | None,
    settings: Settings,
) -> GateResult:
    """Judge a stored run, and store the decision unless it only repeats the last one."""
    database.check_exists()
    with database.exclusive():
        with database.reading() as store:
            judged = gate.judge(store, selector, baseline, baseline_date, settings)
        if not judged.is_repeat:
            with database.writing() as store:
                decisions.add(store, judged.run_id, as_stored(judged.decision))
    return gate_result(judged.decision)


def ship(database: Database, run: str) -> ShipResult:
    """Record that a version is in use."""
    shipped = shipping.ship(database, run)
    return record_from(ShipResult, vars(shipped), blocks=shipped_blocks(shipped))
