"""Match a listener's sheet against a system's transcripts."""

from pathlib import Path

import polars as pl

from typer_app.languages import canonical_language
from typer_app.measures.elements.spot_check import check_spots, transcripts_by_call
from typer_app.readers import read
from typer_app.readers.shape import ReadOptions
from typer_app.readers.spot_sheet import read_sheet, write_empty_sheet
from typer_app.text.normalizer import Normalizer


def write_template(sheet: Path, transcripts: list[Path | pl.DataFrame]) -> None:
    frame = read(transcripts, "run", ReadOptions()).frame if transcripts else None
    if frame is not None and {"id", "recording"} <= set(frame.columns):
        frame = frame.with_columns(id=pl.coalesce("recording", "id"))
    write_empty_sheet(sheet, [] if frame is None else transcripts_by_call(frame)["id"])


def match_sheet(
    sheet: Path,
    transcripts: list[Path | pl.DataFrame],
    options: ReadOptions,
    normalizer: Normalizer,
    language: str | None,
) -> pl.DataFrame:
    listed = read_sheet(sheet, ReadOptions(encoding=options.encoding))
    heard = read(transcripts, "run", options).frame
    return check_spots(listed, heard, normalizer, canonical_language(language or "und"))
