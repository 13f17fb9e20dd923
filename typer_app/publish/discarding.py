"""Delete what builds made from the store, and nothing that anyone else put beside it."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import suppress
from fnmatch import fnmatch
from pathlib import Path

from filelock import FileLock

from typer_app.errors import ScorecardError
from typer_app.publish import (
    CLIPS,
    EDITIONS,
    GENERATED,
    PASSAGE_INDEX,
    PREVIEW,
    mkdocs_config,
    output_folder,
)
from typer_app.publish.earlier_builds import OUR_MARK, History

# The theme's files stay. They quote nothing, and tell the next build that the folder is ours.
_BUILT_AT_THE_TOP = (
    "index.html",
    "feed.xml",
    "search.js",  # Zensical's index
    "search.json",
    "sitemap.xml",
    "sitemap.xml.gz",
    "scorecards.csv",
    "spot-checks.csv",
)
_BUILT_FOLDERS = ("systems", "test-sets", "archive", "guide", "search", CLIPS)
_BUILT_NAMES = (
    "index.html",
    "brief.html",
    "*.csv",
    PASSAGE_INDEX,
    "badge.svg",
    "search_index.js*",
    "*.mp3",
)
_LOCALE_TAG = re.compile(r"[a-z]{2,3}(-\w+)*")
_CACHES = ("cache", "clips", "docs", "draft", "zensical", EDITIONS)


def discard(workspace: Path) -> list[Path]:
    """Clear every site of this workspace, its preview and its caches. Return the sites."""
    work = workspace / GENERATED
    if not work.is_dir():
        return _clear_sites(workspace)
    with FileLock(work / "lock"):
        discard_preview(workspace)
        for name in _CACHES:
            _delete_folder(work / name)
        return _clear_sites(workspace)


def discard_preview(workspace: Path) -> None:
    _delete_folder(workspace / PREVIEW)


def _clear_sites(workspace: Path) -> list[Path]:
    history = History.read(workspace / GENERATED)
    # Plain `mkdocs build` leaves no history, and a broken mkdocs.yml must not stop the rest.
    with suppress(ScorecardError):
        history.sites.append(mkdocs_config.site_dir(workspace / "mkdocs.yml"))
    cleared = history.standing_sites(workspace)
    for site in history.places(workspace):
        for leftover in output_folder.folders_beside(site):
            _delete_folder(leftover)
        if (site / OUR_MARK).is_file():
            for edition in (site, *_further_editions(site)):
                _clear(edition)
    return cleared


def _further_editions(site: Path) -> list[Path]:
    """List the folders of the other locales, whatever the settings now ask for."""
    named = [folder for folder in site.iterdir() if _LOCALE_TAG.fullmatch(folder.name)]
    return [folder for folder in named if not folder.is_symlink() and (folder / OUR_MARK).is_file()]


def _clear(site: Path) -> None:
    for name in _BUILT_FOLDERS:
        for folder, files in _deepest_first(site / name):
            for file in files:
                if any(fnmatch(file, pattern) for pattern in _BUILT_NAMES):
                    (folder / file).unlink()
            if not any(folder.iterdir()):
                folder.rmdir()
    for name in _BUILT_AT_THE_TOP:
        (site / name).unlink(missing_ok=True)


def _deepest_first(top: Path) -> Iterator[tuple[Path, list[str]]]:
    """List each folder with its files. A build makes no links, so none is followed."""

    def fail(error: OSError) -> None:
        raise error

    if top.is_dir() and not top.is_symlink():
        for folder, _, files in os.walk(top, topdown=False, onerror=fail):
            yield Path(folder), files


def _delete_folder(folder: Path) -> None:
    with suppress(FileNotFoundError):
        shutil.rmtree(folder)
