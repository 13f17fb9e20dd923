"""Put a finished site in the old one's place, and never in the place of anything else."""

import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from typer_app.errors import ScorecardError
from typer_app.publish.earlier_builds import OUR_MARK


@contextmanager
def replacing(site: Path, withdrawn: Iterable[str]) -> Iterator[Path]:
    """Give a folder to build in, which takes the site's place if all goes well.

    The old site's dotfiles are carried over, except those that a build put there: `withdrawn`.
    """
    new, old = folders_beside(site)
    if old.exists() and not site.exists():  # the last build was killed between its two renames
        old.rename(site)
    _check_is_ours(site)
    try:
        for leftover in (new, old):
            shutil.rmtree(leftover, ignore_errors=True)
        new.mkdir(parents=True)
        yield new
        if site.exists():
            _copy_dotfiles(site, new, {site / name for name in withdrawn})
            site.rename(old)
        new.rename(site)
    finally:
        if old.exists() and not site.exists():
            old.rename(site)
        for leftover in (new, old):
            shutil.rmtree(leftover, ignore_errors=True)


def folders_beside(site: Path) -> list[Path]:
    """Name the folders of the new site and of the old one, which a killed build leaves behind."""
    return [site.parent / f".{site.name}.scorecard-{age}" for age in ("new", "old")]


def _check_is_ours(site: Path) -> None:
    if not site.exists() or (site / OUR_MARK).is_file():
        return
    if not site.is_dir() or any(not entry.name.startswith(".") for entry in site.iterdir()):
        raise ScorecardError(
            "it holds files that scorecard did not build, so it was left untouched",
            "Move it, or name another folder as site_dir in mkdocs.yml.",
            path=site,
        )


def _copy_dotfiles(site: Path, new: Path, withdrawn: set[Path]) -> None:
    """Copy the old site's dotfiles to the new one, with the folder's own permissions."""

    def left_out(folder: str, names: list[str]) -> list[str]:
        return [name for name in names if not is_kept(Path(folder, name))]

    def is_kept(entry: Path) -> bool:
        name = entry.relative_to(site)
        return name.parts[0][0] == "." and entry not in withdrawn and not (new / name).is_file()

    shutil.copytree(site, new, symlinks=True, ignore=left_out, dirs_exist_ok=True)
