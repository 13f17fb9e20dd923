"""The words in charts: titles, the tips that show on hover, and summaries for screen readers."""

from collections.abc import Sequence

from typer_app import wording
from typer_app.messages import Text, message
from typer_app.report.run_labels import with_semicolons
from typer_app.store import Row
from typer_app.verdicts.rank import Contest
from typer_app.wording import Metric, percent, signed, with_commas

RATES_BY_LANGUAGE = message("Error rate by language")
RATES_BY_SYSTEM = message("Error rate by system")
RATES_BY_VERSION = message("Error rate by version")
CHANGES_BY_LANGUAGE = message("Change in points by language")
WEIGHTS = message("Each language's weight")
ERROR_KINDS = message("Kinds of error")
POINTS_BY_CAUSE = message("Points by cause")
CHANGE_BY_CAUSE = message("The change by cause")
NO_CHANGE = message("No change")
IN_ALL = message("In all")
UNBEATEN = message("Nothing beats these on both")


def summary(title: str, tips: Sequence[str]) -> Text:
    """Say what a chart shows, for a reader who cannot see it."""
    return message("{title}. {details}.", title=title, details=with_semicolons([*tips]))


def tip(name: str, *figures: str) -> Text:
    """Say what one mark stands for."""
    return message("{name}: {figures}", name=name, figures=with_commas(figures))


def in_use(version: str) -> Text:
    return message("{version}, in use", version=version)


def floor(rate: float) -> Text:
    return message("Human floor: {rate}", rate=percent(rate))


def not_comparable(change: str) -> Text:
    return message("Not comparable: {change}", change=change)


def after_break(change: str, version_tip: str) -> Text:
    return message("({change}) {version}", change=change, version=version_tip)


def change_in_full(row: Row) -> Text:
    """Give a difference with its interval and its verdict."""
    return message(
        "{difference} points ({interval}), {verdict}",
        difference=signed(row["difference"]),
        interval=wording.signed_interval(row["low"], row["high"]),
        verdict=wording.VERDICT_LABELS[row["verdict"]],
    )


def change_in_points(difference: float) -> Text:
    return message("{difference} points", difference=signed(difference))


def points_from(size: float, cause: str) -> Text:
    return message("{points} from {cause}", points=wording.points(size), cause=cause)


def weights(of_sample: float | None, of_average: float | None, metric: Metric) -> list[Text]:
    """Give a language's weight in the pooled rate and in the language average."""
    return [
        message("{share} of the {units}", share=percent(of_sample, 0), units=metric.unit),
        message("{share} of the language average", share=percent(of_average, 0)),
    ]


def error_kinds(wrong: float | None, dropped: float | None, added: float | None) -> list[Text]:
    return [
        message("{share} wrong", share=percent(wrong, 0)),
        message("{share} dropped", share=percent(dropped, 0)),
        message("{share} added", share=percent(added, 0)),
    ]


def pooled_trend(metric_label: str) -> Text:
    return message("Overall, {metric}", metric=metric_label)


def average_trend(metric_label: str) -> Text:
    return message("Language average, {metric}", metric=metric_label)


def rate_name(contest: Contest) -> str:
    """Spell out the rate that systems are ranked by, for a reader who has never heard of WER."""
    if contest.is_weighted:
        return message("Weighted {metric}", metric=contest.named_metric.name)
    return wording.capitalized(contest.named_metric.name)


def ranked_system(rate: str, standing: str, reason: str | None) -> Text:
    if not reason:
        return with_commas([rate, standing])
    return message("{rate}, {standing}: {reason}", rate=rate, standing=standing, reason=reason)


def trade_off(name: str, rate: float, cost: str, *, is_unbeaten: bool) -> Text:
    if not is_unbeaten:
        return tip(name, percent(rate), cost)
    return message(
        "{name}: {rate}, {cost}, and nothing beats it on both",
        name=name,
        rate=percent(rate),
        cost=cost,
    )
