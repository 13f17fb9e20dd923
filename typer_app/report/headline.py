"""The sentences that open a scorecard: which system, on what, when, and with what result."""

from collections.abc import Sequence

from typer_app.languages import NOT_STATED
from typer_app.messages import Text, message, plural, sentences
from typer_app.report import coverage
from typer_app.report.labels import row_label
from typer_app.store.catalog import Scoring
from typer_app.store.queries.score_rows import LanguageScores, Totals
from typer_app.verdicts.attention import pooled_rate
from typer_app.verdicts.coverage import covered_part
from typer_app.wording import Metric


def headline(
    scoring: Scoring, total: Totals, languages: Sequence[LanguageScores], metric: Metric
) -> Text:
    """State the pooled rate, with whatever changes its meaning."""
    names = {"system": scoring.system, "version": scoring.version, "test_set": scoring.test_set}
    if (rate := pooled_rate(total)) is None:
        return message(
            "{system} {version} has no error rate on {test_set}: the references hold no words.",
            **names,
        )
    if covered := covered_part(languages):
        opening = message(
            "{system} {version} has no overall rate on {test_set}, measured on {day}: {lack}.",
            lack=coverage.lack(total),
            day=scoring.date,
            **names,
        )
        return sentences(opening, on_covered(scoring, total, covered))
    result = message(
        "{system} {version} made about {errors} on {test_set} ({sample}), measured on {day}. "
        "Lower is better.",
        errors=metric.per_hundred(rate),
        sample=_sample(total["utterances"], languages),
        day=scoring.date,
        **names,
    )
    return sentences(result, qualifications(scoring, rate))


def on_covered(scoring: Scoring, total: Totals, covered: Sequence[LanguageScores]) -> Text:
    """State the rate of the languages that a run covers, and what else it lacks in them."""
    uncovered = total["utterances"] - sum(row["utterances"] for row in covered)
    missing = 0 if scoring.skips_missing else scoring.missing
    blank = missing + scoring.empty + scoring.failed - uncovered
    return sentences(
        coverage.on_covered(covered),
        _on_counted(blank) if blank > 0 else None,
        _on_missing(scoring) if scoring.skips_missing else None,
    )


def qualifications(scoring: Scoring, rate: float) -> Text:
    """Say what a reader would not expect a pooled rate to include."""
    return sentences(_on_excess(rate), _on_missing(scoring), _on_failed(scoring))


def _sample(utterances: int, languages: Sequence[LanguageScores]) -> Text:
    size = plural("{count} utterance", "{count} utterances", utterances)
    if len(languages) > 1:
        return plural(
            "{utterances} in {count} language group",
            "{utterances} in {count} language groups",
            len(languages),
            utterances=size,
        )
    if languages[0]["language"] == NOT_STATED:
        return size
    return message("{utterances} in {language}", utterances=size, language=row_label(languages[0]))


def _on_excess(rate: float) -> Text | None:
    if rate <= 1:
        return None
    return message("Added words count as errors, so there can be more than 100.")


def _on_missing(scoring: Scoring) -> Text | None:
    if not scoring.missing:
        return None
    if scoring.skips_missing:
        return plural(
            "This leaves out {count} utterance with no transcript.",
            "This leaves out {count} utterances with no transcript.",
            scoring.missing,
        )
    return _on_counted(scoring.missing)


def _on_counted(utterances: int) -> Text:
    return plural(
        "This includes {count} utterance with no transcript, where every word counts as an error.",
        "This includes {count} utterances with no transcript, where every word counts as an error.",
        utterances,
    )


def _on_failed(scoring: Scoring) -> Text | None:
    if not scoring.failed:
        return None
    return plural(
        "This includes {count} failed request, where the service gave an error and no transcript.",
        "This includes {count} failed requests, where the service gave an error and no transcript.",
        scoring.failed,
    )
