"""Test one rule's limits on each slice that it protects."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import asdict, replace

from typer_app import wording
from typer_app.languages import base_languages
from typer_app.settings import LIMITS, Rule
from typer_app.store.catalog import FEWEST_FOR_AN_INTERVAL, Scoring
from typer_app.store.metrics import metric_of
from typer_app.store.queries.gate import Estimate, Omitted, Slice
from typer_app.verdicts import sample_size
from typer_app.verdicts.gate_baseline import Baseline
from typer_app.verdicts.gate_decision import WORST_FIRST, Finding, Outcome, is_past

_MOST_OMITTED = 0.05  # the share of a slice that may lack a transcript, for a rule to pass


def covers(rule: Rule, language: str) -> bool:
    """Tell whether a rule protects a language.

    `fr` covers `fr-FR` and `bm` covers `bm-Nkoo`. Neither covers `bm+fr`.
    """
    if rule.language is None or rule.exact:
        return language == rule.language
    named, present = _subtags_by_base(rule.language), _subtags_by_base(language)
    return named.keys() == present.keys() and all(named[base] <= present[base] for base in named)


def _subtags_by_base(tag: str) -> dict[str, set[str]]:
    return {base_languages(part)[0]: set(part.split("-")) for part in tag.split("+")}


def _attribute_of(rule: Rule) -> tuple[str | None, str | None]:
    """Give the name and the value of the rule's attribute. It has one at most."""
    return next(iter(rule.slice.items()), (None, None))


def narrowed(sample: Slice, rule: Rule) -> Slice:
    """Narrow the sample to the rule's attribute, in all languages."""
    attribute, value = _attribute_of(rule)
    return replace(sample, dimension=attribute and attribute.lower(), value=value)


def slices_of(sample: Slice, rule: Rule) -> list[Slice]:
    """List the slices that a rule protects, one for each language row. Each is judged alone."""
    part = narrowed(sample, rule)
    tags: list[str | None] = [tag for tag in part.languages() if covers(rule, tag)]
    return [replace(part, language=language) for language in tags or [rule.language]]


def findings_of(
    part: Slice, candidate: Scoring, baseline: Baseline, rule: Rule
) -> Iterator[Finding]:
    """Test each of a rule's limits on one slice."""
    metric = _metric(part)
    rate = part.rate(metric.column)
    # Only a high rate is worth the query. Hesitations that are not written are no errors.
    is_silent = (
        bool(rate and rate.value > 0.5) and part.omitted(candidate.scoring_id, "blank").words >= 1
    )
    attribute, value = _attribute_of(rule)
    for check in LIMITS:
        if (limit := getattr(rule, check)) is None:
            continue
        finding = Finding(part.language, attribute, value, check, limit)
        if rate is None:
            finding = _absent(finding, part, candidate)
        elif check == "max_rate":
            finding = _judged(_in_metric(finding, metric), rate, figure="rate")
        elif check == "max_regression":
            paired = _metric(part, filter(None, [baseline.usable, *baseline.accepted]))
            finding = _regression(_in_metric(finding, paired), part, baseline, paired.column)
        elif check == "max_runaways":
            finding = _runaways(finding, part.runaways())
        elif check == "min_intact":
            finding = _intact(finding, part.intact(rule.element_type), rule.element_type)
        else:
            finding = _speakers(finding, part.speakers())
        if finding.outcome == "fail" and "figure" in finding.values and is_silent:
            finding = replace(finding, values=finding.values | {"has_output": False})
        yield _unless_flattered(finding, part, candidate)


def _metric(part: Slice, baselines: Iterable[Scoring] = ()) -> wording.Metric:
    """Name the metric of a slice. Against a baseline in another script it counts phonemes."""
    column = part.metric([baseline.scoring_id for baseline in baselines])
    return metric_of(part.store, part.scoring_id, column, [part.language] if part.language else [])


def _in_metric(finding: Finding, metric: wording.Metric) -> Finding:
    return replace(finding, metric=metric.column, values={"metric": metric.label})


