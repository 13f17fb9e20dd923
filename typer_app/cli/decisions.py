"""Comparisons and gate decisions as blocks."""

from __future__ import annotations

from typing import TYPE_CHECKING

from typer_app.cli.document import Blocks, Grid
from typer_app.report.section import Paragraph
from typer_app.wording import (
    capitalized,
)

if TYPE_CHECKING:
    from typer_app.verdicts.explanation import ExplainedComparison
    from typer_app.verdicts.gate import Decision


def comparison(result: ExplainedComparison) -> Blocks:
    from typer_app.report import explanation
    from typer_app.report.comparison import section

    yield Paragraph(result.candidate.notice, tone="notice")
    yield from section(result).blocks
    yield explanation.section(result)
    yield from explanation.changed_passages(result)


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
