"""The run that a scorecard is set against."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from typer_app.store.catalog import Scoring
from typer_app.store.shipments import Shipment, as_accepted
from typer_app.verdicts import selection
from typer_app.verdicts.gate_status import GateStatuses
from typer_app.verdicts.overtaken import measurement


@dataclass(frozen=True)
class Baselines:
    """Chooses baselines from the stored runs and from what the gate has decided about them."""

    scorings: Sequence[Scoring]
    standings: GateStatuses

    def of(self, scoring: Scoring) -> Scoring | None:
        """Choose what a version's page sets it against, which is the gate's baseline if it has one.

        A custom vocabulary is set against its own raw system.
        """
        return self._chosen(scoring, self.scorings, self.standings.shipments(scoring.system))

    def dated(self, scoring: Scoring) -> Scoring | None:
        """Choose among what had arrived at the time, so that later ingests do not change it."""
        known = [
            other
            for other in self.scorings
            if other.system == scoring.system and other.arrival <= scoring.arrival
        ]
        # `revise` copies runs one by one, so a known run's copy may arrive just after this one.
        uncopied = {measurement(old) for old in known}
        uncopied -= {measurement(old) for old in known if old.sample == scoring.sample}
        known += [
            copy
            for copy in self.scorings
            if copy.sample == scoring.sample and measurement(copy) in uncopied
        ]
        # A run's first scoring was its primary one at the time.
        first_scorings = {other.run_id: other.scoring_id for other in reversed(known)}
        as_then = [
            replace(old, is_primary=first_scorings[old.run_id] == old.scoring_id) for old in known
        ]
        shipments = self.standings.shipments(scoring.system)
        shipped = [shipment for shipment in shipments if shipment.shipment_id < scoring.arrival]
        chosen = self._chosen(scoring, as_then, shipped)
        return chosen and self._by_id(chosen.scoring_id)

    def in_use(self, like: Scoring) -> Scoring | None:
        """Find the shipped version's run that was measured most as `like` was."""
        shipment = self.standings.in_use(like.system)
        return shipped_run(self.scorings, shipment, like) if shipment else None

    def unfailed(self, scoring: Scoring) -> list[Scoring]:
        """List a run of each earlier version that has not failed the gate, oldest first."""
        return self._unfailed(scoring, self.scorings)

    def _chosen(
        self, scoring: Scoring, known: Sequence[Scoring], shipments: Sequence[Shipment]
    ) -> Scoring | None:
        """Choose a baseline among the `known` runs.

        In order of preference it is a custom vocabulary's raw system, the gate's baseline, the
        version then in use, the last version that did not fail, or the version before.
        """
        raw = [run for run in known if run.run == scoring.run and not run.custom_vocabulary]
        if scoring.custom_vocabulary and raw:
            return selection.run_like(raw, scoring.version, scoring)
        decision = self.standings.of(scoring).decision
        judged_against = self._by_id(decision.baseline_scoring_id) if decision else None
        if judged_against and judged_against.run_id != scoring.run_id:
            return judged_against
        # An old version's page goes on telling what changed in its day.
        earlier = selection.earlier_versions(known, scoring)
        before = [shipment for shipment in shipments if shipment.version in earlier]
        if before and (shipped := shipped_run(known, before[-1], scoring)):
            return shipped
        unfailed = self._unfailed(scoring, known)
        return unfailed[-1] if unfailed else selection.previous_version(known, scoring)

    def _unfailed(self, scoring: Scoring, known: Sequence[Scoring]) -> list[Scoring]:
        by_version: dict[str, list[Scoring]] = {}
        for other in known:
            by_version.setdefault(other.run, []).append(other)
        runs = [
            selection.run_like(by_version[f"{scoring.system}@{version}"], version, scoring)
            for version in selection.earlier_versions(known, scoring)
        ]
        return [run for run in runs if run and not self.standings.has_failed(run)]

    def _by_id(self, scoring_id: int | None) -> Scoring | None:
        return next((other for other in self.scorings if other.scoring_id == scoring_id), None)


def shipped_run(scorings: Sequence[Scoring], shipment: Shipment, like: Scoring) -> Scoring | None:
    """Find the run whose rate was accepted. A later measurement does not take its place."""
    runs = [run for run in scorings if run.is_primary and run.run == shipment.run]
    if not runs:
        return None
    first = selection.most_like(runs, like)[0]
    # The runs that were accepted on its test set and in its mode, whatever their dates.
    accepted = [
        run
        for run in shipment.accepted_runs
        if run == as_accepted(replace(first, date=run["date"]))
    ]
    if not accepted:  # it was shipped before it was measured in this way
        return selection.scored_like(scorings, first, like)
    copies = [run for run in runs if as_accepted(run) == accepted[-1]]
    if not copies:
        return None
    return selection.scored_like(scorings, selection.most_like(copies, like)[-1], like)
