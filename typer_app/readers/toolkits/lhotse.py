"""Lhotse's manifests of supervisions and of cuts."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

import polars as pl

from typer_app.readers.files import File
from typer_app.readers.rows import TextTable, text_columns
from typer_app.readers.shape import SCHEMA, Side, Transcripts
from typer_app.readers.tables.json_records import flat_record, json_lines, parse_json
from typer_app.readers.tables.roles import source_from_table

Record = dict[str, Any]

_KEPT = ("id", "recording_id", "duration", "text", "speaker", "language", "gender")
_REQUIRED = {"id", "recording_id", "start", "duration"}
_SUPERVISION_KEYS = {*_KEPT, "start", "channel", "custom", "alignment"}


def is_lhotse(file: File) -> bool:
    lines = ((number, line) for number, line in enumerate(file.head, 1) if line.strip())
    number, line = next(lines, (1, "{}"))
    if not isinstance(first := parse_json(file, line, number), dict):
        return False
    return _is_cut(first) or _REQUIRED <= first.keys() <= _SUPERVISION_KEYS


def read_lhotse(file: File, side: Side, chosen: Mapping[str, str]) -> Transcripts:
    records, turns = [], []
    for number, item in json_lines(file):
        try:
            record, spoken = _cut(item) if _is_cut(item) else (_supervision(item), None)
        except (AttributeError, KeyError, OverflowError, TypeError, ValueError):
            cause = "this is not a Lhotse cut or supervision"
            raise file.error(cause, "Use the manifest that Lhotse wrote.", number) from None
        records.append((number, flat_record(record)))
        turns.append(spoken)
    table = TextTable(*text_columns(str(file.path), records), str(file.path), "lhotse", file.notes)
    source = source_from_table(table, side, chosen)
    if any(turns) and source.mapping.get("reference") == "text":
        column = pl.Series("turns", turns, SCHEMA["turns"])
        return replace(source, frame=source.frame.with_columns(column))
    return source


def _is_cut(item: Record) -> bool:
    return "supervisions" in item or str(item.get("type")).endswith("Cut")


def _supervision(item: Record) -> Record:
    return {**(item.get("custom") or {}), **{key: item[key] for key in _KEPT if key in item}}


def _cut(cut: Record) -> tuple[Record, list[Record] | None]:
    """One utterance: its supervisions' texts in order of time, and what they all have in common."""
    parts = [_supervision(item) for _, item in sorted(_timed(cut, 0), key=lambda pair: pair[0])]
    common = {k: v for k, v in (parts or [{}])[0].items() if all(p.get(k) == v for p in parts)}
    spoken = [part for part in parts if part.get("text")]
    record = common | {"id": cut["id"], "duration": cut.get("duration")}
    record["text"] = " ".join(part["text"] for part in spoken)
    if languages := {part["language"] for part in parts if part.get("language")}:
        record["language"] = "+".join(sorted(languages))
    if "speaker" in common or not all(part.get("speaker") for part in spoken):
        return record, None
    turns, start = [], 0
    for part in spoken:
        turns.append({"speaker": str(part["speaker"]), "start": start})
        start += len(part["text"]) + 1
    return record, turns or None


def _timed(cut: Record, offset: float) -> Iterator[tuple[float, Record]]:
    for item in cut.get("supervisions", []):
        yield offset + float(item["start"]), item
    for track in cut.get("tracks", []):
        if not track.get("mute"):
            yield from _timed(track["cut"], offset + float(track.get("offset", 0)))
