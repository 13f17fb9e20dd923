"""JSON Lines and JSON files as tables of text."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import polars as pl

from typer_app.parallel import in_parallel
from typer_app.readers.files import Block, File
from typer_app.readers.limits import MAX_JSON_DEPTH, check_columns
from typer_app.readers.rows import TextTable, text_columns
from typer_app.readers.tables.headers import Wanted

# Fractions stay as written: 1.50 is a transcript or an id as often as it is a number.
_DECODER = json.JSONDecoder(parse_float=str, parse_constant=lambda _: None)
_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
_BETWEEN_ITEMS = re.compile(r"[\s,]*")

# The values that Polars gives back as text exactly as they were written.
_ESCAPE = r'\\(?:["\\/bfnrt]|u(?:[0-9a-cA-CefEF][[:xdigit:]]|[dD][0-7])[[:xdigit:]]{2})'
_STRING = rf'"(?:[^"\\\x00-\x1f]|{_ESCAPE})*"'
_WHOLE_NUMBER = r"(?:0|[1-9][0-9]{0,14})"
_EXACT_VALUE = rf"(?:{_STRING}|{_WHOLE_NUMBER}|true|false|null)"
_EXACT_DURATION = rf"(?:{_EXACT_VALUE}|{_WHOLE_NUMBER}\.[0-9]{{1,17}})"
_NUMBER = r"-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?"
_ANY_VALUE = rf"(?:{_STRING}|{_NUMBER}|true|false|null)"
_PLAIN_KEY = re.compile(r"[\w -]{1,99}")
_MOST_PLAIN_KEYS = 40


def parse_json(file: File, text: str, line: int | None = None) -> Any:
    """One JSON value: a line of the file, or all of it."""
    try:
        value = _DECODER.decode(text)
        too_deep = text.count("[") + text.count("{") > MAX_JSON_DEPTH and _too_deep(value)
        if not too_deep and _SURROGATE.search(text):
            json.dumps(value, ensure_ascii=False).encode()
    except json.JSONDecodeError as error:
        cause = f"this is not valid JSON ({error.msg.lower()}, column {error.colno})"
        raise file.error(cause, "Mend the line.", line or error.lineno) from None
    except UnicodeEncodeError:
        raise file.error("a \\u escape holds half a character", "Mend it.", line) from None
    except ValueError:
        raise file.error("a number has thousands of digits", "Put it in quotes.", line) from None
    except RecursionError:
        too_deep = True
    if too_deep:
        cause = f"the JSON is nested more than {MAX_JSON_DEPTH} levels deep"
        raise file.error(cause, "Give one flat record per utterance.", line)
    return value


def json_lines(file: File) -> Iterator[tuple[int, dict[str, Any]]]:
    for block in file.blocks():
        yield from _objects(file, block)


def read_json_lines(file: File) -> TextTable:
    parts = list(in_parallel(partial(_block_columns, file), file.blocks()))
    parts.append(text_columns(str(file.path), []))
    check_columns(file.path, len({name for frame, _ in parts for name in frame.columns}))
    frame = pl.concat([frame for frame, _ in parts], how="diagonal")
    return TextTable(
        frame, pl.concat(lines for _, lines in parts), str(file.path), "jsonl", file.notes
    )


def read_json(file: File, wanted: Wanted) -> TextTable:
    text = file.text()
    value = parse_json(file, text)
    records = _records(value, wanted)
    lines = _item_lines(text) if isinstance(value, list) else [None] * len(records)
    numbered = (
        (n, flat_record(_as_object(file, r, n))) for n, r in zip(lines, records, strict=True)
    )
    return TextTable(*text_columns(str(file.path), numbered), str(file.path), "json", file.notes)


def flat_record(record: Mapping[str, Any], prefix: str = "") -> dict[str, str | None]:
    """Every value as text. An object's fields become `object.field`; a list stays JSON."""
    flat: dict[str, str | None] = {}
    for key, value in record.items():
        if isinstance(value, dict):
            flat |= flat_record(value, f"{prefix}{key}.")
        elif value is None or isinstance(value, str):
            flat[prefix + key] = value
        else:
            flat[prefix + key] = json.dumps(value, ensure_ascii=False)
    return flat


