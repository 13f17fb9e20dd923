"""Kaldi's keyed files (`text`, `utt2spk`, `segments`…), alone or as a data folder."""

from dataclasses import replace
from pathlib import Path

import polars as pl

from typer_app.readers.files import File
from typer_app.readers.rows import (
    FILE,
    LINE,
    ReadContext,
    check_unique,
    numbered_lines,
    placed,
)
from typer_app.readers.schema import ATTRIBUTE_PREFIX, Transcripts
from typer_app.readers.tables.durations import seconds
from typer_app.readers.tables.text_table import TextTable
from typer_app.wording import counted

_KEYS = {"utt": "id", "spk": "speaker"}
_VALUES = {"spk": "speaker", "lang": "language", "dur": "duration"}
# Later files win, so utt2dur outranks the length of a segment.
_FOLDER_FILES = ("text", "segments", "utt2spk", "utt2lang", "utt2dur", "spk2gender", "wav.scp")
_KEY_AND_VALUE = r"^\s*(?<key>\S+)\s*(?<value>.*)"
_STARTS_WITH_ID = r"^\s*(?=\S*(?:[\d_]|\.(?:wav|flac|mp3)))[^\s,;|]+(?:\s|$)"
_NOT_A_PATH = r"\||:\d+$|^-?$"  # a command, a place in an archive, or standard input
_ASCII_SPACE = " \t\r\f\v"


def has_kaldi_name(file: File) -> bool:
    return file.name in _FOLDER_FILES or (file.name[:4] in ("utt2", "spk2") and not file.suffix)


def is_kaldi(file: File) -> bool:
    """Recognise lines that start with an audio file, or a token with a digit or underscore."""
    return has_kaldi_name(file) or file.mostly(_STARTS_WITH_ID, share=0.9)


def is_kaldi_folder(folder: Path) -> bool:
    return any((folder / name).is_file() for name in _FOLDER_FILES if name != "wav.scp")


def read_kaldi(file: File, context: ReadContext) -> Transcripts:
    """Read one keyed file, whose name says what its values are."""
    numbered = numbered_lines(file).filter(pl.col("text").str.contains(r"\S"))
    if numbered.is_empty():
        raise file.error("it is empty")
    cells = numbered["text"].str.extract_groups(_KEY_AND_VALUE).struct.unnest()
    cells = cells.with_columns(pl.col("value").str.strip_chars_end(_ASCII_SPACE))
    table = TextTable(cells, numbered[LINE], str(file.path), "kaldi")
    frame = _columns(file, table, context).with_columns(table.lines)
    return Transcripts(placed(frame, table.name), table.name, "kaldi", notes=file.notes)


def read_kaldi_folder(folder: File, context: ReadContext) -> Transcripts:
    """Read a data folder's files, joined by utterance, speaker or recording."""
    files = [replace(folder, path=folder.path / name) for name in _FOLDER_FILES]
    if context.side != "metadata" and not files[0].path.is_file():
        raise folder.error("this Kaldi data folder has no file called text", "Add the transcripts.")
    # The transcripts are read even as metadata, for their ids.
    if context.side == "metadata":
        context = replace(context, side="reference")
    first, *others = (read_kaldi(file, context) for file in files if file.path.is_file())
    frame, notes = first.frame, first.notes
    for other in others:
        if "audio" in other.frame and "recording" in frame:
            other = replace(other, frame=other.frame.rename({"id": "recording"}))
        key = other.frame.columns[0]
        check_unique(other.frame, key)
        if key in frame:
            values = other.frame.drop(FILE, LINE)
            frame = frame.drop(values.columns[1:], strict=False)
            frame = frame.join(values, on=key, how="left", maintain_order="left")
            notes += other.notes
            if absent := frame.join(values, on=key, how="anti").height:
                notes += (f"{other.name} lacks {counted(absent, 'utterance')}.",)
    return Transcripts(frame, str(folder.path), "kaldi", notes=notes)


def _columns(file: File, table: TextTable, context: ReadContext) -> pl.DataFrame:
    if file.name == "segments":
        return _segments(table)
    if file.name == "wav.scp":
        is_path = ~pl.col("value").str.contains(_NOT_A_PATH)
        return table.frame.select(id="key", audio=pl.when(is_path).then("value"))
    key, _, value = file.name.partition("2")
    if not has_kaldi_name(file) or file.name == "text":
        if context.side == "metadata":
            raise file.error(
                "it has no header to say what it holds",
                "Add one, or name the file as Kaldi does: utt2spk, utt2lang, utt2dur, utt2accent…",
            )
        return table.frame.rename({"key": "id", "value": context.text_role})
    if file.name == "spk2utt":
        raise file.error("it lists utterances by speaker", "Give utt2spk instead.")
    values = seconds(table, "value") if value == "dur" else table.frame["value"].replace("", None)
    role = _VALUES.get(value, ATTRIBUTE_PREFIX + value.lower())
    if role == _KEYS[key]:
        raise file.error("it maps speakers to speakers", "Give utt2spk instead.")
    return pl.DataFrame({_KEYS[key]: table.frame["key"], role: values})


def _segments(table: TextTable) -> pl.DataFrame:
    parts = pl.col("value").str.extract_all("[^[:space:]]+").list
    start, end = (parts.get(i, null_on_oob=True).cast(pl.Float64, strict=False) for i in (1, 2))
    to_the_end = end == -1
    usable = (start.is_finite() & end.is_finite() & ((end >= start) | to_the_end)).fill_null(False)
    for row in table.frame.select(~usable).to_series().arg_true():
        remedy = "Write each line as: utterance recording start end"
        raise table.error(row, "this is not a segment, or it ends before it starts", remedy)
    duration = pl.when(~to_the_end).then((end - start).round(6))
    return table.frame.select(
        id="key",
        recording=parts.first(),
        duration=duration,
        start=start,
        end=pl.when(~to_the_end).then(end),
    )
