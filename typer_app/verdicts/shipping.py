"""Record that a version is in use, which makes it the gate's baseline."""

import datetime
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from typer_app.errors import ScorecardError
from typer_app.store import Database, catalog, shipments
from typer_app.store.catalog import Scoring
from typer_app.verdicts import selection
from typer_app.verdicts.gate_decision import Outcome
from typer_app.verdicts.gate_status import GateStatuses
from typer_app.verdicts.selection import Selector

Status = Literal["shipped", "rolled_back", "measured_again", "unchanged"]
_MOST_NAMED = 5


@dataclass(frozen=True)
class Shipped:
    run: str
    status: Status
    shipped_on: datetime.date
    measured_on: datetime.date  # of the latest run, whose rate is accepted
    previous: str | None  # the other version that was in use
    gate: Outcome | None  # None where no decision stands


def ship(database: Database, run: str) -> Shipped:
    """Accept a version whatever the gate said of it, since the record is of what is in use."""
    database.check_exists()
    with database.exclusive():
        with database.reading() as store:
            scorings = catalog.scorings(store)
            standings = GateStatuses(store, scorings)
        latest = _latest_run(scorings, run)
        earlier = selection.earlier_versions(scorings, latest)
        shipment = before = standings.in_use(latest.system)
        if not shipment or (shipment.run, shipment.measured_on) != (run, latest.date):
            with database.writing() as store:
                shipment = shipments.add(store, latest.system, latest.version, latest.date, earlier)
    status: Status = "shipped"
    if before and before.run == run:
        status = "unchanged" if shipment == before else "measured_again"
    elif before and latest.version in before.earlier_versions:
        status = "rolled_back"
    previous = before.run if before and before.run != run else None
    outcome = standings.of_version(latest).outcome
    return Shipped(run, status, shipment.shipped_on, shipment.measured_on, previous, outcome)


def _latest_run(scorings: Sequence[Scoring], run: str) -> Scoring:
    if runs := selection.matching(scorings, Selector(run)):
        return runs[-1]
    near = [scoring for scoring in scorings if run.startswith(scoring.system)] or scorings
    names = list(dict.fromkeys(scoring.run for scoring in near))[-_MOST_NAMED:]
    raise ScorecardError(
        f"No stored run fits {run!r}, so the gate would have nothing to measure against.",
        "Name a stored SYSTEM@VERSION, or ingest this one first. Measured last: "
        f"{', '.join(names) or 'none'}.",
    )
