"""A stored spot check, and what it says about making a full measurement."""

import datetime
from collections import Counter
from dataclasses import dataclass, field

from typer_app.report import columns
from typer_app.report.elements import INTACT
from typer_app.report.section import Cell, Column, Record, Table
from typer_app.store import Row, Store
from typer_app.store.queries import spot_checks as queries
from typer_app.wording import NOTHING, counted, rate_with_interval

CALLS_NAMED = 10
CAVEAT = (
    "A spot check is not an error rate and compares to nothing. It only says whether a full "
    "measurement is worth its cost."
)


@dataclass(frozen=True)
class SpotCheck:
    spot_check_id: int
    system: str
    version: str
    date: datetime.date
    notice: str | None
    sentence: str
    caveat: str
    total: queries.SpotCheckTotal
    types: list[Row]
    misses: list[Row]  # of spot_check_items
    overruled: int
    calls_to_measure: list[str]  # those that lost most
    type_table: Table = field(repr=False)
    miss_table: Table = field(repr=False)


def spot_checks(store: Store, spot_check_id: int | None = None) -> list[SpotCheck]:
    """All of them or one, oldest first."""
    return [_with_items(store, total) for total in queries.totals(store, spot_check_id)]


def _with_items(store: Store, total: queries.SpotCheckTotal) -> SpotCheck:
    own_id = total["spot_check_id"]
    types, misses = (query.run(store, check=own_id) for query in (queries.TYPES, queries.MISSES))
    share = rate_with_interval(
        total["intact_rate"], total["intact_rate_low"], total["intact_rate_high"]
    )
    lost_by_call = Counter(miss["call"] for miss in misses.rows)
    by_type = [columns.name("Type", "element_type"), *INTACT, columns.count("Calls", "calls")]
    by_miss = [
        columns.name("Call", "call"),
        columns.text("Type", "element_type"),
        columns.text("Said", "text"),
        Column("Nearest passage", _nearest, "prose"),
    ]
    return SpotCheck(
        own_id,
        total["system"],
        total["version"],
        total["date"],
        total["notice"],
        sentence=f"In {counted(total['calls'], 'call')}, {total['intact']:,} of "
        f"{counted(total['elements'], 'decisive element')} arrived intact in the transcripts of "
        f"{total['system']} {total['version']}: {share}.",
        caveat=CAVEAT,
        total=total,
        types=types.rows,
        misses=misses.rows,
        overruled=queries.overruled(store, own_id),
        calls_to_measure=[call for call, _ in lost_by_call.most_common(CALLS_NAMED)],
        type_table=Table("Elements by type", types, by_type),
        miss_table=Table("Misses", misses, by_miss),
    )


def _nearest(miss: Record) -> Cell:
    return Cell(miss["nearest"] or NOTHING, "overruled by the listener" * miss["overruled"])
