"""Charts of causes: each language's points, and the waterfall of a change."""

from collections.abc import Collection

from markupsafe import Markup

from typer_app.messages import Locale, message
from typer_app.publish.charts import MOST_ROWS, ROW, SERIES, labels_above
from typer_app.publish.drawing import MUTED, ROWS, Datum, draw
from typer_app.report import chart_labels
from typer_app.report.cause_labels import CAUSE_LABELS
from typer_app.report.causes import parts
from typer_app.report.explanation import Fall, waterfall
from typer_app.report.labels import language_and_metric
from typer_app.store import Row
from typer_app.store.query import QueryResult
from typer_app.wording import capitalized, percent, signed

_SLIGHT = 0.05  # of all that moved, whichever way


def keys(by_language: QueryResult) -> list[tuple[int, str]]:
    """Give the legend: each colour's number and its label. The rest has the last colour, grey."""
    *leading, rest = parts(by_language).values()
    return [*enumerate(leading, 1), (len(SERIES), rest)]


def by_language(result: QueryResult, silent: Collection[str], locale: Locale) -> Markup:
    """Draw each language's rate as one bar, in a part for each leading cause.

    The `silent` languages have no output, and so no bar.
    """
    languages = [row for row in result.rows if row["language"] not in silent][:MOST_ROWS]
    legend = keys(result)
    rules: list[Datum] = []
    labels, descriptions = [], []
    for at, row in enumerate(languages):
        name, end, causes = language_and_metric(row), 0.0, []
        for column, (colour, label) in zip(parts(result), legend, strict=True):
            if size := row[column]:
                causes.append(chart_labels.points_from(size, label))
                tip = chart_labels.tip(name, causes[-1])
                rules.append(_bar(at, end, end + size, SERIES[colour - 1], tip))
                end += size
        labels += labels_above(name, percent(end), at * ROW, locale)
        descriptions.append(chart_labels.tip(name, *causes))
    signals = {"low": 0, "high": max([0.01, *(rule["x2"] for rule in rules)]), "unit": ""}
    summary = chart_labels.summary(chart_labels.POINTS_BY_CAUSE, descriptions)
    return draw(ROWS, locale, summary, len(languages) * ROW, signals, rules=rules, labels=labels)


def change(causes: QueryResult, locale: Locale) -> Markup:
    """Draw a waterfall: each cause's bar starts where the one above ends. The last is their sum."""
    falls = waterfall(_with_slight_ones_summed(causes.rows))
    names = CAUSE_LABELS | {"slight": message("smaller causes")}
    bars = [(capitalized(names[fall.cause]), fall) for fall in falls]
    bars.append((chart_labels.IN_ALL, Fall("", 0, falls[-1].end)))
    rules: list[Datum] = []
    labels, tips = [], []
    for at, (name, fall) in enumerate(bars):
        difference = round(fall.end - fall.start, 12)
        colour = "var(--sc-bad)" if difference > 0 else "var(--sc-good)"
        tip = chart_labels.tip(name, chart_labels.change_in_points(difference))
        tips.append(tip)
        rules.append(_bar(at, fall.start, fall.end, colour if fall.cause else MUTED, tip))
        tick = {"y": at * ROW + 18, "y2": at * ROW + 32, "width": 1}
        rules.append(_bar(at, fall.end, fall.end, MUTED, tip) | tick)
        labels += labels_above(name, signed(difference), at * ROW, locale)
    ends = [0, *(fall.end for fall in falls)]
    signals = {"low": min(ends) * 1.04, "high": max(ends) * 1.04, "unit": ""}
    summary = chart_labels.summary(chart_labels.CHANGE_BY_CAUSE, tips)
    return draw(ROWS, locale, summary, len(bars) * ROW, signals, rules=rules, labels=labels)


def _with_slight_ones_summed(causes: list[Row]) -> list[Row]:
    """Give the changes that are too small to see one bar together, at the end."""
    least = _SLIGHT * sum(abs(row["difference"]) for row in causes)
    slight = [row for row in causes if abs(row["difference"]) < least]
    if len(slight) < 2:
        return causes
    together = {"cause": "slight", "difference": sum(row["difference"] for row in slight)}
    return [*(row for row in causes if row not in slight), together]


def _bar(at: int, start: float, end: float, colour: str, tip: str) -> Datum:
    y = at * ROW + 25
    return {"x": start, "x2": end, "y": y, "y2": y, "width": 10, "color": colour, "tip": tip}
