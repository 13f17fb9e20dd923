"""The command that records the version in use, and what other commands say of that version."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from typer_app.cli import console
from typer_app.cli import options as o
from typer_app.cli.document import Blocks
from typer_app.report.section import Bullets, Heading, Paragraph

if TYPE_CHECKING:
    from typer_app.store.shipments import InUse
    from typer_app.verdicts.shipping import Shipped

_STATUS = {
    "shipped": "{run} is now in use, and is the gate's baseline.",
    "rolled_back": "Rolled back from {previous}: {run} is now in use, and is the gate's baseline.",
    "measured_again": "{run} stays in use, and its run of {measured_on} is now the baseline.",
    "unchanged": "{run} has been in use since {shipped_on}, so nothing changed.",
}
_GATE = {
    "pass": None,
    "fail": "It failed the gate. Shipping it accepts its rates as those to be kept.",
    "undecided": "It was undecided at the gate. Shipping it accepts its rates as those to be kept.",
    None: "No decision of the gate stands for it.",
}
_IN_USE = "{system}@{version}, shipped on {shipped_on}"
_WITHOUT_RUNS = (
    "{system}@{version} is in use, but none of its runs is stored. The gate cannot measure a "
    "regression until you ingest it again or ship another version."
)


def ship(
    context: typer.Context,
    run: Annotated[str, o.argument("SYSTEM@VERSION", "A version that has a stored run.")],
    as_json: o.Json = False,
    markdown: o.Markdown = False,
) -> None:
    """Record the version in use, which becomes the gate's baseline.

    To roll back, ship an older version.

    \b
    scorecard ship atlas@2.0
    """
    with console.opened(context) as workspace:
        result = workspace.ship(run)
    console.report(result, _receipt(result), as_json, markdown)


def _receipt(shipped: Shipped) -> Blocks:
    yield Paragraph(_STATUS[shipped.status].format_map(vars(shipped)))
    if shipped.status != "unchanged":
        yield Paragraph(_GATE[shipped.gate], tone="notice")


def in_use(versions: Sequence[InUse]) -> Blocks:
    if versions:
        yield Heading("In use")
        yield Bullets(
            [(_IN_USE if row["has_runs"] else _WITHOUT_RUNS).format_map(row) for row in versions]
        )


def without_runs(versions: Sequence[InUse], system: str) -> list[str]:
    """Warn that a removal took the last run of this system's version in use."""
    gone = [row for row in versions if row["system"] == system and not row["has_runs"]]
    return [_WITHOUT_RUNS.format_map(row) for row in gone]
