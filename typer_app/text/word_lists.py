"""The files that a normalizer can list: maps of two columns, and groups of spelling variants."""

import re
from pathlib import Path

from typer_app.errors import ScorecardError
from typer_app.small_files import cells_of, read_text, separator_of
from typer_app.text.settings import letters

MAX_BYTES = 10_000_000
_RAREST_IN_WORDS_FIRST = "\t|;,"
_SECOND_COLUMN = re.compile(r"to|new|target|replacement|vers|phon[eè]mes?|ipa", re.IGNORECASE)
_ENTRIES = re.compile(
    r"(\w+[ _])?(from|old|source|letter|character|grapheme|canonical|standard|word|phrase|spelling"
    rf"|variante?|alternative|lettre|mot)s?[ _]?\d*|{_SECOND_COLUMN.pattern}",
    re.IGNORECASE,
)
_NOTES = re.compile(
    r"(note|comment|remark|example|meaning|description|commentaire|remarque|exemple)s?",
    re.IGNORECASE,
)
_TITLE_WORD = re.compile(r"[^\W\d]{5,}")  # longer than the letters of any one sound

NumberedRows = list[tuple[int, list[str]]]


def read_map(path: Path) -> dict[str, str]:
    """Read a file of two columns: some letters, and what they become."""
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
    """Read a file with the spellings of one word or phrase on each line."""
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


def _rows(path: Path) -> NumberedRows:
    """Give numbered rows without blanks, comments or a header."""
    lines = {
        number: line
        for number, line in enumerate(read_text(path, MAX_BYTES).split("\n"), start=1)
        if not line.lstrip('" ').startswith("# ")
    }
    separator = separator_of(list(lines.values()), _RAREST_IN_WORDS_FIRST)
    rows = [(number, _cells(line, separator)) for number, line in lines.items()]
    rows = _filled(_below_header(_filled(rows), path))
    if not rows:
        raise ScorecardError("The file has no entries.", path=path)
    return rows


def _filled(rows: NumberedRows) -> NumberedRows:
    return [(number, cells) for number, cells in rows if "".join(cells).strip()]


def _below_header(rows: NumberedRows, path: Path) -> NumberedRows:
    """Drop the header, any title above it, and the columns that it calls notes."""
    start = next((at for at, (_, cells) in enumerate(rows) if any(cells[1:])), None)
    if start is None or not _is_header(rows[start][1]):
        if rows and start != 0 and _TITLE_WORD.search(rows[0][1][0]) and len(rows[0][1]) > 1:
            raise ScorecardError(
                f'"{rows[0][1][0]}" may be a title or an entry.',
                'Start a title with "# ", or put a header such as from,to above the entries.',
                path=path,
                line=rows[0][0],
            )
        return rows
    line, header = rows[start]
    notes = {at for at, cell in enumerate(header) if _NOTES.fullmatch(cell)}
    names = [cell for at, cell in enumerate(header) if cell and at not in notes]
    if unknown := [name for name in names if not _ENTRIES.fullmatch(name)]:
        raise ScorecardError(
            f'It is not clear what the column "{unknown[0]}" holds.',
            'Call it "notes" to have it ignored, or else "word", "variant", "from" or "to".',
            path=path,
            line=line,
        )
    if names and _SECOND_COLUMN.fullmatch(names[0]):
        raise ScorecardError(
            f'The first column is "{names[0]}".',
            "Put the letters to be replaced first, and what they become second.",
            path=path,
            line=line,
        )
    return [
        (number, [cell for at, cell in enumerate(cells) if at not in notes])
        for number, cells in rows[start + 1 :]
    ]


def _is_header(cells: list[str]) -> bool:
    """Tell whether a row is a header. One name is not enough: `to, too, two` are spellings."""
    names = [cell for cell in cells if _ENTRIES.fullmatch(cell) or _NOTES.fullmatch(cell)]
    return len(names) > 1


def _cells(line: str, separator: str) -> list[str]:
    return [cell if f'"{cell}"' in line else cell.strip() for cell in cells_of(line, separator)]
