"""A comparison in words that claim no more than was measured.

In the messages, `baseline` and `candidate` are the runs' names, and `before` and `after` their
rates.
"""

from collections.abc import Sequence

from typer_app.messages import Text, message, plural, sentences
from typer_app.report import comparability, main_causes, runaway_sentences
from typer_app.report.interval_units import UNIT_LABELS
from typer_app.report.labels import row_label
from typer_app.report.language_modes import mode_phrase
from typer_app.report.settling import on_settling
from typer_app.report.unit_names import UNIT_PLURALS
from typer_app.store.catalog import run_name
from typer_app.store.queries.compare import Difference
from typer_app.verdicts.comparability import RunPair, is_vocabulary_effect, lacking_transcripts
from typer_app.verdicts.compare import Comparison
from typer_app.verdicts.explanation import ExplainedComparison
from typer_app.wording import is_too_wide, joined, percent, points, signed_interval, with_commas

_MOST_LANGUAGES = 4  # that a sentence names


def names(pair: RunPair) -> tuple[str, str]:
    """Name the baseline and the candidate so that a reader can tell them apart."""
    baseline, candidate = (
        run_name(run.system, run.version) for run in (pair.baseline, pair.candidate)
    )
    if is_vocabulary_effect(pair.baseline, pair.candidate):
        vocabulary = pair.candidate.custom_vocabulary
        tuned = message("{run} with the vocabulary {name}", run=candidate, name=vocabulary)
        return message("the same system without it"), tuned
    if baseline == candidate and pair.baseline.date != pair.candidate.date:
        return (
            message("{run} on {date}", run=baseline, date=pair.baseline.date),
            message("{run} on {date}", run=candidate, date=pair.candidate.date),
        )
    return baseline, candidate


def answer(comparison: Comparison) -> Text:
    """Give the overall verdict with the sample, the conditions and the date that it holds for."""
    if not comparison.comparable:
        return sentences(
            message("{candidate} and {baseline} are not comparable.", **_names(comparison)),
            comparability.summary(comparison.reasons[0]),
        )
    conditions = message("Conditions: {conditions}.", **bounds(comparison))
    return sentences(_finding(comparison), conditions)


def _finding(comparison: Comparison) -> Text:
    overall = comparison.overall
    values = _names(comparison) | _figures(overall) | bounds(comparison)
    if overall.script_difference:
        return message(
            "On {test_set}, a difference of script explains the gap between "
            "{candidate} and {baseline}, so neither is called better. The {metric} is {after} "
            "against {before}. But {points} of that gap are words in another script than the "
            "references. Those count as wrong even where they were heard right.",
            points=points(min(abs(overall.script_difference), abs(overall.difference or 0))),
            **values,
        )
    if overall.verdict == "unsettled":
        return message(
            "On {test_set}, failed requests reverse the order of {candidate} and "
            "{baseline}, so neither is called better. Counting those as errors, {candidate} has a "
            "{metric} of {after} against {before}. On the utterances that both transcribed, it "
            "has {after_transcribed} against {before_transcribed}.",
            **values,
        )
    if overall.verdict == "not_covered":
        return _not_covered(overall, values)
    return sentences(
        _verdict(overall, values),
        on_gap(overall),
        runaway_sentences.on_overall(overall),
        on_floor(overall),
        on_settling(comparison),
        main_causes.on_whole(comparison) if isinstance(comparison, ExplainedComparison) else None,
        _on_lacking_transcripts(comparison),
    )


def _names(pair: RunPair) -> dict[str, object]:
    baseline, candidate = names(pair)
    return {"baseline": baseline, "candidate": candidate}


def _figures(row: Difference) -> dict[str, object]:
    return {
        "metric": row.named_metric.name,
        "before": percent(row.baseline),
        "after": percent(row.candidate),
        "before_transcribed": percent(row.baseline_where_transcribed),
        "after_transcribed": percent(row.candidate_where_transcribed),
    }


def bounds(pair: RunPair) -> dict[str, object]:
    """Give the test set and the list of conditions that a verdict holds for."""
    baseline, candidate = pair.baseline, pair.candidate
    is_stated = baseline.language_mode_stated and candidate.language_mode_stated
    conditions = [
        mode_phrase(candidate.language_mode, is_stated),
        message("{name} normalizer", name=candidate.normalizer),
        message("measured on {dates}", dates=joined(sorted({baseline.date, candidate.date}))),
    ]
    return {"test_set": candidate.test_set, "conditions": with_commas(conditions)}


