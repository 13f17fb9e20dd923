"""Say why a limit of the gate passed, failed or is undecided, from a finding's code and values.

Where something was measured, one sentence gives the figure, and the next sets it against the limit.
"""

from typer_app import wording
from typer_app.messages import Text, message, plural, sentences
from typer_app.report import comparability
from typer_app.report.interval_units import UNIT_NOTES
from typer_app.report.labels import type_label
from typer_app.report.settling import more_units
from typer_app.report.unit_names import UNIT_PLURALS
from typer_app.verdicts.comparability import Reason
from typer_app.verdicts.gate_decision import Finding
from typer_app.wording import percent, signed

_METRICS = {metric.label: metric for metric in (wording.WER, wording.CER, wording.MER, wording.PER)}


def reason(finding: Finding) -> Text:
    """Give the reason for a finding's outcome, in whole sentences."""
    if finding.in_english:
        return sentences(finding.in_english.reason)
    if not finding.values.get("has_output", True):
        return message("The system wrote nothing for this slice.")
    if "figure" in finding.values:
        return sentences(_figure(finding), _against_limit(finding))
    if finding.check == "min_speakers" and finding.estimate is not None:
        return _on_speakers(finding, int(finding.estimate))
    if "omitted" in finding.values:
        advice = message("Add them and ingest it again with --replace.")
        return sentences(_on_omitted(finding), advice)
    return _why_unmeasured(finding)


def _figure(finding: Finding) -> Text:
    """Say what was measured."""
    values = finding.values
    if finding.check == "max_regression":
        return _on_regression(finding)
    estimate, low, high = values.get("judged", (finding.estimate, finding.low, finding.high))
    share = wording.rate_with_interval(estimate, low, high)
    if _is_too_wide(low, high):
        share = percent(estimate)
    match values["figure"]:
        case "rate":
            metric = _METRICS[values["metric"]].name
            return message("The {metric} is {rate}.", metric=metric, rate=share)
        case "runaways":
            return message(
                "{share} of the transcripts have a loop or an added passage.", share=share
            )
        case "intact":
            return message(
                "{share} of the {elements} are intact.", share=share, elements=_elements(finding)
            )
    return message(
        "All the {elements} are intact, and with one lost the share would be {share}.",
        share=share,
        elements=_elements(finding),
    )


def _on_regression(finding: Finding) -> Text:
    values = finding.values
    change = _in_points(finding.estimate)
    if finding.code != "creep" and not _is_too_wide(finding.low, finding.high):
        interval = wording.signed_interval(finding.low, finding.high)
        change = message("{change} ({interval})", change=change, interval=interval)
    figures = {
        "metric": _METRICS[values["metric"]].name,
        "run": values["run"],
        "before": percent(values["before"]),
        "after": percent(values["after"]),
        "change": change,
    }
    if values["figure"] == "regression_on_transcribed":
        return message(
            "On the utterances that {run} transcribed, the {metric} went from {before} in {run} "
            "to {after}, {change}.",
            **figures,
        )
    return message("The {metric} went from {before} in {run} to {after}, {change}.", **figures)


def _against_limit(finding: Finding) -> Text:
    """Say what follows from the figure that the sentence before has given."""
    is_regression = finding.check == "max_regression"
    limit = _in_points(finding.limit) if is_regression else percent(finding.limit)
    unit = finding.values.get("unit", "speaker")
    match finding.code:
        case "over_limit":
            return message("That is over the limit of {limit}.", limit=limit)
        case "under_limit":
            return message("That is under the least allowed, {limit}.", limit=limit)
        case "inside_limit" | "inside_limit_without_speakers":
            inside = message("That is inside the limit of {limit}.", limit=limit)
            return sentences(inside, UNIT_NOTES.get(unit))
        case "creep":
            return message(
                "Small steps have added up to more than the limit of {limit}. Record the version "
                "in use with `scorecard ship`, which accepts its rate.",
                limit=limit,
            )
    return _why_undecided(finding, limit, unit)


