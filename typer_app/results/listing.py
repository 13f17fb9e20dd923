"""What `list` gives back. `rescore` gives rows like those of its `runs`."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Self

from typer_app.report import listing
from typer_app.report.section import Block
from typer_app.store import Store, catalog, shipments
from typer_app.store.catalog import RunSummary, Transcriber
from typer_app.store.queries import spot_checks as spot_check_queries
from typer_app.store.queries.spot_checks import SpotCheckTotal
from typer_app.store.shipments import InUse


@dataclass(frozen=True)
class Listing:
    """The result of `list`."""

    runs: list[RunSummary]
    """Each run's primary scoring, on each revision."""
    spot_checks: list[SpotCheckTotal]
    """Each spot check's total: rows of `spot_check_scores`."""
    transcribers: list[Transcriber]
    """The second transcriptions."""
    in_use: list[InUse]
    """The version of each system that was shipped last."""
    blocks: Sequence[Block] = field(repr=False, compare=False)

    @classmethod
    def of(cls, store: Store) -> Self:
        primary = [scoring.scoring_id for scoring in catalog.scorings(store) if scoring.is_primary]
        runs = catalog.run_summaries(store, primary)
        spot_checks = spot_check_queries.totals(store, None)
        transcribers = catalog.transcribers(store)
        in_use = shipments.in_use(store)
        blocks = list(listing.contents(runs, spot_checks, transcribers, in_use))
        return cls(runs, spot_checks, transcribers, in_use, blocks)