def _verdict(overall: Difference, values: dict[str, object]) -> Text:
    if overall.verdict == "better":
        return message(
            "On {test_set}, {candidate} is better than {baseline}: a {metric} of "
            "{after} against {before}.",
            **values,
        )
    if overall.verdict == "worse":
        return message(
            "On {test_set}, {candidate} is worse than {baseline}: a {metric} of "
            "{after} against {before}.",
            **values,
        )
    if overall.verdict == "within_noise":
        return message(
            "On {test_set}, {candidate} cannot be told apart from {baseline}: a "
            "{metric} of {after} against {before}.",
            **values,
        )
    # What is left is a real gap that is within the human floor.
    if (overall.difference or 0) < 0:
        return message(
            "On {test_set}, {candidate} makes fewer errors than {baseline}: a "
            "{metric} of {after} against {before}.",
            **values,
        )
    return message(
        "On {test_set}, {candidate} makes more errors than {baseline}: a {metric} "
        "of {after} against {before}.",
        **values,
    )


def _not_covered(overall: Difference, values: dict[str, object]) -> Text:
    if overall.difference is None:
        return message(
            "On {test_set}, there is no language in which both {candidate} and "
            "{baseline} gave any output.",
            **values,
        )
    verdict = message(
        "On {test_set}, {candidate} and {baseline} do not cover the same "
        "languages, so neither is called better overall. In those that both cover, {candidate} "
        "has a {metric} of {after} against {before}.",
        **values,
    )
    return sentences(verdict, on_gap(overall))


def on_gap(row: Difference) -> Text:
    if not row.difference:
        return message("That is no difference ({interval}).", interval=_interval_label(row))
    values = {"points": points(row.difference), "interval": _interval_label(row)}
    if row.difference < 0:
        return message("That is {points} lower ({interval}).", **values)
    return message("That is {points} higher ({interval}).", **values)


def _interval_label(row: Difference) -> Text:
    """Give a difference's interval with its limits, or say why it has none."""
    unit = row.interval_unit or "speaker"
    if row.low is None or row.high is None:
        return message("too few {units} to tell", units=UNIT_PLURALS[unit])
    if is_too_wide(row.low, row.high):
        return message(
            "its {units} differ too much for this sample to give an interval",
            units=UNIT_PLURALS[unit],
        )
    labels = [message("95% interval {interval}", interval=signed_interval(row.low, row.high))]
    if unit != "speaker":
        labels.append(UNIT_LABELS[unit])
    if row.verdict == "within_noise" and not row.low <= 0 <= row.high:
        labels.append(message("before allowing for the number of rows tested"))
    return with_commas(labels)


def on_floor(row: Difference) -> Text:
    if row.floor is None:
        return message("No human floor was measured for this.")
    if abs(row.difference or 0) < row.floor:
        return message(
            "That gap is smaller than the {floor} by which human transcribers disagree.",
            floor=percent(row.floor),
        )
    return message(
        "That gap is larger than the {floor} by which human transcribers disagree.",
        floor=percent(row.floor),
    )


def _on_lacking_transcripts(comparison: Comparison) -> Text | None:
    lacking = lacking_transcripts(comparison.baseline, comparison.candidate)
    if not lacking or comparison.leaves_out_languages:
        return None
    return message("Transcripts are lacking: {runs}.", runs=comparability.confounder_list(lacking))


def exceptions(comparison: Comparison) -> Text | None:
    """Say what the overall verdict hides, if anything."""
    baseline, candidate = names(comparison)
    languages, unsettled = comparison.languages, comparison.unsettled_languages
    text = sentences(
        _on_worse_languages(comparison),
        _on_hidden_regression(comparison),
        _on_reversals([row for row in unsettled if not row.script_difference]),
        _on_other_scripts([row for row in unsettled if row.script_difference]),
        _on_no_output(candidate, [row for row in languages if row.candidate is None]),
        _on_no_output(baseline, [row for row in languages if row.baseline is None]),
    )
    return text or None


def _on_worse_languages(comparison: Comparison) -> Text | None:
    worse = sorted(comparison.worse_languages, key=lambda row: -(row.difference or 0))
    if not worse:
        return None
    languages = joined([_language_with_rates(row, comparison.overall) for row in worse])
    if comparison.overall.verdict == "worse":
        return message("It is worse in {languages}.", languages=languages)
    return message("But it is worse in {languages}.", languages=languages)


