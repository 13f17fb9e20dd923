"""Columns that hold transcripts under headers of no known role."""

import re
import shlex
from collections.abc import Mapping, Sequence
from statistics import mean

from rapidfuzz.fuzz import ratio

from typer_app.errors import ScorecardError
from typer_app.readers.tables.spellings import TEXT_HEADERS
from typer_app.readers.tables.text_table import TextTable
from typer_app.wording import listed, quoted

_HINTS = {
    "reference": r"(?<![a-z])ref(?![a-z])|r[eé]f[eé]rence|truth|gold|human|manual",
    "hypothesis": r"(?<![a-z])(?:hyp|pred|asr)(?![a-z])|hypoth|predict|output|recogni",
}
# Another form of a text that the table already has, as opposed to another system's.
_SAME_TEXT = rf"{_HINTS['reference']}|norm|raw|clean|orig|verbatim|sentence|prompt|transl|phon"
_SAMPLE_ROWS = 50
_SAMPLE_CHARACTERS = 300
_SHORTEST_TEXT = 5  # below this, a class label can look like what was said
_LEAST_LIKENESS = 60


def likely_headers(headers: Sequence[str], role: str) -> list[str]:
    """Those that hint at the role, such as `ref_text_raw`; raw text before normalized."""
    hinted = [header for header in headers if re.search(_HINTS[role], header, re.IGNORECASE)]
    return sorted(hinted, key=lambda header: ("raw" not in header.lower(), len(header)))


def column_option(role: str, headers: Sequence[str]) -> str:
    return f"--column {role}={shlex.quote(headers[0]) if headers else 'HEADER'}"


def other_outputs(table: TextTable, mapping: Mapping[str, str], spare: Sequence[str]) -> list[str]:
    text = mapping.get("reference") or mapping.get("hypothesis")
    if text is None or "alignment" in mapping:
        return []
    headers = [header for header in spare if not re.search(_SAME_TEXT, header, re.IGNORECASE)]
    headers = [header for header in headers if not TEXT_HEADERS.count([header])]
    return [header for header in headers if _resembles(table, header, text)]


def note_on_outputs(table: TextTable, scored: Sequence[str], others: Sequence[str]) -> str:
    return (
        f"{table.name} seems to hold the output of other systems too, which was left out: "
        f"{listed(others)}. To store a run for each, use {_wide_options([*scored, *others])}."
    )


def several_systems(table: TextTable, headers: Sequence[str]) -> ScorecardError:
    return ScorecardError(
        f"it holds the output of several systems: {listed(headers)}",
        f"Store a run for each with {_wide_options(headers)}, or choose one with "
        f"{column_option('hypothesis', headers)}.",
        path=table.name,
    )


def no_text(table: TextTable, role: str, mapping: Mapping[str, str]) -> ScorecardError:
    spare = [header for header in table.frame.columns if header not in mapping.values()]
    outputs = []
    if role == "hypothesis":
        outputs = other_outputs(table, mapping, spare) or _alike(table, spare)
    if len(outputs) > 1:
        return several_systems(table, outputs)
    return ScorecardError(
        f"no column holds the {role}; its columns are {listed(table.frame.columns, 30)}",
        f"Name it with {column_option(role, likely_headers(spare, role) or outputs)}.",
        path=table.name,
    )


def check_no_likelier_hypothesis(table: TextTable, text: str) -> None:
    """Beside `hypothesis_raw`, a column called `text` is probably the reference."""
    for header in likely_headers(table.frame.columns, "hypothesis"):
        if _resembles(table, header, text):
            raise ScorecardError(
                f"the hypothesis could be in the column {quoted(header)} or in {quoted(text)}",
                f"Say which, as in {column_option('hypothesis', [header])}.",
                path=table.name,
            )


def _wide_options(headers: Sequence[str]) -> str:
    return " ".join(f"--wide {shlex.quote(header)}" for header in headers)


def _alike(table: TextTable, headers: Sequence[str]) -> list[str]:
    """Without references, several systems' columns still resemble one another."""
    spoken = [h for h in headers if table.cells(h).head(_SAMPLE_ROWS).str.contains(" ").any()]
    groups = (other_outputs(table, {"hypothesis": header}, spoken) for header in spoken[:5])
    return next((group for group in groups if len(group) > 1), [])


def _resembles(table: TextTable, header: str, text: str) -> bool:
    step = table.frame.height // _SAMPLE_ROWS + 1
    ours, theirs = (table.cells(name).gather_every(step).to_list() for name in (header, text))
    pairs = [
        (a[:_SAMPLE_CHARACTERS].lower(), b[:_SAMPLE_CHARACTERS].lower())
        for a, b in zip(ours, theirs, strict=True)
        if a and b and len(b) >= _SHORTEST_TEXT and (" " in b or not b.isascii())
    ]
    return bool(pairs) and mean(ratio(*pair) for pair in pairs) >= _LEAST_LIKENESS
