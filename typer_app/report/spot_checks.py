"""A stored spot check, and what it says about making a full measurement."""

import datetime
from collections import Counter
from dataclasses import dataclass

from typer_app.store import Row, Store
from typer_app.wording import counted, rate_with_interval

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
    total: Row  # of spot_check_scores
    types: list[Row]
    misses: list[Row]  # of spot_check_items
    overruled: int
    calls_to_measure: list[str]  # those that lost most


def spot_checks(store: Store, spot_check_id: int | None = None) -> list[SpotCheck]:
    """All of them or one, oldest first."""
    scores = store.rows(
        "from spot_check_scores where coalesce(spot_check_id = ?, true)"
        " order by date, spot_check_id, elements desc, element_type",
        [spot_check_id],
    )
    return [_with_items(store, total, scores) for total in scores if total["element_type"] is None]


def _with_items(store: Store, total: Row, scores: list[Row]) -> SpotCheck:
    own_id = total["spot_check_id"]
    items = store.rows(
        "select call, element_type, text, outcome, overruled, nearest from spot_check_items"
        " where spot_check_id = ? order by position",
        [own_id],
    )
    misses = [item for item in items if item["outcome"] == "lost"]
    share = rate_with_interval(
        total["intact_rate"], total["intact_rate_low"], total["intact_rate_high"]
    )
    return SpotCheck(
        **{name: total[name] for name in ("spot_check_id", "system", "version", "date", "notice")},
        sentence=f"In {counted(total['calls'], 'call')}, {total['intact']:,} of "
        f"{counted(total['elements'], 'decisive element')} arrived intact in the transcripts of "
        f"{total['system']} {total['version']}: {share}.",
        caveat=CAVEAT,
        total=total,
        types=[row for row in scores if row["spot_check_id"] == own_id and row is not total],
        misses=misses,
        overruled=sum(item["overruled"] for item in items),
        calls_to_measure=[
            call for call, _ in Counter(miss["call"] for miss in misses).most_common(CALLS_NAMED)
        ],
    )
