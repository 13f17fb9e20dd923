"""The gate's findings and cautions in English, written from their codes and values alone."""

from typing import Any

from typer_app import interval_units, wording
from typer_app.languages import language_name
from typer_app.verdicts.gate_decision import Caution, Finding
from typer_app.wording import counted, joined, percent, signed

_MOST_NAMED = 12
_METRICS = {metric.label: metric for metric in (wording.WER, wording.CER, wording.MER)}
_CHANGE = "the {metric} went from {before} in {run} to {after}, {change} points{change_interval}"
# What was measured. A finding's values name one of these as its `figure`.
_FIGURES = {
    "rate": "the {metric} is {share}",
    "regression": _CHANGE,
    "regression_on_transcribed": "on the utterances that {run} transcribed, " + _CHANGE,
    "runaways": "{share} of the transcripts have a loop or an added passage",
    "intact": "{share} of the {elements} are intact",
    "intact_with_one_lost": "all the {elements} are intact, and with one lost the share would be "
    "{share}",
}
_NO_REGRESSION = "no regression can be measured: "
_INGEST_THEM = "of this slice's {omitted_unit}; add them and ingest it again with --replace."
_REASONS = {
    "over_limit": "{figure}, over the limit of {limit}.",
    "under_limit": "{figure}, under the least allowed, {limit}.",
    "inside_limit": "{figure}, inside the limit of {limit}.",
    "inside_limit_without_speakers": "{figure}, inside the limit of {limit}. {unit_caution}",
    "no_interval": "{figure}, but an interval needs at least {more}.",
    "interval_too_wide": "{figure}, but this sample cannot tell whether it is within {limit}: its "
    "{units} are too few, or too unlike each other.",
    "at_limit": "{figure}, right at the limit of {limit}, where no sample can settle it.",
    "too_near_limit": "{figure}, and the interval crosses the limit of {limit}; this sample cannot "
    "tell, nor could a much larger one: the figure is too near the limit, given how much its "
    "{units} differ.",
    "crosses_limit": "{figure}, and the interval crosses the limit of {limit}; roughly {more} "
    "would settle it if the figure holds.",
    "crosses_limit_by_blocks": "{figure}, and the interval crosses the limit of {limit}. Label the "
    "speakers, or add utterances from more people.",
    "creep": "small steps have added up: {figure}, over the limit of {limit}. Record the version "
    "in use with `scorecard ship`, which accepts its rate.",
    "omitted": "{run} has no transcript for {omitted} " + _INGEST_THEM,
    "omitted_or_stand_in": "{run} has no transcript, or only a stand-in such as N/A, for {omitted} "
    + _INGEST_THEM,
    "slice_not_transcribed": "{run} has no transcript for any of this slice's words.",
    "no_such_value": "no words have this value of an attribute {attribute}. "
    "`scorecard show RUN --by {attribute}` lists the values, or the attributes.",
    "no_such_language": "the sample has no words in this slice. Its languages are {tags}.",
    "baseline_has_no_words": "{run} has no words in this slice.",
    "nothing_written": "the system wrote nothing for this slice.",
    "no_elements": "this slice has no {elements}.",
    "no_speaker_labels": "the sample has no speaker labels, so they cannot be counted.",
    "enough_speakers": "it has {speakers} and needs {limit}.",
    "too_few_speakers": "it has {speakers} and needs {limit}; add {more}.",
    "first_version": _NO_REGRESSION + "there is no earlier version; name a baseline with "
    "--baseline.",
    "all_failed": _NO_REGRESSION + "every earlier version failed the gate; record the one in use "
    "with `scorecard ship`, or name it with --baseline.",
    "shipped_run_removed": _NO_REGRESSION + "{run} is in use, but none of its runs is stored; "
    "ingest it again, or record another with `scorecard ship`.",
    "same_run": _NO_REGRESSION + "the baseline is this very run.",
    "not_comparable": _NO_REGRESSION + "{run} is not comparable; fix that or name another "
    "--baseline. {explanation}",
}
_CAUTIONS = {
    "later_ingest": "This judges the run of {date}. The run of {other_date} was ingested after it; "
    "to judge that one, add --date {other_date}.",
    "future_date": "The run of {run} is dated {date}, which is in the future.",
    "outdated": "This decision is outdated: it is on revision {revision} of {test_set}, which is "
    "now at revision {latest_revision}.",
    "passed_over": "The baseline is {run}, the latest version that did not fail. It passes over "
    "{runs}. If you use one of those, record that with `scorecard ship`.",
    "failed_baseline": "The baseline, {run}, failed the gate itself and was never shipped.",
    "not_in_use": "The baseline is {run}, but the version in use is {shipped}.",
    "measured_since_shipped": "The baseline is the run of {date} with which {run} was shipped. To "
    "accept its run of {other_date}, ship it again.",
    "missing_skipped": "{run} has no transcript for {utterances}, left out of the figures.",
    "missing_deleted": "{run} has no transcript for {utterances}, scored as all deleted.",
    "failed_requests": "{run} has a failed request, not a transcript, for {utterances}.",
    "relabelled": "This run has its own values of {attribute}. The gate goes by those that were "
    "first stored with the test set.",
    "uncovered": "These languages have no rule of their own: {languages}.",
}
_OUTCOMES = {
    "pass": "{subject} passes the release gate: every protected slice is inside its limits.",
    "fail": "{subject} fails the release gate. {slice}: {reason}",
    "undecided": "{subject} is undecided at the release gate. {slice}: {reason}",
}


