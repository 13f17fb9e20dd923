"""The queries behind a spot check's tables."""

import datetime
from typing import TypedDict

from typer_app.store.connection import Store
from typer_app.store.query import Query

TYPES = Query(
    "spot-check",
    "element_type, calls, elements, intact, intact_rate, intact_rate_low, intact_rate_high",
    "spot_check_scores\nwhere spot_check_id = {check} and element_type is not null",
    "elements desc, element_type",
    unlisted="system, version, date, spot_check_id, notice",
)
MISSES = Query(
    "misses",
    "call, element_type, text, nearest, overruled",
    "spot_check_items\nwhere spot_check_id = {check} and outcome = 'lost'",
    "position",
    unlisted="outcome",
)


class SpotCheckTotal(TypedDict):
    """A row of spot_check_scores, for all types of element."""

    spot_check_id: int
    system: str
    version: str
    date: datetime.date
    notice: str | None
    calls: int
    elements: int
    intact: int
    intact_rate: float | None
    intact_rate_low: float | None
    intact_rate_high: float | None


def totals(store: Store, spot_check_id: int | None) -> list[SpotCheckTotal]:
    """Give the totals of all spot checks or of one, the oldest first."""
    return store.records(
        SpotCheckTotal,
        "from spot_check_scores where coalesce(spot_check_id = ?, true) and element_type is null"
        " order by date, spot_check_id",
        [spot_check_id],
    )


def overruled(store: Store, spot_check_id: int) -> int:
    """Count the elements whose outcome a person overruled."""
    sql = "select count(*) from spot_check_items where spot_check_id = ? and overruled"
    return int(store.values(sql, [spot_check_id])[0])
