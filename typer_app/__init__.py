"""Speech recognition scorecards. `Workspace` and `ScorecardError` are the public interface."""

from typing import TYPE_CHECKING

from typer_app.errors import ScorecardError

if TYPE_CHECKING:
    from typer_app.workspace import Workspace

__all__ = ["ScorecardError", "Workspace"]


def __getattr__(name: str) -> object:
    # Loaded on first use, so that `scorecard --help` imports no library.
    if name != "Workspace":
        raise AttributeError(name)
    from typer_app.workspace import Workspace

    return Workspace