def _coded(finding: Finding, outcome: Outcome, code: str, **values: object) -> Finding:
    """Give a finding its outcome and its reason."""
    return replace(finding, outcome=outcome, code=code, values=finding.values | values)


def _unless_flattered(finding: Finding, part: Slice, candidate: Scoring) -> Finding:
    """Take back a pass that may come from what the candidate left out."""
    if finding.outcome != "pass":
        return finding
    # A blank counts against an error rate, but it lowers the share of runaways.
    if finding.check == "max_runaways":
        return _unless_patchy(finding, candidate, part.omitted(candidate.scoring_id, "blank"))
    if candidate.skips_missing and candidate.missing and finding.check != "min_speakers":
        return _unless_patchy(finding, candidate, part.omitted(candidate.scoring_id, "missing"))
    return finding


def _unless_patchy(
    finding: Finding, run: Scoring, omitted: Omitted, code: str = "omitted"
) -> Finding:
    """Make a finding undecided, unless it fails, if the run omits too much of the slice."""
    share, unit = omitted.words, "words"
    if share <= _MOST_OMITTED:
        share, unit = omitted.utterances, "utterances"
    if finding.outcome == "fail" or share <= _MOST_OMITTED:
        return finding
    finding = replace(finding, more_speakers=None, values={})
    return _coded(finding, "undecided", code, run=run.run, omitted=share, omitted_unit=unit)


def _absent(finding: Finding, part: Slice, candidate: Scoring) -> Finding:
    """Find the reason why a slice has no rate."""
    if part.languages():
        return _coded(finding, "undecided", "slice_not_transcribed", run=candidate.run)
    if part.dimension:
        return _coded(finding, "undecided", "no_such_value", attribute=part.dimension)
    tags = replace(part, language=None).languages()
    return _coded(finding, "undecided", "no_such_language", tags=tags)


def _regression(finding: Finding, part: Slice, baseline: Baseline, metric: str) -> Finding:
    """Judge the rise against the baseline, and take the worse outcome of two.

    The baseline's failed requests would flatter the candidate, so it is also judged without them.
    """
    if not (scoring := baseline.usable):
        return _without_baseline(finding, baseline)
    omitted = part.omitted(scoring.scoring_id, "failed")
    judged = []
    for only_transcribed in (False, True) if omitted.words else (False,):
        row = part.regression(scoring.scoring_id, metric, only_written=only_transcribed)
        if row is None or row.difference is None:
            continue
        unit = row.interval_unit or "speaker"
        estimate = Estimate(row.difference, row.low, row.high, row.clusters or 0, unit)
        change = _change(scoring, row.baseline, row.candidate, only_transcribed=only_transcribed)
        judged.append(_judged(finding, estimate, **change))
    if not judged:
        return _coded(finding, "undecided", "baseline_has_no_words", run=scoring.run)
    worst = min(judged, key=lambda finding: WORST_FIRST.index(finding.outcome))
    if worst.outcome != "fail" and (crept := _creep(finding, part, baseline)):
        return crept
    has_stand_ins = omitted.words and omitted != part.omitted(scoring.scoring_id, "blank")
    code = "omitted_or_stand_in" if has_stand_ins else "omitted"
    return _unless_patchy(worst, scoring, omitted, code)


def _without_baseline(finding: Finding, baseline: Baseline) -> Finding:
    values: dict[str, object] = {"run": baseline.run}
    if baseline.obstacle:
        values["obstacle"] = asdict(baseline.obstacle)
    return _coded(finding, "undecided", baseline.why_unusable or "first_version", **values)


def _creep(finding: Finding, part: Slice, baseline: Baseline) -> Finding | None:
    """Find steps that were each inside the limit, and together are not."""
    accepted = {run.scoring_id: run for run in baseline.accepted}
    rises = part.rises([(scoring_id, part.scoring_id) for scoring_id in accepted])
    rise = max(rises, key=lambda rise: rise.difference, default=None)
    if rise is None or not is_past(rise.difference - finding.limit):
        return None
    best = accepted[rise.baseline_id]
    change = _change(best, rise.baseline, rise.candidate, only_transcribed=rise.only_transcribed)
    return _coded(replace(finding, estimate=rise.difference), "undecided", "creep", **change)


