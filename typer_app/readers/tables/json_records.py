"""JSON Lines and JSON files as tables of text."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from typing import Any

import polars as pl

from typer_app.parallel import in_parallel
from typer_app.readers.files import JSON_DECODER, File
from typer_app.readers.headers import ExpectedHeaders, header_key
from typer_app.readers.limits import MB, check_columns
from typer_app.readers.tables.header_names import SPELLINGS, TEXT_HEADERS
from typer_app.readers.tables.text_table import NumberedRecord, TextTable, text_columns

_BLOCK_BYTES = 4 * MB
_SMALL_BYTES = 20_000  # below this, threads and patterns cost more than they save
_BETWEEN_ITEMS = re.compile(r"[\s,]*")
_RESULTS = ("results", "outputs", "predictions", "hypotheses", "transcripts", "transcriptions")
_OF_A_TURN = ExpectedHeaders(SPELLINGS["speaker"] + SPELLINGS["start"])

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


def json_objects(file: File, lines: Iterable[tuple[int, str]]) -> Iterator[tuple[int, Any]]:
    """Parse each filled line as an object, and give it with its number."""
    for number, line in lines:
        if line.strip():
            value = file.parse_json(line.removeprefix("\ufeff"), number)
            yield number, _as_object(file, value, number)


def read_json_lines(file: File) -> TextTable:
    name = str(file.path)
    if len(file.utf8) < _SMALL_BYTES:
        records = ((n, flat_record(record)) for n, record in json_objects(file, file.lines()))
        return TextTable(*text_columns(name, records), name, "jsonl", file.notes)
    parts = list(in_parallel(partial(_block_columns, file), _blocks(file)))
    check_columns(name, len({header for frame, _ in parts for header in frame.columns}))
    frame = pl.concat([frame for frame, _ in parts], how="diagonal")
    return TextTable(frame, pl.concat(lines for _, lines in parts), name, "jsonl", file.notes)


def read_json(file: File, expected: ExpectedHeaders) -> TextTable:
    name = str(file.path)
    return TextTable(*text_columns(name, json_records(file, expected)), name, "json", file.notes)


def json_records(file: File, expected: ExpectedHeaders) -> Iterator[NumberedRecord]:
    """Give the flat records of a JSON file, each with its line if that is known."""
    records = _records(file.json, expected)
    lines = _item_lines(file.text()) if isinstance(file.json, list) else [None] * len(records)
    for line, record in zip(lines, records, strict=True):
        yield line, flat_record(_as_object(file, record, line))


def flat_record(record: Mapping[str, Any], prefix: str = "") -> dict[str, str | None]:
    """Give every value as text. An object's fields become `object.field`; a list stays JSON."""
    flat: dict[str, str | None] = {}
    for key, value in record.items():
        if isinstance(value, dict):
            flat |= flat_record(value, f"{prefix}{key}.")
        elif value is None or isinstance(value, str):
            flat[prefix + key] = value
        else:
            flat[prefix + key] = json.dumps(value, ensure_ascii=False)
    return flat


def _as_object(file: File, value: Any, line: int | None) -> dict[str, Any]:
    if not isinstance(value, dict) or not value:
        raise file.error(
            "this is not a JSON object with fields",
            'Write each utterance like {"id": "1", "reference": "…", "hypothesis": "…"}.',
            line,
        )
    return value


def _blocks(file: File) -> Iterator[tuple[int, bytes, pl.Series]]:
    """Yield blocks of whole lines: the number of the first, their bytes and their texts."""
    data, start, number = file.utf8, 0, 1
    while block := data[start : data.find(b"\n", start + _BLOCK_BYTES) + 1 or None]:
        # Polars takes text that starts `x^` for a zlib archive, unless a line comes before it.
        padding = b"\n" if block.startswith(b"x") else b""
        lines = pl.read_lines(padding + block).to_series()[len(padding) :]
        yield number, block, lines
        start, number = start + len(block), number + len(lines)


