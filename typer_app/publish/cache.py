"""Keep each part of the site until something that it was made from changes."""

import hashlib
import json
import shutil
from collections.abc import Callable, Iterable
from dataclasses import replace
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path

from typer_app.publish import tally
from typer_app.publish.clips import AudioSpan, Clips
from typer_app.publish.context import CachedPages, Source
from typer_app.publish.draft import Draft, files_in
from typer_app.publish.html_text import localized
from typer_app.publish.templating import TEMPLATES, Overrides
from typer_app.store.catalog import Scoring
from typer_app.store.change_detection import scoring_stamps


class Cache:
    """Holds each part under a key made from the program, the settings and what the part reads."""

    def __init__(
        self, folder: Path, source: Source, overrides: Overrides, draft: Draft, clips: Clips
    ) -> None:
        self._folder, self._draft, self._clips = folder, draft, clips
        self._overrides, self._locale = overrides, source.locale
        self._used = set[str]()
        stamps = scoring_stamps(source.store)
        # A page holds its weight in search, which changes when an older version is added.
        self._stamps = {
            scoring_id: (stamps[scoring_id], source.boosts[address])
            for scoring_id, address in source.places.items()
        }
        program = (Path(__file__).parents[1], Path(str(files("typer_app.sql"))), TEMPLATES)
        libraries = [version(name) for name in ("altair", "babel", "duckdb", "vl-convert-python")]
        settings = source.settings
        choices = [settings.site, settings.compare, settings.scoring.duration_buckets]
        digests = [digest_of(code) for code in (*program, overrides.folder)]
        locale = source.locale.tag, source.locale.digest
        self._base = repr([libraries, choices, source.mask.digest, locale, digests])
        folder.mkdir(parents=True, exist_ok=True)

    def part(
        self, make: Callable[[], CachedPages], scorings: Iterable[Scoring | None], *more: object
    ) -> CachedPages:
        """Put the part's files in the draft, and return the rest of it as JSON gives it back.

        `scorings` and `more` must hold everything that `make` reads.
        """
        # The stamp covers a scoring's settings, whose word lists are slow to write out each time.
        read = [
            scoring and (replace(scoring, settings=None), self._stamps[scoring.scoring_id])
            for scoring in scorings
        ]
        key = hashlib.sha256(repr([self._base, read, more]).encode()).hexdigest()
        self._used.add(key)
        try:
            return self._load(self._folder / key)
        except (FileNotFoundError, ValueError):  # never made, cut short or out of date
            self._save(self._folder / key, make)
            return self._load(self._folder / key)

    def drop_unused(self) -> None:
        """Delete the parts that this build did not use: they may quote a forgotten speaker."""
        for entry in self._folder.iterdir():
            if entry.name in self._used:
                continue
            if entry.is_dir():
                shutil.rmtree(entry)
            else:
                entry.unlink()

    def _save(self, entry: Path, make: Callable[[], CachedPages]) -> None:
        with self._clips.noting() as clips:
            part = make()
        part.summary = localized(part.summary, self._locale)
        part.tally = tally.of_files(part.files)
        shutil.rmtree(entry, ignore_errors=True)
        entry.mkdir()
        for number, text in enumerate(part.files.values()):
            (entry / str(number)).write_bytes(text.encode())
        about = {"part": vars(part) | {"files": {}}, "names": list(part.files), "clips": clips}
        # A later build loads no template for these pages, and must still know which they used.
        about["overrides"] = sorted(self._overrides.used)
        (entry / "part.json").write_text(json.dumps(about), "utf-8")

    def _load(self, entry: Path) -> CachedPages:
        about = json.loads((entry / "part.json").read_bytes())
        if any(
            self._clips.address(AudioSpan(*span)) != address for span, address in about["clips"]
        ):
            raise ValueError("audio has appeared or gone")
        for number, name in enumerate(about["names"]):
            self._draft.link(name, f"{entry}/{number}")
        self._overrides.used.update(about["overrides"])
        return CachedPages(**about["part"])


def digest_of(folder: Path) -> str:
    digest = hashlib.sha256()
    for name, file in files_in(folder):
        if file.suffix != ".pyc":
            digest.update(name.encode() + file.read_bytes())
    return digest.hexdigest()