def _why_undecided(finding: Finding, limit: Text, unit: str) -> Text:
    """Say why a figure that is inside its limit does not pass, and what would settle it."""
    more = more_units(finding.more_speakers or 0, unit)
    match finding.code:
        case "no_interval":
            return message("An interval needs at least {more}.", more=more)
        case "interval_too_wide":
            return message(
                "This sample cannot tell whether that is within {limit}: its {units} are too few, "
                "or too unlike each other.",
                limit=limit,
                units=UNIT_PLURALS[unit],
            )
        case "at_limit":
            return message(
                "That is right at the limit of {limit}, where no sample can settle it.", limit=limit
            )
        case "too_near_limit":
            advice = message(
                "This sample cannot tell, nor could a much larger one: the figure is too near the "
                "limit, given how much its {units} differ.",
                units=UNIT_PLURALS[unit],
            )
        case "crosses_limit_by_blocks":
            advice = message("Label the speakers, or add utterances from more people.")
        case "crosses_limit":
            advice = message("Roughly {more} would settle it if the figure holds.", more=more)
        case _:
            return _unknown(finding)
    return sentences(message("The interval crosses the limit of {limit}.", limit=limit), advice)


def _on_speakers(finding: Finding, speakers: int) -> Text:
    count = plural(
        "It has {count} speaker and needs {limit}.",
        "It has {count} speakers and needs {limit}.",
        speakers,
        limit=int(finding.limit),
    )
    if not finding.more_speakers:
        return count
    return sentences(
        count, message("Add {more}.", more=more_units(finding.more_speakers, "speaker"))
    )


def _on_omitted(finding: Finding) -> Text:
    values = {"run": finding.values["run"], "share": percent(finding.values["omitted"], 0)}
    match finding.code, finding.values["omitted_unit"]:
        case "omitted", "words":
            return message("{run} has no transcript for {share} of this slice's words.", **values)
        case "omitted", _:
            return message(
                "{run} has no transcript for {share} of this slice's utterances.", **values
            )
        case _, "words":
            return message(
                "{run} has no transcript, or only a stand-in such as N/A, for {share} of this "
                "slice's words.",
                **values,
            )
    return message(
        "{run} has no transcript, or only a stand-in such as N/A, for {share} of this slice's "
        "utterances.",
        **values,
    )


def _why_unmeasured(finding: Finding) -> Text:
    """Say why the slice has no figure to set against the limit."""
    values = finding.values
    match finding.code:
        case "slice_not_transcribed":
            return message("{run} has no transcript for any of this slice's words.", **values)
        case "no_such_value":
            return message(
                "No words have this value of an attribute {attribute}. "
                "`scorecard show RUN --by {attribute}` lists the values, or the attributes.",
                **values,
            )
        case "no_such_language" if values["tags"]:
            return message(
                "The sample has no words in this slice. Its languages are {tags}.",
                tags=wording.with_commas(values["tags"]),
            )
        case "no_such_language":
            return message("The sample has no words at all.")
        case "baseline_has_no_words":
            return message("{run} has no words in this slice.", **values)
        case "nothing_written":
            return message("The system wrote nothing for this slice.")
        case "no_elements":
            return message("This slice has no {elements}.", elements=_elements(finding))
        case "no_speaker_labels":
            return message("The sample has no speaker labels, so they cannot be counted.")
    return _why_no_baseline(finding)


def _why_no_baseline(finding: Finding) -> Text:
    run = finding.values.get("run")
    match finding.code:
        case "first_version":
            return message(
                "No regression can be measured: there is no earlier version. Name a baseline with "
                "--baseline."
            )
        case "all_failed":
            return message(
                "No regression can be measured: every earlier version failed the gate. Record the "
                "one in use with `scorecard ship`, or name it with --baseline."
            )
        case "shipped_run_removed":
            return message(
                "No regression can be measured: {run} is in use, but the run with which it was "
                "shipped is not stored. Ingest it again under its date, or run `scorecard ship`.",
                run=run,
            )
        case "same_run":
            return message("No regression can be measured: the baseline is this very run.")
        case "not_comparable":
            opening = message(
                "No regression can be measured: {run} is not comparable. Fix that or name another "
                "--baseline.",
                run=run,
            )
            obstacle = Reason(**finding.values["obstacle"])
            return sentences(opening, comparability.cause_and_remedy(obstacle))
    return _unknown(finding)


def _unknown(finding: Finding) -> Text:
    """Stand in for a reason that a later release stored, and that this one has no words for."""
    return message("The reason has the code {code}.", code=finding.code)


def _is_too_wide(low: float | None, high: float | None) -> bool:
    return low is not None and wording.is_too_wide(low, high or 0)


def _in_points(difference: float | None) -> Text:
    return message("{size} points", size=signed(difference))


def _elements(finding: Finding) -> Text:
    if element_type := finding.values["element_type"]:
        return message("{type} elements", type=type_label(element_type))
    return message("decisive elements")
