"""What the gate decided. A stored decision opens whichever fields it has or lacks."""

import math
from dataclasses import asdict, dataclass, field, fields, replace
from typing import Literal, Self

from typer_app.store import Row
from typer_app.store.query import QueryResult

Outcome = Literal["pass", "fail", "undecided"]
WORST_FIRST: tuple[Outcome, ...] = ("fail", "undecided", "pass")


@dataclass(frozen=True)
class Finding:
    slice: str = ""
    language: str | None = None
    check: str = ""
    limit: float = 0
    outcome: Outcome = "undecided"
    reason: str = ""
    metric: str | None = None
    estimate: float | None = None
    low: float | None = None
    high: float | None = None
    more_speakers: int | None = None  # roughly how many would settle it
    # What `reason` was written from. A decision of an earlier release has neither.
    code: str | None = None
    values: Row = field(default_factory=dict)

    @property
    def excess(self) -> float:
        """How far the estimate is on the wrong side of the limit."""
        if self.estimate is None or self.check == "min_speakers":
            return -math.inf
        return (self.estimate - self.limit) * (-1 if self.check == "min_intact" else 1)


@dataclass(frozen=True)
class Caution:
    code: str
    values: Row = field(default_factory=dict)


def is_past(excess: float) -> bool:
    """Allow for a rounding error, on which an estimate that equals its limit must not fail."""
    return excess > 1e-12


def worst_first(finding: Finding) -> tuple[int, float]:
    return WORST_FIRST.index(finding.outcome), -finding.excess


@dataclass(frozen=True)
class Decision:
    outcome: Outcome
    sentence: str = ""
    run: str = ""
    date: str = ""
    test_set: str = ""
    language_mode: str = ""
    language_mode_stated: bool = field(default=False, kw_only=True)
    custom_vocabulary: str | None = None
    signature: str = ""
    baseline: str | None = None
    shipped: str | None = None  # the version that was in use
    decided_on: str = ""
    findings: list[Finding] = field(default_factory=list)  # the worst first
    policy: list[Row] = field(default_factory=list)
    notice: str | None = None
    cautions: list[str] = field(default_factory=list)
    caution_codes: list[Caution] = field(default_factory=list)  # what `cautions` was written from
    uncovered: list[str] = field(default_factory=list)  # the languages that no rule names
    # What it was made on. It stands only while these do.
    scoring_id: int | None = None
    baseline_scoring_id: int | None = None
    withdrawn_utterances: int | None = None
    table: QueryResult | None = field(default=None, repr=False, compare=False)  # of the findings

    def repeats(self, earlier: "Decision") -> bool:
        """Compare all that was decided, without the words and the day."""
        has_codes = all(finding.code for finding in earlier.findings)
        return self._substance(has_codes) == earlier._substance(has_codes)

    def _substance(self, with_codes: bool) -> object:
        findings = [replace(finding, slice="", reason="") for finding in self.findings]
        if not with_codes:
            findings = [replace(finding, code=None, values={}) for finding in findings]
        return self.policy, self.baseline, self.baseline_scoring_id, findings

    def to_store(self) -> Row:
        return {name: value for name, value in asdict(self).items() if name != "table"}

    @classmethod
    def of_stored(cls, stored: Row) -> Self:
        findings = [Finding(**_known(Finding, row)) for row in stored.get("findings", ())]
        codes = [Caution(**_known(Caution, row)) for row in stored.get("caution_codes", ())]
        return replace(cls(**_known(Decision, stored)), findings=findings, caution_codes=codes)


def _known(record: type[Finding | Caution | Decision], stored: Row) -> Row:
    return {known.name: stored[known.name] for known in fields(record) if known.name in stored}
