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
    """The decision that stands on a scoring, or the reason why none does.

    With neither a decision nor a lapse, the gate has never been run.
    """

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
    def culprit(self) -> Finding | None:
        """Give the worst finding that keeps the scoring from passing."""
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
        # By scoring id, and then by decision id, oldest first.
        self._decisions: dict[int, dict[int, Decision]] = defaultdict(dict)
        for stored in decisions.stored(store):
            decision = Decision.of_stored(stored.fields)
            self._decisions[stored.scoring_id][stored.decision_id] = decision

    def shipments(self, system: str) -> list[Shipment]:
        """List a system's shipments, oldest first."""
        return [shipment for shipment in self._shipments if shipment.system == system]

    def in_use(self, system: str) -> Shipment | None:
        """Find the version that was shipped last. All its runs may have been removed since."""
        return next(reversed(self.shipments(system)), None)

    def of(self, scoring: Scoring) -> GateStatus:
        """Find the decision that stands on one scoring, or the reason why none does."""
        if not (gated := self._gated.get(scoring.scoring_id)):
            return GateStatus(scoring)
        made = [*reversed(self._decisions.get(scoring.scoring_id, {}).values())]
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
            key=lambda status: (
                _WORST_FIRST.index(status.outcome),
                status.scoring != leading,
            ),
            default=GateStatus(leading),
        )

    def ruling(self, scoring: Scoring) -> GateStatus:
        """Give what decides for one run. Its pass does not count while another holds it back."""
        own, of_version = self.of(scoring), self.of_version(scoring)
        return of_version if own.outcome == "pass" and of_version.outcome != "pass" else own

    def is_repeat(self, scoring: Scoring, decision: Decision) -> bool:
        """Tell whether a new decision would add nothing to the scoring's last one."""
        gated = self._gated.get(scoring.scoring_id)
        # On an old revision no decision will ever stand, however often it is made.
        if not gated or not gated.decision_id or gated.changed not in (None, "revision"):
            return False
        return decision.repeats(self._decisions[scoring.scoring_id][gated.decision_id])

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
        """List the scorings of the same version with the same custom vocabulary."""
        scorings = self._versions.get(leading.run, [])
        return [other for other in scorings if other.custom_vocabulary == leading.custom_vocabulary]

    def _history(self, scorings: Sequence[Scoring]) -> list[tuple[Scoring, Decision]]:
        """List the decisions on these scorings: by revision, then by run, then as made."""
        made = {
            (scoring.revision, scoring.date, decision.decided_on, decision_id): (scoring, decision)
            for scoring in scorings
            for decision_id, decision in self._decisions.get(scoring.scoring_id, {}).items()
        }
        return [made[key] for key in sorted(made)]

    def _outdated(self, scoring: Scoring) -> Outdated | None:
        """Find the last decision on this run, on this revision or an earlier one."""
        copies = [run for run in self._alike(scoring) if measurement(run) == measurement(scoring)]
        history = self._history([copy for copy in copies if copy.revision <= scoring.revision])
        if not history:
            return None
        judged, decision = history[-1]
        latest = self._latest_revisions[scoring.test_set]
        successor = next((run for run in copies if run.is_primary and run.revision == latest), None)
        return Outdated(decision.outcome, scoring.test_set, judged.revision, latest, successor)
