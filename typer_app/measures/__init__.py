"""What is counted on a finished alignment. Each measure fills one table of the store."""

from typer_app.measures.causes import find_spans
from typer_app.measures.elements.judging import ELEMENTS
from typer_app.measures.measure import Measure
from typer_app.measures.words import WORDS

MEASURES = (
    WORDS,
    Measure("aligned", lambda run: run.rows.select("position", "ref_tokens", "hyp_tokens", "ops")),
    ELEMENTS,
    Measure(
        "error_spans", lambda run: find_spans(run.rows, counts_words=run.imported != "character")
    ),
)
