"""What is counted on a finished alignment. Each measure fills one table of the store."""

import polars as pl

from typer_app.measures.causes import find_spans
from typer_app.measures.elements.judging import judge_elements
from typer_app.measures.measure import AlignedRun, Measure
from typer_app.measures.words import WORDS


def _elements(run: AlignedRun) -> pl.DataFrame:
    aligned = run.under_normalizer.select(
        "position", "ref_tokens", "hyp_tokens", "ops", "ref_offsets"
    )
    return run.placed(judge_elements(run.rows, aligned, run.normalizer, run.elements))


MEASURES = (
    WORDS,
    Measure("aligned", lambda run: run.rows.select("position", "ref_tokens", "hyp_tokens", "ops")),
    Measure("element_results", _elements),
    Measure(
        "error_spans", lambda run: find_spans(run.rows, counts_words=run.imported != "character")
    ),
)
