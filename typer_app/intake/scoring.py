"""Score a run's text, and lay the result out as the store's tables."""

import json
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from typing import Literal

import polars as pl

from typer_app.align.imported import keep_alignment
from typer_app.align.scorer import score
from typer_app.align.shape import Scored
from typer_app.errors import ScorecardError
from typer_app.intake.joining import left_join
from typer_app.intake.recipe import Imported, Recipe
from typer_app.languages import language_name
from typer_app.measures import MEASURES
from typer_app.measures.measure import AlignedRun
from typer_app.readers.shape import ALIGNED_PAIR
from typer_app.settings import LanguageSettings
from typer_app.store.runs import NewScoring
from typer_app.text.scripts import writing_of
from typer_app.text.warnings import text_warnings

Progress = Callable[[str, int, int | None], None]  # what is being done, how much, out of how much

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
    totals = {
        "missing": rows["hypothesis"].null_count(),
        "empty": (rows["hypothesis"].str.strip_chars() == "").sum(),
    }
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
    if imported:
        scored, warnings = _kept(rows, imported), []
    else:
        with ThreadPoolExecutor(1) as meanwhile:
            checked = meanwhile.submit(text_warnings, rows, recipe.normalizer)
            scored, warnings = _scored(rows, recipe, progress), checked.result()
    unit: Literal["word", "character"] | None = None
    if imported:
        unit = "character" if imported.counts_characters else "word"
    rows = rows.hstack(scored.aligned.drop("position"))
    run = AlignedRun(rows, recipe.normalizer, unit, recipe.settings.elements)
    counts = left_join(run.placed(scored.counts), rows.select("position", "duration"), "position")
    header = recipe.header | (imported.header if imported else {}) | totals
    header["warnings"] = json.dumps([asdict(warning) for warning in warnings], ensure_ascii=False)
    return NewScoring(
        header,
        {
            "counts": counts.with_columns(opens_utterance=pl.col("position").is_first_distinct()),
            **{measure.table: measure.compute(run) for measure in MEASURES},
            "scoring_languages": _languages(rows, scored, recipe, imported),
        },
    )


def _scored(rows: pl.DataFrame, recipe: Recipe, progress: Progress) -> Scored:
    done = 0

    def advance(utterances: int) -> None:
        nonlocal done
        done += utterances
        progress("Scoring", done, rows.height)

    advance(0)
    return score(
        rows,
        recipe.normalizer,
        aligner=recipe.aligner,
        optional_words=recipe.optional_words,
        advance=advance,
    )


def _kept(rows: pl.DataFrame, imported: Imported) -> Scored:
    """An utterance that the other tool left out is all deleted."""
    tokens = pl.col("reference").str.extract_all(r"\S" if imported.counts_characters else r"\S+")
    deletion = pl.struct(op=pl.lit("D"), ref=pl.element(), hyp=pl.lit(None, pl.String))
    deleted = tokens.list.eval(deletion).cast(pl.List(ALIGNED_PAIR))
    rows = rows.with_columns(pl.col("alignment").fill_null(deleted))
    return keep_alignment(rows, "character" if imported.counts_characters else "word")


def _languages(
    rows: pl.DataFrame, scored: Scored, recipe: Recipe, imported: Imported | None
) -> pl.DataFrame:
    texts = rows.select("slice", "language", scored.aligned["ref_tokens"])
    languages = []
    for (tag,), part in sorted(texts.partition_by("slice", as_dict=True).items()):
        written_in = part["language"].mode().min()
        rules = recipe.normalizer.rules(str(written_in))
        writing = writing_of(part["ref_tokens"], str(written_in), rules)
        chosen = recipe.settings.languages.get(tag, LanguageSettings())
        unit: str = "word" if imported else writing.word_unit
        metric: str = chosen.primary_metric or writing.primary_metric
        if imported and imported.counts_characters:
            unit, metric = "character", "cer"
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
