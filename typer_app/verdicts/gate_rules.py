"""Test one rule's limits on each row that it protects."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

from typer_app import wording
from typer_app.languages import base_languages, language_name
from typer_app.settings import LIMITS, Rule
from typer_app.store.catalog import FEWEST_FOR_AN_INTERVAL, Scoring
from typer_app.store.protected import Estimate, Omitted, Slice
from typer_app.verdicts.decision import WORST_FIRST, Finding
from typer_app.wording import METRIC_NAMES, counted, percent, rate_with_interval, signed

_MOST_OMITTED = 0.05
_MOST_MORE = 1000  # speakers or utterances that it is still useful to ask for


@dataclass(frozen=True)
class Baseline:
    scoring: Scoring | None
    why_not: str | None = None


def covers(rule: Rule, language: str) -> bool:
    """`fr` covers `fr-FR` and `bm` covers `bm-Nkoo`. Neither covers `bm+fr`."""
    if rule.language is None or rule.exact:
        return language == rule.language
    named, found = (
        {base_languages(part)[0]: set(part.split("-")) for part in tag.split("+")}
        for tag in (rule.language, language)
    )
    return named.keys() == found.keys() and all(named[base] <= found[base] for base in named)


def narrowed(sample: Slice, rule: Rule) -> Slice:
    """To the rule's attribute, in all languages."""
    dimension, value = next(iter(rule.slice.items()), (None, None))
    return replace(sample, dimension=dimension and dimension.lower(), value=value)


def findings_of(
    sample: Slice, scoring: Scoring, baseline: Baseline, rule: Rule
) -> Iterator[Finding]:
    part = narrowed(sample, rule)
    rows: list[str | None] = [tag for tag in part.languages() if covers(rule, tag)]
    for language in rows or [rule.language]:
        yield from _of_row(replace(part, language=language), scoring, baseline, rule)


def _of_row(part: Slice, scoring: Scoring, baseline: Baseline, rule: Rule) -> Iterator[Finding]:
    names = [language_name(part.language)] if part.language else []
    names += [f"{name} = {value}" for name, value in rule.slice.items()]
    metric = part.metric()
    rate = part.rate(metric)
    for check in LIMITS:
        if (limit := getattr(rule, check)) is None:
            continue
        finding = Finding(", ".join(names) or "The whole sample", part.language, check, limit)
        if rate is None:
            finding = replace(finding, reason=_absent(part, scoring))
        elif check == "max_rate":
            what = f"the {METRIC_NAMES[metric]} is {_written(rate)}"
            finding = _judged(replace(finding, metric=metric), rate, what)
        elif check == "max_regression":
            finding = _regression(finding, part, baseline, metric)
        elif check == "max_runaways":
            finding = _runaways(finding, part.runaways())
        elif check == "min_intact":
            finding = _intact(finding, part.intact(rule.element_type), rule.element_type)
        else:
            finding = _speakers(finding, part.speakers())
        # A blank counts against an error rate, but it lowers the share of runaways.
        could_flatter = scoring.skips_missing and scoring.missing and check != "min_speakers"
        counts_blanks = check == "max_runaways"
        if finding.outcome == "pass" and (could_flatter or counts_blanks):
            omitted = part.omitted(scoring.scoring_id, "blank" if counts_blanks else "missing")
            finding = _unless_patchy(finding, scoring, omitted)
        yield finding


def _unless_patchy(finding: Finding, run: Scoring, omitted: Omitted, remark: str = "") -> Finding:
    share, unit = omitted.words, "words"
    if share <= _MOST_OMITTED:
        share, unit = omitted.utterances, "utterances"
    if finding.outcome == "fail" or share <= _MOST_OMITTED:
        return finding
    reason = f"{run.run} has no transcript{remark} for {percent(share, 0)} of this slice's "
    reason += f"{unit}; add them and ingest it again with --replace."
    return replace(finding, outcome="undecided", reason=reason, more_speakers=None)


def _absent(part: Slice, scoring: Scoring) -> str:
    if part.languages():
        return f"{scoring.run} has no transcript for any of this slice's words."
    if part.dimension:
        return (
            f"no words have this value of an attribute {part.dimension}. "
            f"`scorecard show RUN --by {part.dimension}` lists the values, or the attributes."
        )
    present = ", ".join(replace(part, language=None).languages())
    return f"the sample has no words in this slice. Its languages are {present or 'none'}."


def _written(estimate: Estimate) -> str:
    if estimate.low is not None and wording.is_too_wide(estimate.low, estimate.high or 0):
        return percent(estimate.value)
    return rate_with_interval(estimate.value, estimate.low, estimate.high)


