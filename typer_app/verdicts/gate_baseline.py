"""Choose the run that the gate measures a regression against."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal

from typer_app.store.catalog import Scoring
from typer_app.store.queries.gate import Slice
from typer_app.verdicts import comparability, selection
from typer_app.verdicts.baselines import Baselines, shipped_run
from typer_app.verdicts.comparability import Reason
from typer_app.verdicts.gate_decision import is_past

# Why there is no run to measure against.
WhyUnusable = Literal[
    "first_version", "all_failed", "shipped_run_removed", "same_run", "not_comparable"
]
RegressionLimits = Sequence[tuple[Slice, float]]  # each protected slice, with its max_regression


@dataclass(frozen=True)
class Baseline:
    """The run that regressions are measured against, or the reason why there is none."""

    run: str | None = None
    scoring: Scoring | None = None
    why_unusable: WhyUnusable | None = None
    obstacle: Reason | None = None  # why it is not comparable
    passed_over: list[str] = field(default_factory=list)  # later versions, which failed
    # With nothing shipped, small steps must not add up against any of these.
    accepted: list[Scoring] = field(default_factory=list)

    @property
    def usable(self) -> Scoring | None:
        """Give the scoring, if a regression can be measured against it."""
        return None if self.why_unusable else self.scoring


def default_baseline(history: Baselines, candidate: Scoring, limits: RegressionLimits) -> Baseline:
    """Take the version that was shipped last, or else the latest earlier one that did not fail."""
    return _shipped(history, candidate) or _latest_unfailed(history, candidate, limits)


def _shipped(history: Baselines, candidate: Scoring) -> Baseline | None:
    shipments = history.standings.shipments(candidate.system)
    while shipments:
        run = shipped_run(history.scorings, shipments[-1], candidate)
        if run is None:
            return Baseline(shipments[-1].run, why_unusable="shipped_run_removed")
        if run.run_id != candidate.run_id:
            return Baseline(run.run, run)
        # The shipped run itself is set against what was in use before it.
        versions = [shipment.version for shipment in shipments]
        shipments = shipments[: versions.index(candidate.version)]
    return None


def _latest_unfailed(history: Baselines, candidate: Scoring, limits: RegressionLimits) -> Baseline:
    earlier = selection.earlier_versions(history.scorings, candidate)
    unfailed = history.unfailed(candidate)
    comparable = [run for run in unfailed if not comparability.differing(run, candidate)]
    regressed = _regressed(comparable, limits)
    kept = [run for run in unfailed if run.scoring_id not in regressed]
    if not kept:
        return Baseline(why_unusable="all_failed" if earlier else "first_version")
    skipped = earlier[earlier.index(kept[-1].version) + 1 :]
    is_shipped = history.standings.in_use(candidate.system) is not None
    return Baseline(
        kept[-1].run,
        kept[-1],
        passed_over=[f"{candidate.system}@{version}" for version in skipped],
        accepted=[] if is_shipped else [run for run in kept[:-1] if run in comparable],
    )


def _regressed(runs: Sequence[Scoring], limits: RegressionLimits) -> set[int]:
    """Find the scorings that today's max_regression rules fail, each against its own baseline.

    So it does not matter whether a bad version was gated, or against what.
    """
    ids = [run.scoring_id for run in runs]
    fails = _which_fail(list(pairwise(ids)), limits)
    regressed = set()
    baseline = ids[0] if ids else 0
    for index, candidate in enumerate(ids[1:], 1):
        if (baseline, candidate) not in fails:
            fails |= _which_fail([(baseline, later) for later in ids[index:]], limits)
        if fails[baseline, candidate]:
            regressed.add(candidate)
        else:
            baseline = candidate
    return regressed


def _which_fail(
    pairs: list[tuple[int, int]], limits: RegressionLimits
) -> dict[tuple[int, int], bool]:
    """Say for each baseline and candidate whether some protected slice rose past its limit."""
    failing = {
        (rise.baseline_id, rise.candidate_id)
        for part, limit in limits
        for rise in part.rises(pairs)
        if is_past(rise.difference - limit)
    }
    return {pair: pair in failing for pair in pairs}
