"""Small files that people type, and the separator between the cells of their lines."""

import csv
from collections.abc import Callable, Sequence
from pathlib import Path

from typer_app.errors import ScorecardError

SEPARATORS = "\t,;|"


def read_text(path: Path, max_bytes: int) -> str:
    """Read a small UTF-8 file, or say why it cannot be read."""
    try:
        if path.stat().st_size > max_bytes:
            raise ScorecardError(f"The file is over {max_bytes // 1_000_000} MB.", path=path)
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise ScorecardError(
            "The file is not UTF-8 text.", "Save it as UTF-8.", path=path
        ) from None
    except OSError as problem:
        raise ScorecardError(f"Cannot read the file: {problem.strerror}.", path=path) from None


def cells_of(line: str, separator: str) -> list[str]:
    """Split a line into cells, minding quotes where they are well formed."""
    try:
        return next(csv.reader([line], delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:  # a quotation mark that is part of the text
        return line.split(separator)


def separator_of(
    lines: Sequence[str],
    preferred: str = SEPARATORS,
    known_headers: Callable[[Sequence[str]], int] = lambda cells: 0,
) -> str:
    """Choose the separator that reveals the most known headers, or else splits most lines."""

    def merit(separator: str) -> tuple[int, int]:
        rows = [cells_of(line, separator) for line in lines if line]
        headers = max(map(known_headers, rows), default=0)
        splits = [len(row) > 1 for row in rows]
        return headers, all(splits) if headers else sum(splits)

    return max(preferred, key=merit)
