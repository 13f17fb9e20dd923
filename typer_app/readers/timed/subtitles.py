"""Subtitles (SRT and WebVTT), and the timed lines that Whisper and its relatives print."""

import html
import re
from collections.abc import Iterator
from itertools import pairwise

from typer_app.readers.files import File
from typer_app.readers.rows import ReadContext, Rows
from typer_app.readers.timed.cue_speakers import with_speakers
from typer_app.readers.timed.repeated_cues import Cue, without_highlights, without_rolled_lines
from typer_app.readers.timed.segments import Segment, segment_rows
from typer_app.wording import counted

_TIMING = r"\s*(?:\d+:)?\d+:\d+(?:[.,]\d+)?\s*(?:-+|—|–)>"
_MEANT_AS_TIMING = rf"{_TIMING}|\S*\d:\S+ *-->"
_TIMING_REMEDY = "Write it as 00:01:02,500 --> 00:01:04,000."
# Only these: <unk>, <inaudible> and { a / b } belong to the transcript.
_STYLING = re.compile(
    r"<rt(?:\.[^<>]*)?>.*?(?:</rt>|</ruby>|$)"
    r"|</?(?:[biusv]|c|font|lang|ruby|span)(?:[ \t.][^<>]*)?>|<[\d:.]+>|\{\\[^{}]*\}"
    r"|\{/?[biu]\}|\[(?:BLANK_AUDIO|SPEAKER_TURN)\]",
    re.I,
)
_BREAK = re.compile(r"(?i:<br ?/?>)|\\[Nnh]")
# The times, and any settings such as align:start. Some scripts write the words after them.
_BEFORE_WORDS = re.compile(r"[^>]*> *\S+(?:\s+(?:[XY][12]|[a-z]+):\S+)*\s*")
_VOICE = re.compile(r"<v(?:\.[^\s>]*)?[ \t]+([^>]+)>")
_NO_CUE = re.compile(r"\n*(?:NOTE|STYLE|REGION)\b")
_TIME = r"((?:\d{1,9}:){0,2}\d{1,9}[.,:]\d+) ?s?"
_PRINTED = re.compile(rf" *(?:[\[(] *)?{_TIME} *(?:-+>?|[–→]) *{_TIME} *(?:[\])]:?|:(?!\d))(.*)")
_WHISPERS = rf"\s*\[\s*{_TIME}\s*-+>\s*{_TIME}\s*\]"
# whisper_streaming: when the words were given out, and their start and end, in milliseconds.
_STREAMED = re.compile(r"\s*\d{1,12}\.\d{4}\s+(\d{1,12})\s+(\d{1,12})(?:\s+(.*)|$)")


def is_vtt(file: File) -> bool:
    return file.suffix == ".vtt" or file.has_line(r"WEBVTT\b")


def is_srt(file: File) -> bool:
    return file.suffix == ".srt" or file.has_line(_TIMING)


def is_printed(file: File) -> bool:
    """Recognise Whisper's printed times, or another style if nearly every line has it."""
    any_style = f"^(?:{_PRINTED.pattern}|{_STREAMED.pattern})"
    return file.has_line(_WHISPERS) or file.mostly(any_style, share=0.9)


def read_subtitles(file: File, context: ReadContext) -> Rows:
    lines = [line.strip().removeprefix("\ufeff") for _, line in file.lines()]
    starts = [at for at, line in enumerate(lines) if re.match(_MEANT_AS_TIMING, line)]
    if not starts and any(lines) and not file.has_line("WEBVTT"):
        raise file.error("it holds no subtitles with times", "If it is text, name it .txt.")
    is_numbered = next(filter(None, lines), "").isdecimal()
    filled = [at for at, line in enumerate(lines) if line]
    if is_numbered and starts:
        last = filled[-1]
        ends_with_next_number = lines[last - 1 :][:2] == ["", str(len(starts) + 1)]
        if ends_with_next_number and filled[-2] > starts[-1]:  # of a cue that never came
            lines = lines[:last]
    has_notes = is_vtt(file)
    cues = []
    for at, following in pairwise([*starts, len(lines)]):
        body = _body(lines[at + 1 : following], following == len(lines), has_notes, is_numbered)
        body = [*filter(None, [_BEFORE_WORDS.sub("", lines[at], count=1)]), *body]
        cues.append(Cue(body, list(map(_plain, body)), *_times(file, at + 1, lines[at])))
    segments = [
        part
        for cue in without_rolled_lines(without_highlights(cues))
        for part in _voices(" ".join(cue.lines), cue.start, cue.end)
    ]
    return Rows(segment_rows(file, context, with_speakers(segments)))


def read_printed(file: File, context: ReadContext) -> Rows:
    """Read the timed lines that a program printed, and leave out its other messages."""
    lines = [line.replace("\t", " ").strip() for _, line in file.filled_lines()]
    cues = [cue for line in lines if (cue := _printed(line))]
    skipped = counted(len(lines) - len(cues), "line")
    note = f"{file.path}: left out {skipped} without times, such as a program's messages."
    rows = segment_rows(file, context, with_speakers(cues))
    return Rows(rows, (note,) if len(cues) < len(lines) else ())


def _printed(line: str) -> Segment | None:
    if match := _PRINTED.match(line):
        return Segment(match[3].strip(), _seconds(match[1]), _seconds(match[2]))
    if match := _STREAMED.match(line):
        return Segment(match[3] or "", int(match[1]) / 1000, int(match[2]) / 1000)
    return None


def _body(lines: list[str], is_last: bool, has_notes: bool, is_numbered: bool) -> list[str]:
    """Give a cue's lines, without the next cue's number or name and without WebVTT's notes."""
    lines = list(filter(None, lines)) if is_numbered else lines
    names_next = lines and (lines[-1].isdecimal() or (has_notes and lines[-2:-1] == [""]))
    if names_next and not is_last:
        lines = lines[:-1]
    first, *later = "\n".join(["", *lines]).split("\n\n")
    spoken = [first, *(block for block in later if not (has_notes and _NO_CUE.match(block)))]
    return [line for block in spoken for line in block.split("\n") if line]


def _times(file: File, number: int, line: str) -> tuple[float, float]:
    import pysubs2

    whole = re.sub(r"(?<![\d:])(?=\d+:\d+[.,])", "0:", line)  # WebVTT may leave out the hours
    events = pysubs2.SSAFile.from_string(whole, format_="srt").events
    if not events or events[0].end < events[0].start:
        cause = "these are not the times of a subtitle, or it ends before it starts"
        raise file.error(cause, _TIMING_REMEDY, number)
    return events[0].start / 1000, events[0].end / 1000


def _seconds(time: str) -> float:
    parts = reversed(time.replace(",", ".").split(":"))
    return round(sum(float(part) * 60.0**place for place, part in enumerate(parts)), 6)


def _plain(text: str) -> str:
    return " ".join(html.unescape(_STYLING.sub("", _BREAK.sub(" ", text))).split())


def _voices(text: str, start: float, end: float) -> Iterator[Segment]:
    parts = [None, *_VOICE.split(text)]
    for speaker, words in zip(parts[::2], parts[1::2], strict=True):
        if spoken := _plain(words or ""):
            yield Segment(spoken, start, end, speaker and speaker.strip())
