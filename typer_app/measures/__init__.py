"""What is counted on a finished alignment. Each measure fills one table of the store."""

from typer_app.measures.alignments import ALIGNMENTS
from typer_app.measures.attribution import ATTRIBUTION
from typer_app.measures.causes import find_spans
from typer_app.measures.elements.judging import ELEMENTS
from typer_app.measures.formatting import FORMATTING
from typer_app.measures.measure import Measure
from typer_app.measures.words import WORDS

MEASURES = (
    WORDS,
    ALIGNMENTS,
    ELEMENTS,
    Measure(
        "error_spans", lambda run: find_spans(run.rows, counts_words=run.imported != "character")
    ),
    ATTRIBUTION,
    FORMATTING,
)
