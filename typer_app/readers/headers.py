"""Finding a table's header below any title, and naming its columns."""

import re
import shlex
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from typer_app.errors import ScorecardError
from typer_app.readers.limits import check_columns
from typer_app.wording import counted, listed, quoted

HEADER_SEARCH_ROWS = 30
_LONGEST_HEADER = 200
HINTS = {
    "id": r"(?<![a-z])id$|file|clip",
    "reference": r"(?<![a-z])ref(?![a-z])|r[eé]f[eé]rence|truth|gold|human|manual",
    "hypothesis": r"(?<![a-z])(?:hyp|pred|asr)(?![a-z])|hypoth|predict|output|recogni",
}
_ABOUT_A_TEXT = re.compile(r"(?i)status|score|confidence")


@lru_cache(maxsize=1024)
def header_key(header: str) -> str:
    """Give a header without its case, spaces or punctuation, for comparing."""
    return "".join(filter(str.isalnum, header.casefold()))


@dataclass(frozen=True)
class ExpectedHeaders:
    """The headers that a table is expected to have."""

    names: Collection[str]
    numbered: bool = False  # columns were chosen by number, so there may be no header
    remedy: str = ""  # for a missing header, where `--column` cannot name the columns

    def count(self, cells: Sequence[str]) -> int:
        """Count the expected headers among these cells."""
        return len(self._keys & {header_key(cell) for cell in cells if len(cell) < _LONGEST_HEADER})

    @cached_property
    def _keys(self) -> set[str]:
        return {header_key(name) for name in self.names} - {""}


def find_header(name: str, rows: Sequence[Sequence[str]], expected: ExpectedHeaders) -> int | None:
    """Find the first row with the most known names, or None in a table without a header."""
    counts = [expected.count(row) for row in rows]
    best = max(counts, default=0)
    # A lone word such as `text` further down a table without a header is a transcript.
    if expected.numbered and best < 2 and not any(counts[:1]):
        return None
    if best:
        return counts.index(best)
    first = next((row for row in rows if any(cell.strip() for cell in row)), None)
    if first is None:
        raise ScorecardError("it is empty", path=name)
    likely = {role: likely_headers(first, role) for role in HINTS}
    options = " ".join(column_option(role, headers) for role, headers in likely.items() if headers)
    remedy = (
        f"Name the columns with {options or '--column ROLE=HEADER'} or, if there is no header, by "
        "number, as in --column reference=3."
    )
    raise ScorecardError(
        f"no header with a known column name was found; the first row is {listed(first)}",
        expected.remedy or remedy,
        path=name,
    )


def column_names(name: str, cells: Sequence[str], line: int | None) -> list[str]:
    """Name the columns, and refuse a name used twice.

    A column without a header goes by its number.
    """
    check_columns(name, len(cells))
    names = [cell.strip() or str(number) for number, cell in enumerate(cells, 1)]
    folded = [header.casefold() for header in names]
    for index, header in enumerate(folded):
        if header in folded[:index]:
            cause = f"two columns are called {quoted(names[index])}"
            raise ScorecardError(cause, "Rename one of them.", path=name, line=line)
    return names


def title_notes(name: str, rows_above: Sequence[Sequence[str]]) -> tuple[str, ...]:
    """Give a note on any rows that were skipped above the header."""
    count = sum(any(cell.strip() for cell in row) for row in rows_above)
    return (f"{name}: skipped {counted(count, 'row')} above the header.",) if count else ()


def likely_headers(headers: Sequence[str], role: str) -> list[str]:
    """Give the headers that hint at the role, such as `ref_text_raw`, with raw text first."""
    hinted = [header for header in headers if re.search(HINTS[role], header, re.IGNORECASE)]
    hinted = [header for header in hinted if not _ABOUT_A_TEXT.search(header)]
    return sorted(hinted, key=lambda header: ("raw" not in header.lower(), len(header)))


def column_option(role: str, headers: Sequence[str]) -> str:
    """Write the `--column` option that would give the role to the first of these headers."""
    return f"--column {role}={shlex.quote(headers[0]) if headers else 'HEADER'}"
