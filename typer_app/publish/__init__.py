"""The static site. It formats figures and never computes them."""

from __future__ import annotations

import datetime
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from typer_app.errors import ScorecardError

if TYPE_CHECKING:
    from typer_app.settings import Settings
    from typer_app.store import Store

GENERATED, CUSTOM = ".scorecard", "site-custom"
PREVIEW = f"{GENERATED}/preview"  # laid out like its parent, with the site inside it
TRANSCRIPTS = ("none", "examples", "all")
CLIPS = "assets/scorecard/clips"  # in the site
PASSAGE_INDEX = "passages.js"  # a page that is opened from a folder may load a script, but not JSON


@dataclass(frozen=True)
class Built:
    path: Path
    pages: int
    transcripts: int  # how many the site quotes
    notes: list[str]
    clips: int = 0  # of audio
    missing_clips: int = 0  # that could not be found or cut
    fragments: int = 0  # different words and phrases that are quoted apart from their utterance
    ids: int = 0  # of utterances and calls
    speakers: int = 0  # that are named
    breakdowns: list[str] = field(default_factory=list)  # the attributes that are published
    withheld: list[str] = field(default_factory=list)  # the other attributes
    is_preview: bool = False


def with_transcripts(settings: Settings, transcripts: str | None) -> Settings:
    """Return the settings with another value of site.transcripts, if one is given."""
    if transcripts is None:
        return settings
    if transcripts not in TRANSCRIPTS:
        raise ScorecardError(
            f'"{transcripts}" is not a choice of transcripts.', "Give none, examples or all."
        )
    site = settings.site.model_copy(update={"transcripts": transcripts})
    return settings.model_copy(update={"site": site})


def build_site(
    folder: Path,
    store: Store,
    settings: Settings,
    today: datetime.date,
    *,
    is_preview: bool = False,
) -> Built:
    """Build the site, or a preview, which shares no file with what gets published."""
    from typer_app.publish.building import build

    try:
        return build(folder, store, settings, today, is_preview=is_preview)
    except OSError as error:
        remedy = "Check the disk's free space and the permissions. The last site is whole."
        raise ScorecardError(error.strerror or str(error), remedy, path=error.filename) from None


def discard_generated(folder: Path) -> list[Path]:
    """Delete the pages, clips and caches that builds made, and return the sites that had pages."""
    from typer_app.publish.discarding import discard

    try:
        return discard(folder)
    except OSError as error:
        raise ScorecardError(
            f"it may still quote transcripts, and cannot be deleted: {error.strerror}",
            f"Delete the site and {GENERATED}/ yourself, then build again.",
            path=error.filename,
        ) from None
