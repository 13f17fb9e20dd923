"""What `compare` gives back, and the parts of `show` that set two runs side by side."""

from dataclasses import dataclass
from typing import Self

from typer_app.store.queries.language_id import LanguageIdCost, Mistake
from typer_app.verdicts.compare import Comparison
from typer_app.verdicts.language_id import LanguageId
from typer_app.verdicts.trends import Drift


@dataclass(frozen=True)
class DetectionCost:
    release_note: str | None
    hidden: str | None
    diagnosis: str | None
    costs: list[LanguageIdCost]
    mistakes: list[Mistake]

    @classmethod
    def of(cls, record: LanguageId) -> Self:
        return cls(
            record.release_note, record.hidden, record.diagnosis, record.costs, record.mistakes
        )


@dataclass(frozen=True)
class DriftCheck:
    comparison: Comparison
    drifted: bool
    sentence: str

    @classmethod
    def of(cls, drift: Drift) -> Self:
        return cls(drift.comparison, drift.drifted, drift.sentence)
