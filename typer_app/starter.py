"""The files that a new workspace starts with."""

from importlib.resources import files
from pathlib import Path

from typer_app.errors import ScorecardError


def write_all(folder: Path) -> list[Path]:
    """Write the starter files that the folder lacks, and give their paths."""
    starter = files("typer_app.templates") / "starter"
    return [
        folder / name
        for name in ("scorecard.toml", "mkdocs.yml", ".gitignore")
        if write_new(folder / name, (starter / name.lstrip(".")).read_text("utf-8"))
    ]


def write_new(path: Path, text: str) -> bool:
    """Write a file unless it exists, and tell whether it was written."""
    if path.exists():
        return False
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, "utf-8")
    except OSError as error:
        raise ScorecardError(f"it cannot be written: {error.strerror}", path=path) from None
    return True
