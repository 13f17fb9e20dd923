"""What it would take to settle a comparison that ends within noise."""

from dataclasses import dataclass
from typing import Literal

from typer_app import wording
from typer_app.store.catalog import FEWEST_FOR_AN_INTERVAL
from typer_app.verdicts import sample_size
from typer_app.verdicts.compare import Comparison


@dataclass(frozen=True)
class Settling:
    code: Literal["more", "more_below_floor", "no_interval", "no_labels", "too_small"]
    unit: str  # what the intervals go by
    more_speakers: int | None = None


def rows_tested(languages: int) -> int:
    """Count the tests of a comparison's table: its languages and, if several, both averages."""
    return languages + 2 if languages > 1 else 1


def what_would_settle(comparison: Comparison) -> Settling | None:
    """Say what the overall verdict lacks, if it is within noise and there is a gap to settle."""
    row = comparison.overall
    # How often runaways come is unknown, so no size of sample follows from them.
    if row.verdict != "within_noise" or not row.difference or row.rests_on_runaways:
        return None
    unit, present, gap = row.interval_unit or "speaker", row.clusters or 0, abs(row.difference)
    if row.low is None or row.high is None:
        return Settling("no_interval", unit, max(1, FEWEST_FOR_AN_INTERVAL - present))
    if unit == "block":  # there are ten, however large the sample is
        return Settling("no_labels", unit)
    if wording.is_too_wide(row.low, row.high):
        return Settling("too_small", unit)
    margin, tests = (row.high - row.low) / 2, rows_tested(len(comparison.languages))
    needed = sample_size.speakers_to_settle(present, margin, gap, tests)
    if (more := sample_size.more_to_ask_for(needed, present, unit)) is None:
        return Settling("too_small", unit)
    return Settling("more_below_floor" if gap < (row.floor or 0) else "more", unit, more)
