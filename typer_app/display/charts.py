"""A result's figures as an Altair chart, which its user can change and save."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from typer_app.display.flat import printable

if TYPE_CHECKING:
    import altair as alt

# A notebook puts the chart's data inside a script, which `</script>` in a name would end.
_WITHOUT_TAGS = str.maketrans({"<": "‹", ">": "›"})


class Plotted(NamedTuple):
    """One row of a chart."""

    label: str
    value: float | None
    low: float | None
    high: float | None
    kind: str = ""  # such as a verdict, which sets the mark's colour and shape


def intervals(title: str, rows: Sequence[Plotted], *, is_signed: bool = False) -> alt.LayerChart:
    """Draw a point and its interval for each row, in percent or in points."""
    import altair as alt

    values = [
        {
            "label": _as_text(row.label),
            "kind": str(row.kind),
            **{name: _percent(getattr(row, name)) for name in ("value", "low", "high")},
        }
        for row in rows
    ]
    base = alt.Chart(alt.InlineData(values=values)).encode(
        y=alt.Y("label:N", title=None, sort=None),
        tooltip=["label:N", "value:Q", "low:Q", "high:Q"],
    )
    points = base.mark_point(filled=True, size=70, opacity=1)
    if any(row.kind for row in rows):
        points = points.encode(
            color=alt.Color("kind:N", title=None), shape=alt.Shape("kind:N", title=None)
        )
    lines = base.mark_rule().encode(x=alt.X("low:Q", title=_as_text(title)), x2="high:Q")
    layers = [lines, points.encode(x=alt.X("value:Q", title=_as_text(title)))]
    if is_signed:
        zero = alt.Chart(alt.InlineData(values=[{}])).mark_rule(strokeDash=[3, 3], color="gray")
        layers.append(zero.encode(x=alt.datum(0)))
    return alt.LayerChart(layer=layers).properties(width=420)


def _percent(rate: float | None) -> float | None:
    return None if rate is None else round(100 * rate, 4)


def _as_text(text: str) -> str:
    return printable(text).translate(_WITHOUT_TAGS)
