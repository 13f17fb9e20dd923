"""What `review` and `revise` give back."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from typer_app.intake.review_sheet import WrittenSheet
from typer_app.intake.revising import RevisedRun, RevisionOutcome
from typer_app.report import review
from typer_app.report.section import Block, Paragraph


@dataclass(frozen=True)
class Review:
    """The result of `review`."""

    test_set: str
    """The test set's name."""
    revision: int
    """The revision that was reviewed, which is the latest."""
    sheet: Path
    """The sheet that was written."""
    suspects: int
    """The references in the sheet."""
    utterances: int
    """The utterances of the revision."""
    left_out: list[str]
    """The languages that were not searched, because every system is poor in them."""
    blocks: Sequence[Paragraph] = field(repr=False, compare=False)

    @classmethod
    def of(cls, written: WrittenSheet) -> Self:
        return cls(**vars(written), blocks=list(review.of_sheet(written)))


@dataclass(frozen=True)
class Revised:
    """The result of `revise`."""

    test_set: str
    """The test set's name."""
    revision: int
    """The new revision's number, or the old one if the sheet changed nothing."""
    corrected: list[str]
    """The ids of the utterances whose reference was corrected."""
    excluded: list[str]
    """The ids of the utterances that the new revision leaves out."""
    runs: list[RevisedRun]
    """The runs that were scored on the new revision."""
    transcribers: list[str]
    """The second transcribers whose work was carried over."""
    notes: list[str]
    """What was not taken from the sheet, and what did not carry over."""
    blocks: Sequence[Block] = field(repr=False, compare=False)

    @classmethod
    def of(cls, outcome: RevisionOutcome) -> Self:
        return cls(**vars(outcome), blocks=list(review.of_revision(outcome)))
