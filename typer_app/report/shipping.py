"""What `ship` says, and what other commands say of the versions in use."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from typer_app.messages import Text, message
from typer_app.report.section import Block, Bullets, Heading, Paragraph

if TYPE_CHECKING:
    from typer_app.store.shipments import InUse
    from typer_app.verdicts.shipping import Shipped

_ON_GATE = {
    "pass": None,
    "fail": message("It failed the gate. Shipping it accepts its rates as those to be kept."),
    "undecided": message(
        "It was undecided at the gate. Shipping it accepts its rates as those to be kept."
    ),
    None: message("No decision of the gate stands for it."),
}


def shipped_blocks(shipped: Shipped) -> list[Block]:
    """Say what changed, and warn if the gate had not passed the version."""
    blocks: list[Block] = [Paragraph(_what_changed(shipped))]
    if shipped.status != "unchanged":
        blocks.append(Paragraph(_ON_GATE[shipped.gate], tone="notice"))
    return blocks


def _what_changed(shipped: Shipped) -> Text:
    match shipped.status:
        case "shipped":
            return message("{run} is now in use, and is the gate's baseline.", run=shipped.run)
        case "rolled_back":
            return message(
                "Rolled back from {previous}: {run} is now in use, and is the gate's baseline.",
                previous=shipped.previous,
                run=shipped.run,
            )
        case "measured_again":
            return message(
                "{run} stays in use, and its run of {date} is now the baseline.",
                run=shipped.run,
                date=shipped.measured_on,
            )
        case "unchanged":
            return message(
                "{run} has been in use since {date}, so nothing changed.",
                run=shipped.run,
                date=shipped.shipped_on,
            )


def in_use(versions: Sequence[InUse]) -> list[Block]:
    """List each system's version in use."""
    if not versions:
        return []
    return [Heading(message("In use")), Bullets([_on_version(version) for version in versions])]


def without_runs(versions: Sequence[InUse], system: str) -> list[Text]:
    """Warn that a removal took the last run of this system's version in use."""
    return [
        _on_version(version)
        for version in versions
        if version["system"] == system and not version["has_runs"]
    ]


def _on_version(version: InUse) -> Text:
    run = f"{version['system']}@{version['version']}"
    if version["has_runs"]:
        return message("{run}, shipped on {date}", run=run, date=version["shipped_on"])
    return message(
        "{run} is in use, but none of its runs is stored. The gate cannot measure a regression "
        "until you ingest it again or ship another version.",
        run=run,
    )
