"""From a name to a normalizer: presets, `extends`, per-language overrides and listed files."""

from collections.abc import Iterator, Mapping
from importlib import metadata
from pathlib import Path
from typing import Any

from typer_app.languages import canonical_language
from typer_app.text.normalizer import Normalizer, matching_keys, overlaid
from typer_app.text.presets import Preset, lineage, parent_of, presets
from typer_app.text.settings import Choices, Layer, NormalizerSettings
from typer_app.text.steps import whisper_normalizer
from typer_app.text.word_lists import read_map, read_variants

_FILE_READERS = {"character_map": read_map, "phoneme_map": read_map, "variants": read_variants}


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


def _overrides(settings: NormalizerSettings) -> dict[str, Layer]:
    return {canonical_language(label): layer for label, layer in settings.languages.items()}


def _layers(name: str, language: str, known: Mapping[str, NormalizerSettings]) -> Iterator[Layer]:
    """From the bottom up. A language's `extends` swaps what lies under the normalizer's own."""
    settings = known[name]
    overrides = _overrides(settings)
    matching = [overrides[key] for key in matching_keys(overrides, language)]
    parents = [parent_of(name, settings), *(layer.extends for layer in matching if layer.extends)]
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
