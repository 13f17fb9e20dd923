"""Give every error one cause. A cause describes the text, and changes no count."""

import polars as pl

from typer_app.measures.causes.spans import find_spans
from typer_app.measures.measure import AlignedRun, Measure


def _spans(run: AlignedRun) -> pl.DataFrame:
    normalizer = None if run.imported else run.normalizer
    return find_spans(run.rows, normalizer, counts_words=run.imported != "character")


CAUSES = Measure("error_spans", _spans)

__all__ = ["CAUSES", "find_spans"]
