"""Everything that decides a scoring's figures, apart from the text."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import ClassVar, Self

from typer_app.align import SCORER_VERSION
from typer_app.settings import Settings
from typer_app.store.fingerprints import short_digest
from typer_app.store.scorings import Method
from typer_app.text.normalizer import Normalizer
from typer_app.text.resolve import resolve_normalizer


@dataclass(frozen=True)
class Recipe:
    normalizer: Normalizer
    aligner: str
    optional_words: bool
    settings: Settings

    @classmethod
    def of_stored(cls, method: Method) -> Self:
        """Of a scoring that we made, and not another tool."""
        setup = json.loads(method.setup) | {"weights": json.loads(method.weights or "{}")}
        setup.setdefault("scoring", {})["slice_by"] = method.slice_by
        normalizer = Normalizer.from_json(str(method.settings)).with_installed_libraries()
        return cls(normalizer, method.aligner, method.optional_words, Settings(**setup))

    def method(self, imported: "Imported | None" = None) -> Method:
        setup = self.settings.model_dump(include={"elements", "languages"}, exclude_defaults=True)
        if self.settings.scoring.formatting:
            setup["scoring"] = {"formatting": True}
        weights = self.settings.weights
        ours = Method(
            normalizer=self.normalizer.name,
            aligner=self.aligner,
            optional_words=self.optional_words,
            signature=short_digest(
                self.normalizer.digest, self.aligner, self.optional_words, SCORER_VERSION
            ),
            settings=self.normalizer.to_json(),
            slice_by=self.settings.scoring.slice_by,
            setup=json.dumps(setup, sort_keys=True, ensure_ascii=False),
            weights=json.dumps(weights, sort_keys=True) if weights else None,
        )
        return imported.instead_of(ours) if imported else ours


@dataclass(frozen=True)
class Choice:
    """How the user asked for a run to be scored. None leaves the choice open."""

    normalizer: str | None
    settings: Settings
    folder: Path
    aligner: str | None = None
    optional_words: bool | None = None

    def recipe(self, in_use: Sequence[Recipe] = (), like: Method | None = None) -> Recipe:
        """A preset keeps its version in `in_use`, and what is left open is as in `like`."""
        aligner, optional = (like.aligner, like.optional_words) if like else ("levenshtein", False)
        name = self.normalizer or self.settings.scoring.normalizer
        used = [recipe.normalizer.to_json() for recipe in in_use]
        return Recipe(
            resolve_normalizer(name, self.settings.normalizers, self.folder, used),
            aligner if self.aligner is None else self.aligner,
            optional if self.optional_words is None else self.optional_words,
            self.settings,
        )


@dataclass(frozen=True)
class Imported:
    """An alignment that another tool made, under a normalizer that we can only name."""

    # For finding decisive elements and scripts. It is not in the signature, so it never changes.
    OUR_NORMALIZER: ClassVar = "standard@1"

    tool: str
    normalizer: str
    counts_characters: bool

    def instead_of(self, ours: Method) -> Method:
        return replace(
            ours,
            normalizer=self.normalizer,
            aligner=self.tool,
            optional_words=False,
            signature=short_digest(self.tool, self.normalizer, self.counts_characters),
            settings=None,
            scored_by=self.tool,
        )
