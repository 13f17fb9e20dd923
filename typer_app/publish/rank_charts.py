"""The charts that set systems side by side: the ranking, and accuracy against speed or price."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from markupsafe import Markup

from typer_app.messages import Locale, message, sentences
from typer_app.publish import charts
from typer_app.publish.charts import PlottedRate
from typer_app.publish.drawing import MUTED, SCATTER, WIDTH, Datum, draw
from typer_app.publish.html_text import plain
from typer_app.publish.labels import distinct
from typer_app.report import chart_labels, ranking_labels
from typer_app.verdicts.rank import Contest
from typer_app.wording import percent, rate_with_interval

_HEIGHT, _MOST_NAMED = 230, 12
_LETTER, _LINE, _GAP = 6.6, 13, 8  # a label's measures, in pixels
_STAR = "M0,-1.4L.38,-.5L1.33,-.43L.6,.2L.82,1.13L0,.63L-.82,1.13L-.6,.2L-1.33,-.43L-.38,-.5Z"
_GOOD = "var(--sc-good)"
_LOOKS = {
    "best": (_STAR, _GOOD),
    "tied": ("diamond", _GOOD),
    "within_floor": ("diamond", MUTED),
    "unsettled": ("square", MUTED),
    "behind": ("circle", MUTED),
}

Box = tuple[float, float, float, float]  # left, right, top, bottom


@dataclass(frozen=True)
class Option:
    """A system with its error rate and what it costs, in time or money."""

    name: str
    rate: float
    cost: float
    cost_text: str
    is_unbeaten: bool


def ranking(overall: Contest, locale: Locale, *, is_wide: bool) -> Markup:
    """Draw each system's rate, with a mark for its standing."""
    plotted = []
    for system in overall.rated:
        shape, color = _LOOKS[system.kind]
        rate = rate_with_interval(system.rate, system.low, system.high)
        standing = ranking_labels.standing_label(system.kind)
        mark = PlottedRate(
            system.name,
            system.rate,
            system.low,
            system.high,
            text=chart_labels.ranked_system(rate, standing, ranking_labels.reason(overall, system)),
            figure=sentences(percent(system.rate), standing, separator=" · "),
            color=color,
            shape=shape,
            is_bold=system.standing == "best",
        )
        plotted.append(mark)
    return charts.intervals(chart_labels.RATES_BY_SYSTEM, plotted, locale, is_wide=is_wide)


def trade_off(
    title: str, axes: tuple[str, str], options: Sequence[Option], locale: Locale
) -> Markup:
    """Draw cost to the right and errors upwards. A line joins the systems that nothing beats."""
    end = charts.reach([PlottedRate(option.name, option.rate) for option in options]) * 1.08
    most = max(option.cost for option in options) * 1.08 or 1
    options = sorted(options, key=lambda option: (not option.is_unbeaten, option.cost, option.rate))
    points = [_point(option, end) for option in options]
    unbeaten = points[: sum(option.is_unbeaten for option in options)]
    line = {"width": 1, "color": _GOOD, "tip": chart_labels.UNBEATEN}
    rules = [
        line | {"x": left["x"], "y": left["y"], "x2": right["x"], "y2": right["y"]}
        for left, right in pairwise(unbeaten)
    ]
    spots = [(point["x"] / most * WIDTH, (1 - point["y"] / end) * _HEIGHT) for point in points]
    across, upwards = message("{axis} →", axis=axes[0]), message("↑ {axis}", axis=axes[1])
    labels = [
        *_placed(options, spots, locale),
        {"text": across, "left": WIDTH, "top": _HEIGHT + 34, "align": "right"},
        {"text": upwards, "left": -SCATTER.padding[0], "top": -14, "align": "left"},
    ]
    signals = {"low": 0, "high": end, "unit": "%", "most": most}
    summary = chart_labels.summary(title, [point["tip"] for point in points])
    return draw(
        SCATTER, locale, summary, _HEIGHT, signals, rules=rules, points=points, labels=labels
    )


def _point(option: Option, end: float) -> Datum:
    return {
        "x": option.cost,
        "y": min(option.rate, end),
        "tip": chart_labels.trade_off(
            option.name, option.rate, option.cost_text, is_unbeaten=option.is_unbeaten
        ),
        "size": 70,
        "color": _GOOD if option.is_unbeaten else MUTED,
        "shape": _shape(option, end),
    }


def _shape(option: Option, end: float) -> str:
    if option.rate > end:
        return "triangle-up"
    return _STAR if option.is_unbeaten else "circle"


def _placed(
    options: Sequence[Option], spots: Sequence[tuple[float, float]], locale: Locale
) -> list[Datum]:
    """Put each name on the first free side of its point. With none free, it shows on hover."""
    named = [option for option in options if option.is_unbeaten or len(options) <= _MOST_NAMED]
    # The unbeaten come first, and their names may cover a point that has none.
    taken: list[Box] = [(x - 4, x + 4, y - 4, y + 4) for x, y in spots[: len(named)]]
    labels = []
    names = distinct([plain(option.name, locale) for option in options], 24)
    for option, name, (x, y) in zip(named, names, spots, strict=False):
        width = len(name) * _LETTER * (1.1 if option.is_unbeaten else 1)
        centred = min(max(0, x - width / 2), WIDTH - width)
        sides = [
            (x + _GAP, y, "left"),
            (x - _GAP - width, y, "right"),
            (centred, y + _LINE, "center"),
            (centred, y - _LINE, "center"),
        ]
        if option.is_unbeaten:  # nothing lies below and to the left of it
            sides = [sides[1], sides[2], sides[0], sides[3]]
        for left, middle, align in sides:
            box = (left, left + width, middle - _LINE / 2, middle + _LINE / 2)
            is_inside = left >= 0 and box[1] <= WIDTH + _GAP and box[3] <= _HEIGHT
            if is_inside and not any(_overlap(box, other) for other in taken):
                taken.append(box)
                anchor = left + width * {"left": 0, "center": 0.5, "right": 1}[align]
                label = {"text": name, "left": anchor, "top": middle, "align": align}
                labels.append(label | {"is_bold": option.is_unbeaten})
                break
    return labels


def _overlap(one: Box, other: Box) -> bool:
    return one[0] < other[1] and other[0] < one[1] and one[2] < other[3] and other[2] < one[3]
