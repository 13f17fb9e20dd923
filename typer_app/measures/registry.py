"""The measures. Each fills one table of the store."""

from typer_app.measures.alignments import ALIGNMENTS
from typer_app.measures.attribution import ATTRIBUTION
from typer_app.measures.causes.spans import CAUSES
from typer_app.measures.elements.judging import ELEMENTS
from typer_app.measures.forgiven import FORGIVEN_STRETCHES
from typer_app.measures.formatting import FORMATTING
from typer_app.measures.words import WORDS

MEASURES = (
    WORDS,
    ALIGNMENTS,
    FORGIVEN_STRETCHES,
    ELEMENTS,
    CAUSES,
    ATTRIBUTION,
    FORMATTING,
)
