"""Everything that decides a scoring's figures, apart from the text."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from typer_app.align import SCORER_VERSION
from typer_app.settings import Settings
from typer_app.store import Row
from typer_app.text.normalizer import Normalizer
from typer_app.text.resolve import resolve_normalizer


def short_digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:10]


@dataclass(frozen=True)
class Recipe:
    normalizer: Normalizer
    aligner: str
    optional_words: bool
    settings: Settings

    @classmethod
    def named(
        cls,
        normalizer: str | None,
        aligner: str,
        optional_words: bool,
        settings: Settings,
        folder: Path,
    ) -> Self:
        name = normalizer or settings.scoring.normalizer
        resolved = resolve_normalizer(name, settings.normalizers, folder)
        return cls(resolved, aligner, optional_words, settings)

    @classmethod
    def of_stored(cls, scoring: Row) -> Self:
        setup = json.loads(scoring["setup"]) | {"scoring": {"slice_by": scoring["slice_by"]}}
        normalizer = Normalizer.from_json(scoring["settings"])
        return cls(normalizer, scoring["aligner"], scoring["optional_words"], Settings(**setup))

    @property
    def header(self) -> Row:
        """The columns of base.scorings that the recipe fills."""
        setup = self.settings.model_dump(include={"elements", "languages"}, exclude_defaults=True)
        return {
            "normalizer": self.normalizer.name,
            "aligner": self.aligner,
            "optional_words": self.optional_words,
            "signature": short_digest(
                self.normalizer.digest, self.aligner, self.optional_words, SCORER_VERSION
            ),
            "settings": self.normalizer.to_json(),
            "slice_by": self.settings.scoring.slice_by,
            "setup": json.dumps(setup, sort_keys=True, ensure_ascii=False),
        }


@dataclass(frozen=True)
class Imported:
    """An alignment that another tool made, under a normalizer that we can only name."""

    tool: str
    normalizer: str
    counts_characters: bool

    @property
    def header(self) -> Row:
        return {
            "normalizer": self.normalizer,
            "aligner": self.tool,
            "optional_words": False,
            "signature": short_digest(self.tool, self.normalizer, self.counts_characters),
            "settings": None,
            "scored_by": self.tool,
        }
