"""What an ingest tells its caller about each run, and about several together."""

from __future__ import annotations

import datetime
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Literal

from typer_app.wording import counted, joined, listed

if TYPE_CHECKING:
    import polars as pl

    from typer_app.readers import Paired
    from typer_app.store import Row
    from typer_app.store.runs import RunFacts
    from typer_app.text.warning_record import TextWarning

PREVIEW_ROWS = 5
_RUNS_NAMED = 4

Status = Literal["stored", "replaced", "rescored", "unchanged", "dry_run"]


@dataclass(frozen=True, kw_only=True)
class Tally:
    """What was read, and what became of it."""

    status: Status = "dry_run"
    would_be: Status | None = None
    utterances: int
    missing: int = 0
    empty: int = 0
    failed: int = 0
    extra: int
    inputs: list[Row]
    attributes: list[str]
    notes: list[str]
    warnings: list[TextWarning] = field(default_factory=list)


@dataclass(frozen=True, kw_only=True)
class Receipt(Tally):
    """The tally of one run. `results.ingest` describes the fields."""

    system: str
    version: str
    date: datetime.date
    test_set: str
    language_mode: str
    custom_vocabulary: str | None
    is_human: bool
    scoring_id: int | None = None
    preview: list[Row]

    @property
    def run(self) -> str:
        return self.system if self.is_human else f"{self.system}@{self.version}"

    def of_dry_run(self) -> Receipt:
        """Say that this is only what would have happened."""
        return replace(self, status="dry_run", would_be=self.status, scoring_id=None)


def receipt_of(
    run: RunFacts, test_set: str, paired: Paired, rows: pl.DataFrame, notes: list[str]
) -> Receipt:
    """Fill in a run's receipt as far as it is known before scoring."""
    from typer_app.intake import attributes

    notes = [*paired.source.notes, *notes]
    failed = rows.filter("failed")["id"].to_list() if "failed" in rows else []
    if failed:
        notes.append(
            f"The service gave an error in place of a transcript for "
            f"{counted(len(failed), 'utterance')} ({listed(failed, 3)}). Their words count as "
            "deleted, and the error's text is not kept. Send them again, then use --replace."
        )
    if paired.extra:
        notes.append(f"Not scored, because they have no reference: {listed(paired.extra, 3)}.")
    return Receipt(
        inputs=[
            {"name": source.name, "format": source.format, "columns": dict(source.mapping)}
            for source in paired.inputs
        ],
        attributes=attributes.names(rows),
        utterances=rows.height,
        failed=len(failed),
        extra=len(paired.extra),
        notes=notes,
        preview=rows.select("id", "language", "speaker", "reference", "hypothesis")
        .head(PREVIEW_ROWS)
        .to_dicts(),
        system=run.system,
        version=run.version,
        date=run.date,
        test_set=test_set,
        language_mode=run.language_mode,
        custom_vocabulary=run.custom_vocabulary,
        is_human=run.is_human,
    )


def summed(receipts: Sequence[Receipt]) -> Tally:
    """Sum up several runs. What they all say is said once."""
    by_note = _grouped(receipts, lambda receipt: receipt.notes)
    by_warning = _grouped(receipts, lambda receipt: (w["kind"] for w in receipt.warnings))
    planned = [receipt.would_be for receipt in receipts if receipt.would_be]
    sizes = {receipt.test_set: receipt.utterances for receipt in receipts}
    inputs = {source["name"]: source for receipt in receipts for source in receipt.inputs}
    return Tally(
        status=_overall([receipt.status for receipt in receipts]),
        would_be=_overall(planned) if planned else None,
        utterances=sum(sizes.values()),
        missing=sum(receipt.missing for receipt in receipts),
        empty=sum(receipt.empty for receipt in receipts),
        failed=sum(receipt.failed for receipt in receipts),
        extra=sum(receipt.extra for receipt in receipts),
        inputs=list(inputs.values()),
        attributes=list(_grouped(receipts, lambda receipt: receipt.attributes)),
        notes=[_attributed(note, some, receipts) for note, some in by_note.items()],
        warnings=[_worst_warning(kind, some) for kind, some in by_warning.items()],
    )


def _overall(statuses: Sequence[Status]) -> Status:
    ranked: tuple[Status, ...] = ("dry_run", "replaced", "stored", "rescored", "unchanged")
    return min(statuses, key=ranked.index)


def _grouped(
    receipts: Sequence[Receipt], keys: Callable[[Receipt], Iterable[str]]
) -> dict[str, list[Receipt]]:
    groups: dict[str, list[Receipt]] = {}
    for receipt in receipts:
        for key in dict.fromkeys(keys(receipt)):
            groups.setdefault(key, []).append(receipt)
    return groups


def _attributed(note: str, some: Sequence[Receipt], receipts: Sequence[Receipt]) -> str:
    """Say which runs a note is about, unless it is about every system."""
    systems = sum(not receipt.is_human for receipt in receipts)
    if len(some) >= systems and not some[0].is_human:
        return note
    if len({receipt.test_set for receipt in receipts}) == 1:
        return f"{_names(some)}: {note}"
    return f"{_names(some)} on {joined(sorted({receipt.test_set for receipt in some}))}: {note}"


def _worst_warning(kind: str, some: Sequence[Receipt]) -> TextWarning:
    """Give the warning of this kind from the run that it affects most."""
    of_kind = [(w, receipt) for receipt in some for w in receipt.warnings if w["kind"] == kind]
    warning, worst = max(of_kind, key=lambda pair: pair[0]["count"])
    others = [receipt for receipt in some if receipt is not worst]
    also = f" This warning also came up for {_names(others, 'other run')}." if others else ""
    return warning | {"message": f"{worst.run} on {worst.test_set}: {warning['message']}{also}"}


def _names(some: Sequence[Receipt], noun: str = "run") -> str:
    names = list(dict.fromkeys(receipt.run for receipt in some))
    return joined(names) if len(names) <= _RUNS_NAMED else counted(len(some), noun)
