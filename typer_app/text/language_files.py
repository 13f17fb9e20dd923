"""The files that hold what each language needs under `fair`, one for each tag."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from typer_app.errors import ScorecardError
from typer_app.small_files import read_text
from typer_app.text.normalizer import overlaid
from typer_app.text.settings import Layer
from typer_app.text.word_lists import MAX_BYTES

BUILT_IN = Path(__file__).with_name("languages")


@cache
def built_in_languages() -> dict[str, Layer]:
    """Give the languages that come with the tool."""
    return read_languages(BUILT_IN)


def read_languages(folder: Path) -> dict[str, Layer]:
    """Read each TAG.toml of a folder."""
    return {path.stem: _layer(path) for path in sorted(folder.glob("*.toml"))}


def _layer(path: Path) -> Layer:
    try:
        return Layer(**_settings(path))
    except ValidationError as error:
        problem = error.errors()[0]
        place = ".".join(map(str, problem["loc"]))
        raise ScorecardError(f"{place}: {problem['msg']}.", path=path) from None


def _settings(path: Path) -> dict[str, Any]:
    """Give a file's settings, over those of the built-in files that it lists under `include`."""
    try:
        settings = tomllib.loads(read_text(path, MAX_BYTES))
    except tomllib.TOMLDecodeError as error:
        raise ScorecardError(f"This is not valid TOML: {error}.", path=path) from None
    included: dict[str, Any] = {}
    for name in settings.pop("include", []):
        included = overlaid(included, _settings(BUILT_IN / f"{name}.toml"))
    return overlaid(included, settings)
