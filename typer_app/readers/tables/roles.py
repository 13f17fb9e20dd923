"""Which column of a table plays which role."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain

import polars as pl

from typer_app.errors import ScorecardError
from typer_app.readers.headers import header_key
from typer_app.readers.rows import FILE, LINE, ReadContext, placed
from typer_app.readers.schema import ATTRIBUTE_PREFIX, AUDIO_EXTENSIONS, SCHEMA, Transcripts
from typer_app.readers.tables import other_text_columns
from typer_app.readers.tables.alignment_column import parse_alignments
from typer_app.readers.tables.durations import are_milliseconds, seconds, with_thousands_points
from typer_app.readers.tables.elements import parse_elements
from typer_app.readers.tables.header_names import NO_COLUMN, ROLES, SECOND_ROLES, SPELLINGS
from typer_app.readers.tables.text_table import TextTable
from typer_app.wording import listed, quoted

_NAMED_SYSTEM = "pred_text_"
_SPREADSHEET_ERRORS = ["#NAME?", "#NOM?", "#VALUE!", "#VALEUR!", "#REF!", "#ERROR!", "#N/A"]
_LIST = r"""^\[\s*(?:["'].*["']\s*)?\]$"""
_CHANNEL = r"(?i)^\s*(?:\w|left|right)?\s*$"
# Headers of audio that was mixed in, or that a system was prompted with.
_OTHER_AUDIO = re.compile(
    r"(?i)nois|bruit|background|music|\brir|_rir|impulse|prompt|enrol|interfer"
)
_AUDIO_FILE = rf"(?i)\.(?:{AUDIO_EXTENSIONS})\s*$"


def with_roles(table: TextTable, context: ReadContext) -> Transcripts:
    """Give each column its role. Those that have none become attributes."""
    if table.frame.is_empty():
        raise ScorecardError("it has no rows", path=table.name)
    chosen = dict(context.options.columns)
    wide = [_existing(table, header) for header in context.options.wide if context.side == "run"]
    if wide:  # one latency or detected language cannot be that of every system
        chosen |= {"hypothesis": wide[0], "latency": NO_COLUMN, "detected_language": NO_COLUMN}
    second = _second_roles(table, chosen)
    mapping = _mapping(table, context, chosen, is_timed="start" in second)
    spare = [h for h in table.frame.columns if h not in (*mapping.values(), *wide)]
    notes = table.notes
    is_run = context.side == "run"
    if is_run and (outputs := other_text_columns.other_outputs(table, mapping, spare)):
        spare = [header for header in spare if header not in outputs]
        scored = wide or [mapping["hypothesis"]]
        notes += (other_text_columns.note_on_outputs(table, scored, outputs),)
    if is_run and chosen.get("reference") == NO_COLUMN:
        # Outdated references are set aside whole: as an attribute they would be sliced by.
        mapping.pop("reference", None)
    mapping |= second
    columns = {role: _column(table, role, header) for role, header in mapping.items()}
    if times := with_thousands_points(table, mapping, columns):
        columns |= times
        notes += ("The times were read as milliseconds, with points that mark thousands.",)
    if are_milliseconds(columns):
        columns |= {role: columns[role] / 1000 for role in ("start", "end")}
        notes += ("The times are far too long for seconds, and were read as milliseconds.",)
    if "reference" in columns:
        columns |= _references(table, mapping["reference"])
        notes += other_text_columns.notes_on_references(table, spare)
    for header in spare:
        name = f"column {header}" if header.isdecimal() else header.strip().lower()
        if ATTRIBUTE_PREFIX + name in columns:
            cause = f"two columns are called {quoted(name)}"
            raise ScorecardError(cause, "Rename one of them.", path=table.name)
        columns[ATTRIBUTE_PREFIX + name] = _label(table.cells(header))
    frame = placed(pl.DataFrame({**table.roles, **columns, LINE: table.lines}), table.name)
    if mapping.get("reference") != "text":  # which is the column that a reader's turns point into
        frame = frame.drop("turns", strict=False)
    if table.files is not None:
        frame = frame.with_columns(table.files.cast(pl.Categorical).alias(FILE))
    if wide:
        outputs_of = {header: _column(table, "hypothesis", header) for header in wide}
        frame = pl.concat(
            frame.with_columns(hypothesis=texts, system=pl.lit(header))
            for header, texts in outputs_of.items()
        )
    scored_by = "another tool" if "alignment" in mapping and context.side == "run" else None
    return Transcripts(frame, table.name, table.format, mapping, notes, scored_by)


def _existing(table: TextTable, header: str) -> str:
    if existing := table.named(header):
        return existing
    remedy = f"Its columns are {listed(table.frame.columns, 40)}."
    raise ScorecardError(f"--wide {header}: it has no such column", remedy, path=table.name)


def _mapping(
    table: TextTable, context: ReadContext, chosen: Mapping[str, str], is_timed: bool
) -> dict[str, str]:
    """Choose the header for each role: as the user said, or else by its spelling."""
    mapping = {
        role: existing
        for role, header in chosen.items()
        if role not in SECOND_ROLES and (existing := table.named(header))
    }
    if context.side != "run":
        mapping.pop("hypothesis", None)
    outputs = context.options.wide if context.side == "run" else ()
    for role, spellings in SPELLINGS.items():
        taken = {header_key(header) for header in (*mapping.values(), *outputs)}
        free = [name for name in spellings if header_key(name) not in taken]
        is_wanted = role == "reference" or chosen.get(role) != NO_COLUMN
        if role not in (*mapping, *SECOND_ROLES) and is_wanted and (existing := table.find(free)):
            mapping[role] = existing
    if is_timed and "id" not in chosen and _repeats_a_file(table, mapping.get("id")):
        mapping.setdefault("recording", mapping.pop("id"))
    if context.side == "run" and "hypothesis" not in mapping:
        named = [header for header in table.frame.columns if header.startswith(_NAMED_SYSTEM)]
        if len(named) > 1:
            raise other_text_columns.several_systems(table, named)
        if named:
            mapping["hypothesis"] = named[0]
    if table.text_header and table.text_header not in mapping.values():
        mapping["text"] = table.text_header
    if text := mapping.pop("text", None):
        is_output = context.side == "run" and not {"hypothesis", "alignment"} & mapping.keys()
        if is_output:
            other_text_columns.check_no_likelier_hypothesis(table, text)
        mapping.setdefault("hypothesis" if is_output else "reference", text)
    if context.side != "metadata" and not {context.text_role, "alignment"} & mapping.keys():
        raise other_text_columns.no_text(table, context.text_role, mapping)
    return {role: mapping[role] for role in ROLES if role in mapping}


def _repeats_a_file(table: TextTable, header: str | None) -> bool:
    """Tell whether the id column repeats a file's name, and so names the recording."""
    if header is None or header != table.find(("audio_id", *SPELLINGS["audio"])):
        return False
    return table.cells(header).is_duplicated().any()


def _second_roles(table: TextTable, chosen: Mapping[str, str]) -> dict[str, str]:
    """Choose the headers for SECOND_ROLES.

    Unless it was chosen, a column must also hold what its name suggests.
    """
    mapping: dict[str, str] = {}
    for role in SECOND_ROLES:
        if role in chosen and (header := table.named(chosen[role])):
            mapping[role] = header
        elif chosen.get(role) != NO_COLUMN:
            headers: Iterable[str] = filter(None, (table.find([name]) for name in SPELLINGS[role]))
            if role == "audio":
                headers = chain(headers, _columns_of_audio_files(table))
            if header := next((h for h in headers if _suits(table, role, h, mapping)), None):
                mapping[role] = header
    return mapping


def _columns_of_audio_files(table: TextTable) -> Iterator[str]:
    """Find each row's own audio under any header, since its folder may show the speaker."""
    for header in table.frame.columns:
        paths = table.cells(header)
        if _OTHER_AUDIO.search(header) or not paths.head(1).str.contains(r"[/\\]").any():
            continue
        if paths.head(1).str.contains(_AUDIO_FILE).any() and 2 * paths.n_unique() > len(paths):
            yield header


def _suits(table: TextTable, role: str, header: str, mapping: Mapping[str, str]) -> bool:
    """Tell whether a column's cells hold what its role needs."""
    if role == "audio":
        return table.cells(header).str.contains(_AUDIO_FILE).any()
    if role == "channel":  # without times it is more likely "mobile" than a side of a recording
        return "start" in mapping and table.cells(header).str.contains(_CHANNEL).all()
    try:
        return _column(table, role, header).count() > 0
    except ScorecardError:
        # Without an id, a segment cannot do without its times. Otherwise they may be dates.
        if role != "latency" and not table.find(SPELLINGS["id"]) and _has_times(table, header):
            raise
        return False


def _has_times(table: TextTable, header: str) -> bool:
    times = table.cells(header).str.contains(r"^\s*\d+(?::\d\d){0,2}(?:[.,]\d+)?\s*$")
    return 2 * times.sum() >= len(times)


def _column(table: TextTable, role: str, header: str) -> pl.Series:
    cells = table.cells(header)
    match role:
        case "reference" | "hypothesis":
            for row in cells.is_in(_SPREADSHEET_ERRORS).arg_true():
                cause = f"the {role} is {cells[row]}: a spreadsheet's error, not a text"
                raise table.error(row, cause, "Restore the text, in a column formatted as text.")
            return cells
        case "start" | "end":
            return seconds(table, header, timecodes=True)
        case "duration" | "latency":
            return seconds(table, header)
        case "alignment":
            return parse_alignments(table, header)
        case "elements":
            return parse_elements(cells, table.name, table.lines)
        case _:
            return _label(cells)


def _references(table: TextTable, header: str) -> dict[str, pl.Series]:
    """Split JSON lists into several references, unless they may be one reference's words."""
    cells = table.cells(header)
    rows = cells.str.contains(_LIST).arg_true()
    try:
        lists = pl.Series([json.loads(cell) for cell in cells[rows]], dtype=pl.List(pl.String))
    except (TypeError, ValueError, RecursionError, pl.exceptions.PolarsError):
        return {}
    has_phrases = lists.explode().str.contains(r"\S\s+\S").any()
    if rows.is_empty() or not (has_phrases or header_key(header) == "references"):
        return {}
    others = dict(zip(rows, lists.list.slice(1).to_list(), strict=True))
    return {
        "reference": cells.clone().scatter(rows, lists.list.first()),
        "other_references": pl.Series(
            [others.get(row) or None for row in range(len(cells))], dtype=SCHEMA["other_references"]
        ),
    }


def _label(cells: pl.Series) -> pl.Series:
    """Strip each label and compose its accents. A blank one becomes null."""
    if not cells.str.contains(r"^\s|\s$|^$|\p{M}").any():
        return cells
    return cells.str.strip_chars().str.normalize("NFC").replace("", None)
