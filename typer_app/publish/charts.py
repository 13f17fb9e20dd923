"""Lay figures out as charts. Labels sit above their marks, so a chart fits a phone."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise, takewhile
from math import ceil
from statistics import median

from markupsafe import Markup

from typer_app import wording
from typer_app.messages import Locale, sentences
from typer_app.publish.drawing import (
    INK,
    MUTED,
    ROWS,
    SPARK,
    TREND,
    WIDE_ROWS,
    WIDTH,
    Datum,
    Layout,
    draw,
)
from typer_app.publish.html_text import plain
from typer_app.publish.labels import cut, distinct
from typer_app.report import chart_labels
from typer_app.report.labels import language_and_metric, language_label, row_label
from typer_app.report.languages import NO_OUTPUT
from typer_app.store import Row
from typer_app.verdicts.scorecard_notes import SHARES
from typer_app.wording import Metric, percent, rate_with_interval, with_commas

MOST_ROWS = 30
_MOST_DESCRIBED = 12  # versions of a trend, in its summary for screen readers
SERIES = [f"var(--sc-series-{number})" for number in range(1, 7)]
# A step of a trend, by its verdict. The widths differ too, for readers who cannot tell the colours.
_STEPS: dict[str | None, Datum] = {
    None: {"width": 2, "color": SERIES[0]},
    "better": {"width": 2, "color": "var(--sc-good)"},
    "worse": {"width": 4, "color": "var(--sc-bad)"},
}
_OTHER_STEP: Datum = {"width": 1, "color": "var(--sc-muted)"}
ROW, _WIDE_ROW = 38, 26
_IN_USE: Datum = {"shape": "square", "size": 70, "color": SERIES[1]}
_VERDICT_COLORS = {"better": "var(--sc-good)", "worse": "var(--sc-bad)"}


@dataclass(frozen=True)
class PlottedRate:
    """One rate or difference in a chart, with its interval and its look."""

    label: str
    value: float | None
    low: float | None = None
    high: float | None = None
    floor: float | None = None
    text: str = ""  # on hover, in place of the rate and its interval
    figure: str = ""  # beside the label, in place of the rate
    color: str = SERIES[0]
    shape: str = "circle"
    is_bold: bool = False
    # In a trend:
    break_before: str | None = None  # what changed since the version before
    is_in_use: bool = False
    follows_gap: bool = False  # versions are left out before it
    verdict: str | None = None  # on the step that leads to it

    @property
    def name(self) -> str:
        return chart_labels.in_use(self.label) if self.is_in_use else self.label

    @property
    def tip(self) -> str:
        figures = self.text or rate_with_interval(self.value, self.low, self.high)
        return chart_labels.tip(self.name, figures)


def reach(rates: Sequence[PlottedRate]) -> float:
    """Choose where an axis ends. One huge interval or runaway rate must not flatten the rest."""
    values = [abs(rate.value) for rate in rates if rate.value is not None] or [0]
    ends = [max(abs(end or 0) for end in (rate.low, rate.high, rate.floor)) for rate in rates] or [
        0
    ]
    usual = max(value for value in values if value <= max(1, 5 * median(values)))
    furthest = min(max(usual, *ends), max(1.3 * usual, min(2 * median(ends), 1)))
    return max(furthest, 0.01) * 1.04


def rates(languages: Sequence[Row], locale: Locale) -> Markup:
    """Draw each language's rate, with its interval and its human floor."""
    plotted = []
    for row in languages[:MOST_ROWS]:
        label = language_and_metric(row)
        rate = PlottedRate(label, row["rate"], row["rate_low"], row["rate_high"], row["floor"])
        plotted.append(rate if row["has_output"] else PlottedRate(label, None, figure=NO_OUTPUT))
    return intervals(chart_labels.RATES_BY_LANGUAGE, plotted, locale)


