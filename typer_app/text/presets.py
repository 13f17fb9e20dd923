"""The presets, and which normalizer extends which. Quick to import, for reading the settings."""

import difflib
import tomllib
from collections.abc import Mapping
from functools import cache
from importlib import resources

from typer_app.errors import ScorecardError
from typer_app.text.settings import NormalizerSettings

MAX_DEPTH = 50


class Preset(NormalizerSettings):
    version: int


@cache
def presets() -> dict[str, Preset]:
    text = resources.files("typer_app.text").joinpath("presets.toml").read_text(encoding="utf-8")
    return {name: Preset(**table) for name, table in tomllib.loads(text).items()}


def lineage(name: str, known: Mapping[str, NormalizerSettings]) -> list[str]:
    """A normalizer and all that it extends, in any language. Refuses unknown names and circles."""
    found: dict[str, None] = {}

    def visit(name: str, heirs: tuple[str, ...]) -> None:
        if name in heirs:
            raise ScorecardError(
                f"Normalizers extend each other in a circle: {' > '.join([*heirs, name])}.",
                "Let one of them extend a preset.",
            )
        if len(heirs) > MAX_DEPTH:
            raise ScorecardError(f"Normalizers extend each other more than {MAX_DEPTH} deep.")
        if name not in known:
            raise unknown_normalizer(name, known)
        if name not in found:
            found[name] = None
            parents = [layer.extends for layer in known[name].languages.values()]
            for parent in filter(None, [parent_of(name, known[name]), *parents]):
                visit(parent, (*heirs, name))

    visit(name, ())
    return list(found)


def unknown_normalizer(name: str, known: Mapping[str, NormalizerSettings]) -> ScorecardError:
    nearest = difflib.get_close_matches(name.lower(), known, n=1)
    guess = f'Did you mean "{nearest[0]}"? ' if nearest else ""
    return ScorecardError(
        f'There is no normalizer or preset named "{name}".',
        f"{guess}The choices are {', '.join(sorted(known))}.",
    )


def parent_of(name: str, settings: NormalizerSettings) -> str | None:
    return None if name == "none" else settings.extends or "standard"
