"""The formats by name, and the reading of a file or folder in one of them."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import polars as pl

from typer_app.readers.files import File
from typer_app.readers.folders import files_in
from typer_app.readers.recognition import evident_format, likely_format
from typer_app.readers.rows import text_role
from typer_app.readers.scored.fstalign import read_fstalign
from typer_app.readers.scored.per_utt import read_per_utt
from typer_app.readers.scored.pra import read_pra
from typer_app.readers.scored.sgml import read_sgml
from typer_app.readers.scored.speechbrain import read_speechbrain
from typer_app.readers.shape import ReadOptions, Side, Transcripts
from typer_app.readers.tables.loading import TABLE_FORMATS, load_table, wanted_headers
from typer_app.readers.tables.roles import SPELLINGS, source_from_table
from typer_app.readers.timed.ctm import read_ctm
from typer_app.readers.timed.stm import read_stm
from typer_app.readers.timed.whisper import read_whisper
from typer_app.readers.toolkits import common_voice, kaldi, nemo
from typer_app.readers.toolkits.icefall import read_icefall
from typer_app.readers.toolkits.lhotse import read_lhotse
from typer_app.readers.toolkits.nlp import read_nlp
from typer_app.readers.toolkits.plain_text import read_lines, read_text
from typer_app.readers.toolkits.trn import read_trn

_READERS: dict[str, Callable[[File, Side], Transcripts]] = {
    "lines": read_lines,
    "text": read_text,
    "kaldi": kaldi.read_kaldi,
    "trn": read_trn,
    "stm": read_stm,
    "ctm": read_ctm,
    "icefall": read_icefall,
    "whisper": read_whisper,
    "nlp": read_nlp,
    "sgml": read_sgml,
    "pra": read_pra,
    "per-utt": read_per_utt,
    "speechbrain": read_speechbrain,
    "fstalign": read_fstalign,
}
FORMATS = (*TABLE_FORMATS, "nemo", "common-voice", "lhotse", *_READERS)

_FEWEST_TELLING_LINES = 3


def read_path(path: Path, side: Side, told: str, options: ReadOptions) -> list[Transcripts]:
    """`told` is the format that the user named for the run's sources, if any."""
    file = File(path, options.encoding)
    if not file.is_folder:
        return [_read_file(file, side, told, options, in_folder=False)]
    if kaldi.is_kaldi_folder(path) and (side != "run" or told in ("", "kaldi")):
        return [kaldi.read_kaldi_folder(file, side)]
    members, notes = files_in(file, told if side == "run" else "")
    sources = []
    for member in members:
        source = _read_file(member, side, told, options, in_folder=True)
        frame, subfolder = source.frame, member.path.parent.relative_to(path)
        if source.format in ("text", "whisper") and subfolder.parts:
            frame = frame.with_columns(id=f"{subfolder.as_posix()}/" + pl.col("id"))
        sources.append(replace(source, frame=frame, name=str(path), notes=notes + source.notes))
    return sources


def _format_of(file: File, side: Side, told: str, options: ReadOptions, in_folder: bool) -> str:
    if told and side == "run":
        return told
    one_of_many = in_folder and file.suffix == ".txt"
    if one_of_many and sum(map(bool, file.head)) < _FEWEST_TELLING_LINES:
        return "text"
    if name := evident_format(file, wanted_headers(SPELLINGS, options)):
        return name
    numbered = {role for role, header in options.columns.items() if header.isdecimal()}
    name = likely_format(
        file, bool(numbered) if side == "metadata" else text_role(side) in numbered
    )
    # Content cannot always tell these apart, so a reference follows what its run was said to be.
    if told in ("lines", "kaldi") and side == "reference" and name != "csv":
        return told
    return "text" if name == "lines" and (one_of_many or told == "text") else name


def _read_file(
    file: File, side: Side, told: str, options: ReadOptions, in_folder: bool
) -> Transcripts:
    name = _format_of(file, side, told, options, in_folder)
    if name in _READERS:
        return _READERS[name](file, side)
    if name == "lhotse":
        return read_lhotse(file, side, options.columns)
    is_told = bool(told) and side == "run"
    wanted = wanted_headers(SPELLINGS, options)
    table = load_table(file, {"nemo": "jsonl", "common-voice": "tsv"}.get(name, name), wanted)
    if name == "nemo" or (not is_told and nemo.is_nemo(table)):
        table = nemo.as_nemo(table)
    elif name == "common-voice" or (not is_told and common_voice.is_common_voice(table)):
        table = common_voice.as_common_voice(table, file)
    return source_from_table(table, side, options.columns)