def changes(differences: Sequence[Row], locale: Locale) -> Markup:
    """Draw each language's change since the baseline, in the colour of its verdict."""
    plotted = []
    for row in differences[:MOST_ROWS]:
        label = Metric.of(row["metric"], row.get("word_unit")).mark(row_label(row))
        verdict = wording.VERDICT_LABELS[row["verdict"]]
        if row["difference"] is None:
            plotted.append(PlottedRate(label, None, figure=verdict))
            continue
        change = PlottedRate(
            label,
            row["difference"],
            row["low"],
            row["high"],
            text=chart_labels.change_in_full(row),
            figure=with_commas([wording.signed(row["difference"]), verdict]),
            color=_VERDICT_COLORS.get(row["verdict"], MUTED),
        )
        plotted.append(change)
    return intervals(chart_labels.CHANGES_BY_LANGUAGE, plotted, locale, is_signed=True)


def intervals(
    title: str,
    rates: Sequence[PlottedRate],
    locale: Locale,
    *,
    is_signed: bool = False,
    is_wide: bool = False,
) -> Markup:
    """Draw one row for each rate. A wide chart has its labels beside the marks, not above."""
    end = reach(rates)
    start = -end if is_signed else 0.0
    step, middle = (_WIDE_ROW, _WIDE_ROW // 2) if is_wide else (ROW, 25)
    figures = [plain(rate.figure or percent(rate.value), locale) for rate in rates]
    room = 30 if is_wide else max(16, 52 - max(map(len, figures), default=0))
    names = distinct([plain(rate.label, locale) for rate in rates], room)
    rules: list[Datum] = []
    points: list[Datum] = []
    labels = []
    for at, rate in enumerate(rates):
        if is_wide:
            placed = _labels_beside(names[at], figures[at], at * step)
        else:
            placed = labels_above(names[at], figures[at], at * step, locale)
        labels += [label | {"is_bold": rate.is_bold} for label in placed]
        rules += _rules(rate, at * step + middle, start, end)
        points += _points(rate, at * step + middle, start, end)
    height = len(rates) * step
    if is_signed:
        zero = {"x": 0, "x2": 0, "y": 0, "y2": height, "width": 1}
        rules.insert(0, zero | {"color": MUTED, "tip": chart_labels.NO_CHANGE})
    signals = {"low": start, "high": end, "unit": "" if is_signed else "%"}
    summary = chart_labels.summary(title, [rate.tip for rate in rates if rate.value is not None])
    layout = _with_room_for(names) if is_wide else ROWS
    return draw(layout, locale, summary, height, signals, rules=rules, points=points, labels=labels)


def _with_room_for(names: Sequence[str]) -> Layout:
    """Move the room that short names leave on the left to the right, keeping the scale."""
    left, right, top, bottom = WIDE_ROWS.padding
    spare = max(0, left - 60 * ceil((7 * max(map(len, names)) + 14) / 60))
    return replace(WIDE_ROWS, padding=(left - spare, right + spare, top, bottom))


def _rules(rate: PlottedRate, y: int, start: float, end: float) -> Iterator[Datum]:
    """Give the bar, the interval and the floor's tick."""
    line = {"y": y, "y2": y, "color": rate.color, "tip": rate.tip}
    if rate.value is not None:
        bar = {"x": 0, "x2": _within(rate.value, start, end), "width": 10}
        yield line | bar | {"color": "var(--sc-bar)"}
    if rate.low is not None and rate.high is not None:
        ends = {"x": _within(rate.low, start, end), "x2": _within(rate.high, start, end)}
        yield line | ends | {"width": 2}
    if rate.floor is not None:
        x, tip = min(rate.floor, end), chart_labels.floor(rate.floor)
        yield {"x": x, "x2": x, "y": y - 6, "y2": y + 6, "width": 3, "color": INK, "tip": tip}


def _points(rate: PlottedRate, y: int, start: float, end: float) -> Iterator[Datum]:
    """Give the rate's mark, and an arrowhead for whatever lies off the scale."""
    mark = {"y": y, "color": rate.color, "tip": rate.tip, "size": 70}
    known = [value for value in (rate.low, rate.value, rate.high) if value is not None]
    if max(known, default=0) > end:
        yield mark | {"x": end, "shape": "triangle-right"}
    if min(known, default=0) < start:
        yield mark | {"x": start, "shape": "triangle-left"}
    if rate.value is not None and start <= rate.value <= end:
        yield mark | {"x": rate.value, "shape": rate.shape}


def shares(languages: Sequence[Row], metric: Metric, locale: Locale) -> Markup:
    """Draw each language's weight in the pooled rate and in the language average."""

    def tips(row: Row) -> Sequence[str]:
        return chart_labels.weights(row[columns[0]], row[columns[1]], metric)

    columns = SHARES[metric.column]
    return _bars(chart_labels.WEIGHTS, languages, columns, tips, locale, is_stacked=False)


def error_kinds(languages: Sequence[Row], locale: Locale) -> Markup:
    """Draw what share of each language's errors are wrong, dropped and added words."""

    def tips(row: Row) -> Sequence[str]:
        return chart_labels.error_kinds(*(row[column] for column in columns))

    columns = ("substitution_share", "deletion_share", "insertion_share")
    with_output = [row for row in languages if row["has_output"]]
    return _bars(chart_labels.ERROR_KINDS, with_output, columns, tips, locale, is_stacked=True)


def _bars(
    title: str,
    languages: Sequence[Row],
    columns: Sequence[str],
    tips_of: Callable[[Row], Sequence[str]],
    locale: Locale,
    *,
    is_stacked: bool,
) -> Markup:
    languages = languages[:MOST_ROWS]
    rules: list[Datum] = []
    labels, descriptions = [], []
    for at, row in enumerate(languages):
        name, top = language_label(row["language"], row["language_name"]), at * ROW
        sizes, tips = [row[column] or 0 for column in columns], tips_of(row)
        figures = sentences(*(percent(row[column], 0) for column in columns), separator=" / ")
        labels += labels_above(name, figures, top, locale)
        descriptions.append(chart_labels.tip(name, *tips))
        for number, (size, end) in enumerate(zip(sizes, accumulate(sizes), strict=True)):
            y = top + (25 if is_stacked else 22 + 6 * number)
            bar = {"x": end - size, "x2": end} if is_stacked else {"x": 0, "x2": size}
            look = {"width": 10 if is_stacked else 5, "color": SERIES[number]}
            tip = chart_labels.tip(name, tips[number])
            rules.append(bar | look | {"y": y, "y2": y, "tip": tip})
    signals = {"low": 0, "high": max([0.01, *(rule["x2"] for rule in rules)]), "unit": "%"}
    summary = chart_labels.summary(title, descriptions)
    return draw(ROWS, locale, summary, len(languages) * ROW, signals, rules=rules, labels=labels)


def trend(
    title: str, versions: Sequence[PlottedRate], locale: Locale, *, is_small: bool = False
) -> Markup:
    """Draw two or more versions, oldest first. No line crosses a break or left-out versions."""
    end, height = reach(versions), 44 if is_small else 120
    margin = 6 if is_small else 24
    step = (WIDTH - 2 * margin) / (len(versions) - 1)
    placed = [(margin + at * step, rate) for at, rate in enumerate(versions)]
    rules, points, breaks = [*_level_in_use(placed, end)], [], []
    for x, rate in placed:
        mark = {"x": x, "x2": x, "color": SERIES[0], "tip": rate.tip}
        if rate.low is not None and rate.high is not None:
            rules.append(mark | {"y": min(rate.low, end), "y2": min(rate.high, end), "width": 1})
        if rate.value is not None:
            shape = "circle" if rate.value <= end else "triangle-up"
            size = 50 if len(versions) < 25 else 14
            point = mark | {"y": min(rate.value, end), "shape": shape, "size": size}
            points.append(point | _IN_USE if rate.is_in_use else point)
        if rate.floor is not None:
            half, y = min(12, step / 2), min(rate.floor, end)
            tick = {"x": x - half, "x2": x + half, "y": y, "y2": y, "width": 2}
            rules.append(tick | {"color": INK, "tip": chart_labels.floor(rate.floor)})
    for (left, before), (right, after) in pairwise(placed):
        if after.break_before:
            line = {"x": (left + right) / 2, "x2": (left + right) / 2, "y": 0, "y2": end}
            breaks.append(
                line | {"color": INK, "tip": chart_labels.not_comparable(after.break_before)}
            )
        elif before.value is not None and after.value is not None and not after.follows_gap:
            line = {
                "x": left,
                "x2": right,
                "y": min(before.value, end),
                "y2": min(after.value, end),
            }
            rules.append(line | _STEPS.get(after.verdict, _OTHER_STEP) | {"tip": after.tip})
    named = [] if is_small else _labelled(placed)
    names = distinct([version.label for _, version in named], 10)
    labels = [
        {"text": name, "left": x, "top": height + 14, "align": "center"}
        for (x, _), name in zip(named, names, strict=True)
    ]
    older, latest = versions[:-_MOST_DESCRIBED], versions[-_MOST_DESCRIBED:]
    descriptions = [version.tip for version in older if version.is_in_use]
    for version in latest:
        change = version.break_before
        descriptions.append(
            chart_labels.after_break(change, version.tip) if change else version.tip
        )
    summary = chart_labels.summary(title, descriptions)
    signals = {"low": 0, "high": end, "unit": "%"}
    layers: Datum = {"rules": rules, "points": points, "breaks": breaks, "labels": labels}
    return draw(SPARK if is_small else TREND, locale, summary, height, signals, **layers)


def _level_in_use(placed: Sequence[tuple[float, PlottedRate]], end: float) -> Iterator[Datum]:
    """Carry the rate of the version in use across the later versions, as far as the next break."""
    for at, (start, shipped) in enumerate(placed):
        if shipped.is_in_use and shipped.value is not None:
            later = takewhile(lambda pair: not pair[1].break_before, placed[at + 1 :])
            stop, y = max([start, *(x for x, _ in later)]), min(shipped.value, end)
            level = {"x": start, "x2": stop, "y": y, "y2": y, "width": 1}
            yield level | {"color": _IN_USE["color"], "tip": shipped.tip}


def _labelled(placed: Sequence[tuple[float, PlottedRate]]) -> list[tuple[float, PlottedRate]]:
    """Choose up to five versions to name: the latest, the one in use, and others with room."""
    chosen = [placed[-1]]
    room = (placed[-1][0] - placed[0][0]) / 4 - 1
    for x, version in sorted(placed, key=lambda pair: (not pair[1].is_in_use, -pair[0])):
        if all(abs(x - taken) >= room for taken, _ in chosen):
            chosen.append((x, version))
    return chosen


def labels_above(label: str, figure: str, top: int, locale: Locale) -> list[Datum]:
    """Place a row's name on the left and its figure on the right, above its marks."""
    label, figure = plain(label, locale), plain(figure, locale)
    return [
        {"text": cut(label, 52 - len(figure)), "left": 0, "top": top + 10, "align": "left"},
        {"text": figure, "left": WIDTH, "top": top + 10, "align": "right"},
    ]


def _labels_beside(label: str, figure: str, top: int) -> list[Datum]:
    middle = top + _WIDE_ROW // 2 + 1
    return [
        {"text": label, "left": -10, "top": middle, "align": "right"},
        {"text": figure, "left": WIDE_ROWS.width + 14, "top": middle, "align": "left"},
    ]


def _within(value: float, start: float, end: float) -> float:
    return max(start, min(value, end))
