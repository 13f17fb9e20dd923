"""From a name to a normalizer: presets, `extends`, per-language overrides and listed files."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from importlib import metadata
from pathlib import Path
from typing import Any

from typer_app.errors import ScorecardError
from typer_app.languages import canonical_language
from typer_app.text.language_files import built_in_languages, read_languages
from typer_app.text.letters import remove_typography
from typer_app.text.normalizer import Normalizer, matching_keys, overlaid
from typer_app.text.presets import Preset, known_normalizers, lineage, parent_of, preset_versions
from typer_app.text.settings import Choices, Layer, NormalizerSettings
from typer_app.text.steps import whisper_normalizer
from typer_app.text.word_lists import read_map, read_variants
from typer_app.text.words import looks_like_a_pattern
from typer_app.wording import quoted

_FILE_READERS = {"character_map": read_map, "phoneme_map": read_map, "variants": read_variants}


def resolve_normalizer(
    name: str, declared: Mapping[str, NormalizerSettings], folder: Path, in_use: Iterable[str] = ()
) -> Normalizer:
    """Give the preset or declared normalizer of this name, whose files are in `folder`.

    `in_use` holds the stored settings of a test set's scorings, the most important first. A preset
    that is named without a version gets the one that they use, and otherwise the newest.
    """
    newest = _resolved(name, known_normalizers(declared), folder)
    latest = preset_versions()["standard"][-1].version
    for settings in dict.fromkeys(in_use):
        stored = Normalizer.from_json(settings).with_installed_libraries()
        if stored.digest == newest.digest:
            break
        if not _may_be_older(stored, latest):
            continue
        for version in range(1, latest):
            older = _resolved(name, known_normalizers(declared, version), folder)
            if older.digest == stored.digest:
                return older
    return newest


def _may_be_older(stored: Normalizer, latest: int) -> bool:
    return stored.versions.get("standard", latest) != latest


def _resolved(name: str, known: Mapping[str, NormalizerSettings], folder: Path) -> Normalizer:
    used = {ancestor: _with_files(known[ancestor], folder) for ancestor in lineage(name, known)}
    keys = sorted({key for settings in used.values() for key in _overrides(settings)})

    def choices_for(language: str) -> Choices:
        merged: dict[str, Any] = {}
        for layer in _layers(name, language, used):
            merged = overlaid(merged, _decisions(layer, folder))
        return Choices(**merged)

    general, languages = choices_for(""), {key: choices_for(key) for key in keys}
    for choices in (general, *languages.values()):
        _check_tags(name, choices)
    # Where languages rest on two versions of one preset, the older is recorded.
    rested_on = [settings for settings in used.values() if isinstance(settings, Preset)]
    rested_on.sort(key=lambda preset: -preset.version)
    versions: dict[str, int | str] = {preset.name: preset.version for preset in rested_on}
    if any(choices.external != "none" for choices in (general, *languages.values())):
        whisper_normalizer()
        versions["whisper-normalizer"] = metadata.version("whisper-normalizer")
    return Normalizer(name, versions, general, languages).with_installed_libraries()


def _with_files(settings: NormalizerSettings, folder: Path) -> NormalizerSettings:
    """Add the languages of a normalizer's `languages_folder` to those that it declares."""
    if settings.languages_folder is None:
        return settings
    if isinstance(settings, Preset):
        return settings.model_copy(update={"languages": built_in_languages()})
    languages = read_languages(folder / settings.languages_folder)
    tags = Counter(map(canonical_language, [*languages, *settings.languages]))
    if twice := [tag for tag, count in tags.items() if count > 1]:
        raise ScorecardError(
            f"The language {quoted(twice[0])} has settings in two places.",
            "Keep them in one file of this folder, or in scorecard.toml.",
            path=folder / settings.languages_folder,
        )
    return settings.model_copy(update={"languages": languages | settings.languages})


def _check_tags(name: str, choices: Choices) -> None:
    """Refuse a tag that can never match.

    This is not done when the settings are read, so that a workspace with such a tag still opens.
    """
    for tag in (*choices.tags, *choices.extra_tags, *choices.inaudible_tags):
        cause = f"The tag {quoted(tag)} of the normalizer {quoted(name)} would never match"
        if looks_like_a_pattern(tag):
            raise ScorecardError(
                f"{cause}: a tag is plain text, and * stands for anything only between brackets.",
                r"Use a regular expression instead, such as remove_patterns = ['^Speaker \w+:'].",
            )
        if choices.typography == "remove" and (plain := remove_typography(tag)) != tag:
            raise ScorecardError(
                f"{cause}: full-width and invisible characters are gone before tags are removed.",
                f"Write it as {quoted(plain)}, which matches both forms.",
            )


def _overrides(settings: NormalizerSettings) -> dict[str, Layer]:
    return {canonical_language(label): layer for label, layer in settings.languages.items()}


def _layers(name: str, language: str, known: Mapping[str, NormalizerSettings]) -> Iterator[Layer]:
    """Yield the layers from the bottom up.

    A language's `extends` swaps what lies under the normalizer's own.
    """
    settings = known[name]
    overrides = _overrides(settings)
    matching = [overrides[key] for key in matching_keys(overrides, language)]
    parents = [parent_of(settings), *(layer.extends for layer in matching if layer.extends)]
    if parents[-1]:
        yield from _layers(parents[-1], language, known)
    yield settings
    yield from matching


def _decisions(layer: Layer, folder: Path) -> dict[str, Any]:
    """Give the settings that a layer makes, with the content of the files that it lists."""
    listed = {
        setting: read(folder / file)
        for setting, read in _FILE_READERS.items()
        if (file := getattr(layer, f"{setting}_file"))
    }
    return overlaid(listed, layer.model_dump(include=set(Choices.model_fields), exclude_unset=True))
