"""A sheet with one decisive element a row."""

import difflib
from collections.abc import Mapping, Sequence

import polars as pl

from typer_app.errors import ScorecardError
from typer_app.readers.headers import header_key
from typer_app.readers.schema import Input, ReadOptions
from typer_app.readers.tables.element_cells import ELEMENT_HEADERS, element_of
from typer_app.readers.tables.loading import read_table
from typer_app.readers.tables.text_table import TextTable
from typer_app.wording import listed, quoted

Headers = Mapping[str, Sequence[str]]


def read_element_rows(
    given: Input,
    options: ReadOptions,
    key: str,
    key_headers: Sequence[str],
    **optional: Sequence[str],
) -> pl.DataFrame:
    """A table with one element a row, as line, key, type, text, variants and the optional columns.

    A blank key repeats the one above. The text is null on a row that only names its key.
    """
    headers = {key: key_headers, **ELEMENT_HEADERS, **optional}
    remedy = f"The header needs {key}, type and element."
    try:
        table = read_table(given, headers, ReadOptions(encoding=options.encoding))
    except ScorecardError as error:
        if "--column" not in error.remedy:  # which names the transcripts' columns, not these
            raise
        raise ScorecardError(error.cause, remedy, path=error.path) from None
    cells = {
        name: table.frame[header].str.strip_chars().replace("", None) if header else None
        for name, header in _columns(table, headers, (key, "type", "text"), remedy).items()
    }
    rows = pl.DataFrame(cells).cast(pl.String).with_columns(pl.col(key).forward_fill())
    elements = []
    for index, row in enumerate(rows.iter_rows(named=True)):
        is_element = any(row[name] for name in ELEMENT_HEADERS)
        if is_element and row[key] is None:
            raise table.error(index, f"the row has no {key}", f"Give the {key} in its first row.")
        try:
            element = element_of(row) if is_element else {}
        except ValueError as error:
            advice = "Give each row a type and a text, and separate its variants with |."
            raise table.error(index, str(error), advice) from None
        elements.append(row | element | {"line": table.lines[index]})
    if not any(element["text"] for element in elements):
        raise ScorecardError("it lists no elements", "Write one element a row.", path=table.name)
    return pl.DataFrame(elements, {**rows.schema, "variants": pl.List(pl.String), "line": pl.Int64})


def _columns(
    table: TextTable, headers: Headers, required: Sequence[str], remedy: str
) -> dict[str, str | None]:
    found = {name: table.find(spellings) for name, spellings in headers.items()}
    others = {header_key(name): name for name in table.frame.columns if name not in found.values()}
    for name in (name for name, header in found.items() if header is None):
        if name in required:
            raise ScorecardError(
                f"it has no {name} column; its columns are {listed(table.frame.columns)}",
                remedy,
                path=table.name,
            )
        for spelling in headers[name]:
            for near in difflib.get_close_matches(spelling, others, n=1, cutoff=0.8):
                cause = f"the column {quoted(others[near])} looks like a misspelt {spelling}"
                raise ScorecardError(
                    cause, "Correct it, or call it something else.", path=table.name
                )
    return found
