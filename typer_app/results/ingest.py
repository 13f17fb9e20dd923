"""What the commands that add runs give back."""

from __future__ import annotations

import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

from typer_app.intake.receipt import Receipt, combined
from typer_app.report.scorecard import Scorecard, current_scorecard
from typer_app.store import Database, Row, Store, catalog
from typer_app.verdicts import selection
from typer_app.verdicts.baselines import Baselines
from typer_app.verdicts.gate_status import GateStatuses
from typer_app.verdicts.trends import drift

if TYPE_CHECKING:
    from typer_app.settings import CompareSettings


@dataclass(frozen=True)
class Ingested(Receipt):
    """Of one run; or of several, which are then in `runs`, with their sums in the other fields."""

    scorecard: Scorecard | None = None  # None after a dry run, and for several runs
    findings: tuple[str, ...] = ()  # from the runs that this one pairs up with
    next_commands: tuple[str, ...] = ()
    runs: tuple[Receipt, ...] = ()

    @classmethod
    def of_several(cls, receipts: Sequence[Receipt]) -> Self:
        whole = combined(receipts)
        systems = {(each.test_set, each.system) for each in receipts if not each.is_human}
        commands = ["build"]
        if len(systems) > len({test_set for test_set, _ in systems}):
            where = f" --test-set {shlex.quote(whole.test_set)}" if whole.test_set else ""
            commands.insert(0, f"rank{where}")
        return cls(
            **vars(whole),
            runs=tuple(receipts),
            next_commands=() if whole.status == "dry_run" else tuple(commands),
        )

    @classmethod
    def of_one(cls, receipt: Receipt, database: Database, settings: CompareSettings) -> Self:
        if receipt.status == "dry_run":
            return cls(**vars(receipt))
        with database.reading() as store:
            return cls._of_stored(receipt, store, settings)

    @classmethod
    def _of_stored(cls, receipt: Receipt, store: Store, settings: CompareSettings) -> Self:
        from typer_app.verdicts.language_id import language_id

        scorings = catalog.scorings(store)
        (stored,) = (each for each in scorings if each.scoring_id == receipt.scoring_id)
        moved = drift(store, scorings, stored)
        findings = [
            moved.sentence if moved else None,
            language_id(store, scorings, stored, settings.same_period_days).release_note,
        ]
        commands = ["build"]
        earlier = Baselines(scorings, GateStatuses(store, scorings)).of(stored)
        if earlier and earlier.version != stored.version:
            named = selection.shortest_arguments(scorings, stored)
            commands.insert(0, f"compare {shlex.quote(earlier.run)} {named}")
        return cls(
            **vars(receipt),
            scorecard=current_scorecard(store, scorings, stored, settings),
            findings=tuple(filter(None, findings)),
            next_commands=tuple(commands),
        )


@dataclass(frozen=True)
class Agreement(Receipt):
    floors: tuple[Row, ...] = ()  # of agreement_scores
