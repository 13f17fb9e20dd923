"""Telling a file's format from its content."""

import re
from collections.abc import Iterable

from typer_app.readers.files import File
from typer_app.readers.formats import (
    FAILED_REQUEST,
    FORMATS,
    NIST,
    REPORTS,
    RESPONSES,
    TIMED_MARKUP,
    FileFormat,
)
from typer_app.readers.rows import ReadContext
from typer_app.readers.schema import AUDIO_EXTENSIONS, Trait
from typer_app.readers.tables.delimited import head_rows
from typer_app.readers.tables.loading import first_object, table_format
from typer_app.readers.timed.failed_jobs import is_failed_download
from typer_app.readers.timed.vendors import is_azure_realtime
from typer_app.readers.toolkits import kaldi, lhotse

_FEWEST_TELLING_LINES = 3
_PLAIN = ("text", "lines", "kaldi")
_AS_TEXT = "Save the transcript as plain text, SRT or CSV."
TRANSCRIBE_FIRST = (
    'Scorecard runs no recognizer. Transcribe the audio first, as under "From audio to a table" '
    "in docs/input.md, and give the table."
)
_MOST_WORDS_IN_A_HEADER = 3
_AMOUNT = r"\W?\d+(?:,\d+)+\W? "  # as in "1,000 people came"
_NO_WORDS = "Give the transcript itself."
# Files that would otherwise pass for lines of text.
_NOT_READ = {
    r"%WER = \d": ("it is icefall's errs report", "Give the recogs file beside it."),
    r"version https://git-lfs": ("it is a Git LFS pointer", "Fetch the file with git lfs pull."),
    r"\{\\rtf1": ("it is rich text (RTF)", _AS_TEXT),
    r"(?i)\s*<(?:\?xml|!doctype|html|body|tt |trans |sami)": ("it is XML or HTML", _AS_TEXT),
    r"@Begin\s*$|\[\d\d:\d\d\.\d\d\]|\d:\d\d:\d\d\.\d{3},\d:|\{\d+\}\{\d+\}": (
        "its words are mixed with markup that is not read here",
        _AS_TEXT,
    ),
    r"(?:SPEAKER|SPKR-INFO) +\S+ +\S+ .*<NA>": (
        "it is RTTM, which says who spoke when and holds no words",
        _NO_WORDS,
    ),
    r"\s*[\[(]?\s*\{\s*'[^']*'\s*:": ("it is a printed Python value", "Save it with json.dump."),
    r"\s*(?:results|alternatives) \{\s*$": ("it is a printed response", "Save it as JSON."),
}


def format_of(file: File, context: ReadContext, in_folder: bool) -> FileFormat:
    """Tell a file's format from what the user named, its content and its name."""
    if is_audio(file):
        raise file.error("it is audio, not a transcript", TRANSCRIBE_FIRST)
    if in_folder and context.side == "run" and is_failed_download(file):
        return FAILED_REQUEST
    if context.named_format and context.side == "run":
        if context.named_format in _PLAIN and (detected := _markup(file)):
            cause = f"it is in the {detected.name} format, whose markup would be scored as speech"
            raise file.error(cause, "Leave out --format.")
        return FORMATS[context.named_format]
    if name := table_format(file):
        if name in ("json", "jsonl") and (response := _response(file, name, context)):
            return response
        return FORMATS["lhotse" if name == "jsonl" and lhotse.is_lhotse(file) else name]
    if detected := _markup(file):
        return detected
    one_of_many = in_folder and file.suffix == ".txt"
    if one_of_many and sum(map(bool, file.head)) < _FEWEST_TELLING_LINES:
        return FORMATS["text"]
    if detected := _first(REPORTS, file) or _table_with_header(file, context) or _first(NIST, file):
        return detected
    detected = FORMATS[_likely_format(file, context)]
    # Content cannot always tell these apart, so a reference follows what its run was said to be.
    if (
        context.named_format in ("lines", "kaldi")
        and context.side == "reference"
        and detected.traits
    ):
        return FORMATS[context.named_format]
    if Trait.PLAIN_LINES in detected.traits and (one_of_many or context.named_format == "text"):
        return FORMATS["text"]
    return detected


def is_audio(file: File) -> bool:
    return re.fullmatch(AUDIO_EXTENSIONS, file.suffix[1:]) is not None


def _response(file: File, name: str, context: ReadContext) -> FileFormat | None:
    """Give the format of JSON that a service wrote, as opposed to a table."""
    first = first_object(file)
    if first.get(context.options.columns.get(context.text_role, "")):
        return None
    if name == "json" and isinstance(file.json, dict):
        failures = () if context.side == "metadata" else (FAILED_REQUEST,)
        return _first((*failures, *RESPONSES), file)
    return FORMATS["azure-realtime"] if is_azure_realtime(first) else None


def _first(formats: Iterable[FileFormat], file: File) -> FileFormat | None:
    return next((candidate for candidate in formats if candidate.recognises(file)), None)


def _markup(file: File) -> FileFormat | None:
    """Give the format of a file with timed markup, and refuse markup that is not read here."""
    if detected := _first(TIMED_MARKUP, file):
        return detected
    for pattern, (cause, remedy) in _NOT_READ.items():
        if file.has_line(pattern):
            raise file.error(cause, remedy)
    if file.suffix in (".yaml", ".yml"):
        raise file.error("it is YAML", "Save it as JSON, or the transcript as plain text.")
    if file.suffix == ".uem" or file.mostly(r"^\S+ [12AB] \d+\.\d+ \d+\.\d+\s*$", share=0.9):
        raise file.error("it lists stretches of time and holds no words", _NO_WORDS)
    return None


def _table_with_header(file: File, context: ReadContext) -> FileFormat | None:
    separator, rows = head_rows(file, context.expected)
    filled = [(line.strip(), row) for line, row in zip(file.head, rows, strict=False) if row]
    for at, (line, row) in enumerate(filled):
        known = context.expected.count(row)
        if known > 1 or (known and not at):
            below = [cells for _, cells in filled[at + 1 :]]
            is_named_a_table = file.suffix in (".csv", ".tsv")
            if is_named_a_table or not _is_prose(line, separator, row, known, below):
                return FORMATS["csv"]
    return None


def _is_prose(
    line: str, separator: str, cells: list[str], known: int, below: list[list[str]]
) -> bool:
    """Tell a sentence from a header, where some of its words are also the names of columns."""
    ends_a_sentence = line.endswith((".", "?", "!", ",", "…"))
    if len(cells) == 1:
        return ends_a_sentence or not below
    if separator not in ",;" or not re.search(rf"{separator}\s", line):
        return False
    are_names = all(len(cell.split()) <= _MOST_WORDS_IN_A_HEADER for cell in cells)
    has_rows = 2 * sum(len(row) >= len(cells) for row in below) > len(below)
    return ends_a_sentence or not (known > 1 and are_names and has_rows)


def _likely_format(file: File, context: ReadContext) -> str:
    """Guess the format of text that has nothing to mark it."""
    numbered = {role for role, header in context.options.columns.items() if header.isdecimal()}
    by_number = bool(numbered) if context.side == "metadata" else context.text_role in numbered
    has_cells = file.mostly(rf"\t.*\t|^(?!{_AMOUNT})[^\s,;|]*\d[,;|]\S", share=0.9)
    if by_number or has_cells or file.suffix == ".csv":
        return "csv"
    if kaldi.is_kaldi(file):
        return "kaldi"
    return "csv" if file.suffix == ".tsv" or file.mostly(r"\S\t+\S", share=0.9) else "lines"
