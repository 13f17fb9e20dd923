"""Which decision of the gate still stands, for a scoring and for a version."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from typer_app.store import Store, decisions
from typer_app.store.catalog import Scoring
from typer_app.verdicts.decision import Decision, Finding, Outcome

_AGAIN = "Run the gate again."
_CHANGES = {
    "scoring": "The gate was run on another scoring of this run, not on these figures.",
    "baseline": "The baseline has been replaced or removed since the gate was run.",
    "sample": "Utterances have been withdrawn from the sample since the gate was run.",
}
# A pass must hide neither a failure nor a decision that has lapsed.
_WORST_FIRST = ("fail", "undecided", None, "pass")


@dataclass(frozen=True)
class Standing:
    """With neither a decision nor a lapse, the gate has never been run."""

    scoring: Scoring
    decision: Decision | None = None
    decision_id: int | None = None
    lapse: str | None = None  # why no decision stands, and what to do
    earlier: list[Decision] = field(default_factory=list)  # on this scoring, the newest first

    @property
    def outcome(self) -> Outcome | None:
        return self.decision.outcome if self.decision else None

    @property
    def culprit(self) -> Finding | None:
        """The finding that keeps it from passing."""
        findings = self.decision.findings if self.decision else []
        return next((each for each in findings if each.outcome != "pass"), None)


class Standings:
    def __init__(self, store: Store, scorings: Sequence[Scoring]) -> None:
        self._scorings = scorings
        self._gated = {each.scoring_id: each for each in decisions.gated_scorings(store)}
        self._stored = decisions.stored(store)

    def of(self, scoring: Scoring) -> Standing:
        if not (gated := self._gated.get(scoring.scoring_id)):
            return Standing(scoring)
        made = [
            Decision.of_stored(each.fields)
            for each in reversed(self._stored)
            if each.scoring_id == scoring.scoring_id
        ]
        if gated.changed is None:
            return Standing(scoring, made[0], gated.decision_id, earlier=made[1:])
        remedy = _AGAIN if scoring.is_primary else "It judges only a run's primary scoring."
        return Standing(scoring, lapse=f"{_CHANGES[gated.changed]} {remedy}", earlier=made)

    def of_version(self, leading: Scoring) -> Standing:
        """Whether a version may ship: the worst of its test sets and language modes."""
        last: dict[tuple[str, str], Standing] = {}
        for each in self._scorings:
            is_own = (each.run, each.custom_vocabulary) == (leading.run, leading.custom_vocabulary)
            if not (is_own and each.is_primary):
                continue
            kind = each.test_set, each.language_mode
            if each.scoring_id in self._gated:
                last[kind] = self.of(each)
            elif kind in last and last[kind].outcome == "pass":
                lapse = f"This version has been measured again since it passed the gate. {_AGAIN}"
                last[kind] = replace(self.of(each), lapse=lapse)
        return min(
            last.values(),
            key=lambda each: (_WORST_FIRST.index(each.outcome), each.scoring != leading),
            default=Standing(leading),
        )
