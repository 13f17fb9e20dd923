"""Tables as LaTeX, for the booktabs package."""

import re
from collections.abc import Iterable, Iterator

from typer_app.display.flat import printable
from typer_app.errors import ScorecardError
from typer_app.report.paper import Entry, Panel, PaperTable

_SPECIAL = {
    **{sign: f"\\{sign}" for sign in "{}$&#%_"},
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"{\ttfamily\char34}",
    "`": r"\textasciigrave{}",
    # At the start of a row, the line break before would take these as its own options.
    "[": "{[}",
    "*": "{*}",
    "–": "--",
    "−": "$-$",
    "†": r"\dag{}",
    "‡": r"\ddag{}",
}
_ESCAPES = str.maketrans(_SPECIAL)
_LIGATURE = re.compile(r"(?<=([-',]))(?=\1)")  # TeX would set `--` as one dash
_ROWS_ON_A_PAGE = 40


def as_latex(tables: Iterable[PaperTable | None]) -> str:
    """Write a `table` environment for each table, or several if it would outgrow a page."""
    floats = [text for table in tables if table for text in _floats(table)]
    if not floats:
        raise ScorecardError(
            "There is no table to give, because these runs were not measured alike.",
            "Ask for the plain result, which says why.",
        )
    return "\n".join([r"% Needs \usepackage{booktabs}.", "\n\n".join(floats), ""])


def escaped(text: str) -> str:
    """Write text so that LaTeX prints it as it is."""
    parts = _LIGATURE.split(printable(text))[::2]
    return "{}".join(part.translate(_ESCAPES) for part in parts)


def _floats(table: PaperTable) -> Iterator[str]:
    on_a_page = max(1, _ROWS_ON_A_PAGE // (len(table.panels[0]) + 2))
    for at in range(0, len(table.panels), on_a_page):
        panels = map(_tabular, table.panels[at : at + on_a_page])
        lines = [
            r"\begin{table}",
            r"\centering\small",
            rf"\caption{{{escaped(table.caption)}}}",
            r"\smallskip",
            "\n\\par\\medskip\n".join(panels),
            r"\end{table}",
        ]
        yield "\n".join(lines)


def _tabular(panel: Panel) -> str:
    headings, *rows = (" & ".join(map(_cell, row)) + r" \\" for row in panel)
    columns = "l".ljust(len(panel[0]), "r")
    opening = rf"\begin{{tabular}}{{@{{}}{columns}@{{}}}}"
    lines = [opening, r"\toprule", headings, r"\midrule", *rows, r"\bottomrule", r"\end{tabular}"]
    return "\n".join(lines)


def _cell(entry: Entry) -> str:
    text = escaped(entry.text)
    if text.startswith("("):  # booktabs' rules take an option in round brackets too
        text = "{}" + text
    if entry.is_bold:
        text = rf"\textbf{{{text}}}"
    if entry.mark:
        # Where nothing follows, the mark hangs out of the column so that the digits line up.
        mark = rf"\textsuperscript{{{escaped(entry.mark)}}}"
        text += mark if entry.detail else rf"\rlap{{{mark}}}"
    return rf"{text} {{\scriptsize ({escaped(entry.detail)})}}" if entry.detail else text
