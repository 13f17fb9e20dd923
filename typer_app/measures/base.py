"""What a measure is, and what it is given."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

import polars as pl

from typer_app.align.imported import ScoredUnit
from typer_app.align.run import align
from typer_app.measures.clusters import Clusters, clusters_of
from typer_app.measures.element_settings import ElementSettings
from typer_app.text.normalizer import Normalizer


@dataclass(frozen=True)
class AlignedRun:
    """A run whose words are aligned, and the settings that it is measured under."""

    # One row per utterance, in order of position: the test set's columns, the run's `hypothesis`
    # (never null) and the columns of align.schema.ALIGNED. `language` is that of the reference,
    # for the normalizer's rules, and `slice` is the language that figures are reported under.
    rows: pl.DataFrame
    normalizer: Normalizer
    # What another tool aligned, if one did. The tokens are then that tool's, not the normalizer's.
    imported: ScoredUnit | None = None
    elements: ElementSettings = field(default_factory=ElementSettings)
    formatting: bool = False
    # Where utterances have several references, `rows` has the closest and these have the first.
    first_references: pl.DataFrame | None = None
    # The whole test set as it is stored, where `rows` leaves some of it out or changes it.
    utterances: pl.DataFrame | None = None

    @cached_property
    def clusters(self) -> Clusters:
        return clusters_of(self.rows if self.utterances is None else self.utterances)

    @cached_property
    def under_normalizer(self) -> pl.DataFrame:
        """Give the rows with the test set's first references, in the normalizer's tokens.

        These are the same whatever the run. An imported run is aligned again for them.
        """
        if self.imported:
            return self.rows.with_columns(align(self.rows, self.normalizer))
        return self.rows if self.first_references is None else self.first_references

    def placed(self, results: pl.DataFrame) -> pl.DataFrame:
        """Give each result its language slice, and the cluster that an interval leaves out.

        `results` has `position` and, if they come from the turns of a call, `speaker`.
        """
        positions, languages = results["position"], self.rows["slice"].alias("language")
        if not positions.equals(self.rows["position"]):
            languages = languages[self.rows["position"].search_sorted(positions)]
        clusters = self.clusters.of(positions, results.get_column("speaker", default=None))
        places = languages.to_frame().hstack(clusters)
        return results.drop("speaker", strict=False).hstack(places)


@dataclass(frozen=True)
class Measure:
    """A table of the store, and the function that computes a run's rows for it.

    The table, in the schema `base`, has `scoring_id` and the columns that `compute` gives. Rows
    about one utterance carry its `position`, by which `forget` finds them.
    """

    table: str
    compute: Callable[[AlignedRun], pl.DataFrame]
