"""The gate's decision in words: its headline, its slices, its cautions, and why it has lapsed.

A decision is worded from its codes each time it is shown. One that an earlier release stored
without codes gives the English that was stored with it.
"""

import datetime
from collections.abc import Sequence

from typer_app.messages import Text, message, plural, sentences
from typer_app.report import run_labels
from typer_app.report.gate_reasons import reason
from typer_app.report.labels import language_label
from typer_app.store.catalog import Scoring
from typer_app.verdicts.gate_decision import Decision, Finding
from typer_app.verdicts.gate_status import GateStatus, LapseCode
from typer_app.verdicts.note import Note
from typer_app.wording import joined, percent, signed, with_commas

__all__ = ["cautions", "finding_with_slice", "headline", "lapse", "reason", "slice_name"]

_MOST_NAMED = 12
_OUTCOME_NAMES = {
    "pass": message("pass"),
    "fail": message("fail"),
    "undecided": message("undecided"),
}
_LAPSES: dict[LapseCode, Text] = {
    "scoring": message(
        "The gate was run on another scoring of this run, not on these figures. Run the gate again."
    ),
    "not_primary": message(
        "No decision holds for these figures: the gate judges only a run's primary scoring."
    ),
    "baseline": message(
        "The baseline has been replaced or removed since the gate was run. Run the gate again."
    ),
    "sample": message(
        "Utterances have been withdrawn from the sample since the gate was run. Run the gate again."
    ),
    "speakers": message(
        "The utterances have been grouped by speaker anew since the gate was run, which changes "
        "the intervals. Run the gate again."
    ),
    "removal": message(
        "A run of this version that did not pass has been removed or replaced since the gate was "
        "run. Run the gate again."
    ),
    "shipped": message(
        "Another version has been shipped since this one passed the gate. Run the gate again."
    ),
    "measured_again": message(
        "This version has been measured again since it passed the gate. Run the gate again."
    ),
}


def headline(decision: Decision) -> Text:
    """Say whether the run may ship and, if not, give the worst finding."""
    if decision.in_english:
        return sentences(decision.in_english.sentence)
    system, _, version = decision.run.rpartition("@")
    name = f"{system} {version}"
    if decision.outcome == "pass":
        return message(
            "{system} passes the release gate: every protected slice is inside its limits.",
            system=name,
        )
    if decision.outcome == "fail":
        outcome = message("{system} fails the release gate.", system=name)
    else:
        outcome = message("{system} is undecided at the release gate.", system=name)
    return sentences(outcome, finding_with_slice(decision.findings[0]))


def slice_name(finding: Finding, *, in_sentence: bool = False) -> Text:
    """Name the protected slice that a finding is about."""
    if finding.in_english:
        return sentences(finding.in_english.slice)
    names = []
    if finding.language:
        names.append(language_label(finding.language))
    if finding.attribute is not None:
        names.append(
            message(
                "{attribute} = {value}", attribute=finding.attribute, value=finding.attribute_value
            )
        )
    whole = message("the whole sample") if in_sentence else message("The whole sample")
    return with_commas(names) if names else whole


def finding_with_slice(finding: Finding) -> Text:
    """Give a finding's reason after the name of its slice, for use outside the table."""
    return message("{slice}: {reason}", slice=slice_name(finding), reason=reason(finding))


def elsewhere(status: GateStatus, shown: Scoring) -> Text | None:
    """Say which run the gate judged, if that is not the one whose figures are shown."""
    if (judged := status.scoring).run_id == shown.run_id:
        return None
    return message(
        "That was on {test_set}, {date}, {setup}.",
        test_set=judged.test_set,
        date=judged.date,
        setup=run_labels.setup(judged),
    )


def lapse(status: GateStatus) -> Text | None:
    """Say why no decision stands and what to do, if one has lapsed."""
    if outdated := status.outdated:
        return message(
            "The gate's decision is outdated: it was “{outcome}” on revision {revision} of "
            "{test_set}, which is now at revision {latest_revision}. Run the gate on that "
            "revision.",
            outcome=_OUTCOME_NAMES[outdated.outcome],
            revision=outdated.revision,
            test_set=outdated.test_set,
            latest_revision=outdated.latest_revision,
        )
    return _LAPSES[status.lapse_code] if status.lapse_code else None


