"""The frame of utterances that the scoring core takes, and that a test set keeps."""

import polars as pl

from typer_app.readers.schema import SCHEMA

# Beside `position`. readers.schema says what each holds.
UTTERANCE_COLUMNS = (
    "id",
    "reference",
    "other_references",
    "language",
    "speaker",
    "recording",
    "duration",
    "reference_language",
    "speaker_language",
    "turns",
    "elements",
    "audio",
    "start",
    "end",
    "ignored",
    "channel",
)


def as_utterances(frame: pl.DataFrame) -> pl.DataFrame:
    """Number the rows, and add as nulls the columns that they lack. Other columns stay."""
    absent = [name for name in UTTERANCE_COLUMNS if name not in frame]
    return frame.with_columns(
        *(pl.lit(None, SCHEMA[name]).alias(name) for name in absent),
        position=pl.int_range(pl.len(), dtype=pl.Int32),
    ).with_columns(pl.col("language").fill_null("und"))
