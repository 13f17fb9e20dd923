"""How a run is scored: the options themselves, and the row in which a store keeps them."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from typer_app.align import SCORER_VERSION
from typer_app.align.imported import ScoredUnit
from typer_app.fingerprints import short_digest
from typer_app.settings import Settings
from typer_app.text.normalizer import Normalizer
from typer_app.text.presets import default_preset
from typer_app.text.resolve import resolve_normalizer

# It finds decisive elements and scripts in another tool's alignment. That scoring's signature does
# not name it, so it must never change.
NORMALIZER_FOR_IMPORTS = "standard@1"


@dataclass(frozen=True)
class ImportedAlignment:
    """An alignment that another tool made, under a normalizer that we can only name."""

    tool: str
    normalizer: str
    unit: ScoredUnit


@dataclass(frozen=True)
class OptionsRow:
    """Scoring options as plain values. The fields are columns of base.scorings."""

    normalizer: str
    aligner: str
    optional_words: bool
    signature: str
    settings: str | None  # the normalizer as JSON, unless another tool scored
    slice_by: str
    setup: str  # the settings of elements, languages and formatting, as JSON
    weights: str | None  # the traffic mix as JSON
    scored_by: str | None = None  # the other tool

    def scores_like(self, other: "OptionsRow") -> bool:
        """Tell whether the same text gets the same figures under both."""
        deciding = ("normalizer", "signature", "slice_by", "setup")
        return all(getattr(self, name) == getattr(other, name) for name in deciding)


@dataclass(frozen=True)
class ScoringOptions:
    """Everything that decides a scoring's figures, apart from the text."""

    normalizer: Normalizer
    settings: Settings
    aligner: str = "levenshtein"
    optional_words: bool = False
    imported: ImportedAlignment | None = None

    @classmethod
    def resolve(
        cls,
        normalizer: str | None,
        settings: Settings,
        folder: Path,
        in_use: Sequence["ScoringOptions"] = (),
    ) -> Self:
        """Make the options for a normalizer's name, or for the default one of the settings.

        The normalizer's word lists are in `folder`. A preset keeps the version that it has in
        `in_use`, so that a new run stays comparable with those. If no normalizer is named here or
        in the settings, the first of `in_use` is kept.
        """
        name = normalizer or settings.scoring.normalizer
        if not normalizer and "normalizer" not in settings.scoring.model_fields_set:
            if in_use:
                return cls(in_use[0].normalizer, settings)
            name = default_preset(settings.normalizers)
        used = [options.normalizer.to_json() for options in in_use]
        return cls(resolve_normalizer(name, settings.normalizers, folder, used), settings)

    @classmethod
    def from_row(cls, row: OptionsRow) -> Self:
        """Rebuild the options of a stored scoring. It must not be another tool's."""
        setup = json.loads(row.setup) | {"weights": json.loads(row.weights or "{}")}
        setup.setdefault("scoring", {})["slice_by"] = row.slice_by
        normalizer = Normalizer.from_json(str(row.settings)).with_installed_libraries()
        return cls(normalizer, Settings(**setup), row.aligner, row.optional_words)

    def to_row(self) -> OptionsRow:
        """Write the options as plain values, with their signature."""
        setup = self.settings.model_dump(include={"elements", "languages"}, exclude_defaults=True)
        if self.settings.scoring.formatting:
            setup["scoring"] = {"formatting": True}
        weights = self.settings.weights
        row = OptionsRow(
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
        if (imported := self.imported) is None:
            return row
        counts_characters = imported.unit == "character"
        return replace(
            row,
            normalizer=imported.normalizer,
            aligner=imported.tool,
            optional_words=False,
            signature=short_digest(imported.tool, imported.normalizer, counts_characters),
            settings=None,
            scored_by=imported.tool,
        )
