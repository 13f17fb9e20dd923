"""icefall's `recogs` files: a `ref=[…]` and a `hyp=[…]` line for each cut."""

import ast
import re
import warnings
from itertools import pairwise
from typing import Any

import polars as pl

from typer_app.readers.files import File
from typer_app.readers.rows import LINE, ReadContext, Rows
from typer_app.readers.scored.pairs import are_characters
from typer_app.wording import quoted

_ROLES = {"ref": "reference", "hyp": "hypothesis"}
_STRING = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_LIST = re.compile(rf"\[\s*(?:(?:{_STRING})(?:,\s*|\s*(?=\])))*+\]")


def is_icefall(file: File) -> bool:
    return file.has_line(r"[^\t]+:\t(?:ref|hyp)=")


def read_icefall(file: File, context: ReadContext) -> Rows:
    rows: list[dict[str, Any]] = []
    for number, line in file.filled_lines():
        cut_id, _, rest = line.partition(":\t")
        kind, equals, value = rest.partition("=")
        if kind.startswith("timestamp"):
            continue
        if kind not in _ROLES or not equals:
            raise file.error(
                "this is not a ref= or hyp= line", "Use icefall's recogs file.", number
            )
        if not rows or rows[-1]["id"] != cut_id or _ROLES[kind] in rows[-1]:
            rows.append({"id": cut_id, LINE: number})
        rows[-1][_ROLES[kind]] = _tokens(file, number, value.strip())
    tokens = [token for row in rows for token in row.get("reference", [])]
    characters = are_characters(pl.Series(tokens, dtype=pl.String))
    for row in rows:
        for role in _ROLES.values():
            if role not in row:
                cause = f"{quoted(row['id'])} has no {role}"
                raise file.error(cause, "Is the file cut short?", row[LINE])
            row[role] = _joined(row[role]) if characters else " ".join(row[role])
    note = f"{file.path} lists characters, not words; they were joined. Go by the CER."
    return Rows(rows, notes=(note,) if characters else ())


def _joined(characters: list[str]) -> str:
    """Join characters, with spaces only around the Latin words that a mixed rate keeps whole."""
    parts = characters[:1]
    for before, token in pairwise(characters):
        needs_space = (before + token).isascii() and len(before + token) > 2
        parts.append(f" {token}" if needs_space else token)
    return "".join(parts)


def _tokens(file: File, number: int, value: str) -> list[str]:
    """Read a printed Python list of strings, or the plain string that some recipes print."""
    if not value.startswith(("['", '["', "[]")):
        return [value]
    try:
        with warnings.catch_warnings(action="ignore"):
            tokens: list[str] | None = ast.literal_eval(value) if _LIST.fullmatch(value) else None
        "".join(tokens or []).encode()
    except (SyntaxError, ValueError):
        tokens = None
    if tokens is None:
        raise file.error("this is not a list of words", "Is the file cut short?", number)
    return tokens
