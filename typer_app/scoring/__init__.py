"""Alignment, character distance and decisive elements. Nothing here reads or writes a file."""

from typer_app.scoring.imported import keep_alignment
from typer_app.scoring.scorer import ALIGNERS, score

# Enters every signature. Raise it with any change that can alter a count.
SCORER_VERSION = 1

__all__ = ["ALIGNERS", "SCORER_VERSION", "keep_alignment", "score"]
