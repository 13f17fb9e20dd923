"""The folder of pages that MkDocs reads, while it is being written."""

import os
import shutil
from collections.abc import Iterator
from pathlib import Path

_CLUTTER = {".DS_Store", ".git", "Thumbs.db"}


class Draft:
    def __init__(self, folder: Path) -> None:
        shutil.rmtree(folder, ignore_errors=True)
        self._folder = folder
        # By its path in the site, the cache key of each file that has one.
        self.files: dict[str, str | None] = {}

    def write(self, name: str, content: str | bytes) -> None:
        Path(self._place(name, None)).write_bytes(
            content.encode() if isinstance(content, str) else content
        )

    def link(self, name: str, cached: str | Path, key: str) -> None:
        link_or_copy(cached, self._place(name, key))

    def copy(self, name: str, file: Path) -> None:
        """Copy a file without its permissions, since an installed package may be read-only."""
        shutil.copyfile(file, self._place(name, None))

    def replace(self, docs: Path) -> None:
        """Take the place of `docs` in one step, so that plain mkdocs never finds half the pages."""
        shutil.rmtree(docs, ignore_errors=True)
        self._folder.rename(docs)

    def _place(self, name: str, key: str | None) -> str:
        path = f"{self._folder}/{name}"
        if name in self.files:
            Path(path).unlink(missing_ok=True)  # writing through a link would change the cache
        self.files[name] = key
        return with_folder(path)


def files_in(folder: Path) -> Iterator[tuple[str, Path]]:
    """List each file with its relative name, dotfiles included."""
    for file in sorted(folder.rglob("*")):
        name = file.relative_to(folder)
        if file.is_file() and _CLUTTER.isdisjoint(name.parts):
            yield name.as_posix(), file


def with_folder(path: str) -> str:
    """Make a path's folder. It is a string, since pathlib would double a large rebuild's time."""
    folder = os.path.dirname(path)  # noqa: PTH120
    if not os.path.isdir(folder):  # noqa: PTH112
        Path(folder).mkdir(parents=True, exist_ok=True)
    return path


def link_or_copy(file: str | Path, copy: str | Path) -> None:
    try:
        os.link(file, copy)
    except OSError:  # some file systems have no links
        shutil.copy2(file, copy)
