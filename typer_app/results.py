"""What the Workspace's smaller operations give back. The fields are the keys of --json."""

from dataclasses import dataclass

from typer_app.intake.receipt import Receipt
from typer_app.store import Row
from typer_app.verdicts.card import Scorecard


@dataclass(frozen=True)
class Ingested(Receipt):
    scorecard: Scorecard | None = None  # None after a dry run
    next_commands: tuple[str, ...] = ()


@dataclass(frozen=True)
class Agreement(Receipt):
    floors: tuple[Row, ...] = ()  # of agreement_scores


@dataclass(frozen=True)
class Listing:
    runs: list[Row]
    spot_checks: list[Row]
    transcribers: list[Row]


@dataclass(frozen=True)
class Normalized:
    normalizer: str
    language: str
    steps: list[Row]  # each with `step`, `text` and `changed`
    tokens: list[str]
