"""Which decision of the gate still stands, for a scoring and for a version."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from typer_app.store import Store, decisions, shipments
from typer_app.store.catalog import Scoring
from typer_app.store.decisions import Change
from typer_app.store.shipments import Shipment
from typer_app.verdicts.gate_decision import Decision, Finding, Outcome
from typer_app.verdicts.overtaken import measurement

LapseCode = Change | Literal["measured_again", "not_primary"]
_LAPSES: dict[LapseCode, str] = {
    "scoring": "The gate was run on another scoring of this run, not on these figures. "
    "Run the gate again.",
    "not_primary": "No decision holds for these figures: the gate judges only a run's primary "
    "scoring.",
    "baseline": "The baseline has been replaced or removed since the gate was run. "
    "Run the gate again.",
    "sample": "Utterances have been withdrawn from the sample since the gate was run. "
    "Run the gate again.",
    "speakers": "The utterances have been grouped by speaker anew since the gate was run, which "
    "changes the intervals. Run the gate again.",
    "removal": "A run of this version that did not pass has been removed or replaced since the "
    "gate was run. Run the gate again.",
    "shipped": "Another version has been shipped since this one passed the gate. "
    "Run the gate again.",
    "measured_again": "This version has been measured again since it passed the gate. "
    "Run the gate again.",
}
_OUTDATED = (
    "The gate's decision is outdated: it was “{outcome}” on revision {revision} of {test_set}, "
    "which is now at revision {latest_revision}. Run the gate on that revision."
)
# A pass must hide neither a failure nor a decision that has lapsed.
_WORST_FIRST = ("fail", "undecided", None, "pass")


@dataclass(frozen=True)
class Outdated:
    """A decision that was made on an earlier revision of the test set."""

    outcome: Outcome
    test_set: str
    revision: int
    latest_revision: int
    successor: Scoring | None  # the same run on the latest revision, if it is there


@dataclass(frozen=True)
class GateStatus:
    """With neither a decision nor a lapse, the gate has never been run."""

    scoring: Scoring
    decision: Decision | None = None
    decision_id: int | None = None
    lapse_code: LapseCode | None = None  # why no decision stands
    outdated: Outdated | None = None  # set where the code is "revision"
    earlier: list[Decision] = field(default_factory=list)  # on this scoring, the newest first

    @property
    def outcome(self) -> Outcome | None:
        return self.decision.outcome if self.decision else None

    @property
    def lapse(self) -> str | None:
        """Say why no decision stands, and what to do."""
        if self.outdated:
            return _OUTDATED.format_map(vars(self.outdated))
        return _LAPSES[self.lapse_code] if self.lapse_code else None

    @property
    def culprit(self) -> Finding | None:
        """The finding that keeps it from passing."""
        findings = self.decision.findings if self.decision else []
        return next((finding for finding in findings if finding.outcome != "pass"), None)


class GateStatuses:
    """What the store says of releases: the gate's decisions, and the versions that were shipped."""

    def __init__(self, store: Store, scorings: Sequence[Scoring]) -> None:
        self._shipments = shipments.stored(store)
        self._gated = {row.scoring_id: row for row in decisions.gated_scorings(store)}
        self._latest_revisions = decisions.latest_revisions(store)
        self._versions: dict[str, list[Scoring]] = defaultdict(list)
        for scoring in scorings:
            self._versions[scoring.run].append(scoring)
        self._made: dict[int, dict[int, Decision]] = defaultdict(dict)  # by scoring, then by id
        for stored in decisions.stored(store):
            self._made[stored.scoring_id][stored.decision_id] = Decision.of_stored(stored.fields)

    def shipments(self, system: str) -> list[Shipment]:
        """List a system's shipments, oldest first."""
        return [shipment for shipment in self._shipments if shipment.system == system]

    def in_use(self, system: str) -> Shipment | None:
        """Find the version that was shipped last. All its runs may have been removed since."""
        return next(reversed(self.shipments(system)), None)

    def of(self, scoring: Scoring) -> GateStatus:
        if not (gated := self._gated.get(scoring.scoring_id)):
            return GateStatus(scoring)
        made = [*reversed(self._made.get(scoring.scoring_id, {}).values())]
        if gated.changed is None:
            return GateStatus(scoring, made[0], gated.decision_id, earlier=made[1:])
        if not scoring.is_primary:
            return GateStatus(scoring, lapse_code="not_primary", earlier=made)
        if gated.changed != "revision":
            return GateStatus(scoring, lapse_code=gated.changed, earlier=made)
        outdated = self._outdated(scoring)
        code: LapseCode = "revision" if outdated else "scoring"
        return GateStatus(scoring, lapse_code=code, outdated=outdated, earlier=made)

    def of_version(self, leading: Scoring) -> GateStatus:
        """Say whether a version may ship: the worst of its test sets and language modes.

        On each test set the latest revision counts. `leading` is any scoring of the version; it
        gives the custom vocabulary, and is the one that is named where several stand alike.
        """
        last: dict[tuple[str, str], GateStatus] = {}
        primaries = [scoring for scoring in self._alike(leading) if scoring.is_primary]
        for scoring in sorted(primaries, key=lambda scoring: scoring.revision):
            kind = scoring.test_set, scoring.language_mode
            if scoring.scoring_id in self._gated:
                last[kind] = self.of(scoring)
            elif kind in last and last[kind].outcome == "pass":
                last[kind] = replace(self.of(scoring), lapse_code="measured_again")
        return min(
            last.values(),
            key=lambda standing: (
                _WORST_FIRST.index(standing.outcome),
                standing.scoring != leading,
            ),
            default=GateStatus(leading),
        )

    def repeated_by(self, scoring: Scoring, decision: Decision) -> int | None:
        """Find the id of the scoring's last decision, if this one would add nothing to it."""
        gated = self._gated.get(scoring.scoring_id)
        # On an old revision no decision will ever stand, however often it is made.
        if not gated or not gated.decision_id or gated.changed not in (None, "revision"):
            return None
        last = self._made[scoring.scoring_id][gated.decision_id]
        return gated.decision_id if decision.repeats(last) else None

    def has_failed(self, version: Scoring) -> bool:
        """Say whether a version failed on some test set or mode, and has not passed there since.

        A failure counts even where it has lapsed, or was followed by an undecided outcome.
        """
        outcomes = {
            (scoring.test_set, scoring.language_mode): decision.outcome
            for scoring, decision in self._history(self._alike(version))
            if decision.outcome != "undecided"
        }
        return "fail" in outcomes.values()

    def _alike(self, leading: Scoring) -> list[Scoring]:
        scorings = self._versions.get(leading.run, [])
        return [other for other in scorings if other.custom_vocabulary == leading.custom_vocabulary]

    def _history(self, scorings: Sequence[Scoring]) -> list[tuple[Scoring, Decision]]:
        """List the decisions on these scorings: by revision, then by run, then as made."""
        made = {
            (scoring.revision, scoring.date, decision.decided_on, decision_id): (scoring, decision)
            for scoring in scorings
            for decision_id, decision in self._made.get(scoring.scoring_id, {}).items()
        }
        return [made[place] for place in sorted(made)]

    def _outdated(self, scoring: Scoring) -> Outdated | None:
        copies = [run for run in self._alike(scoring) if measurement(run) == measurement(scoring)]
        history = self._history([copy for copy in copies if copy.revision <= scoring.revision])
        if not history:
            return None
        judged, decision = history[-1]
        latest = self._latest_revisions[scoring.test_set]
        successor = next((run for run in copies if run.is_primary and run.revision == latest), None)
        return Outdated(decision.outcome, scoring.test_set, judged.revision, latest, successor)
