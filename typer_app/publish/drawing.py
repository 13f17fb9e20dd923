"""The two Altair charts that every figure is drawn with, as inline SVG that follows the theme."""

import json
import re
from functools import cache, lru_cache
from typing import Any

import vl_convert
from markupsafe import Markup

from typer_app.publish.page import printable
from typer_app.store import Row

WIDTH = 340
INK = "var(--sc-ink)"
_MUTED, _GRID = "var(--sc-muted)", "var(--sc-line)"


def draw(kind: str, summary: str, height: int, signals: Row, **layers: list[Row]) -> Markup:
    """`layers` are the chart's data by name. A mark's `tip` shows on hover."""
    data = {name: [_tidied(row) for row in rows] for name, rows in layers.items()}
    opening = Markup('<svg class="sc-chart" role="img" aria-label="{}"').format(printable(summary))
    return opening + Markup(_svg(kind, json.dumps([height, _tidied(signals), data])))


def _tidied(row: Row) -> Row:
    # A control character aborts the renderer, and a sum's last digits differ between builds.
    texts = {name: printable(each) for name, each in row.items() if isinstance(each, str)}
    numbers = {name: round(each, 6) for name, each in row.items() if isinstance(each, float)}
    return row | texts | numbers


@lru_cache(maxsize=64)
def _svg(kind: str, given: str) -> str:
    height, signals, data = json.loads(given)
    spec = _compiled(kind) | {"height": height}
    spec["data"] = [each | _values(each, data) for each in spec["data"]]
    spec["signals"] = [each | {"value": signals[each["name"]]} for each in spec["signals"]]
    svg = vl_convert.vega_to_svg(spec)
    # The renderer drops tooltips but keeps descriptions, which become titles that browsers show.
    svg = re.sub(
        r'<(path|line) aria-label="([^"]*)"([^>]*)/>', r"<\1\3><title>\2</title></\1>", svg
    )
    return re.sub(r"<[a-z][^>]*>", _without_clutter, svg).removeprefix("<svg")


def _values(source: Row, data: Row) -> Row:
    return {} if "source" in source else {"values": data.get(source["name"], [])}


def _without_clutter(tag: re.Match[str]) -> str:
    unused = "role|aria-[a-z]+|class|pointer-events|font-family|xmlns:xlink|version"
    return re.sub(r"(\.\d\d)\d+", r"\1", re.sub(rf' ({unused})="[^"]*"', "", tag[0]))


@cache
def _compiled(kind: str) -> dict[str, Any]:
    """Compiling takes longer than drawing, so each chart is compiled once, without data."""
    import altair as alt

    def layer(name: str) -> Any:
        return alt.Chart(alt.NamedData(name=name))

    def literal(channel: Any, name: str, kind: str = "N") -> Any:
        return channel(f"{name}:{kind}", scale=None)

    scale = alt.Scale(domain=alt.ExprRef("[low, high]"), nice=False, zero=False)
    axis = alt.Axis(title=None, tickCount=4, labelExpr="format(datum.value * 100, ',~f') + unit")
    look = {"color": literal(alt.Color, "color"), "description": "tip:N"}
    if kind == "rows":
        x, y = alt.X("x:Q", scale=scale, axis=axis), literal(alt.Y, "y", "Q")
        text = {"x": literal(alt.X, "left", "Q"), "y": y}
    else:
        x = literal(alt.X, "x", "Q")
        y = alt.Y("y:Q", scale=scale, axis=axis if kind == "trend" else None)
        text = {"x": literal(alt.X, "left", "Q"), "y": literal(alt.Y, "top", "Q")}
    marks = [
        layer("rules")
        .mark_rule()
        .encode(x, y, x2="x2", y2="y2", strokeWidth=literal(alt.StrokeWidth, "width", "Q"), **look),
        layer("breaks").mark_rule(strokeDash=[3, 3]).encode(x, y, x2="x2", y2="y2", **look),
        layer("points")
        .mark_point(filled=True, opacity=1)
        .encode(
            x, y, shape=literal(alt.Shape, "shape"), size=literal(alt.Size, "size", "Q"), **look
        ),
        layer("labels")
        .mark_text(align=alt.ExprRef("datum.align"), color=INK, fontSize=12, aria=False)
        .encode(text="text:N", **text),
    ]
    padding = {
        "rows": {"left": 14, "right": 18, "top": 2, "bottom": 22},
        "trend": {"left": 44, "right": 8, "top": 10, "bottom": 24},
        "spark": {"left": 0, "right": 0, "top": 6, "bottom": 6},
    }[kind]
    chart = (
        alt.layer(*marks)
        .add_params(*(alt.param(name=name, value=0) for name in ("low", "high", "unit")))
        .properties(width=WIDTH, height=100, padding=padding, autosize="none")
        .configure(background="transparent")
        .configure_view(stroke=None)
        .configure_axis(
            domain=False, ticks=False, labelPadding=6, labelFontSize=11, aria=False,
            labelColor=_MUTED, gridColor=_GRID, labelFlush=False, labelOverlap=False,
        )
    )  # fmt: skip
    return vl_convert.vegalite_to_vega(chart.to_dict(validate=False))
