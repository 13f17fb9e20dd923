"""Test one rule's limits on its protected slice."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from typer_app import wording
from typer_app.languages import language_name
from typer_app.report.cautions import FEWEST_FOR_AN_INTERVAL
from typer_app.settings import Rule
from typer_app.store import Row, Store, protected
from typer_app.store.catalog import Scoring
from typer_app.store.protected import Slice
from typer_app.wording import counted, percent, signed

Outcome = Literal["pass", "fail", "undecided"]
_CHECKS = ("max_rate", "max_regression", "min_intact", "min_speakers")
_MOST_MISSING = 0.05


@dataclass(frozen=True)
class Baseline:
    scoring: Scoring | None
    why_not: str | None


@dataclass(frozen=True)
class Finding:
    slice: str
    language: str | None
    check: str
    limit: float
    outcome: Outcome = "undecided"
    reason: str = ""
    metric: str | None = None
    estimate: float | None = None
    low: float | None = None
    high: float | None = None
    more_speakers: int | None = None  # roughly how many would settle it

    @property
    def excess(self) -> float:
        """How far the estimate is on the wrong side of the limit."""
        if self.estimate is None or self.check == "min_speakers":
            return -math.inf
        return (self.estimate - self.limit) * (-1 if self.check == "min_intact" else 1)


def findings_of(
    store: Store, scoring: Scoring, baseline: Baseline, rule: Rule
) -> Iterator[Finding]:
    dimension, value = next(iter(rule.slice.items()), (None, None))
    part = Slice(rule.language, dimension and dimension.lower(), value)
    names = [language_name(rule.language)] if rule.language else []
    label = ", ".join(names + [f"{dimension} = {value}"] * bool(dimension)) or "The whole sample"
    measures = protected.slice_measures(store, scoring.scoring_id, part)
    metric = protected.slice_metric(store, scoring.scoring_id, rule.language)
    for check in _CHECKS:
        if (limit := getattr(rule, check)) is None:
            continue
        finding = Finding(label, rule.language, check, limit)
        if measures is None or measures[metric] is None:
            yield replace(finding, reason=_absent(store, scoring, part))
            continue
        if check == "max_rate":
            finding = _rate(replace(finding, metric=metric), measures, metric)
        elif check == "max_regression":
            finding = _regression(replace(finding, metric=metric), store, scoring, baseline, part)
        elif check == "min_intact":
            row = protected.slice_intact(store, scoring.scoring_id, part, rule.element_type)
            finding = _intact(finding, row, rule.element_type)
        else:
            finding = _speakers(finding, measures["speakers"])
        # What is scored as deleted counts against the candidate; any other gap could flatter it.
        flattering = [scoring] * (scoring.skips_missing and check != "min_speakers")
        flattering += [baseline.scoring] if baseline.scoring and check == "max_regression" else []
        yield _unless_patchy(finding, store, flattering, part)


def _unless_patchy(finding: Finding, store: Store, runs: list[Scoring], part: Slice) -> Finding:
    for run in runs:
        if finding.outcome == "pass" and run.missing:
            share = protected.missing_share(store, run.scoring_id, part)
            if share > _MOST_MISSING:
                reason = f"{run.run} has no transcript for {percent(share, 0)} of this slice's "
                reason += "utterances; add them and ingest it again with --replace."
                return replace(finding, outcome="undecided", reason=reason)
    return finding


def _absent(store: Store, scoring: Scoring, part: Slice) -> str:
    if part.dimension:
        return (
            f"no words have this value of an attribute {part.dimension}. "
            f"`scorecard show RUN --by {part.dimension}` lists the values, or the attributes."
        )
    sql = "select language from base.scoring_languages where scoring_id = ? order by all"
    present = ", ".join(store.values(sql, [scoring.scoring_id]))
    return f"the sample has no words in this slice. Its languages are {present}."


def _rate(finding: Finding, row: Row, metric: str) -> Finding:
    rate, low, high = row[metric], row[f"{metric}_low"], row[f"{metric}_high"]
    what = f"the {wording.METRIC_NAMES[metric]} is {wording.rate_with_interval(rate, low, high)}"
    return _judged(
        replace(finding, estimate=rate, low=low, high=high), row, what, percent(finding.limit)
    )


def _regression(
    finding: Finding, store: Store, scoring: Scoring, baseline: Baseline, part: Slice
) -> Finding:
    if baseline.scoring is None:
        return replace(finding, reason=f"no regression can be measured: {baseline.why_not}")
    metric = finding.metric or "wer"
    row = protected.slice_difference(
        store, baseline.scoring.scoring_id, scoring.scoring_id, part, metric
    )
    if row is None:
        return replace(finding, reason=f"{baseline.scoring.run} has no words in this slice.")
    what = (
        f"the {wording.METRIC_NAMES[metric]} went from {percent(row['baseline'])} in "
        f"{baseline.scoring.version} to {percent(row['candidate'])}, {signed(row['difference'])} "
        f"points ({wording.signed_interval(row['low'], row['high'])})"
    )
    finding = replace(finding, estimate=row["difference"], low=row["low"], high=row["high"])
    return _judged(finding, row, what, f"{signed(finding.limit)} points")


def _intact(finding: Finding, row: Row | None, element_type: str | None) -> Finding:
    kind = f"{element_type} elements" if element_type else "decisive elements"
    if row is None:
        return replace(finding, reason=f"this slice has no {kind}.")
    share = wording.rate_with_interval(row["share"], row["low"], row["high"])
    what = f"{share} of the {kind} are intact"
    finding = replace(finding, estimate=row["share"], low=row["low"], high=row["high"])
    return _judged(finding, row, what, percent(finding.limit))


def _speakers(finding: Finding, speakers: int | None) -> Finding:
    if speakers is None:
        return replace(
            finding, reason="the sample has no speaker labels, so they cannot be counted."
        )
    finding = replace(finding, estimate=speakers)
    has = f"it has {counted(speakers, 'speaker')} and needs {finding.limit:.0f}"
    if speakers >= finding.limit:
        return replace(finding, outcome="pass", reason=f"{has}.")
    more = int(finding.limit) - speakers
    return replace(
        finding, reason=f"{has}; add {counted(more, 'more speaker')}.", more_speakers=more
    )


def _judged(finding: Finding, row: Row, what: str, limit: str) -> Finding:
    # The margin keeps an estimate that equals its limit from failing on a rounding error.
    if finding.excess > 1e-12:
        side = "under the least allowed," if finding.check == "min_intact" else "over the limit of"
        return replace(finding, outcome="fail", reason=f"{what}, {side} {limit}.")
    bound = finding.low if finding.check == "min_intact" else finding.high
    unit = row["interval_unit"]
    if bound is not None and replace(finding, estimate=bound).excess <= 0:
        narrow = " Without speaker labels the interval is likely too narrow." * (unit != "speaker")
        return replace(
            finding, outcome="pass", reason=f"{what}, inside the limit of {limit}.{narrow}"
        )
    more = _more_clusters(finding, bound, row["clusters"])
    if bound is None:
        why = f"but an interval needs at least {counted(more or 1, f'more {unit}')}"
    elif more is None:
        why = f"right at the limit of {limit}, where no sample can settle it"
    else:
        why = f"and the interval crosses the limit of {limit}; roughly "
        why += f"{counted(more, f'more {unit}')} would settle it if the figure holds"
    return replace(finding, reason=f"{what}, {why}.", more_speakers=more)


def _more_clusters(finding: Finding, bound: float | None, clusters: int) -> int | None:
    """An interval narrows with the square root of the sample; a rate's does so on a log scale."""
    if bound is None:
        return max(1, FEWEST_FOR_AN_INTERVAL - clusters)
    estimate, limit = finding.estimate or 0, finding.limit
    if math.isclose(estimate, limit, abs_tol=1e-9):
        return None
    if finding.check != "max_rate":
        growth = ((bound - estimate) / (limit - estimate)) ** 2
    elif estimate == 0:
        growth = bound / limit
    else:
        growth = (math.log(bound / estimate) / math.log(limit / estimate)) ** 2
    more = max(1, math.ceil(clusters * (growth - 1)))
    return int(float(f"{more:.2g}"))
