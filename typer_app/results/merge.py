"""What `merge` gives back."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from typer_app.intake.merging import MergeOutcome
from typer_app.report import store_changes
from typer_app.report.section import Paragraph


@dataclass(frozen=True)
class Merged:
    """The result of `merge`. A run counts once, on however many revisions it is."""

    runs: list[str]
    """The runs that were added, each with its test set."""
    known_runs: int
    """The other store's runs that were here already."""
    transcribers: list[str]
    """The second transcribers whose work was added."""
    revisions: int
    """The revisions of test sets that were added."""
    scorings: int
    """The scorings that were added."""
    gate_decisions: int
    """The gate's decisions that were added."""
    shipments: int
    """The shipments that were added."""
    spot_checks: int
    """The spot checks that were added."""
    left_out_utterances: int
    """The other store's utterances that were left out, because this one has forgotten them."""
    withdrawn_utterances: int
    """The utterances that were withdrawn here, because the other store has forgotten them."""
    withdrawn_spot_check_items: int
    """The elements of spot checks that were withdrawn for the same reason."""
    deleted_backups: list[str]
    """The backups that were deleted, because they held what was withdrawn."""
    cleared_sites: list[Path]
    """The built sites that were cleared for the same reason."""
    notes: list[str]
    """Which runs were also scored on a later revision, or could not be."""
    blocks: Sequence[Paragraph] = field(repr=False, compare=False)

    @classmethod
    def of(cls, outcome: MergeOutcome, source: Path, cleared_sites: list[Path]) -> Self:
        blocks = list(map(Paragraph, store_changes.on_merge(outcome, source, cleared_sites)))
        return cls(**vars(outcome), cleared_sites=cleared_sites, blocks=blocks)
