"""ASS and SSA subtitles. Their styles are like tiers: some hold signs or a translation."""

import re
import warnings

from typer_app.readers.files import File
from typer_app.readers.rows import ReadContext, Rows
from typer_app.readers.timed.cue_speakers import with_speakers
from typer_app.readers.timed.segments import Segment, segment
from typer_app.readers.timed.tiers import tier_rows

_DIALOGUE = r"\s*Dialogue: *(?:Marked=)?\d+, *\d+:\d\d:\d\d"
_WHOLE_DIALOGUE = re.compile(rf"{_DIALOGUE}(?:[^,]*,){{8}}")
_ON_SCREEN = re.compile(r"(?i)(?<![a-z])(?:signs?|titles?|credits?)(?![a-z])")
_REMEDY = "Save it again from a subtitle editor, as ASS or SRT."


def is_ass(file: File) -> bool:
    return file.suffix in (".ass", ".ssa") or file.has_line(rf"\[Script Info\]|{_DIALOGUE}")


def read_ass(file: File, context: ReadContext) -> Rows:
    import pysubs2

    if "[Events]" not in file.text():
        raise file.error("it has no [Events], which hold the subtitles", _REMEDY)
    for number, line in file.filled_lines():
        if line.lstrip().startswith("Dialogue:") and not _WHOLE_DIALOGUE.match(line):
            raise file.error("this subtitle lacks some of its ten fields", _REMEDY, number)
    try:
        with warnings.catch_warnings(action="ignore"):  # about styling, which is not read
            events = pysubs2.SSAFile.from_string(file.text(), format_="ass").events
    except (pysubs2.exceptions.Pysubs2Error, LookupError, TypeError, ValueError):
        raise file.error("it is not a readable ASS file", _REMEDY) from None
    styles: dict[str, list[Segment]] = {}
    for event in events:
        if event.is_text and not _ON_SCREEN.search(event.style):
            cue = segment(event.plaintext, event.start, event.end, event.name.strip(), 1000)
            styles.setdefault(event.style, []).append(cue)
    # An outline or a shadow is the same line again, on another layer.
    tiers = {style: with_speakers(list(dict.fromkeys(cues))) for style, cues in styles.items()}
    return tier_rows(file, context, tiers, are_speakers=False)
