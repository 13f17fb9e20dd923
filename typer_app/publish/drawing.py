"""The Altair chart that every figure is drawn with, as inline SVG that follows the theme."""

import html
import json
import re
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from typing import Any, Literal

import vl_convert
from markupsafe import Markup

from typer_app.messages import Locale, message, number
from typer_app.publish.html_text import plain, printable

Datum = dict[str, Any]  # what Vega draws one mark from
WIDTH = 340
INK = "var(--sc-ink)"
MUTED, _GRID = "var(--sc-muted)", "var(--sc-line)"
# Each scale's domain and tick labels, in terms of the chart's signals.
_SCALES = {
    "rate": ("[low, high]", "format(datum.value * 100, ',~f') + unit"),
    "cost": ("[0, most]", "format(datum.value, ',~f')"),
}
_SLOT = re.compile(r"(?<=>)@(\d+)(?=<)")
_TICK = re.compile(r"(?<=>)(?P<sign>[−-]?)(?P<size>[\d,.]+)(?P<percent>%?)(?=</text>)")
_MOST_KEPT = 8192  # drawings of a few kilobytes, which the next locale and the next build use again


@dataclass(frozen=True)
class Layout:
    """What a mark's x and y measure, and the room around the plot."""

    x: Literal["rate", "cost", "pixels"]
    y: Literal["rate", "pixels"]
    padding: tuple[int, int, int, int]  # left, right, top, bottom
    width: int = WIDTH
    has_axes: bool = True


ROWS = Layout("rate", "pixels", (14, 18, 2, 22))
WIDE_ROWS = Layout("rate", "pixels", (220, 230, 2, 22), width=470)
TREND = Layout("pixels", "rate", (44, 8, 10, 24))
SPARK = Layout("pixels", "rate", (0, 0, 6, 6), has_axes=False)
SCATTER = Layout("cost", "rate", (40, 12, 24, 44))


def draw(
    layout: Layout, locale: Locale, summary: str, height: int, signals: Datum, **layers: list[Datum]
) -> Markup:
    """Draw a chart from its data, which `layers` gives by name. A mark's `tip` shows on hover."""
    words: list[str] = []
    data = {name: [_wordless(row, words, locale) for row in rows] for name, rows in layers.items()}
    svg = _svg(layout, json.dumps([height, _wordless(signals, words, locale), data]))
    if not locale.is_english:
        svg = _TICK.sub(partial(_tick, locale), svg)
    if locale.direction == "rtl":
        svg = _mirrored(svg)
    svg = _SLOT.sub(lambda slot: words[int(slot[1])], svg)
    label = printable(plain(summary, locale))
    return Markup('<svg class="sc-chart" role="img" aria-label="{}"').format(label) + Markup(svg)


def _wordless(row: Datum, words: list[str], locale: Locale) -> Datum:
    """Move a mark's words to `words` and leave numbered slots, so all locales share one drawing."""
    wordless = dict(row)
    for name, value in row.items():
        if name in ("text", "tip") and value:
            wordless[name] = f"@{len(words)}"
            text = printable(plain(value, locale))
            if name == "text":
                text = locale.label_in_order(text)
            words.append(html.escape(text, quote=False).replace("\n", " "))
        elif isinstance(value, float):  # a sum's last digits differ between builds
            wordless[name] = round(value, 6)
    return wordless


def _tick(locale: Locale, tick: re.Match[str]) -> str:
    """Write an axis's number as the locale does."""
    size = number(float(tick["size"].replace(",", "")), len(tick["size"].partition(".")[2]))
    written = message("{number}%", number=size) if tick["percent"] else size
    return locale.in_order(tick["sign"] + html.escape(written.in_locale(locale)))


def _mirrored(svg: str) -> str:
    """Turn a chart round so that it starts on the right, and turn each text back to be read."""
    opening, _, marks = svg.removesuffix("</svg>").partition(">")
    width = re.findall(r' width="([^"]*)"', opening)[0]
    marks = re.sub(r'(<text[^>]* transform="[^"]*)', r"\1 scale(-1,1)", marks)
    return f'{opening}><g direction="rtl" transform="matrix(-1,0,0,1,{width},0)">{marks}</g></svg>'


@lru_cache(maxsize=_MOST_KEPT)
def _svg(layout: Layout, given: str) -> str:
    height, signals, data = json.loads(given)
    spec = _compiled(layout) | {"height": height}
    spec["data"] = [source | _values(source, data) for source in spec["data"]]
    spec["signals"] = [
        signal | {"value": signals.get(signal["name"])} for signal in spec["signals"]
    ]
    svg = vl_convert.vega_to_svg(spec)
    # The renderer drops tooltips but keeps descriptions, which become titles that browsers show.
    svg = re.sub(
        r'<(path|line) aria-label="([^"]*)"([^>]*)/>', r"<\1\3><title>\2</title></\1>", svg
    )
    return re.sub(r"<[a-z][^>]*>", _without_clutter, svg).removeprefix("<svg")


def _values(source: Datum, data: Datum) -> Datum:
    return {} if "source" in source else {"values": data.get(source["name"], [])}


def _without_clutter(tag: re.Match[str]) -> str:
    unused = "role|aria-[a-z]+|class|pointer-events|font-family|xmlns:xlink|version"
    return re.sub(r"(\.\d\d)\d+", r"\1", re.sub(rf' ({unused})="[^"]*"', "", tag[0]))


@cache
def _compiled(layout: Layout) -> dict[str, Any]:
    """Compile a layout once and without data, since compiling takes longer than drawing."""
    import altair as alt

    def layer(name: str) -> Any:
        return alt.Chart(alt.NamedData(name=name))

    def literal(channel: Any, name: str, kind: str = "N") -> Any:
        return channel(f"{name}:{kind}", scale=None)

    def position(channel: Any, name: str, kind: str) -> Any:
        if kind == "pixels":
            return literal(channel, name, "Q")
        domain, label = _SCALES[kind]
        scale = alt.Scale(domain=alt.ExprRef(domain), nice=False, zero=False)
        axis = alt.Axis(title=None, tickCount=4, labelExpr=label) if layout.has_axes else None
        return channel(f"{name}:Q", scale=scale, axis=axis)

    x, y = position(alt.X, "x", layout.x), position(alt.Y, "y", layout.y)
    look = {"color": literal(alt.Color, "color"), "description": "tip:N"}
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
        .mark_text(
            align=alt.ExprRef("datum.align"),
            fontWeight=alt.ExprRef("datum.is_bold ? 'bold' : null"),
            color=INK,
            fontSize=12,
            aria=False,
        )
        .encode(literal(alt.X, "left", "Q"), literal(alt.Y, "top", "Q"), text="text:N"),
    ]
    padding = dict(zip(("left", "right", "top", "bottom"), layout.padding, strict=True))
    chart = (
        alt.layer(*marks)
        .add_params(*(alt.param(name=name, value=0) for name in ("low", "high", "unit", "most")))
        .properties(width=layout.width, height=100, padding=padding, autosize="none")
        .configure(background="transparent")
        .configure_view(stroke=None)
        .configure_axis(
            domain=False, ticks=False, labelPadding=6, labelFontSize=11, aria=False,
            labelColor=MUTED, gridColor=_GRID, labelFlush=False, labelOverlap=False,
        )
    )  # fmt: skip
    return vl_convert.vegalite_to_vega(chart.to_dict(validate=False))
