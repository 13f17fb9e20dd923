"""Two scorings side by side: by language, and by type of decisive element."""

from collections.abc import Iterator

from typer_app.messages import Text, message, sentences
from typer_app.report import (
    as_written,
    columns,
    comparability,
    comparison_sentences,
    runaway_sentences,
    scripts_side_by_side,
)
from typer_app.report.attribution import attribution_change
from typer_app.report.labels import row_label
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
from typer_app.verdicts.compare import Comparison
from typer_app.wording import Metric

_HOW_JUDGED = message(
    "Differences are in {points:points}, and are judged against {noise:noise} and the "
    "{floor:human floor}.",
    points=Term("points"),
    noise=Term("noise"),
    floor=Term("floor"),
)
# Columns that are shown only where a row has a value for them.
_OPTIONAL = {
    "floor": message("Human floor"),
    "probability_of_improvement": message("Chance that it is better"),
}


def section(comparison: Comparison) -> Section:
    """Give the verdict and its tables, which `compare` and a scorecard's page share."""
    baseline, _ = comparison_sentences.names(comparison)
    title = message("Against {baseline}", baseline=baseline)
    blocks = [
        *opening(comparison),
        *_by_language(comparison),
        *scripts_side_by_side.of_comparison(comparison),
        *_by_element(comparison),
        *attribution_change(comparison),
    ]
    return Section("change", title, blocks, columns.verdict_tag(comparison.overall.verdict))


def opening(comparison: Comparison) -> Iterator[Block]:
    """Give the verdict, and all that qualifies it."""
    yield Paragraph(comparison_sentences.answer(comparison), tone="answer")
    yield Paragraph(comparison_sentences.exceptions(comparison), tone="alert")
    if comparison.overall.verdict != "unsettled":  # or the answer has those figures already
        yield Paragraph(comparison_sentences.failures(comparison))
    yield Paragraph(as_written.on_comparison(comparison))
    yield Paragraph(runaway_sentences.on_languages(comparison))
    yield Paragraph(sentences(*comparison_sentences.notes(comparison)))
    yield Bullets([comparability.cause_and_remedy(reason) for reason in comparison.reasons])
    yield Paragraph(comparability.on_confounders(comparison.confounders))


def language_table(comparison: Comparison) -> Iterator[Table]:
    """Tabulate the languages and the two averages. With one language, all three are one row."""
    if not (result := comparison.table):
        return
    label = message("Difference by language")
    shown = _columns(message("Language"), comparison, result)
    if len(comparison.languages) == 1:
        name = _label(vars(comparison.languages[0]))
        shown[0] = columns.name(message("Language"), lambda row: name)
        yield Table(label, result, shown, shows=lambda row: row["scope"] == "micro")
    else:
        yield Table(label, result, shown, totals=2)


def _by_language(comparison: Comparison) -> Iterator[Block]:
    if comparison.table:
        yield from language_table(comparison)
        method = comparison_sentences.method(comparison)
        yield Paragraph(sentences(_HOW_JUDGED, method), tone="aside")


def _by_element(comparison: Comparison) -> Iterator[Block]:
    if result := comparison.element_table:
        yield Heading(message("Decisive elements lost"))
        yield Paragraph(comparison_sentences.on_elements(comparison))
        shown = _columns(message("Type"), comparison, result)
        is_all_noise = all(row.verdict == "within_noise" for row in comparison.elements)
        label = message("Difference by element type")
        yield Table(label, result, shown, totals=1, is_download=is_all_noise)


def _columns(first_heading: Text, comparison: Comparison, result: QueryResult) -> list[Column]:
    return [
        columns.name(first_heading, _label),
        columns.points(message("Difference, points"), "difference"),
        columns.paired_verdict(
            comparison, [*comparison.languages, comparison.macro, comparison.overall]
        ),
        *columns.sides(comparison),
        *(
            columns.share(heading, field, 1)
            for field, heading in _OPTIONAL.items()
            if any(row.get(field) is not None for row in result.rows)
        ),
    ]


def _label(row: Record) -> str:
    return Metric.of(row["metric"], row.get("word_unit")).mark(row_label(row))
