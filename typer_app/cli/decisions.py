"""Comparisons and gate decisions as blocks."""

from __future__ import annotations

from typing import TYPE_CHECKING

from typer_app.cli.document import Blocks
from typer_app.language_modes import mode_phrase
from typer_app.report.section import Paragraph

if TYPE_CHECKING:
    from typer_app.verdicts.explanation import ExplainedComparison
    from typer_app.verdicts.gate_decision import Decision


def comparison(result: ExplainedComparison) -> Blocks:
    from typer_app.report import breakdowns, explanation
    from typer_app.report.comparison import section

    yield Paragraph(result.candidate.notice, tone="notice")
    yield from section(result).blocks
    yield from breakdowns.changes(result)
    yield explanation.section(result)
    yield from explanation.changed_passages(result)


def gate(decision: Decision) -> Blocks:
    from typer_app.report.gate import blocks

    yield Paragraph(decision.notice, tone="notice")
    yield from blocks(decision, decision.table) if decision.table else ()
    yield Paragraph(
        f"{decision.run} on {decision.test_set}, measured on {decision.date} · "
        f"{mode_phrase(decision.language_mode, decision.language_mode_stated)} · "
        f"vocabulary {decision.custom_vocabulary or 'none'}",
        tone="aside",
    )
