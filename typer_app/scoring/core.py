"""Score a run's text, and lay the result out as the store's tables."""

from concurrent.futures import Future
from dataclasses import replace
from functools import partial

import polars as pl

from typer_app.align.closest_reference import with_closest
from typer_app.align.imported import ScoredUnit, keep_alignment
from typer_app.align.run import align, check_lengths
from typer_app.errors import ScorecardError
from typer_app.languages import language_name
from typer_app.measures.base import AlignedRun
from typer_app.measures.registry import MEASURES
from typer_app.parallel import in_background
from typer_app.readers.schema import Progress
from typer_app.scoring.options import Imported, Recipe
from typer_app.scoring.spelling_warning import form_warnings
from typer_app.settings import LanguageSettings
from typer_app.store.scorings import NewScoring
from typer_app.text.scripts import writing_of
from typer_app.text.warning_record import TextWarning
from typer_app.text.warnings import text_warnings

_SLICE_COLUMNS = {
    "audio": "language",
    "reference": "reference_language",
    "speaker": "speaker_language",
}


def score_run(
    rows: pl.DataFrame,
    recipe: Recipe,
    *,
    skips_missing: bool,
    progress: Progress,
    imported: Imported | None = None,
) -> NewScoring:
    """`rows` has the test set's utterances with `hypothesis` and, if imported, `alignment`."""
    missing = rows["hypothesis"].null_count()
    failed = rows["failed"].count() if "failed" in rows else 0
    empty = int((rows["hypothesis"].str.strip_chars() == "").sum()) - failed
    utterances = rows  # all of them, since every run must get the same clusters
    if skips_missing:
        rows = rows.drop_nulls("hypothesis")
    if rows.is_empty():
        raise ScorecardError("No utterance has a hypothesis.", "Check the ids and the columns.")
    rows = rows.with_columns(
        pl.col("hypothesis").fill_null(""),
        slice=pl.coalesce(_SLICE_COLUMNS[recipe.settings.scoring.slice_by], "language"),
        # Spelling rules follow the language that the reference is written in.
        language=pl.coalesce("reference_language", "language"),
    )
    check_lengths(rows, recipe.normalizer)
    rows = recipe.normalizer.without_patterns(rows)
    with in_background() as pool:
        checked = None if imported else pool.submit(text_warnings, rows, recipe.normalizer)
        run = replace(_aligned(rows, recipe, imported, progress), utterances=utterances)
        languages = pool.submit(_languages, run, recipe)
        tables = {measure.table: pool.submit(measure.compute, run) for measure in MEASURES}
        warnings = pool.submit(_warnings, checked, run, languages, recipe)
    tables["scoring_languages"] = languages
    return NewScoring(recipe.method(imported), missing, empty, warnings, tables)


def _aligned(
    rows: pl.DataFrame, recipe: Recipe, imported: Imported | None, progress: Progress
) -> AlignedRun:
    done = 0

    def advance(utterances: int) -> None:
        nonlocal done
        done += utterances
        progress("Scoring", done, rows.height)

    advance(0)
    settings = recipe.settings
    run = AlignedRun(rows, recipe.normalizer, None, settings.elements, settings.scoring.formatting)
    if imported:
        unit: ScoredUnit = "character" if imported.counts_characters else "word"
        return replace(run, rows=rows.with_columns(keep_alignment(rows, unit)), imported=unit)
    by_recipe = partial(
        align,
        normalizer=recipe.normalizer,
        aligner=recipe.aligner,
        optional_words=recipe.optional_words,
    )
    rows = rows.with_columns(by_recipe(rows, advance=advance))
    if "other_references" in rows and rows["other_references"].list.len().sum():
        return replace(run, rows=with_closest(rows, by_recipe), first_references=rows)
    return replace(run, rows=rows)


def _warnings(
    checked: Future[list[TextWarning]] | None,
    run: AlignedRun,
    languages: Future[pl.DataFrame],
    recipe: Recipe,
) -> list[TextWarning]:
    advice = form_warnings(run, languages.result(), recipe.settings.normalizers)
    return (checked.result() if checked else []) + advice


def _languages(run: AlignedRun, recipe: Recipe) -> pl.DataFrame:
    texts = run.rows.select("slice", "language", "ref_tokens")
    languages = []
    for (tag,), part in sorted(texts.partition_by("slice", as_dict=True).items()):
        written_in = part["language"].mode().min()
        rules = recipe.normalizer.rules(str(written_in))
        writing = writing_of(part["ref_tokens"], str(written_in), rules)
        chosen = recipe.settings.languages.get(tag, LanguageSettings())
        unit: str = run.imported or writing.word_unit
        metric: str = chosen.primary_metric or writing.primary_metric
        if run.imported == "character":
            metric = "cer"
        languages.append(
            {
                "language": tag,
                "language_name": chosen.name or language_name(tag),
                "script": writing.script,
                "word_unit": unit,
                "primary_metric": metric,
            }
        )
    return pl.DataFrame(languages)
