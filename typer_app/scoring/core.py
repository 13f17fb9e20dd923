"""The scoring core: a frame of references and hypotheses in, a frame for each measure out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

import polars as pl

from typer_app.align.closest_reference import with_closest
from typer_app.align.imported import keep_alignment
from typer_app.align.run import align
from typer_app.errors import ScorecardError
from typer_app.measures.base import AlignedRun, Measure
from typer_app.parallel import thread_pool
from typer_app.readers.schema import Progress
from typer_app.scoring.languages import describe_languages
from typer_app.scoring.options import ScoringOptions
from typer_app.scoring.spelling_warning import form_warnings
from typer_app.text.repairs import repairs
from typer_app.text.speaker_labels import without_labels
from typer_app.text.warning_record import TextWarning
from typer_app.text.warnings import text_warnings

_SLICE_COLUMNS = {
    "audio": "language",
    "reference": "reference_language",
    "speaker": "speaker_language",
}


@dataclass(frozen=True)
class ScoredRun:
    """One run's counts under one set of options. It holds no rates: those are divided in SQL."""

    options: ScoringOptions
    tables: Mapping[str, pl.DataFrame]  # by each measure's table name
    languages: pl.DataFrame  # each language's name, script, word unit and primary metric
    missing: int  # utterances without a hypothesis
    empty: int  # utterances with a blank one, apart from failed requests
    warnings: list[TextWarning]


def no_progress(stage: str, done: int, total: int | None) -> None:
    """Report nothing."""


def score_run(
    utterances: pl.DataFrame,
    options: ScoringOptions,
    measures: Sequence[Measure],
    *,
    skips_missing: bool = False,
    progress: Progress = no_progress,
) -> ScoredRun:
    """Normalize and align a run's text, and compute these measures of it.

    `utterances` has the columns that `as_utterances` gives, and `hypothesis`, which is null where
    it is missing. If the options name another tool, it also has that tool's `alignment`.
    """
    labelled = _rows_to_score(utterances, options, skips_missing=skips_missing)
    rows = _without_labels(labelled, utterances, options)
    with thread_pool() as pool:
        checks = None if options.imported else pool.submit(_check_text, labelled, rows, options)
        # Clusters come from all the utterances, since every run must get the same ones.
        run = replace(_align(rows, options, progress), utterances=utterances)
        described = pool.submit(describe_languages, run, options.settings)
        measured = {measure.table: pool.submit(measure.compute, run) for measure in measures}
        languages = described.result()
        on_spelling = pool.submit(form_warnings, run, languages, options.settings.normalizers)
        tables = {table: future.result() for table, future in measured.items()}
        warnings = [*(checks.result() if checks else []), *on_spelling.result()]
    hypotheses = utterances["hypothesis"]
    failed = utterances["failed"].count() if "failed" in utterances else 0
    blank = int((hypotheses.str.strip_chars() == "").sum())
    return ScoredRun(options, tables, languages, hypotheses.null_count(), blank - failed, warnings)


def aligned_run(utterances: pl.DataFrame, options: ScoringOptions) -> AlignedRun:
    """Normalize and align a run's text as `score_run` does, and measure nothing."""
    labelled = _rows_to_score(utterances, options, skips_missing=False)
    return _align(_without_labels(labelled, utterances, options), options, no_progress)


def measure_aligned(
    rows: pl.DataFrame, options: ScoringOptions, measures: Sequence[Measure]
) -> dict[str, pl.DataFrame]:
    """Compute further measures of rows that were aligned earlier, without aligning them again."""
    run = _as_aligned_run(rows, options)
    return {measure.table: measure.compute(run) for measure in measures}


def _rows_to_score(
    utterances: pl.DataFrame, options: ScoringOptions, *, skips_missing: bool
) -> pl.DataFrame:
    rows = utterances.drop_nulls("hypothesis") if skips_missing else utterances
    if rows.is_empty():
        raise ScorecardError("No utterance has a hypothesis.", "Check the ids and the columns.")
    rows = rows.with_columns(
        pl.col("hypothesis").fill_null(""),
        slice=pl.coalesce(_SLICE_COLUMNS[options.settings.scoring.slice_by], "language"),
        # Spelling rules follow the language that the reference is written in.
        language=pl.coalesce("reference_language", "language"),
    )
    return options.normalizer.without_patterns(rows)


def _without_labels(
    rows: pl.DataFrame, utterances: pl.DataFrame, options: ScoringOptions
) -> pl.DataFrame:
    if options.imported:
        return rows
    return without_labels(rows, utterances["reference"], options.normalizer)


def _check_text(
    labelled: pl.DataFrame, rows: pl.DataFrame, options: ScoringOptions
) -> list[TextWarning]:
    return [*repairs(labelled, rows, options.normalizer), *text_warnings(rows, options.normalizer)]


def _align(rows: pl.DataFrame, options: ScoringOptions, progress: Progress) -> AlignedRun:
    done = 0

    def advance(utterances: int) -> None:
        nonlocal done
        done += utterances
        progress("Scoring", done, rows.height)

    advance(0)
    if options.imported:
        kept = keep_alignment(rows, options.imported.unit)
        return _as_aligned_run(rows.with_columns(kept), options)
    align_rows = partial(
        align,
        normalizer=options.normalizer,
        aligner=options.aligner,
        optional_words=options.optional_words,
    )
    aligned = rows.with_columns(align_rows(rows, advance=advance))
    run = _as_aligned_run(aligned, options)
    if "other_references" in rows and rows["other_references"].list.len().sum():
        closest = with_closest(aligned, align_rows, options.normalizer)
        return replace(run, rows=closest, first_references=aligned)
    return run


def _as_aligned_run(rows: pl.DataFrame, options: ScoringOptions) -> AlignedRun:
    return AlignedRun(
        rows,
        options.normalizer,
        imported=options.imported.unit if options.imported else None,
        elements=options.settings.elements,
        formatting=options.settings.scoring.formatting,
    )
