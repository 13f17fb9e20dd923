"""Decisive elements as people write them in a cell: objects, or a few typed words."""

import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import polars as pl

from typer_app.errors import ScorecardError
from typer_app.readers.schema import ELEMENT
from typer_app.wording import quoted

ELEMENT_HEADERS = {
    "type": ("type", "element_type", "kind", "category", "catégorie", "label"),
    "text": ("text", "element", "élément", "element_text", "value", "entity", "texte"),
    "variants": ("variants", "variant", "accepted_variants", "alternatives", "variantes"),
}

_SHORTENED_NUMBER = re.compile(r"\d(?:[.,]\d+)?E\+\d\d")
_CELL_FORMS = (
    "Write `name: Lina Amrani | Lina Amrany; order: 4821`, or a JSON list of objects like "
    '{"type": "name", "text": "Lina Amrani", "variants": ["Lina Amrany"]}.'
)


def parse_elements(
    column: pl.Series,
    path: str | Path | None = None,
    lines: Sequence[int] | pl.Series | None = None,
) -> pl.Series:
    """Read an `elements` column. `path` and the rows' `lines` are for messages."""
    cells = []
    for row, cell in enumerate(column.to_list()):
        try:
            cells.append([element_of(item) for item in items_in(cell)])
        except (ValueError, RecursionError) as error:
            line = None if lines is None else lines[row]
            where = f" of row {row + 1}" if line is None else ""
            cause = f"the elements{where} cannot be read: {error}"
            raise ScorecardError(cause, _CELL_FORMS, path=path, line=line) from None
    return pl.Series(column.name, cells, pl.List(ELEMENT))


def items_in(cell: object) -> list[object]:
    """A list as a value, as JSON text, or typed with semicolons. Raises ValueError."""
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


def element_of(item: object) -> dict[str, Any]:
    """The type, text and variants of an object, or of `type: text | variant`. Raises ValueError."""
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
    spellings += [spelling for variant in items_in(variants) for spelling in _spellings(variant)]
    return {"type": kinds[0], "text": spellings[0], "variants": spellings[1:]}


def _spellings(value: object) -> list[str]:
    if isinstance(value, list | dict):
        raise ValueError("a type, a text or a variant must be plain text")
    text = "" if value is None else str(value)
    text.encode()  # JSON can spell half a character, which no table can hold
    if _SHORTENED_NUMBER.fullmatch(text):
        raise ValueError(f"a spreadsheet has shortened a number to {text}; format it as text")
    return [" ".join(part.split()) for part in text.split("|") if part.strip()]
