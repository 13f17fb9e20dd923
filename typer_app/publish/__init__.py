"""The static site. It formats figures and never computes them."""

from __future__ import annotations

import datetime
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from typer_app.errors import ScorecardError

if TYPE_CHECKING:
    from typer_app.settings import Settings
    from typer_app.store import Store

GENERATED, CUSTOM = ".scorecard", "site-custom"
PREVIEW = f"{GENERATED}/preview"  # laid out like its parent, with the site inside it
EDITIONS = "editions"  # in either of those: the pages and the cache of each further locale
TRANSCRIPTS = ("none", "examples", "all")
CLIPS = "assets/scorecard/clips"  # in the site
PASSAGE_INDEX = "passages.js"  # a page that is opened from a folder may load a script, but not JSON


@dataclass(frozen=True)
class Built:
    """A site that was built, and what it publishes."""

    path: Path
    """The site's folder."""
    pages: int
    """The number of its pages, in all its locales."""
    transcripts: int
    """The number of transcripts that it quotes."""
    notes: list[str]
    """Warnings about its settings, files and templates."""
    clips: int
    """The number of audio clips that it publishes."""
    missing_clips: int
    """The number of clips that could not be found or cut."""
    fragments: int
    """The number of different words and phrases that it quotes apart from their utterance."""
    ids: int
    """The number of ids of utterances and calls that it shows."""
    speakers: int
    """The number of speakers that it names."""
    breakdowns: list[str]
    """The attributes whose values it publishes."""
    withheld: list[str]
    """The attributes that it leaves out."""
    is_preview: bool
    """Whether it is a private preview, which only `serve` builds."""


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
