"""A scorecard as blocks."""

from __future__ import annotations

from typing import TYPE_CHECKING

from typer_app import wording
from typer_app.report.show import brief as brief
from typer_app.report.show import footer as footer
from typer_app.wording import NOTHING

if TYPE_CHECKING:
    from typer_app.store import Row

MEASURES = ["Words", "Speakers", "WER (95%)", "CER (95%)"]


def rate(row: Row, name: str) -> str:
    return wording.rate_with_interval(row[name], row[f"{name}_low"], row[f"{name}_high"])


def measures(row: Row, prefix: str = "") -> list[str]:
    speakers = f"{row['speakers']:,}" if row["speakers"] else NOTHING
    return [f"{row['words']:,}", speakers, rate(row, f"{prefix}wer"), rate(row, f"{prefix}cer")]
