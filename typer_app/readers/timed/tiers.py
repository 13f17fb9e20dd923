"""Tiers of timed annotations, some of which are speech."""

import re
import shlex
from collections.abc import Mapping, Sequence

from typer_app.readers.files import File
from typer_app.readers.rows import ReadContext, Rows
from typer_app.readers.timed.segments import Segment, segment_rows, take_turns
from typer_app.wording import listed

Tiers = Mapping[str, Sequence[Segment]]

_NOT_SPEECH = re.compile(
    r"(?i)phon|syll|morph|transl|traduc|gloss|comment|noise|event|gesture"
    r"|(?<![a-z])(?:notes?|ref|ft|ge|mb|ps|pos|ipa|tones?|speakers|lang(?:uage)?)(?![a-z])"
)
_TRANSCRIPT = re.compile(r"(?i)transcri|text|utter|sentence|phrase|ortho|(?<![a-z])tx(?![a-z])")


def tier_rows(file: File, context: ReadContext, tiers: Tiers, are_speakers: bool = True) -> Rows:
    """Give the segments of the tiers that were chosen, or else of those that hold the speech."""
    tiers = {name: parts for name, parts in tiers.items() if any(p.text.strip() for p in parts)}
    choice = context.options.columns.get(context.text_role, "")
    parts = [choice] if choice in tiers else choice.split("+")
    chosen = [name for name in parts if name in tiers]
    if chosen and len(chosen) < len(parts):
        cause = f"it does not have words on each of the tiers {listed(parts)}"
        raise file.error(cause, f"It has them on {listed(list(tiers))}.")
    names = chosen or _speech(file, context, tiers)
    segments = [
        part._replace(
            text=" ".join(part.text.split()),
            speaker=part.speaker or (name if are_speakers and len(names) > 1 else None),
        )
        for name in names
        for part in tiers[name]
    ]
    left = [name for name in tiers if name not in names]
    note = f"Read the tiers {listed(names)} and left {listed(left)}."
    mapping = {context.text_role: choice} if chosen else {}
    return Rows(segment_rows(file, context, segments), (note,) if left else (), mapping)


def _speech(file: File, context: ReadContext, tiers: Tiers) -> list[str]:
    """Choose the tiers that hold the speech, and refuse where that is not clear."""
    likely = [name for name in tiers if not _NOT_SPEECH.search(name)] or list(tiers)
    for names in (likely, [name for name in likely if _TRANSCRIPT.search(name)]):
        if not tiers or (names and take_turns([tiers[name] for name in names])):
            return names
    option = f"--column {context.text_role}="
    raise file.error(
        f"the speech could be on any of the tiers {listed(likely)}",
        f"Name the tier, as in {option}{shlex.quote(likely[0])}, or one for each speaker, as in "
        f"{option}{shlex.quote('+'.join(likely[:2]))}.",
    )
