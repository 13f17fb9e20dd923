"""The JSON of Whisper, WhisperX and whisper.cpp, and Whisper's TSV."""

import re
from dataclasses import replace
from typing import Any

import polars as pl

from typer_app.readers.headers import Wanted
from typer_app.readers.tables.header_names import SPELLINGS
from typer_app.readers.tables.text_table import TextTable
from typer_app.readers.timed.segments import Segment, Track, segment

_TWO_TEXTS = Wanted(SPELLINGS["reference"] + SPELLINGS["hypothesis"])
_IDS = Wanted(SPELLINGS["id"])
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
        and all(_is_segment(each) for each in segments)
    )


def is_whisper_cpp(result: dict[str, Any]) -> bool:
    return isinstance(result.get("transcription"), list) and bool(
        result.keys() & {"systeminfo", "params", "result"}
        or any(isinstance(each, dict) and "offsets" in each for each in result["transcription"])
    )


def whisper(result: Any) -> list[Track]:
    text = result.get("text") if "segments" in result else result["text"]
    timed = (each for each in result.get("segments") or () if text is None or _is_timed(each))
    return [Track([part for each in timed for part in _parts(each)], text, result.get("language"))]


def whisper_cpp(result: Any) -> list[Track]:
    segments = [
        segment(
            _CPP_MARKS.sub("", each["text"]),
            each.get("offsets", {}).get("from"),
            each.get("offsets", {}).get("to"),
            each.get("speaker", "").strip("?"),
            per_second=1000,
        )
        for each in result["transcription"]
    ]
    text = "".join(part.text for part in segments)
    return [Track(segments, text, result.get("result", {}).get("language"))]


def is_whisper_tsv(table: TextTable) -> bool:
    if (table.format, table.frame.columns) != ("tsv", ["start", "end", "text"]):
        return False
    ends = table.frame["end"].cast(pl.Int64, strict=False)
    return not ends.has_nulls() and (ends % 10 == 0).all() and (ends >= 500).any()


def in_milliseconds(table: TextTable) -> TextTable:
    return replace(table, frame=table.frame.rename({"start": "start_ms", "end": "end_ms"}))


def _is_timed(each: Any) -> bool:
    return isinstance(each, dict) and "text" in each and ":" not in str(each.get("start"))


def _is_segment(each: Any) -> bool:
    """As opposed to an utterance of a table, which has its own id or both texts."""
    return (
        isinstance(each, dict)
        and {"start", "text"} <= each.keys()
        and not isinstance(each.get("id"), str)
        and not _TWO_TEXTS.count(list(each))
    )


def _parts(each: Any) -> list[Segment]:
    """A segment's words if its speaker changes, as after WhisperX's diarization."""
    words = [word for word in each.get("words") or () if "word" in word]
    whole = segment(each["text"], each.get("start"), each.get("end"), each.get("speaker"))
    if len({word["speaker"] for word in words if "speaker" in word}) < 2:
        return [whole]
    return [segment(w["word"], w.get("start"), w.get("end"), w.get("speaker")) for w in words]
