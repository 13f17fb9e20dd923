"""The record of which version of each system was put to use, and when."""

import datetime
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, TypedDict

from typer_app.store.connection import Store

if TYPE_CHECKING:
    from typer_app.store.catalog import Scoring
    from typer_app.store.runs import StoredRun


class AcceptedRun(TypedDict):
    """What tells one run of a shipped version from its others."""

    test_set: str
    language_mode: str
    custom_vocabulary: str | None
    date: datetime.date


def as_accepted(run: "Scoring | StoredRun") -> AcceptedRun:
    return AcceptedRun(
        test_set=run.test_set,
        language_mode=run.language_mode,
        custom_vocabulary=run.custom_vocabulary,
        date=run.date,
    )


def oldest_first(runs: Iterable[AcceptedRun]) -> list[AcceptedRun]:
    """Give runs one order, so that two lists of the same runs are equal."""
    return sorted(runs, key=lambda run: (run["date"], repr(run)))


@dataclass(frozen=True)
class Shipment:
    """A row of base.shipments."""

    shipment_id: int
    system: str
    version: str
    shipped_at: datetime.datetime  # in UTC
    measured_on: datetime.date  # of the version's latest run, whose rate was accepted
    earlier_versions: list[str]  # a pass of one of these is history, and does not lapse
    accepted_runs: list[AcceptedRun]  # those that the version then had, oldest first

    @property
    def run(self) -> str:
        return f"{self.system}@{self.version}"

    @property
    def shipped_on(self) -> datetime.date:
        return self.shipped_at.date()


class InUse(TypedDict):
    """The version of a system that was shipped last."""

    system: str
    """The system's name."""
    version: str
    """The version in use."""
    shipped_on: datetime.date
    """The day on which it was shipped."""
    has_runs: bool
    """False once all its runs have been removed."""


def in_use(store: Store) -> list[InUse]:
    """List the version of each system that was shipped last."""
    return store.records(
        InUse,
        "select system, version, shipped_at::date as shipped_on, count(run_id) > 0 as has_runs"
        " from steps.versions_in_use left join base.runs using (system, version)"
        " group by all order by all",
    )


def stored(store: Store) -> list[Shipment]:
    """Read every shipment, oldest first. The last one of a system is the version in use."""
    return [
        Shipment(**row) for row in store.rows("from base.shipments order by shipped_at, version")
    ]


def correct_accepted(store: Store, old: "StoredRun", new: "StoredRun") -> None:
    """Let the shipments that accepted a run follow it to its corrected language mode."""
    for shipment in stored(store):
        if shipment.run == old.name and as_accepted(old) in shipment.accepted_runs:
            kept = [run for run in shipment.accepted_runs if run != as_accepted(old)]
            set_accepted(store, shipment, [*kept, as_accepted(new)])


def set_accepted(store: Store, shipment: Shipment, runs: Iterable[AcceptedRun]) -> None:
    store.execute(
        "update base.shipments set accepted_runs = ? where shipment_id = ?",
        [oldest_first(runs), shipment.shipment_id],
    )


def add(
    store: Store,
    system: str,
    version: str,
    measured_on: datetime.date,
    earlier_versions: Sequence[str],
    accepted_runs: list[AcceptedRun],
) -> Shipment:
    """Record a version as the one in use, even if a merged store's clock was ahead of this one."""
    now = datetime.datetime.now(datetime.UTC).replace(tzinfo=None)
    after_others = [
        other.shipped_at + datetime.timedelta(microseconds=1)
        for other in stored(store)
        if other.system == system
    ]
    shipped_at = max([now, *after_others])
    shipment = Shipment(
        store.next_id(),
        system,
        version,
        shipped_at,
        measured_on,
        list(earlier_versions),
        accepted_runs,
    )
    store.insert("shipments", **asdict(shipment))
    return shipment
