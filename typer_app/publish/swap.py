"""Put a finished site in the old one's place, and never in the place of anything else."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from typer_app.errors import ScorecardError

# Plain `mkdocs build` leaves it too, so either tool may follow the other.
_OUR_MARK = "assets/scorecard/site.css"


@contextmanager
def replacing(site: Path) -> Iterator[Path]:
    """A folder to build in, which takes the site's place if all goes well."""
    new, old = (site.with_name(f".{site.name}.scorecard-{age}") for age in ("new", "old"))
    if old.exists() and not site.exists():  # the last build was killed between its two renames
        old.rename(site)
    _check_is_ours(site)
    try:
        for leftover in (new, old):
            shutil.rmtree(leftover, ignore_errors=True)
        new.mkdir(parents=True)
        yield new
        if site.exists():
            _copy_dotfiles(site, new)
            shutil.copymode(site, new)
            site.rename(old)
        new.rename(site)
    finally:
        if old.exists() and not site.exists():
            old.rename(site)
        for leftover in (new, old):
            shutil.rmtree(leftover, ignore_errors=True)


def _check_is_ours(site: Path) -> None:
    if not site.exists() or (site / _OUR_MARK).is_file():
        return
    if not site.is_dir() or any(not each.name.startswith(".") for each in site.iterdir()):
        raise ScorecardError(
            "it holds files that scorecard did not build, so it was left untouched",
            "Move it, or name another folder as site_dir in mkdocs.yml.",
            path=site,
        )


def _copy_dotfiles(site: Path, new: Path) -> None:
    for entry in site.glob(".*"):
        if entry.is_dir() and not entry.is_symlink():
            shutil.copytree(entry, new / entry.name, symlinks=True, dirs_exist_ok=True)
        else:
            shutil.copy2(entry, new / entry.name, follow_symlinks=False)
