"""A brief as one HTML file that needs no other, and that prints on one A4 page."""

import base64
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from math import ceil

import jinja2

from typer_app.messages import Locale, message
from typer_app.publish.html_text import HtmlWriter, plain, printable
from typer_app.publish.templating import TEMPLATES
from typer_app.report.brief import Bar, Brief
from typer_app.report.section import Column, Table
from typer_app.wording import is_too_wide

_NKO = re.compile("[\u07c0-\u07ff]")
_INTERVAL_NOTE = message("A thin line spans the 95% interval.")

# A4 inside the template's margins, and the sizes of type to try, in points.
_WIDTH, _HEIGHT = 515, 765
_FONT_SIZES = [quarters / 4 for quarters in range(42, 23, -1)]
_LETTER_WIDTH = 0.56  # in ems, for a wide face such as DejaVu Sans
_LINE_HEIGHT = 1.35


@dataclass(frozen=True)
class Scale:
    """Places a chart's figures along its width, which always holds zero."""

    least: float
    most: float

    @classmethod
    def of(cls, bars: Sequence[Bar]) -> "Scale":
        figures = [0, *(bar.value for bar in bars), *(bar.limit or 0 for bar in bars)]
        figures += [end for bar in bars for end in _interval(bar)]
        return cls(min(figures), max(figures))

    def span(self, *ends: float) -> str:
        """Give the style of a mark that reaches from the lowest of these figures to the highest."""
        percent = 100 / (self.most - self.least or 1)
        start, size = (min(ends) - self.least) * percent, (max(ends) - min(ends)) * percent
        return f"inset-inline-start:{start:.1f}%;inline-size:{size:.1f}%"


def as_html(brief: Brief, locale: Locale) -> str:
    bars = brief.chart.bars if brief.chart else []
    template = _template(locale)
    values = {
        "brief": brief,
        "title": printable(plain(brief.title, locale)),
        "scale": Scale.of(bars),
        "interval_note": _INTERVAL_NOTE if any(map(_interval, bars)) else None,
        "widths": _column_widths(brief.table, locale) if brief.table else [],
        "font_size": _font_size(brief, locale),
    }
    html = template.render(values, nko_font=None)
    return template.render(values, nko_font=_nko_font()) if _NKO.search(html) else html


def _interval(bar: Bar) -> tuple[float, ...]:
    """Give the ends of a bar's interval, unless it has none or would dwarf every bar."""
    if bar.low is None or bar.high is None or is_too_wide(bar.low, bar.high):
        return ()
    return bar.low, bar.high


def _font_size(brief: Brief, locale: Locale) -> float:
    """Choose the largest type in which the words should fit. The page has no script to measure."""
    fitting = (size for size in _FONT_SIZES if _height(brief, locale, size) <= _HEIGHT)
    return next(fitting, _FONT_SIZES[-1])


def _height(brief: Brief, locale: Locale, size: float) -> float:
    """Estimate the page's height in points. The factors follow the sizes and margins in the CSS."""
    letters_in_a_line = _WIDTH / (size * _LETTER_WIDTH)

    def lines(words: object, width: float = 1) -> int:
        return ceil(len(plain(words or "", locale)) / (letters_in_a_line * width))

    total = 3 + 1.5 * lines(brief.title, 0.55) + 1.2 * lines(brief.claim, 0.8)
    paragraphs = [brief.notice, *brief.support, brief.table_note]
    total += sum(lines(words) + 0.4 for words in paragraphs if words)
    total += sum(lines(words) for words in brief.cautions)
    if locale.is_model_written:
        total += 1.4  # the line that says so
    total += sum(lines(words, 0.87) for _, words in brief.facts)
    if chart := brief.chart:
        total += 1 + lines(chart.title, 0.7)
        total += sum(lines(bar.name, 0.4) + 0.15 for bar in chart.bars)
    if table := brief.table:
        lines_in_a_row = ceil(sum(_column_widths(table, locale)) / letters_in_a_line)
        total += 4.5 + len(table.rows) * (lines_in_a_row + 0.3)
    return total * size * _LINE_HEIGHT


def _column_widths(table: Table, locale: Locale) -> list[int]:
    """Give each column's width in letters. A heading may take three lines."""

    def width(column: Column) -> int:
        cells = map(column.cell, table.rows)
        lengths = [len(plain(cell.words, locale) + plain(cell.detail, locale)) for cell in cells]
        return max([len(plain(column.heading, locale)) // 3, 8, *lengths]) + 3

    return list(map(width, table.columns))


@cache
def _nko_font() -> str:
    """Give the bundled font as Base64, since few computers have one for N'Ko."""
    return base64.b64encode((TEMPLATES / "assets" / "noto-sans-nko.woff2").read_bytes()).decode()


@cache
def _template(locale: Locale) -> jinja2.Template:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES.parent / "brief"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=HtmlWriter(locale).finalize,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return templates.get_template(
        "brief.html", globals={"locale": locale, "message": message, "interval": _interval}
    )
