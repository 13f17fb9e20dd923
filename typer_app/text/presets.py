"""The presets, and which normalizer extends which. Quick to import, for reading the settings."""

import difflib
import tomllib
from collections.abc import Mapping
from functools import cache
from importlib import resources
from itertools import chain

from typer_app.errors import ScorecardError
from typer_app.text.settings import NormalizerSettings

DEFAULT = "fair"  # for a new test set
MAX_DEPTH = 50
# A workspace may have declared a normalizer of this name before the preset existed.
MAY_BE_DECLARED = {"fair", "lenient"}


class Preset(NormalizerSettings):
    """One version of a normalizer that comes with the tool."""

    name: str
    version: int


@cache
def preset_versions() -> dict[str, list[Preset]]:
    """Give every version of each preset, the oldest first."""
    text = resources.files("typer_app.text").joinpath("presets.toml").read_text(encoding="utf-8")
    versions: dict[str, list[Preset]] = {}
    for name, table in tomllib.loads(text).items():
        additions = table.pop("added_in", {})
        for version, parent in enumerate(table.pop("extends", [None]), start=1):
            for setting, value in additions.get(str(version), {}).items():
                table[setting] = table[setting] + value if isinstance(value, list) else value
            preset = Preset(name=name, version=version, extends=parent, **table)
            versions.setdefault(name, []).append(preset)
    return versions


def presets(up_to: int | None = None) -> dict[str, Preset]:
    """Give each version as `name@1`, and the newest under its bare name.

    With `up_to`, it is the newest that rests on no later version of `standard`, else the first.
    """
    named = {}
    for name, versions in preset_versions().items():
        old_enough = [
            preset for preset in versions if not up_to or _standard_under(preset) <= up_to
        ]
        named[name] = old_enough[-1] if old_enough else versions[0]
    every = chain.from_iterable(preset_versions().values())
    return named | {f"{preset.name}@{preset.version}": preset for preset in every}


def _standard_under(preset: Preset) -> int:
    """Give the version of `standard` that a preset rests on, or 0 if it rests on none."""
    if preset.name == "standard":
        return preset.version
    if preset.extends is None:
        return 0
    name, version = preset.extends.split("@")
    return _standard_under(preset_versions()[name][int(version) - 1])


def known_normalizers(
    declared: Mapping[str, NormalizerSettings], up_to: int | None = None
) -> dict[str, NormalizerSettings]:
    """Give the presets and the workspace's own normalizers by name."""
    return {**presets(up_to), **declared}


def default_preset(declared: Mapping[str, NormalizerSettings]) -> str:
    """Name the default preset, with its version if the workspace has taken the bare name."""
    return f"{DEFAULT}@{presets()[DEFAULT].version}" if DEFAULT in declared else DEFAULT


def is_reserved(name: str) -> bool:
    """Tell whether a workspace may not declare a normalizer of this name."""
    return name in presets() and name not in MAY_BE_DECLARED


def lineage(name: str, known: Mapping[str, NormalizerSettings]) -> list[str]:
    """Name a normalizer and all that it extends, in any language.

    Unknown names and circles are refused.
    """
    visited: dict[str, None] = {}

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
        if name not in visited:
            visited[name] = None
            parents = [layer.extends for layer in known[name].languages.values()]
            for parent in filter(None, [parent_of(known[name]), *parents]):
                visit(parent, (*heirs, name))

    visit(name, ())
    return list(visited)


def unknown_normalizer(name: str, known: Mapping[str, NormalizerSettings]) -> ScorecardError:
    """Make the error for an unknown name, with the nearest known one."""
    cause = f'There is no normalizer or preset named "{name}".'
    if versions := [other for other in known if other.startswith(name.split("@")[0] + "@")]:
        return ScorecardError(cause, f"That preset has these versions: {', '.join(versions)}.")
    names = sorted(other for other in known if "@" not in other)
    nearest = difflib.get_close_matches(name.lower(), names, n=1)
    guess = f'Did you mean "{nearest[0]}"? ' if nearest else ""
    return ScorecardError(cause, f"{guess}The choices are {', '.join(names)}.")


def parent_of(settings: NormalizerSettings) -> str | None:
    """Name what a normalizer extends. For a declared one, the default is `standard`."""
    return settings.extends if isinstance(settings, Preset) else settings.extends or "standard"
