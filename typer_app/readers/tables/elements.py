"""Read decisive elements from a table: several in a cell, or one a row."""

import difflib
import json
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import polars as pl

from typer_app.errors import ScorecardError
from typer_app.readers.headers import header_key
from typer_app.readers.schema import ELEMENT, Input, ReadOptions
from typer_app.readers.tables.loading import read_table
from typer_app.readers.tables.text_table import TextTable
from typer_app.spreadsheet import is_shortened_number
from typer_app.wording import listed, quoted

ELEMENT_HEADERS = {
    "type": ("type", "element_type", "kind", "category", "catégorie", "label"),
    "text": ("text", "element", "élément", "element_text", "value", "entity", "texte"),
    "variants": ("variants", "variant", "accepted_variants", "alternatives", "variantes"),
}

_CELL_FORMS = (
    "Write `name: Lina Amrani | Lina Amrany; order: 4821`, or a JSON list of objects like "
    '{"type": "name", "text": "Lina Amrani", "variants": ["Lina Amrany"]}.'
)

Headers = Mapping[str, Sequence[str]]


def parse_elements(
    column: pl.Series,
    path: str | Path | None = None,
    lines: Sequence[int] | pl.Series | None = None,
) -> pl.Series:
    """Read an `elements` column. `path` and the rows' `lines` are for messages."""
    cells = []
    for row, cell in enumerate(column.to_list()):
        try:
            cells.append([_element_of(item) for item in _items_in(cell)])
        except (ValueError, RecursionError) as error:
            line = None if lines is None else lines[row]
            where = f" of row {row + 1}" if line is None else ""
            cause = f"the elements{where} cannot be read: {error}"
            raise ScorecardError(cause, _CELL_FORMS, path=path, line=line) from None
    return pl.Series(column.name, cells, pl.List(ELEMENT))


def _items_in(cell: object) -> list[object]:
    """Give a cell's items, from a list, JSON text or semicolons. Raises ValueError."""
    if isinstance(cell, str):
        if not cell.lstrip().startswith(("[", "{")):
            return [item for item in re.split(r"[;؛\n]", cell) if item.strip()]
        try:
            cell = json.loads(cell, parse_int=str, parse_float=str)
        except (ValueError, RecursionError):
            raise ValueError(f"{quoted(cell)} is not valid JSON") from None
    if cell is None:
        return []
    return cell if isinstance(cell, list) else [cell]


def _element_of(item: object) -> dict[str, Any]:
    """Read an element from an object, or from `type: text | variant`. Raises ValueError."""
    if isinstance(item, str):
        before, colon, after = item.partition(":")
        if not colon or not any(map(str.isalpha, before)):
            raise ValueError(f"{quoted(item.strip())} has no type before a colon")
        item = {"type": before, "text": after}
    given = {key.lower(): item[key] for key in item} if isinstance(item, dict) else {}
    kind, text, variants = (
        next((given[header] for header in headers if given.get(header) is not None), None)
        for headers in ELEMENT_HEADERS.values()
    )
    kinds, spellings = _spellings(kind), _spellings(text)
    if not spellings:
        raise ValueError("an element has no text")
    if len(kinds) != 1:
        raise ValueError(f"the element {quoted(spellings[0])} needs one type")
    spellings += [spelling for variant in _items_in(variants) for spelling in _spellings(variant)]
    return {"type": kinds[0], "text": spellings[0], "variants": spellings[1:]}


def _spellings(value: object) -> list[str]:
    if isinstance(value, list | dict):
        raise ValueError("a type, a text or a variant must be plain text")
    text = "" if value is None else str(value)
    text.encode()  # JSON can spell half a character, which no table can hold
    if is_shortened_number(text):
        raise ValueError(f"a spreadsheet has shortened a number to {text}; format it as text")
    return [" ".join(part.split()) for part in text.split("|") if part.strip()]


def read_element_rows(
    given: Input,
    options: ReadOptions,
    key: str,
    key_headers: Sequence[str],
    **optional: Sequence[str],
) -> pl.DataFrame:
    """Read a table with one element a row.

    The columns are line, the key, type, text, variants and the optional ones.

    A blank key repeats the one above. The text is null on a row that only names its key.
    """
    headers = {key: key_headers, **ELEMENT_HEADERS, **optional}
    remedy = f"The header needs {key}, type and element."
    table = read_table(given, headers, ReadOptions(encoding=options.encoding), remedy)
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
            element = _element_of(row) if is_element else {}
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
    """Find each column's header, and refuse one that is missing or looks misspelt."""
    chosen = {name: table.find(spellings) for name, spellings in headers.items()}
    others = {header_key(name): name for name in table.frame.columns if name not in chosen.values()}
    for name in (name for name, header in chosen.items() if header is None):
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
    return chosen
