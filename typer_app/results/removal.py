"""What `remove` and `forget` give back."""

from __future__ import annotations

import datetime
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

from typer_app.intake.forget import ForgetOutcome
from typer_app.intake.removing import Removal, RemovedKind
from typer_app.report import shipping, store_changes
from typer_app.report.section import Paragraph
from typer_app.store import Store, shipments


@dataclass(frozen=True)
class Removed:
    """The result of `remove`. What does not apply to the thing that was removed is None."""

    kind: RemovedKind
    """`run`, `transcription`, `spot_check` or `revision`."""
    system: str | None
    """The system's name, or the transcriber's."""
    version: str | None
    """The system's version."""
    date: datetime.date | None
    """The day of the measurement."""
    test_set: str | None
    """The test set's name."""
    revisions: list[int]
    """The revisions that the run was on, or the one that was removed."""
    language_mode: str | None
    """The run's language mode."""
    custom_vocabulary: str | None
    """The run's word list."""
    notes: list[str]
    """What else follows, such as passes of the gate that no longer stand."""
    blocks: Sequence[Paragraph] = field(repr=False, compare=False)

    @classmethod
    def of(cls, gone: Removal, store: Store) -> Self:
        """Warn also if the last run of the version in use is gone from the store."""
        notes = list(gone.notes)
        if gone.kind == "run":
            notes += shipping.without_runs(shipments.in_use(store), str(gone.system))
        blocks = [Paragraph(store_changes.on_removal(gone))]
        return cls(**vars(replace(gone, notes=notes)), blocks=blocks)


@dataclass(frozen=True)
class Forgotten:
    """The result of `forget`."""

    utterances: int
    """The utterances that were withdrawn."""
    test_sets: list[str]
    """The test sets that had them."""
    spot_check_items: int
    """The elements of spot checks that were withdrawn."""
    kept_spot_checks: list[str]
    """The spot checks that keep a call named like theirs, since it holds none of their words."""
    shared_recordings: dict[str, int]
    """For each recording that they spoke in, the number of other utterances that are left."""
    deleted_backups: list[str]
    """The backups that were deleted, because they held their words."""
    cleared_sites: list[Path]
    """The built sites that were cleared for the same reason."""
    blocks: Sequence[Paragraph] = field(repr=False, compare=False)

    @classmethod
    def of(cls, outcome: ForgetOutcome, cleared_sites: list[Path]) -> Self:
        blocks = list(map(Paragraph, store_changes.on_forgetting(outcome, cleared_sites)))
        return cls(**vars(outcome), cleared_sites=cleared_sites, blocks=blocks)
