"""Subtitles (SRT and WebVTT), and the timed lines that Whisper and its relatives print."""

import html
import re
from collections.abc import Iterator
from itertools import pairwise

from typer_app.readers.files import File
from typer_app.readers.rows import ReadContext, Rows
from typer_app.readers.timed.segments import Segment, segment_rows
from typer_app.wording import counted

_TIMING = r"\s*(?:\d+:)?\d+:\d+(?:[.,]\d+)?\s*(?:-+|—|–)>"
_MEANT_AS_TIMING = rf"{_TIMING}|\S*\d:\S+ *-->"
_TIMING_REMEDY = "Write it as 00:01:02,500 --> 00:01:04,000."
# Only these: <unk>, <inaudible> and { a / b } belong to the transcript.
_STYLING = re.compile(
    r"<rt>.*?</rt>|</?(?:[biusv]|c|font|lang|ruby|span)(?:[ .][^<>]*)?>|<[\d:.]+>|\{\\[^{}]*\}"
    r"|\{/?[biu]\}|\[(?:BLANK_AUDIO|SPEAKER_TURN)\]",
    re.I,
)
_BREAK = re.compile(r"(?i:<br ?/?>)|\\[Nnh]")
# The times, and any settings such as align:start. Some scripts write the words after them.
_BEFORE_WORDS = re.compile(r"[^>]*> *\S+(?:\s+(?:[XY][12]|[a-z]+):\S+)*\s*")
_VOICE = re.compile(r"<v(?:\.[^\s>]*)? +([^>]+)>")
_NUMBERED = r"(speaker(?:[ _]?\d{1,3}|[ _][a-z?]\d?))"
_NUMBERED_SPEAKER = re.compile(rf"[\[(]{_NUMBERED}[\])]:?|(?<!\w){_NUMBERED}:", re.I)
_NAMED_SPEAKER = re.compile(r"^(?:[->]+ ?)?([^\W\d][\w.,'’()/@| -]{0,59}): ")
_TIME = r"((?:\d{1,9}:){0,2}\d{1,9}[.,:]\d+) ?s?"
_PRINTED = re.compile(rf" *(?:[\[(] *)?{_TIME} *(?:-+>?|[–→]) *{_TIME} *(?:[\])]:?|:(?!\d))(.*)")
_WHISPERS = rf"\s*\[\s*{_TIME}\s*-+>\s*{_TIME}\s*\]"


def is_vtt(file: File) -> bool:
    return file.suffix == ".vtt" or file.has_line(r"WEBVTT\b")


def is_srt(file: File) -> bool:
    return file.suffix == ".srt" or file.has_line(_TIMING)


def is_printed(file: File) -> bool:
    """Recognise Whisper's printed times, or another style if nearly every line has it."""
    return file.has_line(_WHISPERS) or file.mostly(f"^{_PRINTED.pattern}", share=0.9)


def read_subtitles(file: File, context: ReadContext) -> Rows:
    lines = [line.strip().removeprefix("\ufeff") for _, line in file.lines()]
    starts = [at for at, line in enumerate(lines) if re.match(_MEANT_AS_TIMING, line)]
    if not starts and any(lines) and not file.has_line("WEBVTT"):
        raise file.error("it holds no subtitles with times", "If it is text, add --format text.")
    is_numbered = next(filter(None, lines), "").isdecimal()
    filled = [at for at, line in enumerate(lines) if line]
    if is_numbered and starts:
        last = filled[-1]
        ends_with_next_number = lines[last - 1 :][:2] == ["", str(len(starts) + 1)]
        if ends_with_next_number and filled[-2] > starts[-1]:  # of a cue that never came
            lines = lines[:last]
    has_notes = is_vtt(file)
    rolls = any("><c>" in line for line in lines)
    cues: list[Segment] = []
    shown: list[str] = []
    for at, following in pairwise([*starts, len(lines)]):
        body = _body(lines[at + 1 : following], following == len(lines), has_notes, is_numbered)
        body = [*filter(None, [_BEFORE_WORDS.sub("", lines[at], count=1)]), *body]
        # Automatic captions roll: each repeats the line before it.
        fresh = [line for line in body if not (rolls and _plain(line) in shown[-1:])]
        shown += map(_plain, fresh)
        cues += _voices(" ".join(fresh), *_times(file, at + 1, lines[at]))
    return Rows(segment_rows(file, context, _with_speakers(cues)))


def read_printed(file: File, context: ReadContext) -> Rows:
    """Read the timed lines that a program printed, and leave out its other messages."""
    matches = [_PRINTED.match(line.replace("\t", " ").strip()) for _, line in file.filled_lines()]
    cues = [Segment(m[3].strip(), _seconds(m[1]), _seconds(m[2])) for m in matches if m]
    skipped = counted(len(matches) - len(cues), "line")
    note = f"{file.path}: left out {skipped} without times, such as a program's messages."
    rows = segment_rows(file, context, _with_speakers(cues))
    return Rows(rows, (note,) if len(cues) < len(matches) else ())


def _body(lines: list[str], is_last: bool, has_notes: bool, is_numbered: bool) -> list[str]:
    """Give a cue's lines, without the next cue's number or name and without WebVTT's notes."""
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
    return " ".join(html.unescape(_STYLING.sub("", _BREAK.sub(" ", text))).split())


def _voices(text: str, start: float, end: float) -> Iterator[Segment]:
    parts = [None, *_VOICE.split(text)]
    for speaker, words in zip(parts[::2], parts[1::2], strict=True):
        if spoken := _plain(words or ""):
            yield Segment(spoken, start, end, speaker and speaker.strip())


def _with_speakers(cues: list[Segment]) -> list[Segment]:
    """Move speaker labels out of the cues' texts.

    A label holds until the next. `Speaker 1:` is always one, even within a cue.
    """
    label = _NAMED_SPEAKER if _are_named(cues) else _NUMBERED_SPEAKER
    speaker, labelled = None, []
    for cue in cues:
        at = 0
        for match in (*label.finditer(cue.text), None):
            words = cue.text[at : match.start() if match else None].strip()
            if words.strip("-> ") or not match:
                labelled.append(cue._replace(text=words, speaker=cue.speaker or speaker))
            if match:
                speaker, at = next(filter(None, match.groups())), match.end()
    return labelled


def _are_named(cues: list[Segment]) -> bool:
    """Tell whether openings such as `Ann:` are labels.

    They are if every cue has one, or if the first has and the names keep returning.
    """
    names = [match[1] for cue in cues if (match := _NAMED_SPEAKER.match(cue.text))]
    if len(names) < 2 or not _NAMED_SPEAKER.match(cues[0].text):
        return False
    return len(names) == len(cues) or 1 < len(set(names)) <= 2 * len(names) / 3
