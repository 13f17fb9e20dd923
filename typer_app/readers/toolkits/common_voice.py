"""Common Voice's TSV files, of read and of spontaneous speech."""

from dataclasses import replace
from pathlib import Path

import polars as pl

from typer_app.readers.files import File
from typer_app.readers.headers import ExpectedHeaders
from typer_app.readers.tables.delimited import read_delimited
from typer_app.readers.tables.text_table import TextTable

_CLIPS = ("path", "audio_file")
_DURATIONS = ExpectedHeaders(("clip", "duration[ms]"))


def is_common_voice(table: TextTable) -> bool:
    return table.format == "tsv" and "client_id" in table.frame and bool(table.find(_CLIPS))


def as_common_voice(table: TextTable) -> TextTable:
    """Key the rows by their clips, and add the durations from the file beside them."""
    # The clip's name is the id, since that is what a recognizer's output is named after.
    frame = table.frame.drop("audio_id", "sentence_id", "prompt_id", strict=False)
    beside = File(Path(table.name).with_name("clip_durations.tsv"))
    if "path" in frame and beside.path.is_file():
        durations = read_delimited(beside, _DURATIONS)
        clip, length = (durations.find([name]) for name in _DURATIONS.names)
        if not (clip and length):
            raise beside.error("it lacks the column clip or duration[ms]", "Fix or remove it.")
        lengths = durations.frame.select(path=pl.col(clip), duration_ms=pl.col(length))
        frame = frame.join(lengths.unique("path"), on="path", how="left", maintain_order="left")
    return replace(table, frame=frame, format="common-voice")
