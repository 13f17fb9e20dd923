"""What a workspace's earlier builds left behind, and where."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

# Plain `mkdocs build` leaves it too, so either tool may follow the other.
OUR_MARK = "assets/scorecard/site.css"
_FILE = "built.json"


@dataclass
class History:
    """The folders that builds wrote to, and the dotfiles that the last one put there."""

    sites: list[str] = field(default_factory=lambda: ["site"])  # relative to the workspace
    dotfiles: list[str] = field(default_factory=list)  # those last copied from site-custom

    @classmethod
    def read(cls, work: Path) -> Self:
        try:
            saved = json.loads((work / _FILE).read_bytes())
            return cls(saved["sites"], saved["dotfiles"])
        except (FileNotFoundError, ValueError, TypeError, KeyError):
            return cls()

    def write(self, work: Path) -> None:
        (work / _FILE).write_text(json.dumps(vars(self)), "utf-8")

    def places(self, workspace: Path) -> list[Path]:
        """List the folders in which a site may have been built."""
        return list(dict.fromkeys((workspace / name).resolve() for name in ["site", *self.sites]))

    def standing_sites(self, workspace: Path) -> list[Path]:
        """List the places that still hold our pages."""
        return [
            place
            for place in self.places(workspace)
            if (place / OUR_MARK).is_file() and (place / "index.html").is_file()
        ]
