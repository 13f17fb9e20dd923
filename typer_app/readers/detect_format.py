"""Telling a file's format from its content."""

from collections.abc import Iterable

from typer_app.readers.files import File
from typer_app.readers.formats import (
    FAILED_REQUEST,
    FORMATS,
    NIST,
    REPORTS,
    RESPONSES,
    TIMED_MARKUP,
    Format,
)
from typer_app.readers.rows import Reading
from typer_app.readers.schema import Trait
from typer_app.readers.tables.delimited import head_rows
from typer_app.readers.tables.loading import table_format
from typer_app.readers.toolkits import kaldi, lhotse

_FEWEST_TELLING_LINES = 3
_PLAIN = ("text", "lines", "kaldi")
_AS_TEXT = "Save the transcript as plain text, SRT or CSV."
_NO_WORDS = "Give the transcript itself."
# Files that would otherwise pass for lines of text.
_NOT_READ = {
    r"%WER = \d": ("it is icefall's errs report", "Give the recogs file beside it."),
    r"version https://git-lfs": ("it is a Git LFS pointer", "Fetch the file with git lfs pull."),
    r"\{\\rtf1": ("it is rich text (RTF)", _AS_TEXT),
    r"(?i)\s*<(?:\?xml|!doctype|html|body|tt |trans |sami)": ("it is XML or HTML", _AS_TEXT),
    r"\[Script Info\]|@Begin\s*$|\[\d\d:\d\d\.\d\d\]|\d:\d\d:\d\d\.\d{3},\d:|\{\d+\}\{\d+\}": (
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


def format_of(file: File, reading: Reading, in_folder: bool) -> Format:
    if reading.told and reading.side == "run":
        if reading.told in _PLAIN and (found := _markup(file)):
            cause = f"it is in the {found.name} format, whose markup would be scored as speech"
            raise file.error(cause, "Leave out --format.")
        return FORMATS[reading.told]
    if name := table_format(file):
        if name == "json" and isinstance(file.json, dict):
            return _first((FAILED_REQUEST, *RESPONSES), file) or FORMATS[name]
        return FORMATS["lhotse" if name == "jsonl" and lhotse.is_lhotse(file) else name]
    if found := _markup(file):
        return found
    one_of_many = in_folder and file.suffix == ".txt"
    if one_of_many and sum(map(bool, file.head)) < _FEWEST_TELLING_LINES:
        return FORMATS["text"]
    if found := _first(REPORTS, file) or _table_with_header(file, reading) or _first(NIST, file):
        return found
    found = FORMATS[_likely_format(file, reading)]
    # Content cannot always tell these apart, so a reference follows what its run was said to be.
    if reading.told in ("lines", "kaldi") and reading.side == "reference" and found.traits:
        return FORMATS[reading.told]
    if Trait.PLAIN_LINES in found.traits and (one_of_many or reading.told == "text"):
        return FORMATS["text"]
    return found


def _first(formats: Iterable[Format], file: File) -> Format | None:
    return next((each for each in formats if each.recognises(file)), None)


def _markup(file: File) -> Format | None:
    if found := _first(TIMED_MARKUP, file):
        return found
    for pattern, (cause, remedy) in _NOT_READ.items():
        if file.has_line(pattern):
            raise file.error(cause, remedy)
    if file.suffix in (".yaml", ".yml"):
        raise file.error("it is YAML", "Save it as JSON, or the transcript as plain text.")
    if file.suffix == ".uem" or file.mostly(r"^\S+ [12AB] \d+\.\d+ \d+\.\d+\s*$", share=0.9):
        raise file.error("it lists stretches of time and holds no words", _NO_WORDS)
    return None


def _table_with_header(file: File, reading: Reading) -> Format | None:
    _, rows = head_rows(file, reading.wanted)
    counts = [reading.wanted.count(row) for row in rows if row]
    return FORMATS["csv"] if max(counts, default=0) > 1 or any(counts[:1]) else None


def _likely_format(file: File, reading: Reading) -> str:
    """For text with nothing to mark it."""
    numbered = {role for role, header in reading.options.columns.items() if header.isdecimal()}
    by_number = bool(numbered) if reading.side == "metadata" else reading.text in numbered
    has_cells = file.mostly(r"\t.*\t|^[^\s,;|]*\d[,;|]\S", share=0.9)
    if by_number or has_cells or file.suffix == ".csv":
        return "csv"
    if kaldi.is_kaldi(file):
        return "kaldi"
    return "csv" if file.suffix == ".tsv" or file.mostly(r"\S\t+\S", share=0.9) else "lines"
