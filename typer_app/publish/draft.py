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
        self.files: set[str] = set()  # their paths in the site

    def write(self, name: str, content: str | bytes) -> None:
        Path(self._place(name)).write_bytes(
            content.encode() if isinstance(content, str) else content
        )

    def link(self, name: str, cached: str | Path) -> None:
        """Add a file from a cache without copying it, where the file system has links."""
        link_or_copy(cached, self._place(name))

    def copy(self, name: str, file: Path) -> None:
        """Copy a file without its permissions, since an installed package may be read-only."""
        shutil.copyfile(file, self._place(name))

    def replace(self, docs: Path) -> None:
        """Take the place of `docs` in one step, so that plain mkdocs never finds half the pages."""
        shutil.rmtree(docs, ignore_errors=True)
        self._folder.rename(docs)

    def _place(self, name: str) -> str:
        """Make room for a file. Paths are strings, since pathlib would double a rebuild's time."""
        path = f"{self._folder}/{name}"
        if name in self.files:
            Path(path).unlink(missing_ok=True)  # writing through a link would change the cache
        self.files.add(name)
        folder = os.path.dirname(path)  # noqa: PTH120
        if not os.path.isdir(folder):  # noqa: PTH112
            Path(folder).mkdir(parents=True, exist_ok=True)
        return path


def link_or_copy(file: str | Path, path: str) -> None:
    try:
        os.link(file, path)
    except OSError:
        shutil.copy2(file, path)


def files_in(folder: Path) -> Iterator[tuple[str, Path]]:
    """List each file with its relative name, dotfiles included."""
    for file in sorted(folder.rglob("*")):
        name = file.relative_to(folder)
        if file.is_file() and _CLUTTER.isdisjoint(name.parts):
            yield name.as_posix(), file
