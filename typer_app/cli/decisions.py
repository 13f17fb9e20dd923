"""Comparisons and gate decisions as blocks."""

from __future__ import annotations

from typing import TYPE_CHECKING

from typer_app.cli.document import Blocks, Grid
from typer_app.report.section import Bullets, Heading, Paragraph
from typer_app.wording import (
    VERDICT_LABELS,
    capitalized,
    percent,
    shortened,
    signed,
    signed_interval,
)

if TYPE_CHECKING:
    from typer_app.store import Row
    from typer_app.verdicts.compare import Comparison, Difference
    from typer_app.verdicts.gate import Decision

_EXCERPT = 160


def comparison(result: Comparison) -> Blocks:
    yield Paragraph(result.candidate.notice or "", tone="notice")
    yield Paragraph(result.sentence, tone="lead")
    yield Bullets(result.reasons)
    if result.comparable:
        yield Paragraph(result.exceptions or "", tone="alert")
        rows = result.languages
        if len(rows) > 1:
            rows = [*rows, result.macro, result.overall]
        yield _differences("Language", rows)
        yield Paragraph(result.method, tone="aside")
    if result.elements:
        yield Heading("Decisive elements lost")
        yield Paragraph(result.element_sentence or "")
        overall, *kinds = result.elements
        yield _differences("Type", [*kinds, overall] if len(kinds) > 1 else kinds)
    if result.confounders:
        yield Heading("What else differs")
        yield Bullets(result.confounders)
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


def _differences(first: str, rows: list[Difference]) -> Grid:
    columns = {
        first: [row.label + " (CER)" * (row.metric == "cer") for row in rows],
        "Baseline": [percent(row.baseline) for row in rows],
        "Candidate": [percent(row.candidate) for row in rows],
        "Points": [signed(row.difference) for row in rows],
        "95% interval": [signed_interval(row.low, row.high) for row in rows],
    }
    if any(row.floor is not None for row in rows):
        columns["Floor"] = [percent(row.floor) for row in rows]
    if any(row.probability_of_improvement is not None for row in rows):
        columns["P(better)"] = [percent(row.probability_of_improvement) for row in rows]
    align = "l" + "r" * (len(columns) - 1) + "l"
    columns["Verdict"] = [VERDICT_LABELS[row.verdict] for row in rows]
    return Grid(list(columns), list(zip(*columns.values(), strict=True)), align, len(rows) > 1)


def _change(row: Row) -> str:
    lines = [
        f"{row['utterance_id']} ({row['language']}): from {row['baseline_errors']:,} errors to "
        f"{row['candidate_errors']:,}"
    ]
    for side in ("reference", "baseline", "candidate"):
        text = " ".join((row[side] or "(nothing)").split())
        lines.append(f"{side + ':':<11}{shortened(text, _EXCERPT)}")
    return "\n".join(lines)
