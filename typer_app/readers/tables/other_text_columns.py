"""Columns that hold transcripts under headers of no known role."""

import re
import shlex
from collections.abc import Mapping, Sequence
from statistics import mean

from rapidfuzz.fuzz import ratio

from typer_app.errors import ScorecardError
from typer_app.readers.headers import HINTS, column_option, header_key, likely_headers
from typer_app.readers.tables.header_names import TEXT_HEADERS
from typer_app.readers.tables.text_table import TextTable
from typer_app.wording import listed, quoted

# Another form of a text that the table already has, as opposed to another system's.
_SAME_TEXT = rf"{HINTS['reference']}|norm|raw|clean|orig|verbatim|sentence|prompt|transl|phon"
_FORM = r"(?i)[ _.-](?:raw|norm|clean)[a-z]*$"
_FURTHER = r"ref(?:erence)?(?:\d|b|alt)|(?:alt|second)ref(?:erence)?"
_SAMPLE_ROWS = 50
_SAMPLE_CHARACTERS = 300
_SHORTEST_TEXT = 5  # below this, a class label can look like what was said
_LEAST_LIKENESS = 60


def other_outputs(table: TextTable, mapping: Mapping[str, str], spare: Sequence[str]) -> list[str]:
    """Give the spare columns that seem to hold other systems' transcripts."""
    text = mapping.get("reference") or mapping.get("hypothesis")
    if text is None or "alignment" in mapping:
        return []
    # Beside whisper_raw, the "raw" of google_raw does not make it a form of the same text.
    form = re.search(_FORM, mapping.get("hypothesis", ""))
    stems = {header: header.removesuffix(form[0] if form else "") for header in spare}
    return [
        header
        for header, stem in stems.items()
        if not (re.search(_SAME_TEXT, stem, re.IGNORECASE) or TEXT_HEADERS.count([stem]))
        and _resembles(table, header, text)
    ]


def notes_on_references(table: TextTable, spare: Sequence[str]) -> tuple[str, ...]:
    """Give a note on spare columns that seem to hold further references."""
    further = [header for header in spare if re.fullmatch(_FURTHER, header_key(header))]
    note = (
        f"{table.name}: nothing is scored against {listed(further)}. To count the closest of "
        "several references, give each in a --reference file, or all as a JSON list in one cell."
    )
    return (note,) if further else ()


def note_on_outputs(table: TextTable, scored: Sequence[str], others: Sequence[str]) -> str:
    """Word the note on other systems' columns, which were left out."""
    return (
        f"{table.name} seems to hold the output of other systems too, which was left out: "
        f"{listed(others)}. To store a run for each, use {_wide_options([*scored, *others])}."
    )


def several_systems(table: TextTable, headers: Sequence[str]) -> ScorecardError:
    """Make the error for a table that has a column for each of several systems."""
    return ScorecardError(
        f"it holds the output of several systems: {listed(headers)}",
        f"Store a run for each with {_wide_options(headers)}, or choose one with "
        f"{column_option('hypothesis', headers)}.",
        path=table.name,
    )


def no_text(table: TextTable, role: str, mapping: Mapping[str, str]) -> ScorecardError:
    """Make the error for a table in which no column holds this text."""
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
    """Refuse `text` as the hypothesis beside a column such as `hypothesis_raw`."""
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
    """Find several systems' columns in a table without references: they resemble one another."""
    spoken = [h for h in headers if table.cells(h).head(_SAMPLE_ROWS).str.contains(" ").any()]
    groups = (other_outputs(table, {"hypothesis": header}, spoken) for header in spoken[:5])
    return next((group for group in groups if len(group) > 1), [])


def _resembles(table: TextTable, header: str, text: str) -> bool:
    step = table.frame.height // _SAMPLE_ROWS + 1
    cells, texts = (table.cells(name).gather_every(step).to_list() for name in (header, text))
    pairs = [
        (cell[:_SAMPLE_CHARACTERS].lower(), other[:_SAMPLE_CHARACTERS].lower())
        for cell, other in zip(cells, texts, strict=True)
        if cell and other and len(other) >= _SHORTEST_TEXT and (" " in other or not other.isascii())
    ]
    return bool(pairs) and mean(ratio(*pair) for pair in pairs) >= _LEAST_LIKENESS
