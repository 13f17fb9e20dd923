"""Match a listener's sheet against a system's transcripts."""

from pathlib import Path

import polars as pl

from typer_app.errors import ScorecardError
from typer_app.languages import canonical_language
from typer_app.measures.elements.spot_check import check_spots
from typer_app.readers import read
from typer_app.readers.error_text import is_printed_error
from typer_app.readers.ids import with_ids_of
from typer_app.readers.schema import ReadOptions, Transcripts
from typer_app.readers.sheets import read_spot_sheet, write_spot_sheet
from typer_app.text.normalizer import Normalizer
from typer_app.wording import listed


def write_template(sheet: Path, transcripts: list[Path | pl.DataFrame]) -> None:
    """Write an empty sheet with a row for each call that has a transcript."""
    frame = read(transcripts, "run", ReadOptions()).frame if transcripts else None
    if frame is not None and {"id", "recording"} <= set(frame.columns):
        frame = frame.with_columns(id=pl.coalesce("recording", "id"))
    write_spot_sheet(sheet, [] if frame is None else transcripts_by_call(frame)["id"])


def match_sheet(
    sheet: Path,
    transcripts: list[Path | pl.DataFrame],
    options: ReadOptions,
    normalizer: Normalizer,
    language: str | None,
) -> pl.DataFrame:
    """Look for each element of a filled-in sheet in the transcript of its call."""
    rows = read_spot_sheet(sheet, ReadOptions(encoding=options.encoding))
    hypotheses = read(transcripts, "run", options).frame
    # A service's error holds no element, and must not be quoted as the nearest words.
    text = pl.col("hypothesis")
    hypotheses = hypotheses.with_columns(
        hypothesis=pl.when(is_printed_error(text)).then(pl.lit("")).otherwise(text)
    )
    return check_spots(
        with_transcripts(rows, hypotheses, canonical_language(language or "und")), normalizer
    )


def with_transcripts(sheet: pl.DataFrame, transcripts: pl.DataFrame, language: str) -> pl.DataFrame:
    """Join each row to its call's transcript. A call is an `id`, or a whole `recording`."""
    calls = transcripts_by_call(transcripts)
    sheet = sheet.with_columns(pl.col("call").replace(_call_ids(sheet, calls["id"])))
    return sheet.join(calls, left_on="call", right_on="id", maintain_order="left").with_columns(
        language=pl.coalesce("language", "transcript_language", pl.lit(language))
    )


def transcripts_by_call(transcripts: pl.DataFrame) -> pl.DataFrame:
    """Give id, hypothesis and transcript_language: each recording whole, then each utterance."""
    keys = [key for key in ("recording", "id") if key in transcripts.columns]
    if not keys:
        raise ScorecardError(
            "the transcripts do not say which call each belongs to",
            "Give them an id column, or name it with --column id=HEADER.",
        )
    stated = pl.col("language") if "language" in transcripts.columns else pl.lit(None, pl.String)
    rows = transcripts.with_columns(language=stated.replace("und", None)).drop_nulls("hypothesis")
    parts = [
        rows.group_by(pl.col(key).alias("call"), maintain_order=True).agg(
            pl.col("hypothesis").str.join("\n"),
            transcript_language=pl.col("language").drop_nulls().first(),
        )
        for key in keys
    ]
    calls = pl.concat(parts).drop_nulls("call").rename({"call": "id"})
    return calls.unique("id", keep="first", maintain_order=True)


def _call_ids(sheet: pl.DataFrame, ids: pl.Series) -> dict[str, str]:
    """Find each call's id among the transcripts, one by one since spellings may vary."""
    matched = {
        call: with_ids_of(Transcripts(pl.DataFrame({"id": [call]}), "", ""), ids).frame.item()
        for call in sheet["call"].unique(maintain_order=True)
    }
    if absent := [call for call, match in matched.items() if match not in ids]:
        line = sheet.filter(call=absent[0])["line"][0]
        raise ScorecardError(
            f"there is no transcript for {listed(absent)} (line {line} of the sheet)",
            f"The transcripts are {listed(ids.head(6).to_list(), 5)}. Correct the name, add the "
            "transcript (an empty one if the system gave nothing), or remove the call's rows.",
        )
    return matched
