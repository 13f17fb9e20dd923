"""How good is a speech recognizer, per language, and may it ship?

`score`, `compare` and `rank` take lists of texts, and a `Workspace` keeps results. This folder is
installed under its own name, and only names the public things.
"""

from typer_app.errors import ScorecardError
from typer_app.lists import compare, rank, score
from typer_app.workspace import Workspace

__all__ = ["ScorecardError", "Workspace", "compare", "rank", "score"]
