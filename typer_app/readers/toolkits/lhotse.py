"""Lhotse's manifests of supervisions, of cuts and of recordings."""

from collections.abc import Iterator

from typer_app.readers.files import File
from typer_app.readers.rows import Reading, Record, frame_of
from typer_app.readers.tables.json_records import flat_record, json_objects
from typer_app.readers.tables.text_table import TextTable, text_columns

_KEPT = ("id", "recording_id", "duration", "text", "speaker", "language", "gender")
_REQUIRED = {"id", "recording_id", "start", "duration"}
_SUPERVISION_KEYS = {*_KEPT, "start", "channel", "custom", "alignment"}


def is_lhotse(file: File) -> bool:
    _, first = next(json_objects(file, file.lines()), (0, {}))
    is_supervision = _REQUIRED <= first.keys() <= _SUPERVISION_KEYS
    return is_supervision or _is_cut(first) or _is_recording(first)


def read_lhotse(file: File, reading: Reading) -> TextTable:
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


def _is_cut(item: Record) -> bool:
    return "supervisions" in item or str(item.get("type")).endswith("Cut")


def _is_recording(item: Record) -> bool:
    return {"sources", "sampling_rate"} <= item.keys()


def _utterance(item: Record) -> tuple[Record, Record]:
    """Its columns, and the roles that take working out."""
    if _is_recording(item):
        return {"id": item["id"]}, {"audio": _audio(item)}
    record, turns = _cut(item) if _is_cut(item) else (_supervision(item), None)
    channel = item.get("channel")
    return record, {
        "turns": turns,
        "audio": _audio(item.get("recording") or {}),
        "channel": str(channel + 1) if isinstance(channel, int) else None,
    } | _times(item, 0, "start", "end")


def _audio(recording: Record) -> str | None:
    """A source may also be a command or an address, which is never a path."""
    sources = recording.get("sources", [])
    is_file = len(sources) == 1 and sources[0]["type"] == "file"
    return str(sources[0]["source"]) if is_file else None


def _times(item: Record, offset: float, *names: str) -> Record:
    if item.get("start") is None or item.get("duration") is None:
        return {}
    start = offset + float(item["start"])
    return dict(
        zip(names, (round(start, 6), round(start + float(item["duration"]), 6)), strict=True)
    )


def _supervision(item: Record) -> Record:
    return {**(item.get("custom") or {}), **{key: item[key] for key in _KEPT if key in item}}


def _cut(cut: Record) -> tuple[Record, list[Record] | None]:
    """One utterance: its supervisions' texts in order of time, and what they all have in common."""
    timed = sorted(_supervisions(cut, 0), key=lambda pair: pair[0] + float(pair[1]["start"]))
    parts = [_supervision(item) for _, item in timed]
    common = {k: v for k, v in (parts or [{}])[0].items() if all(p.get(k) == v for p in parts)}
    spoken = [(offset, item) for offset, item in timed if item.get("text")]
    # A cut's custom fields also hold its features and embeddings.
    own = {k: v for k, v in (cut.get("custom") or {}).items() if not isinstance(v, dict | list)}
    record = own | common | {"id": cut["id"], "duration": cut.get("duration")}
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


def _supervisions(cut: Record, offset: float) -> Iterator[tuple[float, Record]]:
    """Each with the time, in this cut, from which its own is counted."""
    for item in cut.get("supervisions", []):
        yield offset, item
    for track in cut.get("tracks", []):
        if not track.get("mute"):
            yield from _supervisions(track["cut"], offset + float(track.get("offset", 0)))
