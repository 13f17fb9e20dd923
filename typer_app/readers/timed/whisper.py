"""The JSON of Whisper, WhisperX and whisper.cpp, and Whisper's TSV."""

import re
from dataclasses import replace
from typing import Any

import polars as pl

from typer_app.readers.headers import ExpectedHeaders
from typer_app.readers.tables.header_names import SPELLINGS
from typer_app.readers.tables.text_table import TextTable
from typer_app.readers.timed.segments import Segment, Track, segment

_TWO_TEXTS = ExpectedHeaders(SPELLINGS["reference"] + SPELLINGS["hypothesis"])
_IDS = ExpectedHeaders(SPELLINGS["id"])
_CPP_MARKS = re.compile(r"\[(?:BLANK_AUDIO|SPEAKER_TURN|_\w+_\w*)\]")


def is_whisper(result: dict[str, Any]) -> bool:
    if not isinstance(result.get("text"), str) or _TWO_TEXTS.count(list(result)):
        return False
    return not _IDS.count(list(result))


def is_whisperx(result: dict[str, Any]) -> bool:
    segments = result.get("segments")
    return (
        isinstance(segments, list)
        and not _TWO_TEXTS.count(list(result))
        and all(_is_segment(item) for item in segments)
    )


def is_whisper_cpp(result: dict[str, Any]) -> bool:
    return isinstance(result.get("transcription"), list) and bool(
        result.keys() & {"systeminfo", "params", "result"}
        or any(isinstance(item, dict) and "offsets" in item for item in result["transcription"])
    )


def whisper(result: Any) -> list[Track]:
    text = result.get("text") if "segments" in result else result["text"]
    timed = [item for item in result.get("segments") or () if text is None or _is_timed(item)]
    parts = [part for item in timed for part in _parts(item)]
    colons = sum(item["text"].count(":") for item in timed)
    if text and any(part.speaker for part in parts) and text.count(":") > colons:
        text = None  # it has the speakers' labels, as in OpenAI's diarized JSON
    return [Track(parts, text, result.get("language"))]


def whisper_cpp(result: Any) -> list[Track]:
    segments = [
        segment(
            _CPP_MARKS.sub("", item["text"]),
            item.get("offsets", {}).get("from"),
            item.get("offsets", {}).get("to"),
            item.get("speaker", "").strip("?"),
            per_second=1000,
        )
        for item in result["transcription"]
    ]
    text = "".join(part.text for part in segments)
    return [Track(segments, text, result.get("result", {}).get("language"))]


def is_whisper_tsv(table: TextTable) -> bool:
    if (table.format, table.frame.columns) != ("tsv", ["start", "end", "text"]):
        return False
    ends = table.frame["end"].cast(pl.Int64, strict=False)
    return not ends.has_nulls() and (ends % 10 == 0).all() and (ends >= 500).any()


def in_milliseconds(table: TextTable) -> TextTable:
    """Rename the times of Whisper's TSV, so that they are read as milliseconds."""
    return replace(table, frame=table.frame.rename({"start": "start_ms", "end": "end_ms"}))


def _is_timed(item: Any) -> bool:
    return isinstance(item, dict) and "text" in item and ":" not in str(item.get("start"))


def _is_segment(item: Any) -> bool:
    """Tell a segment from an utterance of a table, which has its own id or both texts."""
    return (
        isinstance(item, dict)
        and {"start", "text"} <= item.keys()
        and not isinstance(item.get("id"), str)
        and not _TWO_TEXTS.count(list(item))
    )


def _parts(item: Any) -> list[Segment]:
    """Give a segment whole, or as words if its speaker changes, as after diarization."""
    words = [word for word in item.get("words") or () if "word" in word]
    whole = segment(item["text"], item.get("start"), item.get("end"), item.get("speaker"))
    if len({word["speaker"] for word in words if "speaker" in word}) < 2:
        return [whole]
    return [segment(w["word"], w.get("start"), w.get("end"), w.get("speaker")) for w in words]
