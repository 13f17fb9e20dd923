"""What `spot_check` gives back."""

import datetime
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Self

from typer_app.report.section import Block
from typer_app.report.spot_checks import SpotCheck, receipt
from typer_app.store import Row


@dataclass(frozen=True)
class SpotCheckResult:
    """How many of the elements that a listener wrote down are in a system's transcripts."""

    spot_check_id: int
    """Its id in the views `spot_check_scores` and `spot_check_items`."""
    system: str
    """The system that made the transcripts."""
    version: str
    """The system's version."""
    date: datetime.date
    """The day of the spot check."""
    notice: str | None
    """The notice that was given with it."""
    sentence: str
    """The result in one sentence."""
    total: Row
    """The row of `spot_check_scores` for all types of element."""
    types: list[Row]
    """The rows of `spot_check_scores` for each type of element."""
    misses: list[Row]
    """The rows of `spot_check_items` for the elements that were lost."""
    overruled: int
    """How many automatic matches the listener overruled."""
    calls_to_measure: list[str]
    """The ids of up to ten calls that lost most, which are worth a full measurement."""
    blocks: Sequence[Block] = field(repr=False, compare=False)

    @classmethod
    def of(cls, check: SpotCheck) -> Self:
        return cls(
            spot_check_id=check.spot_check_id,
            system=check.system,
            version=check.version,
            date=check.date,
            notice=check.notice,
            sentence=check.sentence,
            total=dict(check.total),
            types=check.type_table.result.rows,
            misses=check.misses,
            overruled=check.overruled,
            calls_to_measure=check.calls_to_measure,
            blocks=list(receipt(check)),
        )
