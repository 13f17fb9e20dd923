"""Say what changed along a trend, why its line is broken, and whether a version has drifted."""

from typer_app.messages import Text, message, sentences
from typer_app.report.comparability import on_confounders
from typer_app.report.comparison_sentences import answer, exceptions
from typer_app.report.labels import row_label
from typer_app.store.queries.compare import Difference
from typer_app.verdicts.compare import Comparison
from typer_app.verdicts.trends import Drift, TrendPoint
from typer_app.wording import joined, percent

_ASPECTS = {
    "test_set": message("test set"),
    "normalizer": message("normalizer"),
    "language_mode": message("language mode"),
    "custom_vocabulary": message("custom vocabulary"),
}


def break_label(point: TrendPoint) -> Text | None:
    """Name what changed since the point before, if anything did."""
    if not point.break_before:
        return None
    aspects = joined([_ASPECTS[aspect] for aspect in point.break_before])
    return message("{aspects} changed", aspects=aspects)


def on_change(comparison: Comparison) -> Text | None:
    """Say how a later version did against an earlier one, and what the overall verdict hides."""
    overall = comparison.overall
    if not comparison.comparable:
        return None
    if overall.verdict in ("unsettled", "not_covered"):
        return sentences(answer(comparison), exceptions(comparison))
    values = _figures(overall) | {
        "earlier": comparison.baseline.version,
        "later": comparison.candidate.version,
        "metric": overall.named_metric.name,
    }
    if overall.verdict == "better":
        change = message(
            "Version {later} is better than {earlier}: the {metric} fell from {before} to {after}.",
            **values,
        )
    elif overall.verdict == "worse":
        change = message(
            "Version {later} is worse than {earlier}: the {metric} rose from {before} to {after}.",
            **values,
        )
    elif overall.verdict == "within_floor":
        change = message(
            "From {earlier} to {later}, the {metric} went from {before} to {after}, a smaller "
            "change than human transcribers disagree by.",
            **values,
        )
    else:
        change = message(
            "From {earlier} to {later}, the {metric} went from {before} to {after}, which may be "
            "chance.",
            **values,
        )
    return sentences(change, exceptions(comparison))


def on_drift(drift: Drift) -> Text:
    """Say when the version was last measured, and what has moved since."""
    comparison = drift.comparison
    if drift.drifted:
        verdict = sentences(message("It has drifted."), *map(_on_movement, drift.moved))
    elif comparison.overall.difference is None:
        verdict = message("No drift was found: it has no output on either date.")
    else:
        verdict = message(
            "No drift was found: {label} went from {before} to {after}, which is within noise.",
            **_figures(comparison.overall),
        )
    return sentences(
        message("This version was also measured on {date}.", date=comparison.baseline.date),
        verdict,
        on_confounders(comparison.confounders),
    )


def _on_movement(row: Difference) -> Text:
    if row.difference is None:
        label = row_label(vars(row))
        return message("{label} has output on only one of the two dates.", label=label)
    return message("{label} went from {before} to {after}.", **_figures(row))


def _figures(row: Difference) -> dict[str, object]:
    return {
        "label": row.named_metric.mark(row_label(vars(row))),
        "before": percent(row.baseline),
        "after": percent(row.candidate),
    }
