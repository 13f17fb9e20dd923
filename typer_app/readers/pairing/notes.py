"""Notes on a run that can be scored, but may not be what its maker meant."""

from collections.abc import Iterator

import polars as pl

from typer_app.readers.schema import ATTRIBUTE_PREFIX, Trait, Transcripts
from typer_app.speakers import ROLE_LABEL, names_nobody
from typer_app.wording import counted, listed, quoted

_MISSING = ["NA", "N/A", "n/a", "#N/A", "NaN", "nan", "null", "NULL", "None", "<NA>"]
_MOST_LABELS = 200  # a column with more values than this in its first rows is free text
_SLOWEST_SPEECH = 30  # seconds a word
_FEWEST_NAMES = 5
_SAMPLE_ROWS = 1_000


def run_notes(source: Transcripts) -> Iterator[str]:
    """Yield a note on each sign that the run was not read as its maker meant."""
    frame = source.frame
    if Trait.PLAIN_LINES in source.traits and _start_with_names(frame):
        yield "Every line starts with a word of its own. If those are ids, add --format kaldi."
    if frame["hypothesis"].equals(frame["reference"]):
        yield "Every hypothesis equals its reference. Check that the right column was read."
    if count := int((frame["reference"] == "").sum()):
        empty = counted(count, "utterance")
        yield f"The reference is empty for {empty}, so any words opposite count as insertions."
    if count := int(frame["hypothesis"].is_in(_MISSING).sum()):
        yield (
            f"For {counted(count, 'utterance')}, the hypothesis is a word such as NA, which is "
            "scored as speech. If it stands for no output, leave the cell empty."
        )
    if "duration" in frame:
        yield from _about_durations(frame.head(_SAMPLE_ROWS))
    if "speaker" in frame:
        yield from _about_speakers(frame)
    for column in frame:
        if column.name == "recording" or column.name.startswith(ATTRIBUTE_PREFIX):
            yield from about_spellings(column)


def _start_with_names(frame: pl.DataFrame) -> bool:
    ref, hyp = (frame[role].str.extract(r"(\S+)") for role in ("reference", "hypothesis"))
    return ref.n_unique() == len(ref) >= _FEWEST_NAMES and ref.sort().equals(hyp.sort())


def _about_durations(rows: pl.DataFrame) -> Iterator[str]:
    words = pl.col("reference").str.count_matches(r"\S+")
    if rows.select((pl.col("duration") / words).median() > _SLOWEST_SPEECH).item():
        yield (
            "The durations were read as seconds and are long for so few words. If they are "
            "milliseconds, call the column duration_ms."
        )


def _about_speakers(frame: pl.DataFrame) -> Iterator[str]:
    labels = frame["speaker"]
    nobody = [label for label in labels.drop_nulls().unique() if names_nobody(label)]
    count = labels.null_count() + int(labels.is_in(nobody).sum())
    if "turns" not in frame and 0 < count < frame.height:
        yield f"No speaker is given for {counted(count, 'utterance')}, though others have one."
    if "recording" in frame:
        calls = frame.group_by("speaker").agg(pl.col("recording").n_unique())
        parts = calls.filter(pl.col("recording") > 1, pl.col("speaker").str.contains(ROLE_LABEL))
        if parts.height:
            yield (
                f"The speaker {quoted(parts['speaker'].sort()[0])} counts as one person in every "
                "recording. Give each person a label, or go by recordings with --column speaker=-."
            )


def about_spellings(column: pl.Series) -> Iterator[str]:
    """Yield a note if a column's labels differ only by case."""
    if column.head(_SAMPLE_ROWS).n_unique() > _MOST_LABELS:
        return
    labels = column.unique().drop_nulls().sort()
    lowered = labels.str.to_lowercase()
    if (twice := lowered.filter(lowered.is_duplicated())).len():
        alike = labels.filter(lowered == twice[0]).to_list()
        name = column.name.removeprefix(ATTRIBUTE_PREFIX)
        yield f"In the column {name}, {listed(alike)} differ only by case and are counted apart."