def cautions(decision: Decision) -> list[Text]:
    """Word what a reader should know beside the decision."""
    if decision.in_english:
        return [sentences(caution) for caution in decision.in_english.cautions]
    return [_caution(note) for note in decision.notes]


def _caution(note: Note) -> Text:
    values = dict(note.values)
    for name in values.keys() & {"date", "other_date"}:
        values[name] = datetime.date.fromisoformat(values[name])
    match note.code:
        case "later_ingest":
            option = f"--date {values['other_date']}"
            return message(
                "This judges the run of {date}. The run of {other_date} was ingested after it; to "
                "judge that one, add {option}.",
                option=option,
                **values,
            )
        case "future_date":
            return message("The run of {run} is dated {date}, which is in the future.", **values)
        case "outdated":
            return message(
                "This decision is outdated: it is on revision {revision} of {test_set}, which is "
                "now at revision {latest_revision}.",
                **values,
            )
        case "passed_over":
            return message(
                "The baseline is {run}, the latest version that did not fail. It passes over "
                "{runs}. If you use one of those, record that with `scorecard ship`.",
                run=values["run"],
                runs=_first_few(values["runs"]),
            )
        case "failed_baseline":
            return message(
                "The baseline, {run}, failed the gate itself and was never shipped.", **values
            )
        case "not_in_use":
            return message("The baseline is {run}, but the version in use is {shipped}.", **values)
        case "measured_since_shipped":
            return message(
                "The baseline is the run of {date} with which {run} was shipped. To accept its run "
                "of {other_date}, ship it again.",
                **values,
            )
        case "missing_skipped" | "missing_deleted" | "failed_requests":
            return _on_missing_transcripts(note.code, values["run"], values["utterances"])
        case "relabelled":
            return message(
                "This run has its own values of {attribute}. The gate goes by those that were "
                "first stored with the test set.",
                **values,
            )
        case "uncovered":
            names = _first_few([language_label(tag) for tag in values["languages"]])
            return message("These languages have no rule of their own: {names}.", names=names)
        case "differs_as_written":
            return _on_outcome_as_written(Finding(**values["worst"]), values["findings"])
        case "input":  # what ingest said of a file that was judged, which stays in English
            return sentences(values["message"])
    return message("There is a caution with the code {code}.", code=note.code)


def _on_outcome_as_written(worst: Finding, findings: int) -> Text:
    values = {"slice": slice_name(worst), "outcome": _OUTCOME_NAMES[worst.outcome]}
    if worst.check == "max_rate":
        first = message(
            "As written, before anything is forgiven, the outcome for “{slice}” would be "
            "“{outcome}”, with a rate of {rate}.",
            rate=percent(worst.estimate),
            **values,
        )
    else:
        first = message(
            "As written, before anything is forgiven, the outcome for “{slice}” would be "
            "“{outcome}”, with a change of {change} points.",
            change=signed(worst.estimate),
            **values,
        )
    others = plural(
        "{count} other outcome would differ too.",
        "{count} other outcomes would differ too.",
        findings - 1,
    )
    return sentences(first, others if findings > 1 else None)


def _on_missing_transcripts(code: str, run: str, utterances: int) -> Text:
    if code == "missing_skipped":
        return plural(
            "{run} has no transcript for {count} utterance, left out of the figures.",
            "{run} has no transcript for {count} utterances, left out of the figures.",
            utterances,
            run=run,
        )
    if code == "missing_deleted":
        return plural(
            "{run} has no transcript for {count} utterance, scored as all deleted.",
            "{run} has no transcript for {count} utterances, scored as all deleted.",
            utterances,
            run=run,
        )
    return plural(
        "{run} has a failed request, not a transcript, for {count} utterance.",
        "{run} has a failed request, not a transcript, for {count} utterances.",
        utterances,
        run=run,
    )


def _first_few(names: Sequence[str]) -> Text:
    """List some names, and count the rest if there are many."""
    if len(names) <= _MOST_NAMED:
        return joined(names)
    rest = plural("{count} other", "{count} others", len(names) - _MOST_NAMED)
    return joined([*names[:_MOST_NAMED], rest])