def _language_with_rates(row: Difference, overall: Difference) -> Text:
    values = _figures(row) | {"language": row_label(vars(row))}
    if row.named_metric == overall.named_metric:
        return message("{language} ({before} to {after})", **values)
    return message("{language} ({before} to {after} {metric})", **values)


def _on_hidden_regression(comparison: Comparison) -> Text | None:
    if not comparison.hidden_regression:
        return None
    values = _names(comparison) | _figures(comparison.hidden_regression)
    if comparison.worse_languages:
        finding = message(
            "It is also worse on the utterances that {baseline} transcribed: {after} against "
            "{before}.",
            **values,
        )
    else:
        finding = message(
            "But it is worse on the utterances that {baseline} transcribed: {after} against "
            "{before}.",
            **values,
        )
    why = message("For the others, the baseline has no transcript, or only a stand-in such as N/A.")
    return sentences(finding, why)


def _on_other_scripts(rows: Sequence[Difference]) -> Text | None:
    if not rows:
        return None
    return message(
        "A difference of script explains the gap in {languages}.", languages=_languages(rows)
    )


def _on_reversals(rows: Sequence[Difference]) -> Text | None:
    if not rows:
        return None
    return message("Failed requests reverse the order in {languages}.", languages=_languages(rows))


def _on_no_output(run: str, rows: Sequence[Difference]) -> Text | None:
    if not rows:
        return None
    return message("{run} has no output in {languages}.", run=run, languages=_languages(rows))


def _languages(rows: Sequence[Difference]) -> Text:
    """Name a few languages, or count many."""
    if len(rows) > _MOST_LANGUAGES:
        return plural("{count} language", "{count} languages", len(rows))
    return joined([row_label(vars(row)) for row in rows])


def failures(comparison: Comparison) -> Text | None:
    """Give the second pair of figures where failed requests reverse a gap or make most of it."""
    match comparison.failure_effect:
        case "reverses_order":
            effect = message("Failed requests reverse the order.")
        case "most_of_gap":
            effect = message("Most of the gap comes from failed requests.")
        case None:
            return None
    figures = message(
        "On the utterances that both transcribed, the {metric} is {after_transcribed} against "
        "{before_transcribed}.",
        **_figures(comparison.overall),
    )
    return sentences(effect, figures)


def notes(comparison: Comparison) -> list[str]:
    """Say what else limits the verdict: a version or a condition that is not declared."""
    if not comparison.comparable:
        return []
    runs = [comparison.baseline, comparison.candidate]
    undisclosed = comparability.on_undisclosed(runs, "comparison")
    return undisclosed + comparability.on_undeclared(comparison.undeclared)


def on_elements(comparison: Comparison) -> Text | None:
    """Say which run loses more decisive elements."""
    if not comparison.elements:
        return None
    lost = comparison.elements[0]
    values = _names(comparison) | _figures(lost)
    if lost.verdict == "unsettled":
        return message(
            "Failed requests decide whether {candidate} loses more or fewer decisive elements than "
            "{baseline}: {after} against {before} in all, but {after_transcribed} against "
            "{before_transcribed} on the utterances that both transcribed.",
            **values,
        )
    if lost.verdict == "within_noise":
        verdict = message(
            "This sample does not settle whether {candidate} loses more or fewer decisive elements "
            "than {baseline}: {after} against {before}.",
            **values,
        )
    elif (lost.difference or 0) < 0:
        verdict = message(
            "{candidate} loses fewer decisive elements than {baseline}: {after} against {before}.",
            **values,
        )
    else:
        verdict = message(
            "{candidate} loses more decisive elements than {baseline}: {after} against {before}.",
            **values,
        )
    return sentences(verdict, on_gap(lost), on_floor(lost))


def method(comparison: Comparison) -> Text:
    """Say how the intervals and the verdicts were made."""
    units = UNIT_PLURALS[comparison.overall.interval_unit or "speaker"]
    if comparison.bootstrap_seed is None:
        test = message(
            "Paired jackknife over {units}, with t and sign-flip tests, 95% intervals.", units=units
        )
    else:
        from typer_app.verdicts.bootstrap import RESAMPLES  # NumPy is slow to import

        test = message(
            "Paired percentile bootstrap of {units} ({resamples} resamples, seed {seed}), 95% "
            "intervals.",
            units=units,
            resamples=RESAMPLES,
            seed=str(comparison.bootstrap_seed),  # as it is typed, with no separators
        )
    adjustment = message(
        "Verdicts are Holm-adjusted across the table's rows, so an interval that just excludes "
        "zero can still be within noise."
    )
    return sentences(test, adjustment)
