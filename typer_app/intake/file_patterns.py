"""File patterns such as outputs/{system}/{version}/*.json, which find runs and name them."""

import glob
import os
import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from pathlib import Path

from typer_app.errors import ScorecardError
from typer_app.wording import joined, quoted

_NAME = "[^/]+"
_PLACEHOLDERS = {
    "date": r"\d{4}-\d\d-\d\d",
    "system": _NAME,
    "version": _NAME,
    "language_mode": "forced|detected",
    "custom_vocabulary": _NAME,
}
_SPECIAL = re.compile(r"(\*+|\{[^{}/]*\})")


def matches(
    folder: Path, patterns: Sequence[str], apart_from: Collection[Path] = ()
) -> list[tuple[dict[str, str], list[Path]]]:
    """Group the files by what the placeholders stand for: oldest first, and 1.9 before 1.10."""
    groups: dict[tuple[tuple[str, str], ...], list[Path]] = defaultdict(list)
    for pattern in patterns:
        fitting = _fitting(folder, pattern, apart_from)
        if not fitting:
            remedy = f"Paths start at {folder.absolute()}, and * stands for any part of one name."
            raise ScorecardError(f"No file fits {quoted(pattern)}.", remedy)
        for path, captured in fitting:
            names = tuple((key, captured[key]) for key in _PLACEHOLDERS if key in captured)
            groups[names].append(path)
    order = sorted(groups, key=lambda names: [_sort_key(*name) for name in names])
    return [(dict(names), list(dict.fromkeys(groups[names]))) for names in order]


def near_misses(folder: Path, pattern: str) -> list[Path]:
    """List what the pattern would fit if the names with placeholders could have any form."""
    if "{" not in pattern:
        return []
    *folders, name = pattern.replace("\\", "/").split("/")
    loose = ["*" if "{" in part else part for part in folders]
    suffix = re.search(r"(\.\w+)?$", name)
    loose.append(f"*{suffix[0]}" if "{" in name and suffix else name)
    return [path for path, _ in _fitting(folder, "/".join(loose), ())]


def _fitting(
    folder: Path, pattern: str, apart_from: Collection[Path]
) -> list[tuple[Path, dict[str, str]]]:
    parts = _SPECIAL.split(Path(pattern.replace("\\", "/")).as_posix())
    if not pattern.strip():
        return []
    if os.path.lexists(folder / pattern):
        return [(folder / pattern, {})]
    expression = _expression(parts)
    wildcards = "".join("*" if at % 2 else glob.escape(part) for at, part in enumerate(parts))
    # Unlike Path.glob, this leaves out hidden files and takes absolute patterns.
    names = glob.glob(wildcards, root_dir=folder)  # noqa: PTH207
    return [
        (folder / name, fit.groupdict())
        for name in sorted(names, key=_in_natural_order)
        if (fit := expression.fullmatch(Path(name).as_posix())) and folder / name not in apart_from
    ]


def _expression(parts: list[str]) -> re.Pattern[str]:
    """Compile a pattern whose parts alternate between plain text and a wildcard or placeholder."""
    pieces = []
    for at, part in enumerate(parts):
        name = part.strip("{}")
        if at % 2 == 0:
            pieces.append(re.escape(part))
        elif part == "*":
            pieces.append("[^/]*")
        elif name not in _PLACEHOLDERS:
            known = joined([f"{{{other}}}" for other in _PLACEHOLDERS])
            raise ScorecardError(f"{part} has no meaning in a pattern.", f"There are *, {known}.")
        elif part in parts[1:at:2]:
            pieces.append(f"(?P={name})")
        else:
            pieces.append(f"(?P<{name}>{_PLACEHOLDERS[name]})")
    return re.compile("".join(pieces))


def _sort_key(placeholder: str, value: str) -> list[str | int]:
    return _in_natural_order("" if (placeholder, value) == ("language_mode", "forced") else value)


def _in_natural_order(text: str) -> list[str | int]:
    return [int(part) if at % 2 else part for at, part in enumerate(re.split(r"(\d+)", text))]
