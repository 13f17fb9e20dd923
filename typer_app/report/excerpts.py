"""Write the passage in which two runs differ."""

from typer_app.messages import Text, message, sentences
from typer_app.verdicts.excerpts import Excerpt

_NO_WORDS = message("(nothing)")


def excerpt_lines(excerpt: Excerpt) -> list[Text]:
    """Write the reference, the baseline and the candidate, with … where text is left out."""
    before = "…" if excerpt.has_text_before else None
    after = "…" if excerpt.has_text_after else None
    sides = (excerpt.reference, excerpt.baseline, excerpt.candidate)
    return [sentences(before, side or _NO_WORDS, after) for side in sides]
