"""What the Workspace's smaller operations give back. The fields are the keys of --json."""

from __future__ import annotations

import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

from typer_app.intake.receipt import Receipt, combined
from typer_app.report.card import Scorecard, current_scorecard
from typer_app.store import Database, Row, Store, catalog
from typer_app.store.shipments import InUse
from typer_app.store.spot_check_queries import SpotCheckTotal
from typer_app.verdicts import selection
from typer_app.verdicts.baselines import Baselines
from typer_app.verdicts.standing import Standings
from typer_app.verdicts.trends import drift

if TYPE_CHECKING:
    from typer_app.settings import CompareSettings
    from typer_app.text.normalizer import Normalizer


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
        earlier = Baselines(scorings, Standings(store, scorings)).of(stored)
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


@dataclass(frozen=True)
class Listing:
    runs: list[catalog.RunSummary]
    spot_checks: list[SpotCheckTotal]
    transcribers: list[catalog.Transcriber]
    in_use: list[InUse]


@dataclass(frozen=True)
class Normalized:
    normalizer: str
    language: str
    steps: list[Row]  # each with `step`, `text` and `changed`
    tokens: list[str]

    @classmethod
    def of(cls, text: str, normalizer: Normalizer, language: str) -> Self:
        from typer_app.text.describe import trace

        rules = normalizer.rules(language)
        stages = trace(rules, text)
        before = [text, *(after for _, after in stages)]
        steps: list[Row] = [
            {"step": step, "text": after, "changed": after != earlier}
            for (step, after), earlier in zip(stages, before, strict=False)
        ]
        return cls(normalizer.name, language, steps, rules.tokens(rules.without_patterns(text)))