def _change(
    baseline: Scoring,
    baseline_rate: float | None,
    candidate_rate: float | None,
    *,
    only_transcribed: bool,
) -> dict[str, object]:
    """Give the values of a finding on a regression."""
    figure = "regression_on_transcribed" if only_transcribed else "regression"
    return {"figure": figure, "run": baseline.run, "before": baseline_rate, "after": candidate_rate}


def _runaways(finding: Finding, share: Estimate | None) -> Finding:
    if share is None:
        return _coded(finding, "undecided", "nothing_written")
    return _judged(finding, share, figure="runaways")


def _intact(finding: Finding, share: Estimate | None, element_type: str | None) -> Finding:
    finding = replace(finding, values={"element_type": element_type})
    if share is None:
        return _coded(finding, "undecided", "no_elements")
    judged = _judged(finding, share, figure="intact")
    if judged.outcome != "undecided" or not (worse := share.with_one_lost):
        return judged
    # A perfect record has a wide interval. It must not fare worse for that than one with a loss.
    figures = [worse.value, worse.low, worse.high]
    lenient = _judged(finding, worse, figure="intact_with_one_lost", judged=figures)
    if lenient.outcome != "pass":
        return judged
    return replace(lenient, estimate=share.value, high=share.high)


def _speakers(finding: Finding, speakers: int | None) -> Finding:
    if speakers is None:
        return _coded(finding, "undecided", "no_speaker_labels")
    finding = replace(finding, estimate=speakers)
    if speakers >= finding.limit:
        return _coded(finding, "pass", "enough_speakers")
    finding = replace(finding, more_speakers=int(finding.limit) - speakers)
    return _coded(finding, "undecided", "too_few_speakers")


def _judged(finding: Finding, estimate: Estimate, **values: object) -> Finding:
    """Fail an estimate that is past the limit, and pass one whose whole interval is inside it."""
    values = finding.values | values | {"unit": estimate.interval_unit}
    finding = replace(
        finding, estimate=estimate.value, low=estimate.low, high=estimate.high, values=values
    )
    is_minimum = finding.check == "min_intact"
    if is_past(finding.excess):
        return _coded(finding, "fail", "under_limit" if is_minimum else "over_limit")
    bound = estimate.low if is_minimum else estimate.high
    if bound is not None and replace(finding, estimate=bound).excess <= 0:
        has_speakers = estimate.interval_unit == "speaker"
        code = "inside_limit" if has_speakers else "inside_limit_without_speakers"
        return _coded(finding, "pass", code)
    code, more = _what_would_settle(finding, estimate, bound)
    return _coded(replace(finding, more_speakers=more), "undecided", code)


def _what_would_settle(
    finding: Finding, estimate: Estimate, bound: float | None
) -> tuple[str, int | None]:
    """Give the reason code, and how many more speakers are needed if more would help."""
    if bound is None:
        return "no_interval", max(1, FEWEST_FOR_AN_INTERVAL - estimate.clusters)
    if wording.is_too_wide(estimate.low or 0, estimate.high or 0):
        return "interval_too_wide", None
    if math.isclose(estimate.value, finding.limit, abs_tol=1e-9):
        return "at_limit", None
    if estimate.interval_unit == "block":  # there are ten, however large the sample is
        return "crosses_limit_by_blocks", None
    needed = _speakers_needed(finding, estimate, bound)
    more = sample_size.more_to_ask_for(needed, estimate.clusters, estimate.interval_unit)
    return "crosses_limit" if more else "too_near_limit", more


def _speakers_needed(finding: Finding, estimate: Estimate, bound: float) -> float:
    """Estimate with how many speakers the interval would end at the limit."""
    value, limit = estimate.value, finding.limit
    if value == 0 and finding.check != "max_regression":
        return estimate.clusters * bound / limit  # this bound falls in step with the sample
    if finding.check == "max_rate":  # a rate's interval is even on a log scale
        value, bound, limit = map(math.log, (value, bound, limit))
    return sample_size.speakers_to_settle(estimate.clusters, abs(bound - value), abs(limit - value))
