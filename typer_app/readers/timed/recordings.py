"""A service's response as rows: one for the recording, or one for each of its channels."""

import json
import re
from collections.abc import Sequence

from typer_app.readers.files import File
from typer_app.readers.rows import CHANNEL_NAME, PIECES, ReadContext, Rows, RowValues
from typer_app.readers.timed.same_speech import COUNTED_ONCE, without_copies
from typer_app.readers.timed.segments import Segment, Track, joined, mixed, pieces_of
from typer_app.wording import listed


def recording_rows(file: File, context: ReadContext, tracks: Sequence[Track]) -> Rows:
    """Give a row for each channel, from 1, unless `--column` takes one or joins several."""
    channels = {str(number): pieces_of(track) for number, track in enumerate(tracks, 1)}
    names = {str(number): track.name for number, track in enumerate(tracks, 1)}
    choice = context.options.columns.get(context.text_role, "")
    numbers = {name: number for number, name in names.items() if name}
    chosen = [numbers.get(part, part) for part in choice.split("+")]
    is_chosen = all(re.fullmatch(r"\d", number) for number in chosen)
    if is_chosen and not set(chosen) <= channels.keys():
        raise file.error(f"it has no channel {choice}", f"Its channels are {listed([*channels])}.")
    wanted = {number: channels[number] for number in chosen} if is_chosen else channels
    channels = without_copies(wanted)
    notes = (COUNTED_ONCE,) if len(channels) < len(wanted) else ()
    languages = (track.language for track in tracks if isinstance(track.language, str))
    row: RowValues = {"id": file.label, "detected_language": next(filter(None, languages), None)}
    if len(channels) > 1 and context.side == "run" and not is_chosen:
        rows = [
            row
            | {"id": f"{file.label}_{number}", "recording": file.label, "channel": number}
            | {CHANNEL_NAME: names[number]}
            | _whole(pieces, context)
            for number, pieces in channels.items()
        ]
        return Rows(rows, notes)
    row |= _whole(mixed(channels), context)
    return Rows([row], notes, {context.text_role: choice} if is_chosen else {})


def _whole(pieces: Sequence[Segment], context: ReadContext) -> RowValues:
    text, turns = joined(pieces)
    if context.side == "run":
        return {"hypothesis": text, "hypothesis_turns": turns, PIECES: json.dumps(pieces)}
    return {"reference": text, "turns": turns if turns and turns[0]["speaker"] else None}
