"""The static site. It formats figures and never computes them."""

from __future__ import annotations

import datetime
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from typer_app.errors import ScorecardError

if TYPE_CHECKING:
    from typer_app.settings import Settings
    from typer_app.store import Store

GENERATED, CUSTOM = ".scorecard", "site-custom"
CLIPS = "assets/scorecard/clips"  # in the site


@dataclass(frozen=True)
class Built:
    path: Path
    pages: int
    transcripts: int  # how many the site quotes
    notes: list[str]
    clips: int = 0  # of audio
    missing_clips: int = 0  # that could not be found or cut


def build_site(folder: Path, store: Store, settings: Settings, today: datetime.date) -> Built:
    from typer_app.publish.building import build

    try:
        return build(folder, store, settings, today)
    except OSError as error:
        remedy = "Check the disk's free space and the permissions. The last site is whole."
        raise ScorecardError(error.strerror or str(error), remedy, path=error.filename) from None


def discard_generated(folder: Path) -> None:
    """Delete the pages and the cache that builds keep, which quote transcripts, and every clip."""
    from typer_app.publish.history import History

    for site in History.read(folder / GENERATED).standing_sites(folder):
        shutil.rmtree(site / CLIPS, ignore_errors=True)
    for name in ("cache", "clips", "docs", "draft"):
        shutil.rmtree(folder / GENERATED / name, ignore_errors=True)
