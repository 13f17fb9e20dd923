"""Two scorings side by side: by language, and by type of decisive element."""

from collections.abc import Iterator

from typer_app.report import columns
from typer_app.report.attribution import attribution_change
from typer_app.report.section import (
    Block,
    Bullets,
    Column,
    Heading,
    Paragraph,
    Record,
    Section,
    Table,
    Term,
)
from typer_app.store.query import QueryResult
from typer_app.verdicts import sentences
from typer_app.verdicts.compare import Comparison
from typer_app.wording import Metric


def section(comparison: Comparison) -> Section:
    title = f"Against {sentences.names(comparison)[0]}"
    blocks = [*opening(comparison), *by_language(comparison), *by_element(comparison)]
    blocks += attribution_change(comparison)
    return Section("change", title, blocks, columns.verdict_tag(comparison.overall.verdict))


def opening(comparison: Comparison) -> Iterator[Block]:
    yield Paragraph(comparison.sentence, tone="answer")
    yield Paragraph(comparison.exceptions, tone="alert")
    if comparison.overall.verdict != "unsettled":  # or the answer has those figures already
        yield Paragraph(comparison.failures)
    yield Paragraph(comparison.uncertain_sizes)
    yield Paragraph(" ".join(comparison.cautions))
    yield Bullets(comparison.reasons)
    if comparison.confounders:
        yield Paragraph(f"This also differed: {'; '.join(comparison.confounders)}.")


def by_language(comparison: Comparison) -> Iterator[Block]:
    if comparison.table:
        shown = _columns("Language", comparison, comparison.table)
        yield Table("Difference by language", comparison.table, shown, totals=2)
        yield Paragraph(
            "Differences are in ",
            Term("points", "points"),
            ", and are judged against ",
            Term("noise", "noise"),
            " and the ",
            Term("floor", "human floor"),
            f". {comparison.method}",
            tone="aside",
        )


def by_element(comparison: Comparison) -> Iterator[Block]:
    if result := comparison.element_table:
        yield Heading("Decisive elements lost")
        yield Paragraph(comparison.element_sentence)
        yield Table(
            "Difference by element type", result, _columns("Type", comparison, result), totals=1
        )


def _columns(first: str, comparison: Comparison, result: QueryResult) -> list[Column]:
    optional = {"Human floor": "floor", "Chance that it is better": "probability_of_improvement"}
    return [
        columns.name(first, _label),
        columns.points("Difference, points", "difference"),
        columns.paired_verdict(comparison),
        *columns.sides(comparison),
        *(
            columns.share(heading, field, 1)
            for heading, field in optional.items()
            if any(row.get(field) is not None for row in result.rows)
        ),
    ]


def _label(row: Record) -> str:
    return Metric.of(row["metric"], row.get("word_unit")).mark(row["label"])
