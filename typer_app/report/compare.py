"""Everything that `compare --full` prints."""

from typer_app.report import breakdowns, explanation
from typer_app.report.comparison import section
from typer_app.report.section import Block, Paragraph, Section, present
from typer_app.verdicts.explanation import ExplainedComparison


def blocks(comparison: ExplainedComparison) -> list[Block | Section]:
    """Give the verdict first, then the groups, the causes and the utterances that changed most."""
    return [
        Paragraph(comparison.candidate.notice, tone="notice"),
        *section(comparison).blocks,
        *breakdowns.changes(comparison),
        *present([explanation.section(comparison)]),
        *explanation.changed_passages(comparison),
    ]