def _regression(finding: Finding, part: Slice, baseline: Baseline, metric: str) -> Finding:
    """The baseline's failed requests would flatter the candidate, so it is also judged without."""
    finding = replace(finding, metric=metric)
    if not (old := baseline.scoring):
        return replace(finding, reason=f"no regression can be measured: {baseline.why_not}")
    omitted = part.omitted(old.scoring_id, "failed")
    found = []
    for only_written in (False, True) if omitted.words else (False,):
        row = part.regression(old.scoring_id, metric, only_written=only_written)
        if row is None or row.difference is None:
            continue
        where = f"on the utterances that {old.run} transcribed, " * only_written
        what = (
            f"{where}the {METRIC_NAMES[metric]} went from {percent(row.baseline)} in "
            f"{old.run} to {percent(row.candidate)}, {signed(row.difference)} points"
        )
        if row.low is None or not wording.is_too_wide(row.low, row.high or 0):
            what += f" ({wording.signed_interval(row.low, row.high)})"
        unit = row.interval_unit or "speaker"
        estimate = Estimate(row.difference, row.low, row.high, row.clusters or 0, unit)
        found.append(_judged(finding, estimate, what))
    if not found:
        return replace(finding, reason=f"{old.run} has no words in this slice.")
    worst = min(found, key=lambda each: WORST_FIRST.index(each.outcome))
    has_stand_ins = omitted.words and omitted != part.omitted(old.scoring_id, "blank")
    remark = ", or only a stand-in such as N/A," if has_stand_ins else ""
    return _unless_patchy(worst, old, omitted, remark)


def _runaways(finding: Finding, share: Estimate | None) -> Finding:
    if share is None:
        return replace(finding, reason="the system wrote nothing for this slice.")
    what = f"{_written(share)} of the transcripts have a loop or an added passage"
    return _judged(finding, share, what)


def _intact(finding: Finding, share: Estimate | None, element_type: str | None) -> Finding:
    kind = f"{element_type} elements" if element_type else "decisive elements"
    if share is None:
        return replace(finding, reason=f"this slice has no {kind}.")
    judged = _judged(finding, share, f"{_written(share)} of the {kind} are intact")
    if judged.outcome != "undecided" or not (worse := share.with_one_lost):
        return judged
    # A perfect record has a wide interval. It must not fare worse for that than one with a loss.
    what = f"all the {kind} are intact, and with one lost the share would be {_written(worse)}"
    if (lenient := _judged(finding, worse, what)).outcome != "pass":
        return judged
    return replace(lenient, estimate=share.value, high=share.high)


def _speakers(finding: Finding, speakers: int | None) -> Finding:
    if speakers is None:
        reason = "the sample has no speaker labels, so they cannot be counted."
        return replace(finding, reason=reason)
    finding = replace(finding, estimate=speakers)
    has = f"it has {counted(speakers, 'speaker')} and needs {finding.limit:.0f}"
    if speakers >= finding.limit:
        return replace(finding, outcome="pass", reason=f"{has}.")
    more = int(finding.limit) - speakers
    reason = f"{has}; add {counted(more, 'more speaker')}."
    return replace(finding, reason=reason, more_speakers=more)


def _judged(finding: Finding, estimate: Estimate, what: str) -> Finding:
    finding = replace(finding, estimate=estimate.value, low=estimate.low, high=estimate.high)
    is_change, is_least = finding.check == "max_regression", finding.check == "min_intact"
    limit = f"{signed(finding.limit)} points" if is_change else percent(finding.limit)
    # The margin keeps an estimate that equals its limit from failing on a rounding error.
    if finding.excess > 1e-12:
        side = "under the least allowed," if is_least else "over the limit of"
        return replace(finding, outcome="fail", reason=f"{what}, {side} {limit}.")
    bound = estimate.low if is_least else estimate.high
    if bound is not None and replace(finding, estimate=bound).excess <= 0:
        reason = f"{what}, inside the limit of {limit}."
        if estimate.interval_unit != "speaker":
            reason += " Without speaker labels the interval is likely too narrow."
        return replace(finding, outcome="pass", reason=reason)
    why, more = _what_would_settle(finding, estimate, bound, limit)
    return replace(finding, reason=f"{what}, {why}.", more_speakers=more)


def _what_would_settle(
    finding: Finding, estimate: Estimate, bound: float | None, limit: str
) -> tuple[str, int | None]:
    unit = estimate.interval_unit
    if bound is None:
        more = max(1, FEWEST_FOR_AN_INTERVAL - estimate.clusters)
        return f"but an interval needs at least {counted(more, f'more {unit}')}", more
    if wording.is_too_wide(estimate.low or 0, estimate.high or 0):
        why = f"its {unit}s are too few, or too unlike each other"
        return f"but this sample cannot tell whether it is within {limit}: {why}", None
    if math.isclose(estimate.value, finding.limit, abs_tol=1e-9):
        return f"right at the limit of {limit}, where no sample can settle it", None
    more = max(1, math.ceil(estimate.clusters * (_growth(finding, estimate.value, bound) - 1)))
    crosses = f"and the interval crosses the limit of {limit}"
    if more > _MOST_MORE * (1 if unit == "speaker" else 10):
        why = f"the figure is too near the limit, given how much its {unit}s differ"
        return f"{crosses}; this sample cannot tell, nor could a much larger one: {why}", None
    more = int(float(f"{more:.2g}"))
    advice = f"roughly {counted(more, f'more {unit}')} would settle it if the figure holds"
    return f"{crosses}; {advice}", more


def _growth(finding: Finding, value: float, bound: float) -> float:
    """An interval narrows with the square root of the sample; a rate's does so on a log scale."""
    if value == 0 and finding.check != "max_regression":
        return bound / finding.limit
    if finding.check == "max_rate":
        return (math.log(bound / value) / math.log(finding.limit / value)) ** 2
    return ((bound - value) / (finding.limit - value)) ** 2
