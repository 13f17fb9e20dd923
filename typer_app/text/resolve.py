"""From a name to a normalizer: presets, `extends`, per-language overrides and listed files."""

import difflib
import tomllib
from collections.abc import Iterator, Mapping
from functools import cache
from importlib import metadata, resources
from pathlib import Path
from typing import Any

from typer_app.errors import ScorecardError
from typer_app.languages import canonical_language
from typer_app.text.normalizer import Normalizer, matching_keys, overlaid
from typer_app.text.settings import Choices, Layer, NormalizerSettings
from typer_app.text.steps import whisper_normalizer
from typer_app.text.word_lists import read_map, read_variants

MAX_DEPTH = 50
_FILE_READERS = {"character_map": read_map, "phoneme_map": read_map, "variants": read_variants}


class Preset(NormalizerSettings):
    version: int


@cache
def presets() -> dict[str, Preset]:
    text = resources.files("typer_app.text").joinpath("presets.toml").read_text(encoding="utf-8")
    return {name: Preset(**table) for name, table in tomllib.loads(text).items()}


def resolve_normalizer(
    name: str, declared: Mapping[str, NormalizerSettings], folder: Path
) -> Normalizer:
    """The preset or declared normalizer of this name. The files that it lists are in `folder`."""
    known = {**declared, **presets()}
    used = {ancestor: known[ancestor] for ancestor in lineage(name, known)}
    keys = sorted({key for settings in used.values() for key in _overrides(settings)})

    def choices_for(language: str) -> Choices:
        merged: dict[str, Any] = {}
        for layer in _layers(name, language, known):
            merged = overlaid(merged, _decisions(layer, folder))
        return Choices(**merged)

    general, languages = choices_for(""), {key: choices_for(key) for key in keys}
    versions: dict[str, int | str] = {
        preset: settings.version
        for preset, settings in used.items()
        if isinstance(settings, Preset)
    }
    if any(choices.external != "none" for choices in (general, *languages.values())):
        whisper_normalizer()
        versions["whisper-normalizer"] = metadata.version("whisper-normalizer")
    return Normalizer(name, versions, general, languages)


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
            for parent in filter(None, [_parent(name, known[name]), *parents]):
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


def _parent(name: str, settings: NormalizerSettings) -> str | None:
    return None if name == "none" else settings.extends or "standard"


def _overrides(settings: NormalizerSettings) -> dict[str, Layer]:
    return {canonical_language(label): layer for label, layer in settings.languages.items()}


def _layers(name: str, language: str, known: Mapping[str, NormalizerSettings]) -> Iterator[Layer]:
    """From the bottom up. A language's `extends` swaps what lies under the normalizer's own."""
    settings = known[name]
    overrides = _overrides(settings)
    matching = [overrides[key] for key in matching_keys(overrides, language)]
    parents = [_parent(name, settings), *(layer.extends for layer in matching if layer.extends)]
    if parents[-1]:
        yield from _layers(parents[-1], language, known)
    yield settings
    yield from matching


def _decisions(layer: Layer, folder: Path) -> dict[str, Any]:
    listed = {
        setting: read(folder / file)
        for setting, read in _FILE_READERS.items()
        if (file := getattr(layer, f"{setting}_file"))
    }
    return overlaid(listed, layer.model_dump(include=set(Choices.model_fields), exclude_unset=True))
