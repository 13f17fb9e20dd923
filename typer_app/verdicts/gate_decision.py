"""What the gate decided, as codes and figures. `report.gate_sentences` puts it in words.

A stored decision opens whichever fields it has or lacks. One that an earlier release stored has no
codes, so it keeps the English that was stored with it.
"""

import math
from dataclasses import dataclass, field, replace
from typing import Literal, Self

from typer_app.store import Row
from typer_app.verdicts.note import Note
from typer_app.verdicts.records import record_from

Outcome = Literal["pass", "fail", "undecided"]
WORST_FIRST: tuple[Outcome, ...] = ("fail", "undecided", "pass")


@dataclass(frozen=True)
class FindingInEnglish:
    """The words of a finding that an earlier release stored without codes."""

    slice: str = ""
    reason: str = ""


@dataclass(frozen=True)
class DecisionInEnglish:
    """The words of a decision that an earlier release stored without codes."""

    sentence: str = ""
    cautions: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Finding:
    """The outcome of one limit on one protected slice."""

    # The slice is a language, an attribute's value, both, or with neither the whole sample.
    language: str | None = None
    attribute: str | None = None
    attribute_value: str | None = None
    check: str = ""  # the limit's name in the settings, such as max_rate
    limit: float = 0
    outcome: Outcome = "undecided"
    metric: str | None = None
    estimate: float | None = None
    low: float | None = None
    high: float | None = None
    more_speakers: int | None = None  # roughly how many would settle it
    code: str | None = None  # the reason for the outcome
    values: Row = field(default_factory=dict)  # what else that reason names
    in_english: FindingInEnglish | None = field(default=None, compare=False)

    @property
    def excess(self) -> float:
        """Measure how far the estimate is on the wrong side of the limit."""
        if self.estimate is None or self.check == "min_speakers":
            return -math.inf
        if self.check == "min_intact":
            return self.limit - self.estimate
        return self.estimate - self.limit


def is_past(excess: float) -> bool:
    """Tell whether a limit is broken. A rounding error must not fail an estimate that equals it."""
    return excess > 1e-12


def worst_first(finding: Finding) -> tuple[int, float]:
    """Give the key that sorts findings by outcome, and then by how far they are past the limit."""
    return WORST_FIRST.index(finding.outcome), -finding.excess


@dataclass(frozen=True)
class Decision:
    """The gate's outcome for one run, with the rules and the findings that led to it."""

    outcome: Outcome
    run: str = ""
    date: str = ""
    test_set: str = ""
    language_mode: str = ""
    language_mode_stated: bool = False
    custom_vocabulary: str | None = None
    signature: str = ""
    baseline: str | None = None
    shipped: str | None = None  # the version that was in use
    decided_on: str = ""
    findings: list[Finding] = field(default_factory=list)  # the worst first
    policy: list[Row] = field(default_factory=list)
    notice: str | None = None
    notes: list[Note] = field(default_factory=list)
    uncovered: list[str] = field(default_factory=list)  # the languages that no rule names
    # What it was made on. It stands only while these do.
    scoring_id: int | None = None
    baseline_scoring_id: int | None = None
    withdrawn_utterances: int | None = None
    in_english: DecisionInEnglish | None = field(default=None, compare=False)

    @classmethod
    def of_stored(cls, stored: Row) -> Self:
        """Read a decision from the JSON that the store holds."""
        rows = stored.get("findings", [])
        findings = [record_from(Finding, row) for row in rows]
        notes = [record_from(Note, row) for row in stored.get("caution_codes", [])]
        decision = record_from(cls, stored, findings=findings, notes=notes)
        if rows and all(row.get("code") and "attribute" in row for row in rows):
            return decision
        findings = [
            replace(finding, in_english=record_from(FindingInEnglish, row))
            for finding, row in zip(findings, rows, strict=True)
        ]
        words = record_from(DecisionInEnglish, stored)
        return replace(decision, findings=findings, in_english=words)

    def repeats(self, earlier: "Decision") -> bool:
        """Tell whether an earlier decision had the same rules, baseline and findings."""
        findings, earlier_findings = self.findings, earlier.findings
        if earlier.in_english:
            findings = list(map(_without_codes, findings))
            earlier_findings = list(map(_without_codes, earlier_findings))
        return (
            self.policy == earlier.policy
            and self.baseline == earlier.baseline
            and self.baseline_scoring_id == earlier.baseline_scoring_id
            and findings == earlier_findings
        )


def _without_codes(finding: Finding) -> Finding:
    """Keep only what every release has stored of a finding."""
    return replace(finding, attribute=None, attribute_value=None, code=None, values={})
