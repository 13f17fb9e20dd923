"""Side tables about utterances, recordings or speakers."""

from dataclasses import replace

from typer_app.errors import ScorecardError
from typer_app.readers.headers import column_option
from typer_app.readers.ids import count_alike, with_ids_of
from typer_app.readers.pairing.by_row import by_position, in_order_of, overlaid, unmatched
from typer_app.readers.rows import FILE, check_unique, noted
from typer_app.readers.schema import ATTRIBUTE_PREFIX, Transcripts
from typer_app.wording import counted, quoted

_KEYS = ("id", "recording", "speaker")


def with_metadata(paired: Transcripts, table: Transcripts) -> Transcripts:
    """Add a side table's columns, joined by id, recording, speaker or else position."""
    if _lists_recordings(table, paired):
        table = replace(table, frame=table.frame.rename({"id": "recording"}))
    key = next((key for key in _KEYS if key in paired.frame and key in table.frame), "")
    if "id" in table.frame and key != "id":
        cause = "its rows have ids, but the utterances have none to match them by"
        raise ScorecardError(cause, "Name their id with --column id=HEADER.", path=table.name)
    if key:
        table = table if key == "speaker" else with_ids_of(table, paired.frame[key], key)
        check_unique(table.frame, key)
        unmatched(table, paired, key)
        rows = in_order_of(paired, table, key)
    else:
        _check_no_likely_key(table, paired)
        rows = by_position(paired, table)
        table = noted(table, f"{table.name} has no ids, so it was paired row by row.")
    if absent := rows[FILE].null_count():
        table = noted(table, f"{table.name} has no row for {counted(absent, 'utterance')}.")
    if key == "recording" and rows[key].is_duplicated().any():
        rows = rows.drop("duration", "start", "end", "latency", strict=False)  # of the whole
    frame, notes = overlaid(paired.frame, replace(table, frame=rows))
    return noted(replace(paired, frame=frame), *table.notes, *notes)


def _lists_recordings(table: Transcripts, paired: Transcripts) -> bool:
    """Tell whether the table's ids are not those of the utterances, but of their recordings."""
    side, utterances = table.frame, paired.frame
    if "id" not in side or "recording" in side or "recording" not in utterances:
        return False
    as_ids = count_alike(side["id"], utterances["id"]) if "id" in utterances else 0
    return count_alike(side["id"], utterances["recording"]) > as_ids


def _check_no_likely_key(table: Transcripts, paired: Transcripts) -> None:
    """Refuse to pair by position a table in which some column seems to hold a key."""
    for key in (key for key in _KEYS if key in paired.frame):
        keys = paired.frame[key]
        for column in table.frame:
            if not column.name.startswith(ATTRIBUTE_PREFIX) or column.equals(keys):
                continue
            is_key = column.n_unique() == len(column)
            if is_key and 2 * count_alike(column, keys) > min(len(column), keys.n_unique()):
                header = column.name.removeprefix(ATTRIBUTE_PREFIX)
                raise ScorecardError(
                    f"it has no id, recording or speaker to join by, but its column "
                    f"{quoted(header)} seems to hold the {key}s",
                    f"Join by it with {column_option(key, [header])}.",
                    path=table.name,
                )
