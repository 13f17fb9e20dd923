"""What an ingest tells its caller."""

from __future__ import annotations

import datetime
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

from typer_app.wording import counted, joined, listed

if TYPE_CHECKING:
    import polars as pl

    from typer_app.readers import Paired
    from typer_app.store import Row
    from typer_app.store.runs import Run
    from typer_app.text.warning_record import TextWarning

PREVIEW_ROWS = 5
_RUNS_NAMED = 4

Status = Literal["stored", "replaced", "rescored", "unchanged", "dry_run"]
_NAMING = (
    "system",
    "version",
    "date",
    "test_set",
    "language_mode",
    "custom_vocabulary",
    "is_human",
)


@dataclass(frozen=True, kw_only=True)
class Receipt:
    """What was read, and what became of it. What several runs do not share is None."""

    status: Status = "dry_run"
    inputs: list[Row]
    attributes: list[str]
    utterances: int
    missing: int = 0
    empty: int = 0
    failed: int = 0  # requests that the service answered with an error
    extra: int
    notes: list[str]
    warnings: list[TextWarning] = field(default_factory=list)
    preview: list[Row]
    scoring_id: int | None = None
    would_be: Status | None = None  # after a dry run, the status that a real one would have
    system: str | None
    version: str | None
    date: datetime.date | None
    test_set: str | None
    language_mode: str | None
    custom_vocabulary: str | None
    is_human: bool | None

    @property
    def run(self) -> str:
        return str(self.system) if self.is_human else f"{self.system}@{self.version}"


def receipt_of(
    run: Run, test_set: str, paired: Paired, rows: pl.DataFrame, notes: list[str]
) -> Receipt:
    """As far as it is known before scoring."""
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
            {"name": each.name, "format": each.format, "columns": dict(each.mapping)}
            for each in paired.inputs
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


def combined(receipts: Sequence[Receipt]) -> Receipt:
    """One receipt for several runs. What they all say is said once."""
    shared: dict[str, Any] = {
        name: values.pop() if len(values := {getattr(r, name) for r in receipts}) == 1 else None
        for name in _NAMING
    }
    counts: dict[str, Any] = {
        name: sum(getattr(each, name) for each in receipts)
        for name in ("missing", "empty", "failed", "extra")
    }
    notes = _grouped(receipts, lambda each: each.notes)
    kinds = _grouped(receipts, lambda each: [warning["kind"] for warning in each.warnings])
    planned = [each.would_be for each in receipts if each.would_be]
    return Receipt(
        status=_overall([each.status for each in receipts]),
        would_be=_overall(planned) if planned else None,
        inputs=list({file["name"]: file for each in receipts for file in each.inputs}.values()),
        attributes=list(dict.fromkeys(name for each in receipts for name in each.attributes)),
        utterances=sum({each.test_set: each.utterances for each in receipts}.values()),
        notes=[_whose(some, receipts) + note for note, some in notes.items()],
        warnings=[_worst(kind, some) for kind, some in kinds.items()],
        preview=receipts[0].preview,
        **shared | counts,
    )


def _overall(statuses: Sequence[Status]) -> Status:
    ranked: tuple[Status, ...] = ("dry_run", "replaced", "stored", "rescored", "unchanged")
    return min(statuses, key=ranked.index)


def _grouped(
    receipts: Sequence[Receipt], keys: Callable[[Receipt], list[str]]
) -> dict[str, list[Receipt]]:
    groups: dict[str, list[Receipt]] = {}
    for each in receipts:
        for key in dict.fromkeys(keys(each)):
            groups.setdefault(key, []).append(each)
    return groups


def _whose(some: Sequence[Receipt], receipts: Sequence[Receipt]) -> str:
    if len(some) >= sum(not each.is_human for each in receipts) and not some[0].is_human:
        return ""
    places = {each.test_set for each in receipts}
    where = f" on {joined(sorted({str(each.test_set) for each in some}))}" * (len(places) > 1)
    return f"{_names(some)}{where}: "


def _worst(kind: str, some: Sequence[Receipt]) -> TextWarning:
    """The warning of this kind from the run that it affects most."""
    found = [(w, each) for each in some for w in each.warnings if w["kind"] == kind]
    warning, first = max(found, key=lambda pair: pair[0]["count"])
    others = [each for each in some if each is not first]
    also = f" This warning also came up for {_names(others, 'other run')}." if others else ""
    return warning | {"message": f"{first.run} on {first.test_set}: {warning['message']}{also}"}


def _names(some: Sequence[Receipt], noun: str = "run") -> str:
    names = list(dict.fromkeys(each.run for each in some))
    return joined(names) if len(names) <= _RUNS_NAMED else counted(len(some), noun)