def _too_deep(value: Any) -> bool:
    level = [value]
    for _ in range(MAX_JSON_DEPTH):
        nested = (item for item in level if isinstance(item, dict | list))
        level = [v for item in nested for v in (item.values() if isinstance(item, dict) else item)]
    return any(isinstance(item, dict | list) for item in level)


def _as_object(file: File, value: Any, line: int | None) -> dict[str, Any]:
    if not isinstance(value, dict) or not value:
        raise file.error(
            "this is not a JSON object with fields",
            'Write each utterance like {"id": "1", "reference": "…", "hypothesis": "…"}.',
            line,
        )
    return value


def _objects(file: File, block: Block) -> Iterator[tuple[int, dict[str, Any]]]:
    for number, line in enumerate(block.lines, block.first_line):
        if line.strip():
            value = parse_json(file, line.removeprefix("\ufeff"), number)
            yield number, _as_object(file, value, number)


def _block_columns(file: File, block: Block) -> tuple[pl.DataFrame, pl.Series]:
    """Polars reads a block whose lines are all flat and alike; Python reads any other."""
    _, first = next(_objects(file, replace(block, lines=block.lines.head())), (0, {}))
    if data := _for_polars(block, list(first)):
        frame = pl.read_ndjson(data, schema=dict.fromkeys(first, pl.String))
        return frame, block.numbers().filter(block.lines != "")
    records = ((number, flat_record(record)) for number, record in _objects(file, block))
    return text_columns(str(file.path), records)


def _for_polars(block: Block, keys: list[str]) -> bytes | None:
    """The block, if each line has just these keys, with its numbers quoted if need be."""
    if not 0 < len(keys) <= _MOST_PLAIN_KEYS or not all(map(_PLAIN_KEY.fullmatch, keys)):
        return None
    exact = {key: _EXACT_DURATION if key == "duration" else _EXACT_VALUE for key in keys}
    if block.matches(_line_pattern(exact)):
        return block.data
    if not block.matches(_line_pattern(dict.fromkeys(keys, _ANY_VALUE))):
        return None
    numbers = rf'("(?:{"|".join(keys)})": ?)({_NUMBER})'
    return "\n".join(block.lines.str.replace_all(numbers, '${1}"${2}"').to_list()).encode()


def _line_pattern(values: Mapping[str, str]) -> str:
    members = ", ?".join(f'"{key}": ?{value}' for key, value in values.items())
    return rf"(?:\{{{members}\}})?"


def _records(value: Any, wanted: Wanted) -> list[Any]:
    """The utterances of a list, or of an object: columns, one record, a wrapper or ids as keys."""
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value]
    items = list(value.values())
    known_keys = wanted.count(list(value))
    if known_keys and all(isinstance(item, list) and len(item) == len(items[0]) for item in items):
        return [dict(zip(value, row, strict=True)) for row in zip(*items, strict=True)]
    if known_keys and all(isinstance(item, dict) for item in items):
        return [{name: value[name].get(index) for name in value} for index in items[0]]
    wrapped = [
        item
        for key, item in value.items()
        if isinstance(item, list) and item and isinstance(item[0], dict) and not wanted.count([key])
    ]
    if len(wrapped) == 1:
        return wrapped[0]
    if known_keys:
        return [value]
    return [
        {"id": key} | (item if isinstance(item, dict) else {"text": item})
        for key, item in value.items()
    ]


def _item_lines(text: str) -> list[int | None]:
    """The line on which each item of a valid JSON array starts."""
    lines: list[int | None] = []
    line, counted, end = 1, 0, text.index("[") + 1
    while (gap := _BETWEEN_ITEMS.match(text, end)) and text[start := gap.end()] != "]":
        line += text.count("\n", counted, start)
        lines.append(line)
        counted, end = start, _DECODER.raw_decode(text, start)[1]
    return lines
