"""Lay figures out as charts. Labels sit above their marks, so a chart fits a phone."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise, takewhile
from math import ceil
from statistics import median

from markupsafe import Markup

from typer_app import wording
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
from typer_app.publish.labels import cut, distinct
from typer_app.report.languages import NO_OUTPUT, SHARES
from typer_app.store import Row
from typer_app.wording import Metric, language_label, percent, rate_with_interval

MOST_ROWS = 30
SERIES = [f"var(--sc-series-{number})" for number in range(1, 7)]
ROW, _WIDE_ROW = 38, 26
_IN_USE: Datum = {"shape": "square", "size": 70, "color": SERIES[1]}
_VERDICT_COLORS = {"better": "var(--sc-good)", "worse": "var(--sc-bad)"}


@dataclass(frozen=True)
class PlottedRate:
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
    break_before: str | None = None
    is_in_use: bool = False
    follows_gap: bool = False  # versions are left out before it

    @property
    def tip(self) -> str:
        name = f"{self.label}, in use" if self.is_in_use else self.label
        return f"{name}: {self.text or rate_with_interval(self.value, self.low, self.high)}"


def reach(estimates: Sequence[PlottedRate]) -> float:
    """How far an axis goes. One huge interval or runaway rate must not flatten the rest."""
    values = [abs(each.value) for each in estimates if each.value is not None] or [0]
    ends = [max(abs(end or 0) for end in (e.low, e.high, e.floor)) for e in estimates] or [0]
    usual = max(value for value in values if value <= max(1, 5 * median(values)))
    furthest = min(max(usual, *ends), max(1.3 * usual, min(2 * median(ends), 1)))
    return max(furthest, 0.01) * 1.04


def rates(languages: Sequence[Row]) -> Markup:
    estimates = [
        PlottedRate(
            language_label(row), row["rate"], row["rate_low"], row["rate_high"], row["floor"]
        )
        if row["has_output"]
        else PlottedRate(language_label(row), None, figure=NO_OUTPUT)
        for row in languages[:MOST_ROWS]
    ]
    return intervals("Error rate by language", estimates)


def changes(differences: Sequence[Row]) -> Markup:
    estimates = []
    for row in differences[:MOST_ROWS]:
        change, verdict = wording.signed(row["difference"]), wording.VERDICT_LABELS[row["verdict"]]
        estimate = PlottedRate(
            Metric.of(row["metric"], row.get("word_unit")).mark(row["label"]),
            row["difference"],
            row["low"],
            row["high"],
            text=f"{change} points ({wording.signed_interval(row['low'], row['high'])}), {verdict}",
            figure=f"{change}, {verdict}",
            color=_VERDICT_COLORS.get(row["verdict"], MUTED),
        )
        is_measured = row["difference"] is not None
        estimates.append(
            estimate if is_measured else PlottedRate(estimate.label, None, figure=verdict)
        )
    return intervals("Change in points by language", estimates, is_signed=True)


def intervals(
    title: str, estimates: Sequence[PlottedRate], *, is_signed: bool = False, is_wide: bool = False
) -> Markup:
    """One row for each estimate. A wide chart has its labels beside the marks, not above."""
    end = reach(estimates)
    start = -end * is_signed
    step, middle = (_WIDE_ROW, _WIDE_ROW // 2) if is_wide else (ROW, 25)
    figures = [each.figure or percent(each.value) for each in estimates]
    room = 30 if is_wide else max(16, 52 - max(map(len, figures), default=0))
    names = distinct([each.label for each in estimates], room)
    rules: list[Datum] = []
    points: list[Datum] = []
    labels = []
    for at, each in enumerate(estimates):
        placed = (_labels_beside if is_wide else labels_above)(names[at], figures[at], at * step)
        labels += [label | {"is_bold": each.is_bold} for label in placed]
        rules += _rules(each, at * step + middle, start, end)
        points += _points(each, at * step + middle, start, end)
    height = len(estimates) * step
    if is_signed:
        zero = {"x": 0, "x2": 0, "y": 0, "y2": height, "width": 1}
        rules.insert(0, zero | {"color": MUTED, "tip": "No change"})
    signals = {"low": start, "high": end, "unit": "" if is_signed else "%"}
    summary = f"{title}. {'; '.join(each.tip for each in estimates if each.value is not None)}."
    layout = _with_room_for(names) if is_wide else ROWS
    return draw(layout, summary, height, signals, rules=rules, points=points, labels=labels)


def _with_room_for(names: Sequence[str]) -> Layout:
    """What short names leave free on the left goes to the right, so the scale stays the same."""
    left, right, top, bottom = WIDE_ROWS.padding
    spare = max(0, left - 60 * ceil((7 * max(map(len, names)) + 14) / 60))
    return replace(WIDE_ROWS, padding=(left - spare, right + spare, top, bottom))


def _rules(each: PlottedRate, y: int, start: float, end: float) -> Iterator[Datum]:
    """The bar, the interval and the floor's tick."""
    line = {"y": y, "y2": y, "color": each.color, "tip": each.tip}
    if each.value is not None:
        bar = {"x": 0, "x2": _within(each.value, start, end), "width": 10}
        yield line | bar | {"color": "var(--sc-bar)"}
    if each.low is not None and each.high is not None:
        ends = {"x": _within(each.low, start, end), "x2": _within(each.high, start, end)}
        yield line | ends | {"width": 2}
    if each.floor is not None:
        x, tip = min(each.floor, end), f"Human floor: {percent(each.floor)}"
        yield {"x": x, "x2": x, "y": y - 6, "y2": y + 6, "width": 3, "color": INK, "tip": tip}


