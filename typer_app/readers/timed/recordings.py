"""A service's response as rows: one for the recording, or one for each of its channels."""

import json
import re
from collections.abc import Sequence

from rapidfuzz.distance import Levenshtein

from typer_app.readers.files import File
from typer_app.readers.rows import CHANNEL_NAME, PIECES, ReadContext, Rows, RowValues
from typer_app.readers.timed.segments import Segment, Track, joined, mixed, pieces_of
from typer_app.wording import listed

# A letter of Thai, Lao, Burmese, Khmer, Japanese or Chinese, or else a word.
_WORD = re.compile(r"[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u9fff]|\w+")
# One sound is heard a little differently on each channel. Two people share few words at one time.
_SAME_SPEECH = 0.6  # of the words
_SAME_TIME = 0.5  # seconds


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
    channels = _without_copies(wanted)
    note = "Where two channels hold the same speech, it counts once."
    notes = (note,) if len(channels) < len(wanted) else ()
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


def _without_copies(channels: dict[str, list[Segment]]) -> dict[str, list[Segment]]:
    """Keep the first of the channels that hold the same speech, as those of plain stereo do."""
    kept: dict[str, list[Segment]] = {}
    for number, pieces in channels.items():
        if not any(_are_same_speech(pieces, earlier) for earlier in kept.values()):
            kept[number] = pieces
    return kept


def _are_same_speech(first: Sequence[Segment], second: Sequence[Segment]) -> bool:
    ours, theirs = (
        [piece._replace(text=word) for piece in side for word in _WORD.findall(piece.text.lower())]
        for side in (first, second)
    )
    steps = Levenshtein.opcodes([word.text for word in ours], [word.text for word in theirs])
    shared = sum(
        _are_at_once(ours[block.a + at], theirs[block.b + at])
        for block in steps.as_matching_blocks()
        for at in range(block.size)
    )
    return shared > _SAME_SPEECH * max(len(ours), len(theirs))


def _are_at_once(first: Segment, second: Segment) -> bool:
    if first.start is None or first.end is None or second.start is None or second.end is None:
        return True
    starts_together = abs(first.start - second.start) <= _SAME_TIME
    return starts_together or max(first.start, second.start) < min(first.end, second.end)


def _whole(pieces: Sequence[Segment], context: ReadContext) -> RowValues:
    text, turns = joined(pieces)
    if context.side == "run":
        return {"hypothesis": text, "hypothesis_turns": turns, PIECES: json.dumps(pieces)}
    return {"reference": text, "turns": turns if turns and turns[0]["speaker"] else None}
