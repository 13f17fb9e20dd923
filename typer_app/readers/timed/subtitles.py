"""Subtitles (SRT and WebVTT), and the timed lines that Whisper and its relatives print."""

import html
import re
from collections.abc import Iterator
from itertools import pairwise

from typer_app.readers.files import File
from typer_app.readers.rows import Reading, Rows
from typer_app.readers.timed.segments import Segment, segment_rows
from typer_app.wording import counted

_TIMING = r"\s*(?:\d+:)?\d+:\d+(?:[.,]\d+)?\s*(?:-+|—|–)>"
_MEANT_AS_TIMING = rf"{_TIMING}|\S*\d:\S+ *-->"
_TIMING_REMEDY = "Write it as 00:01:02,500 --> 00:01:04,000."
# Only these: <unk>, <inaudible> and { a / b } belong to the transcript.
_STYLING = re.compile(
    r"<rt>.*?</rt>|</?(?:[biusv]|c|font|lang|ruby|span)(?:[ .][^<>]*)?>|<[\d:.]+>|\{\\[^{}]*\}",
    re.I,
)
_VOICE = re.compile(r"<v(?:\.[^\s>]*)? +([^>]+)>")
_NUMBERED_SPEAKER = re.compile(r"\[(speaker[ _]?\w{1,3})\]:?|(speaker[ _]?\w{1,3}):", re.I)
_NAMED_SPEAKER = re.compile(r"([^\W\d][\w.' -]{0,39}): ")
_TIME = r"((?:\d{1,9}:){0,2}\d{1,9}[.,]\d+)s?"
_PRINTED = re.compile(rf"\s*\[\s*{_TIME}\s*-+>\s*{_TIME}\s*\](.*)")


def is_vtt(file: File) -> bool:
    return file.suffix == ".vtt" or file.has_line(r"WEBVTT\b")


def is_srt(file: File) -> bool:
    return file.suffix == ".srt" or file.has_line(_TIMING)


def is_printed(file: File) -> bool:
    return file.has_line(_PRINTED.pattern)


def read_subtitles(file: File, reading: Reading) -> Rows:
    lines = [line.strip().removeprefix("\ufeff") for _, line in file.lines()]
    starts = [at for at, line in enumerate(lines) if re.match(_MEANT_AS_TIMING, line)]
    if not starts and any(lines) and not file.has_line("WEBVTT"):
        raise file.error("it holds no subtitles with times", "If it is text, add --format text.")
    is_numbered = next(filter(None, lines), "").isdecimal()
    has_notes = is_vtt(file)
    rolls = any("><c>" in line for line in lines)
    cues: list[Segment] = []
    shown: list[str] = []
    for at, following in pairwise([*starts, len(lines)]):
        body = _body(lines[at + 1 : following], following == len(lines), has_notes, is_numbered)
        # Automatic captions roll: each repeats the line before it.
        fresh = [line for line in body if not (rolls and _plain(line) in shown[-1:])]
        shown += map(_plain, fresh)
        cues += _voices(" ".join(fresh), *_times(file, at + 1, lines[at]))
    return Rows(segment_rows(file, reading, _with_speakers(cues)))


def read_printed(file: File, reading: Reading) -> Rows:
    found = [_PRINTED.match(line) for _, line in file.filled_lines()]
    cues = [Segment(m[3].strip(), _seconds(m[1]), _seconds(m[2])) for m in found if m]
    skipped = counted(len(found) - len(cues), "line")
    note = f"{file.path}: left out {skipped} without times, such as a program's messages."
    rows = segment_rows(file, reading, _with_speakers(cues))
    return Rows(rows, (note,) if len(cues) < len(found) else ())


def _body(lines: list[str], is_last: bool, has_notes: bool, is_numbered: bool) -> list[str]:
    """Without the next cue's number or name, and without WebVTT's notes."""
    lines = list(filter(None, lines)) if is_numbered else lines
    names_next = lines and (lines[-1].isdecimal() or (has_notes and lines[-2:-1] == [""]))
    if names_next and not is_last:
        lines = lines[:-1]
    blocks = "\n".join(["", *lines]).split("\n\n")
    spoken = (b for b in blocks if not (has_notes and re.match(r"\n*(?:NOTE|STYLE|REGION)\b", b)))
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
    return " ".join(html.unescape(_STYLING.sub("", text)).split())


def _voices(text: str, start: float, end: float) -> Iterator[Segment]:
    parts = [None, *_VOICE.split(text)]
    for speaker, words in zip(parts[::2], parts[1::2], strict=True):
        if spoken := _plain(words or ""):
            yield Segment(spoken, start, end, speaker and speaker.strip())


def _with_speakers(cues: list[Segment]) -> list[Segment]:
    """`Speaker 1:` is always a label. `Ann:` is one if every cue starts with such a name."""
    all_named = len(cues) > 1 and all(_NAMED_SPEAKER.match(cue.text) for cue in cues)
    label = _NAMED_SPEAKER if all_named else _NUMBERED_SPEAKER
    speaker, labelled = None, []
    for cue in cues:
        if found := label.match(cue.text):
            speaker = next(filter(None, found.groups()))
            cue = cue._replace(text=cue.text[found.end() :].strip())
        labelled.append(cue._replace(speaker=cue.speaker or speaker))
    return labelled
