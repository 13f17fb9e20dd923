"""Lay figures out as charts. Labels sit above their marks, so a chart fits a phone."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from math import ceil
from statistics import median

from markupsafe import Markup

from typer_app import wording
from typer_app.publish.drawing import INK, WIDTH, draw
from typer_app.publish.page import language_label
from typer_app.store import Row
from typer_app.wording import percent, rate_with_interval

MOST_ROWS = 30
SERIES = [f"var(--sc-series-{number})" for number in range(1, 7)]
SHAPES = ["circle", "square", "diamond", "triangle-up", "cross", "triangle-down"]
_ROW = 38
_VERDICT_COLORS = {"better": "var(--sc-good)", "worse": "var(--sc-bad)"}


@dataclass(frozen=True)
class Estimate:
    label: str
    value: float | None
    low: float | None = None
    high: float | None = None
    floor: float | None = None
    text: str = ""  # beside the label
    color: str = SERIES[0]
    shape: str = SHAPES[0]
    break_before: str | None = None  # in a trend

    @property
    def tip(self) -> str:
        return f"{self.label}: {self.text or rate_with_interval(self.value, self.low, self.high)}"


def reach(estimates: Sequence[Estimate], runaway: float = 1) -> float:
    """How far an axis goes. One huge interval or runaway rate must not flatten the rest."""
    values = [abs(each.value) for each in estimates if each.value is not None] or [0]
    ends = [max(abs(end or 0) for end in (e.low, e.high, e.floor)) for e in estimates] or [0]
    usual = max(value for value in values if value <= max(runaway, 5 * median(values)))
    furthest = min(max(usual, *ends), max(1.3 * usual, min(2 * median(ends), 1)))
    return max(furthest, 0.01) * 1.04


def rates(languages: Sequence[Row]) -> Markup:
    estimates = [
        Estimate(language_label(row), row["rate"], row["rate_low"], row["rate_high"], row["floor"])
        for row in languages[:MOST_ROWS]
    ]
    rows = [(each.label, percent(each.value), [each]) for each in estimates]
    return intervals("Error rate by language", rows)


def changes(differences: Sequence[Row]) -> Markup:
    rows = []
    for row in differences[:MOST_ROWS]:
        change, verdict = wording.signed(row["difference"]), wording.VERDICT_LABELS[row["verdict"]]
        estimate = Estimate(
            row["label"],
            row["difference"],
            row["low"],
            row["high"],
            text=f"{change} points ({wording.signed_interval(row['low'], row['high'])}), {verdict}",
            color=_VERDICT_COLORS.get(row["verdict"], "var(--sc-muted)"),
        )
        rows.append((row["label"], f"{change}, {verdict}", [estimate]))
    return intervals("Change in points by language", rows, is_signed=True)


def intervals(
    title: str,
    rows: Sequence[tuple[str, str, Sequence[Estimate]]],
    *,
    is_signed: bool = False,
    end: float | None = None,
) -> Markup:
    """Each row has a label, a figure to print beside it, and one or more estimates."""
    estimates = [each for _, _, group in rows for each in group]
    end = end or reach(estimates)
    start = -end * is_signed
    rules, points, labels, top = [], [], [], 0
    for label, figure, group in rows:
        labels += _labels(label, figure, top)
        for y, each in zip(range(top + 25, 10**6, 12), group, strict=False):
            mark = {"y": y, "y2": y, "color": each.color, "tip": each.tip, "size": 70}
            if each.value is not None and len(group) == 1:
                bar = {"x": 0, "x2": _within(each.value, start, end), "width": 10}
                rules.append(mark | bar | {"color": "var(--sc-bar)"})
            if each.low is not None and each.high is not None:
                ends = {"x": _within(each.low, start, end), "x2": _within(each.high, start, end)}
                rules.append(mark | ends | {"width": 2})
            if (each.high or 0) > end:
                points.append(mark | {"x": end, "shape": "triangle-right"})
            if (each.low or 0) < start:
                points.append(mark | {"x": start, "shape": "triangle-left"})
            if each.value is not None:
                beyond = "triangle-right" if each.value > end else "triangle-left"
                shape = each.shape if start <= each.value <= end else beyond
                points.append(mark | {"x": _within(each.value, start, end), "shape": shape})
            if each.floor is not None:
                x, tip = min(each.floor, end), f"Human floor: {percent(each.floor)}"
                tick = {"x": x, "x2": x, "y": y - 6, "y2": y + 6}
                rules.append(tick | {"width": 3, "color": INK, "tip": tip})
        top += _ROW + 12 * (len(group) - 1)
    if is_signed:
        zero = {"x": 0, "x2": 0, "y": 0, "y2": top, "width": 1}
        rules.insert(0, zero | {"color": "var(--sc-muted)", "tip": "No change"})
    signals = {"low": start, "high": end, "unit": "" if is_signed else "%"}
    summary = f"{title}. {'; '.join(each.tip for each in estimates if each.value is not None)}."
    return draw("rows", summary, top, signals, rules=rules, points=points, labels=labels)


def shares(languages: Sequence[Row]) -> Markup:
    parts = {"word_share": "of the words", "macro_share": "of the language average"}
    return _bars("Each language's weight", languages, parts, is_stacked=False)


def error_kinds(languages: Sequence[Row]) -> Markup:
    parts = {"substitution_share": "wrong", "deletion_share": "dropped", "insertion_share": "added"}
    return _bars("Kinds of error", languages, parts, is_stacked=True)


def _bars(title: str, languages: Sequence[Row], parts: Row, *, is_stacked: bool) -> Markup:
    languages = languages[:MOST_ROWS]
    rules: list[Row] = []
    labels, said = [], []
    for at, row in enumerate(languages):
        name, top, sizes = row["language_name"], at * _ROW, [row[part] or 0 for part in parts]
        labels += _labels(name, " / ".join(percent(row[part], 0) for part in parts), top)
        tips = [f"{percent(row[part], 0)} {meaning}" for part, meaning in parts.items()]
        said.append(f"{name}: {', '.join(tips)}")
        for number, (size, end) in enumerate(zip(sizes, accumulate(sizes), strict=True)):
            y = top + (25 if is_stacked else 22 + 6 * number)
            bar = {"x": end - size, "x2": end} if is_stacked else {"x": 0, "x2": size}
            look = {"width": 10 if is_stacked else 5, "color": SERIES[number]}
            rules.append(bar | look | {"y": y, "y2": y, "tip": f"{name}: {tips[number]}"})
    signals = {"low": 0, "high": max([0.01, *(rule["x2"] for rule in rules)]), "unit": "%"}
    summary = f"{title}. {'; '.join(said)}."
    return draw("rows", summary, len(languages) * _ROW, signals, rules=rules, labels=labels)


def trend(title: str, versions: Sequence[Estimate], *, is_small: bool = False) -> Markup:
    """Two or more, oldest first. No line crosses a break."""
    end, height = reach(versions), 44 if is_small else 120
    margin = 6 if is_small else 24
    step = (WIDTH - 2 * margin) / (len(versions) - 1)
    placed = [(margin + at * step, each) for at, each in enumerate(versions)]
    rules, points, breaks = [], [], []
    for x, each in placed:
        mark = {"x": x, "x2": x, "color": SERIES[0], "tip": each.tip}
        if each.low is not None and each.high is not None:
            rules.append(mark | {"y": min(each.low, end), "y2": min(each.high, end), "width": 1})
        if each.value is not None:
            shape = "circle" if each.value <= end else "triangle-up"
            size = 50 if len(versions) < 25 else 14
            points.append(mark | {"y": min(each.value, end), "shape": shape, "size": size})
        if each.floor is not None:
            half, y = min(12, step / 2), min(each.floor, end)
            tick = {"x": x - half, "x2": x + half, "y": y, "y2": y, "width": 2}
            rules.append(tick | {"color": INK, "tip": f"Human floor: {percent(each.floor)}"})
    for (left, before), (right, after) in pairwise(placed):
        if after.break_before:
            line = {"x": (left + right) / 2, "x2": (left + right) / 2, "y": 0, "y2": end}
            breaks.append(line | {"color": INK, "tip": f"Not comparable: {after.break_before}"})
        elif before.value is not None and after.value is not None:
            line = {
                "x": left,
                "x2": right,
                "y": min(before.value, end),
                "y2": min(after.value, end),
            }
            rules.append(line | {"width": 2, "color": SERIES[0], "tip": after.tip})
    named = [] if is_small else placed[:: -ceil(len(placed) / 5)]
    labels = [
        {"text": _cut(each.label, 10), "left": x, "top": height + 14, "align": "center"}
        for x, each in named
    ]
    said = [f"({each.break_before}) " * bool(each.break_before) + each.tip for each in versions]
    summary = f"{title}. {'; '.join(said[-12:])}."
    signals = {"low": 0, "high": end, "unit": "%"}
    layers: Row = {"rules": rules, "points": points, "breaks": breaks, "labels": labels}
    return draw("spark" if is_small else "trend", summary, height, signals, **layers)


def _labels(label: str, figure: str, top: int) -> list[Row]:
    return [
        {"text": _cut(label, 52 - len(figure)), "left": 0, "y": top + 10, "align": "left"},
        {"text": figure, "left": WIDTH, "y": top + 10, "align": "right"},
    ]


def _cut(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def _within(value: float, start: float, end: float) -> float:
    return max(start, min(value, end))
