"""NeMo manifests, and the Open ASR Leaderboard's results, which extend them."""

from dataclasses import replace

import polars as pl

from typer_app.readers.rows import LINE
from typer_app.readers.tables.durations import seconds
from typer_app.readers.tables.header_names import SPELLINGS
from typer_app.readers.tables.text_table import TextTable
from typer_app.wording import counted

_PATHS = ("audio_filepath", "audio_filename")
# Figures of one run, which say nothing of the utterance.
_SCORES = ("wer", "cer", "tokens", "ins_rate", "del_rate", "sub_rate", "time")


def is_nemo(table: TextTable) -> bool:
    return table.format in ("jsonl", "json") and table.find(_PATHS) is not None


def as_nemo(table: TextTable) -> TextTable:
    """Drop a manifest's scores, and work out its times and ids."""
    taken = table.frame.get_column("time", default=None)  # by the Leaderboard's systems
    table = replace(table, frame=table.frame.drop(_SCORES, strict=False), format="nemo")
    if {"parent_id", "chunk_index", "text", "pred_text"} <= set(table.frame.columns):
        return _with_chunks_joined(table)
    path = table.find(_PATHS)
    if taken is not None:
        table = table.with_roles(latency=taken.cast(pl.Float64, strict=False))
    if "offset" in table.frame:
        table = _with_times(table)
    if path and path == table.find(SPELLINGS["id"]) and "offset" in table.frame:
        return _keyed_by_offset(table, path)
    return table


def _with_times(table: TextTable) -> TextTable:
    start = seconds(table, "offset")
    end = start + seconds(table, "duration") if "duration" in table.frame else None
    return table.with_roles(start=start, end=None if end is None else end.round(6))


def _keyed_by_offset(table: TextTable, path: str) -> TextTable:
    """Give a file's later utterances ids such as `call.wav@12.5`. Its first is just `call.wav`."""
    offset = pl.lit(seconds(table, "offset"))
    later = pl.format("{}@{}", pl.col(path), offset)
    frame = table.frame.with_columns(id=pl.when(offset > 0).then(later).otherwise(path))
    frame, table = frame.drop("offset"), table.with_roles(audio=table.cells(path))
    is_recording = frame[path].is_duplicated().any() and not table.find(SPELLINGS["recording"])
    frame = frame.rename({path: "recording"}) if is_recording else frame.drop(path)
    return replace(table, frame=frame)


def _with_chunks_joined(table: TextTable) -> TextTable:
    """Join the pieces of a long recording, each of which repeats its whole reference."""
    if table.frame["parent_id"].is_null().all():
        return table
    index = table.frame["chunk_index"].cast(pl.Int64, strict=False)
    frame = table.frame.with_columns(table.lines.alias(LINE), chunk_index=index)
    unusable = (
        pl.any_horizontal(pl.col("parent_id", "chunk_index").is_null())
        | ~pl.struct("parent_id", "chunk_index").is_first_distinct()
        | pl.col("text").ne_missing(pl.col("text").first().over("parent_id"))
    )
    for row in frame.select(unusable).to_series().arg_true():
        raise table.error(
            row,
            "the row is not a further piece of a recording",
            "Give each a parent_id, its own chunk_index and the whole recording's text.",
        )
    joined = pl.col("pred_text").sort_by("chunk_index").str.join(" ")
    frame = frame.with_columns(id="parent_id", pred_text=joined.over("parent_id"))
    if "duration" in frame:
        lengths = pl.col("duration")
        total = pl.when(lengths.null_count() == 0).then(lengths.sum()).over("parent_id")
        frame = frame.with_columns(duration=seconds(table, "duration"))
        frame = frame.with_columns(duration=total.cast(pl.String))
    whole = frame.filter(pl.col("id").is_first_distinct())
    note = (
        f"{table.name}: joined {frame.height:,} pieces into {counted(whole.height, 'recording')}."
    )
    columns = whole.drop("parent_id", "chunk_index", LINE, *_PATHS, strict=False)
    return replace(table, frame=columns, lines=whole[LINE], files=None, notes=(*table.notes, note))
