"""Comparisons and gate decisions as blocks."""

from __future__ import annotations

from typing import TYPE_CHECKING

from typer_app.cli.document import Blocks, Grid
from typer_app.report.section import Bullets, Heading, Paragraph
from typer_app.wording import (
    capitalized,
    shortened,
)

if TYPE_CHECKING:
    from typer_app.store.pairs import ChangedUtterance
    from typer_app.verdicts.compare import Comparison
    from typer_app.verdicts.gate import Decision

_EXCERPT = 160


def comparison(result: Comparison) -> Blocks:
    from typer_app.report.comparison import section

    yield Paragraph(result.candidate.notice, tone="notice")
    yield from section(result).blocks
    if result.changed:
        yield Heading("The utterances that changed most")
        yield Bullets([_change(row) for row in result.changed])


def gate(decision: Decision) -> Blocks:
    yield Paragraph(decision.notice or "", tone="notice")
    yield Paragraph(decision.sentence, tone=decision.outcome)
    yield from (Paragraph(caution, tone="notice") for caution in decision.cautions)
    yield Grid(
        ["Outcome", "Slice", "Rule", "Finding"],
        [
            [found.outcome.upper(), found.slice, found.check, capitalized(found.reason)]
            for found in decision.findings
        ],
        "llll",
    )
    yield Paragraph(
        f"{decision.run} on {decision.test_set}, measured on {decision.date} · language "
        f"{decision.language_mode} · vocabulary {decision.custom_vocabulary or 'none'} · baseline "
        f"{decision.baseline or 'none'} · signature {decision.signature}",
        tone="aside",
    )


def _change(row: ChangedUtterance) -> str:
    lines = [
        f"{row['utterance_id']} ({row['language']}): from {row['baseline_errors']:,} "
        f"{'character ' * (row['metric'] == 'cer')}errors to "
        f"{row['candidate_errors']:,}"
    ]
    for side in ("reference", "baseline", "candidate"):
        text = " ".join((row[side] or "(nothing)").split())
        lines.append(f"{side + ':':<11}{shortened(text, _EXCERPT)}")
    return "\n".join(lines)