def _block_columns(
    file: File, block: tuple[int, bytes, pl.Series]
) -> tuple[pl.DataFrame, pl.Series]:
    """Read one block, with Polars where that must give what Python's parser gives.

    Polars is the fast path. It is several times as fast, but rewrites numbers and names no line, so
    it gets only blocks of flat records that it cannot read otherwise.
    """
    first_line, data, lines = block
    _, first = next(json_objects(file, enumerate(lines.head(), first_line)), (0, {}))
    if exact := _for_polars(data, lines, list(first)):
        frame = pl.read_ndjson(exact, schema=dict.fromkeys(first, pl.String))
        return frame, (lines != "").arg_true().cast(pl.Int64) + first_line
    objects = json_objects(file, enumerate(lines, first_line))
    return text_columns(str(file.path), ((n, flat_record(record)) for n, record in objects))


def _for_polars(data: bytes, lines: pl.Series, keys: list[str]) -> bytes | None:
    """Give the block, if each line has just these keys, with its numbers quoted if need be."""
    if not 0 < len(keys) <= _MOST_PLAIN_KEYS or not all(map(_PLAIN_KEY.fullmatch, keys)):
        return None
    if _all_match(lines, {k: _EXACT_DURATION if k == "duration" else _EXACT_VALUE for k in keys}):
        return data
    if not _all_match(lines, dict.fromkeys(keys, _ANY_VALUE)):
        return None
    numbers = rf'("(?:{"|".join(keys)})": ?)({_NUMBER})'
    return "\n".join(lines.str.replace_all(numbers, '${1}"${2}"').to_list()).encode()


def _all_match(lines: pl.Series, values: Mapping[str, str]) -> bool:
    members = ", ?".join(f'"{key}": ?{value}' for key, value in values.items())
    return bool(lines.str.contains(rf"^(?:\{{{members}\}})?$").all())


def _records(value: Any, expected: ExpectedHeaders) -> list[Any]:
    """Give the utterances of a list, or of columns, one record, a wrapper or ids as keys."""
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value]
    if turns := [item for key, item in value.items() if _are_turns(key, item, value)]:
        return list(turns[0])
    items = list(value.values())
    known_keys = expected.count(list(value))
    if known_keys and all(isinstance(item, list) and len(item) == len(items[0]) for item in items):
        return [dict(zip(value, row, strict=True)) for row in zip(*items, strict=True)]
    if known_keys and all(isinstance(item, dict) for item in items):
        return [{name: value[name].get(index) for name in value} for index in items[0]]
    wrapped = [
        item
        for key, item in value.items()
        if isinstance(item, list)
        and item
        and isinstance(item[0], dict)
        and not expected.count([key])
    ]
    has_text = TEXT_HEADERS.count([key for key, item in value.items() if isinstance(item, str)])
    if len(wrapped) == 1 and not (has_text and known_keys > 1):
        return wrapped[0]
    keyed = [item for key, item in value.items() if _is_keyed_by_id(key, item, expected)]
    if len(keyed) == 1 and not has_text:
        return _with_ids(keyed[0])
    return [value] if known_keys else _with_ids(value)


def _are_turns(key: str, items: Any, record: Mapping[str, Any]) -> bool:
    """Tell whether a file's only text is a list of turns, as in {"transcript": [...]}."""
    if not (isinstance(items, list) and items and isinstance(items[0], dict)):
        return False
    is_only_text = header_key(key) in SPELLINGS["text"] and TEXT_HEADERS.count(list(record)) == 1
    return is_only_text and _OF_A_TURN.count(list(items[0])) > 0


def _is_keyed_by_id(key: str, item: Any, expected: ExpectedHeaders) -> bool:
    """Tell the results in a wrapper from the facts about the run that stand beside them."""
    if not isinstance(item, dict) or not item or TEXT_HEADERS.count(list(item)):
        return False
    rows = [row for row in item.values() if row is not None]
    if all(isinstance(row, dict) for row in rows):
        return any(expected.count(list(row)) for row in rows)
    return header_key(key) in _RESULTS and all(isinstance(row, str | dict) for row in rows)


def _with_ids(value: Mapping[str, Any]) -> list[Any]:
    return [
        {"id": key} | (item if isinstance(item, dict) else {"text": item})
        for key, item in value.items()
    ]


def _item_lines(text: str) -> list[int | None]:
    """Give the line on which each item of a valid JSON array starts."""
    lines: list[int | None] = []
    line, counted, end = 1, 0, text.index("[") + 1
    while (gap := _BETWEEN_ITEMS.match(text, end)) and text[start := gap.end()] != "]":
        line += text.count("\n", counted, start)
        lines.append(line)
        counted, end = start, JSON_DECODER.raw_decode(text, start)[1]
    return lines
