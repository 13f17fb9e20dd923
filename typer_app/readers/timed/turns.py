"""The JSON turns that a language model writes, a table but for the name of its text."""

from dataclasses import replace

from typer_app.readers.tables.header_names import SPELLINGS, TEXT_HEADERS
from typer_app.readers.tables.text_table import TextTable

_TEXTS = ("content", "utterance", "speech", "dialogue")


def is_turns(table: TextTable) -> bool:
    is_spoken = table.find(SPELLINGS["speaker"] + SPELLINGS["start"]) and table.find(_TEXTS)
    has_text = TEXT_HEADERS.count(table.frame.columns)
    return table.format in ("json", "jsonl") and bool(is_spoken) and not has_text


def as_turns(table: TextTable) -> TextTable:
    return replace(table, format="turns", text_header=table.find(_TEXTS))
