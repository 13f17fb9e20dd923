"""The files that hold what each language needs under `fair`, one for each tag."""

from functools import cache
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator

from typer_app.errors import ScorecardError
from typer_app.settings_file import SettingsFile
from typer_app.text.normalizer import overlaid
from typer_app.text.settings import Choices, Layer

BUILT_IN = Path(__file__).with_name("languages")


def _built_in(name: str) -> str:
    if ".." in name or name.startswith("/") or not (BUILT_IN / f"{name}.toml").is_file():
        raise ValueError(f'"{name}" is no built-in file; name one as in "shared/arabic" or "fr"')
    return name


class LanguageFile(Choices):
    """One language's settings, which lie over those of the built-in files that it includes."""

    include: list[Annotated[str, AfterValidator(_built_in)]] = []  # noqa: RUF012


@cache
def built_in_languages() -> dict[str, Layer]:
    """Give the languages that come with the tool."""
    return read_languages(BUILT_IN)


def read_languages(folder: Path) -> dict[str, Layer]:
    """Read each TAG.toml of a folder."""
    # macOS leaves a hidden ._en.toml beside each file on some drives.
    paths = sorted(folder.glob("[!.]*.[tT][oO][mM][lL]"))
    if not paths:
        raise ScorecardError(
            "This is no folder with language files.",
            "Name each file after its language, as in en.toml, or remove languages_folder.",
            path=folder,
        )
    return {path.stem: Layer(**_settings(path)) for path in paths}


def _settings(path: Path) -> dict[str, Any]:
    file = SettingsFile(path).validated(LanguageFile)
    included: dict[str, Any] = {}
    for name in file.include:
        included = overlaid(included, _included(name))
    return overlaid(included, file.model_dump(exclude={"include"}, exclude_unset=True))


@cache
def _included(name: str) -> dict[str, Any]:
    return _settings(BUILT_IN / f"{name}.toml")
