"""The files that a normalizer can list: maps of two columns, and groups of spelling variants."""

import csv
import re
from pathlib import Path

from typer_app.errors import ScorecardError
from typer_app.text.settings import letters

MAX_BYTES = 10_000_000
_SEPARATORS = "\t|;,"
_SECOND_COLUMN = re.compile(r"to|new|target|replacement|phonemes?|ipa", re.IGNORECASE)
_HEADER = re.compile(
    r"(from|old|source|letter|character|grapheme|canonical|word|spelling|variant|alternative)s?"
    rf"[ _]?\d*|{_SECOND_COLUMN.pattern}",
    re.IGNORECASE,
)


def read_map(path: Path) -> dict[str, str]:
    entries: dict[str, str] = {}
    for line, cells in _rows(path):
        old, new, *rest = [*cells, ""]
        try:
            if len(cells) < 2 or any(rest):
                raise ValueError(f"expected two columns, found {len(cells)}")
            if entries.setdefault(letters(old.strip()), new) != new:
                raise ValueError(f'"{old}" is already mapped to "{entries[old.strip()]}"')
        except ValueError as problem:
            raise ScorecardError(
                f"{problem}.",
                "Write each entry once: the letters, a tab, and what they become (maybe nothing).",
                path=path,
                line=line,
            ) from None
    return entries


def read_variants(path: Path) -> list[list[str]]:
    groups = []
    for line, cells in _rows(path):
        groups.append([cell for cell in cells if cell.strip()])
        if len(groups[-1]) < 2:
            raise ScorecardError(
                f'"{groups[-1][0]}" has no other spelling.',
                "Write the spellings of one word or phrase on one line, with tabs between them.",
                path=path,
                line=line,
            )
    return groups


def _rows(path: Path) -> list[tuple[int, list[str]]]:
    """Numbered rows without blanks, comments or a header. The separator is the commonest."""
    lines = {
        number: line
        for number, line in enumerate(read_text(path, MAX_BYTES).split("\n"), start=1)
        if not line.lstrip('" ').startswith("# ")
    }
    separator = max(_SEPARATORS, key=lambda mark: sum(mark in line for line in lines.values()))
    rows = [(number, _cells(line, separator)) for number, line in lines.items()]
    rows = [(number, cells) for number, cells in rows if "".join(cells).strip()]
    if rows and all(_HEADER.fullmatch(cell) for cell in rows[0][1] if cell):
        line, header = rows.pop(0)
        if _SECOND_COLUMN.fullmatch(header[0]):
            raise ScorecardError(
                f'The first column is "{header[0]}".',
                "Put the letters to be replaced first, and what they become second.",
                path=path,
                line=line,
            )
    if not rows:
        raise ScorecardError("The file has no entries.", path=path)
    return rows


def _cells(line: str, separator: str) -> list[str]:
    try:
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:  # a quotation mark that is the entry itself
        cells = line.split(separator)
    return [cell if f'"{cell}"' in line else cell.strip() for cell in cells]


def read_text(path: Path, max_bytes: int) -> str:
    try:
        if path.stat().st_size > max_bytes:
            raise ScorecardError(f"The file is over {max_bytes // 1_000_000} MB.", path=path)
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise ScorecardError("The file is not UTF-8.", "Save it as UTF-8.", path=path) from None
    except OSError as problem:
        raise ScorecardError(f"Cannot read the file: {problem.strerror}.", path=path) from None
