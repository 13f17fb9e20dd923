"""Which column of a table plays which role."""

from collections.abc import Mapping

import polars as pl

from typer_app.errors import ScorecardError
from typer_app.readers.elements import parse_elements
from typer_app.readers.rows import LINE, TextTable, header_key, placed
from typer_app.readers.shape import ATTRIBUTE_PREFIX, Side, Transcripts
from typer_app.readers.tables.alignment_column import parse_alignments
from typer_app.readers.tables.durations import seconds
from typer_app.wording import listed, quoted

# Case, spaces and punctuation do not count. Where several are present, the earliest wins.
_SPELLINGS = {
    "id": """id utterance_id utt_id utt segment_id sample_id clip_id key audio_id audio_filepath
        audio_filename audio_path audio.path audio_file path file_path file_name file clip wav
        audio""",
    "reference": """reference ref reference_text ref_text references ground_truth truth gold
        target_text target sentence référence""",
    "hypothesis": """hypothesis hyp hypothesis_text hyp_text hypotheses pred_text prediction
        predictions predicted_text predicted pred asr_output asr_text hypothèse""",
    "language": "language lang locale language_code lang_code audio_language langue",
    "speaker": "speaker speaker_id spk spk_id client_id locuteur",
    "recording": "recording recording_id call_id call session_id conversation_id",
    "duration": """duration duration_s duration_sec duration_secs duration_seconds dur
        audio_duration audio_duration_s audio_length_s audio_length duration_ms dur_ms
        audio_duration_ms duration_milliseconds durée""",
    "detected_language": "detected_language detected_lang pred_lang predicted_language",
    "reference_language": "reference_language ref_lang",
    "speaker_language": "speaker_language native_language first_language l1",
    "elements": "elements decisive_elements",
    "alignment": "alignment",
    # Either text: whichever of the two the table has no other column for.
    "text": "text transcript transcription normalized_text texte",
}
SPELLINGS = {role: tuple(names.split()) for role, names in _SPELLINGS.items()}
ROLES = tuple(role for role in SPELLINGS if role != "text")

NO_COLUMN = "-"  # chosen for a role that no column is to play

_NAMED_SYSTEM = "pred_text_"
_SPREADSHEET_ERRORS = ["#NAME?", "#NOM?", "#VALUE!", "#VALEUR!", "#REF!", "#ERROR!", "#N/A"]
_WORD_LIST = r"""^\[\s*(?:["'].*["']\s*)?\]$"""


def source_from_table(table: TextTable, side: Side, chosen: Mapping[str, str]) -> Transcripts:
    if table.frame.is_empty():
        raise ScorecardError("it has no rows", path=table.name)
    mapping = _mapping(table, side, chosen)
    used = set(mapping.values())
    if side == "run" and chosen.get("reference") == NO_COLUMN:
        # Outdated references are set aside whole: as an attribute they would be sliced by.
        mapping.pop("reference", None)
    columns = {role: _column(table, role, header) for role, header in mapping.items()}
    for header in table.frame.columns:
        if header not in used:
            name = f"column {header}" if header.isdecimal() else header.strip().lower()
            if ATTRIBUTE_PREFIX + name in columns:
                cause = f"two columns are called {quoted(name)}"
                raise ScorecardError(cause, "Rename one of them.", path=table.name)
            columns[ATTRIBUTE_PREFIX + name] = _label(table.cells(header))
    frame = placed(pl.DataFrame({**columns, LINE: table.lines}), table.name)
    scored_by = "another tool" if "alignment" in mapping and side == "run" else None
    return Transcripts(frame, table.name, table.format, mapping, table.notes, scored_by)


def _mapping(table: TextTable, side: Side, chosen: Mapping[str, str]) -> dict[str, str]:
    mapping = {
        role: found
        for role, header in chosen.items()
        if (found := header if header in table.frame.columns else table.find([header]))
    }
    if side != "run":
        mapping.pop("hypothesis", None)
    for role, spellings in SPELLINGS.items():
        taken = {header_key(header) for header in mapping.values()}
        free = [name for name in spellings if header_key(name) not in taken]
        is_wanted = chosen.get(role) != NO_COLUMN or role == "reference"
        if role not in mapping and is_wanted and (found := table.find(free)):
            mapping[role] = found
    if side == "run" and "hypothesis" not in mapping:
        mapping |= _named_system(table)
    if text := mapping.pop("text", None):
        scored = "alignment" in mapping
        is_output = side == "run" and "hypothesis" not in mapping and not scored
        mapping.setdefault("hypothesis" if is_output else "reference", text)
    _check_texts(table, side, mapping)
    return {role: mapping[role] for role in ROLES if role in mapping}


def _named_system(table: TextTable) -> dict[str, str]:
    headers = [header for header in table.frame.columns if header.startswith(_NAMED_SYSTEM)]
    if len(headers) > 1:
        raise ScorecardError(
            f"it holds the output of several systems: {listed(headers)}",
            "Choose one with --column hypothesis=HEADER.",
            path=table.name,
        )
    return {"hypothesis": headers[0]} if headers else {}


def _check_texts(table: TextTable, side: Side, mapping: Mapping[str, str]) -> None:
    needed = {"run": "hypothesis", "reference": "reference"}.get(side)
    if needed and needed not in mapping and "alignment" not in mapping:
        raise ScorecardError(
            f"no column holds the {needed}; its columns are {listed(table.frame.columns, 30)}",
            f"Name it with --column {needed}=HEADER.",
            path=table.name,
        )


def _column(table: TextTable, role: str, header: str) -> pl.Series:
    cells = table.cells(header)
    match role:
        case "reference" | "hypothesis":
            for row in cells.str.contains(_WORD_LIST).arg_true():
                cause = f"the {role} is a list, not a text: {quoted(cells[row])}"
                raise table.error(row, cause, "Write one text, with spaces between its words.")
            for row in cells.is_in(_SPREADSHEET_ERRORS).arg_true():
                cause = f"the {role} is {cells[row]}: a spreadsheet's error, not a text"
                raise table.error(row, cause, "Restore the text, in a column formatted as text.")
            return cells
        case "duration":
            return seconds(table, header)
        case "alignment":
            return parse_alignments(table, header)
        case "elements":
            return parse_elements(cells, table.name, table.lines)
        case _:
            return _label(cells)


def _label(cells: pl.Series) -> pl.Series:
    """Without spaces around it, with its accents composed, and null if blank."""
    if not cells.str.contains(r"^\s|\s$|^$|\p{M}").any():
        return cells
    return cells.str.strip_chars().str.normalize("NFC").replace("", None)