def _points(each: PlottedRate, y: int, start: float, end: float) -> Iterator[Datum]:
    """The estimate, and an arrowhead for whatever lies off the scale."""
    mark = {"y": y, "color": each.color, "tip": each.tip, "size": 70}
    known = [value for value in (each.low, each.value, each.high) if value is not None]
    if max(known, default=0) > end:
        yield mark | {"x": end, "shape": "triangle-right"}
    if min(known, default=0) < start:
        yield mark | {"x": start, "shape": "triangle-left"}
    if each.value is not None and start <= each.value <= end:
        yield mark | {"x": each.value, "shape": each.shape}


def shares(languages: Sequence[Row], metric: Metric) -> Markup:
    of_sample, of_average = SHARES[metric.column]
    parts = {of_sample: f"of the {metric.unit}", of_average: "of the language average"}
    return _bars("Each language's weight", languages, parts, is_stacked=False)


def error_kinds(languages: Sequence[Row]) -> Markup:
    parts = {"substitution_share": "wrong", "deletion_share": "dropped", "insertion_share": "added"}
    with_output = [row for row in languages if row["has_output"]]
    return _bars("Kinds of error", with_output, parts, is_stacked=True)


def _bars(title: str, languages: Sequence[Row], parts: Datum, *, is_stacked: bool) -> Markup:
    languages = languages[:MOST_ROWS]
    rules: list[Datum] = []
    labels, said = [], []
    for at, row in enumerate(languages):
        name, top, sizes = row["language_name"], at * ROW, [row[part] or 0 for part in parts]
        labels += labels_above(name, " / ".join(percent(row[part], 0) for part in parts), top)
        tips = [f"{percent(row[part], 0)} {meaning}" for part, meaning in parts.items()]
        said.append(f"{name}: {', '.join(tips)}")
        for number, (size, end) in enumerate(zip(sizes, accumulate(sizes), strict=True)):
            y = top + (25 if is_stacked else 22 + 6 * number)
            bar = {"x": end - size, "x2": end} if is_stacked else {"x": 0, "x2": size}
            look = {"width": 10 if is_stacked else 5, "color": SERIES[number]}
            rules.append(bar | look | {"y": y, "y2": y, "tip": f"{name}: {tips[number]}"})
    signals = {"low": 0, "high": max([0.01, *(rule["x2"] for rule in rules)]), "unit": "%"}
    summary = f"{title}. {'; '.join(said)}."
    return draw(ROWS, summary, len(languages) * ROW, signals, rules=rules, labels=labels)


def trend(title: str, versions: Sequence[PlottedRate], *, is_small: bool = False) -> Markup:
    """Two or more, oldest first. No line crosses a break, or versions that are left out."""
    end, height = reach(versions), 44 if is_small else 120
    margin = 6 if is_small else 24
    step = (WIDTH - 2 * margin) / (len(versions) - 1)
    placed = [(margin + at * step, each) for at, each in enumerate(versions)]
    rules, points, breaks = [*_level_in_use(placed, end)], [], []
    for x, each in placed:
        mark = {"x": x, "x2": x, "color": SERIES[0], "tip": each.tip}
        if each.low is not None and each.high is not None:
            rules.append(mark | {"y": min(each.low, end), "y2": min(each.high, end), "width": 1})
        if each.value is not None:
            shape = "circle" if each.value <= end else "triangle-up"
            size = 50 if len(versions) < 25 else 14
            point = mark | {"y": min(each.value, end), "shape": shape, "size": size}
            points.append(point | _IN_USE if each.is_in_use else point)
        if each.floor is not None:
            half, y = min(12, step / 2), min(each.floor, end)
            tick = {"x": x - half, "x2": x + half, "y": y, "y2": y, "width": 2}
            rules.append(tick | {"color": INK, "tip": f"Human floor: {percent(each.floor)}"})
    for (left, before), (right, after) in pairwise(placed):
        if after.break_before:
            line = {"x": (left + right) / 2, "x2": (left + right) / 2, "y": 0, "y2": end}
            breaks.append(line | {"color": INK, "tip": f"Not comparable: {after.break_before}"})
        elif before.value is not None and after.value is not None and not after.follows_gap:
            line = {
                "x": left,
                "x2": right,
                "y": min(before.value, end),
                "y2": min(after.value, end),
            }
            rules.append(line | {"width": 2, "color": SERIES[0], "tip": after.tip})
    named = [] if is_small else _labelled(placed)
    labels = [
        {"text": text, "left": x, "top": height + 14, "align": "center"}
        for (x, _), text in zip(named, distinct([e.label for _, e in named], 10), strict=True)
    ]
    said = [f"({each.break_before}) " * bool(each.break_before) + each.tip for each in versions]
    older_in_use = [version.tip for version in versions[:-12] if version.is_in_use]
    summary = f"{title}. {'; '.join(older_in_use + said[-12:])}."
    signals = {"low": 0, "high": end, "unit": "%"}
    layers: Datum = {"rules": rules, "points": points, "breaks": breaks, "labels": labels}
    return draw(SPARK if is_small else TREND, summary, height, signals, **layers)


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


def labels_above(label: str, figure: str, top: int) -> list[Datum]:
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
