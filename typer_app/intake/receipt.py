"""What an ingest tells its caller."""

from dataclasses import dataclass

from typer_app.store import Row


@dataclass(frozen=True)
class Receipt:
    """What was read, and what became of it."""

    status: str  # stored, replaced, rescored, unchanged or dry_run
    inputs: list[Row]
    attributes: list[str]
    utterances: int
    missing: int
    empty: int
    extra: int
    notes: list[str]
    warnings: list[Row]
    preview: list[Row]
    scoring_id: int | None = None
