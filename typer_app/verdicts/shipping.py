"""Record that a version is in use, which makes it the gate's baseline."""

import datetime
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from typer_app.errors import ScorecardError
from typer_app.store import Database, catalog, shipments
from typer_app.store.catalog import Scoring
from typer_app.store.shipments import AcceptedRun, Shipment, as_accepted
from typer_app.verdicts import selection
from typer_app.verdicts.gate_decision import Outcome
from typer_app.verdicts.gate_status import GateStatuses
from typer_app.verdicts.overtaken import measurement
from typer_app.verdicts.selection import Selector

ShipStatus = Literal["shipped", "rolled_back", "measured_again", "unchanged"]
_MOST_NAMED = 5


@dataclass(frozen=True)
class Shipped:
    """What shipping a version changed."""

    run: str
    status: ShipStatus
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
            statuses = GateStatuses(store, scorings)
        latest = _latest_run(scorings, run)
        before = statuses.in_use(latest.system)
        accepted = _accepted(scorings, run)
        if before and (before.run, before.accepted_runs) == (run, accepted):
            shipment = before
        else:
            earlier = selection.earlier_versions(scorings, latest)
            with database.writing() as store:
                shipment = shipments.add(
                    store, latest.system, latest.version, latest.date, earlier, accepted
                )
    return Shipped(
        run,
        _status(before, shipment),
        shipment.shipped_on,
        shipment.measured_on,
        previous=before.run if before and before.run != run else None,
        gate=statuses.of_version(latest).outcome,
    )


def _accepted(scorings: Sequence[Scoring], run: str) -> list[AcceptedRun]:
    """List a version's runs, each once however many revisions it is on."""
    runs = {measurement(scoring): scoring for scoring in scorings if scoring.run == run}
    return shipments.oldest_first(map(as_accepted, runs.values()))


def _status(before: Shipment | None, now: Shipment) -> ShipStatus:
    if before and before.run == now.run:
        return "unchanged" if now == before else "measured_again"
    if before and now.version in before.earlier_versions:
        return "rolled_back"
    return "shipped"


def _latest_run(scorings: Sequence[Scoring], run: str) -> Scoring:
    """Find a version's latest run, or refuse and name the runs that may have been meant."""
    if runs := selection.matching(scorings, Selector(run)):
        return runs[-1]
    near = [scoring for scoring in scorings if run.startswith(scoring.system)] or scorings
    names = list(dict.fromkeys(scoring.run for scoring in near))[-_MOST_NAMED:]
    raise ScorecardError(
        f"No stored run fits {run!r}, so the gate would have nothing to measure against.",
        "Name a stored SYSTEM@VERSION, or ingest this one first. Measured last: "
        f"{', '.join(names) or 'none'}.",
    )