def headline(system: str, version: str, worst: Finding) -> str:
    subject = f"{system} {version}"
    return _OUTCOMES[worst.outcome].format(subject=subject, slice=worst.slice, reason=worst.reason)


def reason(finding: Finding, explanation: str = "") -> str:
    """Word a finding. `explanation` says why its baseline is not comparable."""
    words = finding.values | _formatted(finding) | {"explanation": explanation}
    if figure := finding.values.get("figure"):
        words["figure"] = _FIGURES[figure].format_map(words)
    return _REASONS[finding.code or ""].format_map(words)


def caution(record: Caution) -> str:
    values = record.values
    words = {
        "languages": _some([language_name(tag) for tag in values.get("languages", ())]),
        "runs": _some(values.get("runs", [])),
        "utterances": counted(values.get("utterances", 0), "utterance"),
    }
    return _CAUTIONS[record.code].format_map(values | words)


def _formatted(finding: Finding) -> dict[str, Any]:
    values = finding.values
    estimate, low, high = values.get("judged", (finding.estimate, finding.low, finding.high))
    is_too_wide = low is not None and wording.is_too_wide(low, high or 0)
    unit, element_type = values.get("unit", "speaker"), values.get("element_type")
    words = {
        "limit": _limit(finding),
        "metric": _METRICS[values.get("metric", "WER")].name,
        "before": percent(values.get("before")),
        "after": percent(values.get("after")),
        "omitted": percent(values.get("omitted"), 0),
        "elements": f"{element_type} elements" if element_type else "decisive elements",
        "units": f"{unit}s",
        "unit_caution": "" if unit == "speaker" else interval_units.caution(unit),
        "more": counted(finding.more_speakers or 0, f"more {unit}"),
        "tags": ", ".join(values.get("tags", ())) or "none",
    }
    if estimate is None:
        return words
    if finding.check == "min_speakers":
        return words | {"speakers": counted(int(estimate), "speaker")}
    if finding.check == "max_regression":
        is_left_out = is_too_wide or finding.code == "creep"
        interval = "" if is_left_out else f" ({wording.signed_interval(low, high)})"
        return words | {"change": signed(estimate), "change_interval": interval}
    share = percent(estimate) if is_too_wide else wording.rate_with_interval(estimate, low, high)
    return words | {"share": share}


def _limit(finding: Finding) -> str:
    if finding.check == "min_speakers":
        return f"{finding.limit:.0f}"
    if finding.check == "max_regression":
        return f"{signed(finding.limit)} points"
    return percent(finding.limit)


def _some(names: list[str]) -> str:
    if len(names) > _MOST_NAMED:
        names = [*names[:_MOST_NAMED], counted(len(names) - _MOST_NAMED, "other")]
    return joined(names) if names else ""
