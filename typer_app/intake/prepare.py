"""Turn what the readers paired into the rows that are scored."""

from dataclasses import replace

import polars as pl

from typer_app.align.split_recording import share_out
from typer_app.intake import attributes
from typer_app.intake.failed_requests import without_error_text, without_failed_recordings
from typer_app.intake.forgotten import Digests, check_recordings, is_forgotten
from typer_app.intake.request import Request
from typer_app.intake.two_scripts import notes_on_scripts
from typer_app.languages import canonical_language
from typer_app.readers import Paired
from typer_app.readers.elements import mark_elements
from typer_app.scoring.options import ScoringOptions
from typer_app.store.test_sets import TestSet
from typer_app.wording import counted


def prepared(
    paired: Paired,
    request: Request,
    options: ScoringOptions,
    stored: TestSet | None,
    digests: Digests,
) -> Paired:
    """Mark elements, cut whole recordings into segments, and drop what must not be stored."""
    source = mark_elements(paired.source, request.elements, request.read_options)
    frame, notes = source.frame, list(source.notes)
    notes += notes_on_scripts(frame, options)
    if request.language:
        stated = pl.col("language").replace("und", None) if "language" in frame else pl.lit(None)
        frame = frame.with_columns(
            language=pl.coalesce(stated, pl.lit(canonical_language(request.language)))
        )
    forgotten = is_forgotten(frame, digests)
    if paired.by_recording:
        check_recordings(paired, forgotten, digests)
    if not request.is_human:
        frame = without_error_text(frame)
        if paired.recordings is not None:
            frame, recordings = without_failed_recordings(frame, paired.recordings)
            paired = replace(paired, recordings=recordings)
    if paired.recordings is not None:
        # First, so that a forgotten speaker's part of a recording goes with their segments.
        frame = _shared_out(frame, paired.recordings, options, stored)
    if dropped := int(forgotten.sum()):
        frame = frame.filter(~forgotten)
        notes.append(f"Left out {counted(dropped, 'utterance')} of a forgotten speaker.")
    if not attributes.RENAMED.keys().isdisjoint(frame.columns):
        frame = frame.rename(attributes.RENAMED)
        notes.append("The attribute 'duration' is kept as 'duration column', beside the buckets.")
    if request.is_human:
        is_blank = pl.col("hypothesis").str.strip_chars() == ""
        is_blank &= pl.col("reference").str.strip_chars() != ""
        if paired.recordings is None and (blank := frame.filter(is_blank).height):
            rows = counted(blank, "blank row is", "blank rows are")
            notes.append(f"{rows} taken as not transcribed.")
            frame = frame.with_columns(pl.when(~is_blank).then("hypothesis"))
    return replace(paired, source=replace(source, frame=frame, notes=tuple(notes)))


def _shared_out(
    frame: pl.DataFrame, recordings: pl.DataFrame, options: ScoringOptions, stored: TestSet | None
) -> pl.DataFrame:
    """Share each recording's words among its segments, in the languages that they are scored in."""
    rows = frame if "language" in frame else frame.with_columns(language=pl.lit("und"))
    if stored and "language" not in frame:
        rows = rows.update(stored.utterances.select("id", "language"), "id", maintain_order="left")
    shared = share_out(
        rows.with_columns(pl.col("language").fill_null("und")),
        recordings,
        options.normalizer,
        aligner=options.aligner,
        optional_words=options.optional_words,
    )
    return frame.with_columns(shared.select("hypothesis", pl.col("^hypothesis_turns$")))
