"""Lhotse's manifests of supervisions, of cuts and of recordings."""

from collections.abc import Iterator

from typer_app.readers.files import File
from typer_app.readers.rows import ReadContext, RowValues, frame_of
from typer_app.readers.tables.json_records import flat_record, json_objects
from typer_app.readers.tables.text_table import TextTable, text_columns

_KEPT = ("id", "recording_id", "duration", "text", "speaker", "language", "gender")
_REQUIRED = {"id", "recording_id", "start", "duration"}
_SUPERVISION_KEYS = {*_KEPT, "start", "channel", "custom", "alignment"}


def is_lhotse(file: File) -> bool:
    _, first = next(json_objects(file, file.lines()), (0, {}))
    is_supervision = _REQUIRED <= first.keys() <= _SUPERVISION_KEYS
    return is_supervision or _is_cut(first) or _is_recording(first)


def read_lhotse(file: File, context: ReadContext) -> TextTable:
    records, roles = [], []
    for number, item in json_objects(file, file.lines()):
        try:
            record, worked_out = _utterance(item)
        except (AttributeError, LookupError, OverflowError, TypeError, ValueError):
            cause = "this is not a Lhotse cut or supervision"
            raise file.error(cause, "Use the manifest that Lhotse wrote.", number) from None
        records.append((number, flat_record(record)))
        roles.append(worked_out)
    table = TextTable(*text_columns(str(file.path), records), str(file.path), "lhotse", file.notes)
    return table.with_roles(**frame_of(roles).to_dict())


def _is_cut(item: RowValues) -> bool:
    return "supervisions" in item or str(item.get("type")).endswith("Cut")


def _is_recording(item: RowValues) -> bool:
    return {"sources", "sampling_rate"} <= item.keys()


def _utterance(item: RowValues) -> tuple[RowValues, RowValues]:
    """Give an item's columns, and the roles that take working out."""
    if _is_recording(item):
        return {"id": item["id"]}, {"audio": _audio(item)}
    record, turns = _cut(item) if _is_cut(item) else (_supervision(item), None)
    channel = item.get("channel")
    return record, {
        "turns": turns,
        "audio": _audio(item.get("recording") or {}),
        "channel": str(channel + 1) if isinstance(channel, int) else None,
    } | _times(item, 0, "start", "end")


def _audio(recording: RowValues) -> str | None:
    """Give the path of a recording's only source, unless that is a command or an address."""
    sources = recording.get("sources", [])
    is_file = len(sources) == 1 and sources[0]["type"] == "file"
    return str(sources[0]["source"]) if is_file else None


def _times(item: RowValues, offset: float, *names: str) -> RowValues:
    if item.get("start") is None or item.get("duration") is None:
        return {}
    start = offset + float(item["start"])
    return dict(
        zip(names, (round(start, 6), round(start + float(item["duration"]), 6)), strict=True)
    )


def _supervision(item: RowValues) -> RowValues:
    return {**(item.get("custom") or {}), **{key: item[key] for key in _KEPT if key in item}}


def _cut(cut: RowValues) -> tuple[RowValues, list[RowValues] | None]:
    """Make one utterance of a cut: its supervisions' texts in order, and what they share."""
    timed = sorted(_supervisions(cut, 0), key=lambda pair: pair[0] + float(pair[1]["start"]))
    parts = [_supervision(item) for _, item in timed]
    common = {k: v for k, v in (parts or [{}])[0].items() if all(p.get(k) == v for p in parts)}
    spoken = [(offset, item) for offset, item in timed if item.get("text")]
    # A cut's custom fields also hold its features and embeddings.
    custom = {k: v for k, v in (cut.get("custom") or {}).items() if not isinstance(v, dict | list)}
    record = custom | common | {"id": cut["id"], "duration": cut.get("duration")}
    record["text"] = " ".join(item["text"] for _, item in spoken)
    if languages := {part["language"] for part in parts if part.get("language")}:
        record["language"] = "+".join(sorted(languages))
    if "speaker" in common or not all(item.get("speaker") for _, item in spoken):
        return record, None
    turns, start = [], 0
    for offset, item in spoken:
        times = _times(item, float(cut.get("start", 0)) + offset, "start_time", "end_time")
        turns.append({"speaker": str(item["speaker"]), "start": start} | times)
        start += len(item["text"]) + 1
    return record, turns or None


def _supervisions(cut: RowValues, offset: float) -> Iterator[tuple[float, RowValues]]:
    """Yield each supervision with the time, in this cut, from which its own is counted."""
    for item in cut.get("supervisions", []):
        yield offset, item
    for track in cut.get("tracks", []):
        if not track.get("mute"):
            yield from _supervisions(track["cut"], offset + float(track.get("offset", 0)))
