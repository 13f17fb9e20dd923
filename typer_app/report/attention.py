"""Say why a language or a protected slice needs most attention."""

from collections.abc import Sequence

from typer_app.messages import Text, message, plural, sentences
from typer_app.report.comparison_sentences import names
from typer_app.report.gate_sentences import slice_name
from typer_app.report.labels import language_label
from typer_app.store.queries.score_rows import LanguageScores
from typer_app.verdicts.attention import Attention, peers
from typer_app.verdicts.compare import Comparison
from typer_app.verdicts.scorecard_notes import top_utterance_share
from typer_app.wording import Metric, percent, rate_with_interval


def label(item: Attention) -> Text:
    """Name the language or the slice that needs attention."""
    if item.finding:
        return slice_name(item.finding)
    return language_label(item.language, item.language_name)


def sentence(
    item: Attention, languages: Sequence[LanguageScores], comparison: Comparison | None
) -> Text:
    """Say why this item needs most attention. A regression needs its `comparison`."""
    if item.finding:
        return message(
            "{slice} needs most attention, because it fails a rule of the release gate.",
            slice=label(item),
        )
    (row,) = (row for row in languages if row["language"] == item.language)
    if item.change and comparison:
        baseline, _ = names(comparison)
        return message(
            "{language} needs most attention: its {metric} rose from {baseline_rate} for "
            "{baseline} to {candidate_rate}.",
            language=label(item),
            metric=Metric.of(row["primary_metric"], row["word_unit"]).name,
            baseline_rate=percent(item.change.baseline),
            baseline=baseline,
            candidate_rate=percent(item.change.candidate),
        )
    if item.reason == "no_output":
        return _on_no_output(item, sum(not row["has_output"] for row in languages) - 1)
    return sentences(
        _on_high_rate(item, row, languages),
        _on_dominant_utterance(row),
        None if item.is_clear else message("In a sample of this size, the gap may be noise."),
    )


def _on_no_output(item: Attention, others_silent: int) -> Text:
    if not others_silent:
        return message("The system wrote nothing in {language}.", language=label(item))
    return plural(
        "The system wrote nothing in {language} or in {count} other language.",
        "The system wrote nothing in {language} or in {count} other languages.",
        others_silent,
        language=label(item),
    )


def _on_high_rate(
    item: Attention, row: LanguageScores, languages: Sequence[LanguageScores]
) -> Text:
    values = {
        "language": label(item),
        "metric": Metric.of(row["primary_metric"], row["word_unit"]).name,
        "rate": rate_with_interval(row["rate"], row["rate_low"], row["rate_high"]),
        "pooled": percent(item.peer_rate),
    }
    if (in_script := len(peers(row, languages))) == len(languages):
        return message(
            "{language} needs most attention, with a {metric} of {rate} where the whole sample's "
            "is {pooled}.",
            **values,
        )
    return plural(
        "{language} needs most attention, with a {metric} of {rate} where the {count} language "
        "in its script has {pooled}.",
        "{language} needs most attention, with a {metric} of {rate} where the {count} languages "
        "in its script have {pooled} together.",
        in_script,
        **values,
    )


def _on_dominant_utterance(row: LanguageScores) -> Text | None:
    column, share = top_utterance_share(row)
    if row["top_utterance"] is None or column != Metric.of(row["primary_metric"]).column:
        return None
    return message("One utterance causes {share} of it.", share=percent(share, 0))
