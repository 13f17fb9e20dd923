"""What `list` gives back."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from typer_app.store import catalog
from typer_app.store.queries.spot_checks import SpotCheckTotal
from typer_app.store.shipments import InUse

if TYPE_CHECKING:
    pass


@dataclass(frozen=True)
class Listing:
    runs: list[catalog.RunSummary]
    spot_checks: list[SpotCheckTotal]
    transcribers: list[catalog.Transcriber]
    in_use: list[InUse]
