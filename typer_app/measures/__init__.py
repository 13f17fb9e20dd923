"""What is counted on a finished alignment. Each measure fills one table of the store."""

import polars as pl

from typer_app.measures.elements.judging import judge_elements
from typer_app.measures.measure import AlignedRun, Measure


def _elements(run: AlignedRun) -> pl.DataFrame:
    aligned = run.rows.select("position", "ref_tokens", "hyp_tokens", "ops", "ref_offsets")
    own = None if run.imported else aligned
    return run.placed(judge_elements(run.rows, own, run.normalizer, run.elements))


MEASURES = (
    Measure("aligned", lambda run: run.rows.select("position", "ref_tokens", "hyp_tokens", "ops")),
    Measure("element_results", _elements),
)
