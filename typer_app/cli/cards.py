"""A scorecard as blocks."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from typer_app import wording
from typer_app.cli.document import Blocks
from typer_app.language_modes import mode_phrase
from typer_app.report.section import Bullets, Heading, Paragraph
from typer_app.wording import NOTHING

if TYPE_CHECKING:
    from typer_app.report.scorecard import Scorecard
    from typer_app.report.show import Report
    from typer_app.store import Row

_SHOWN = 10
MEASURES = ["Words", "Speakers", "WER (95%)", "CER (95%)"]


def rate(row: Row, name: str) -> str:
    return wording.rate_with_interval(row[name], row[f"{name}_low"], row[f"{name}_high"])


def measures(row: Row, prefix: str = "") -> list[str]:
    speakers = f"{row['speakers']:,}" if row["speakers"] else NOTHING
    return [f"{row['words']:,}", speakers, rate(row, f"{prefix}wer"), rate(row, f"{prefix}cer")]


def first_of(items: Sequence[str], where: str) -> Bullets:
    rest = [f"… and {len(items) - _SHOWN:,} more: {where}"] * (len(items) > _SHOWN)
    return Bullets([*items[:_SHOWN], *rest])


def brief(card: Scorecard) -> Blocks:
    from typer_app.report import elements

    yield from _opening(card)
    if card.elements:
        yield Heading(elements.TITLE)
        yield elements.type_table(card.results.element_types)


def _opening(card: Scorecard) -> Blocks:
    from typer_app.report import languages

    scoring = card.scoring
    yield Paragraph(scoring.notice, tone="notice")
    yield Paragraph(card.headline, tone="lead")
    yield Paragraph(card.element_alert, tone="alert")
    yield Paragraph(card.attention)
    yield Paragraph(card.convention, " The 95% intervals are in brackets.")
    yield languages.table(scoring.scoring_id, card.results.languages, card.total, names_ids=True)
    yield Paragraph(card.weighted.sentence if card.weighted else None)
    if len(card.languages) > 1:
        yield Paragraph(card.averages)
    yield Bullets(card.cautions)


def footer(card: Scorecard) -> Blocks:
    scoring = card.scoring
    if card.not_measured:
        yield Paragraph(f"Not measured: {'; '.join(card.not_measured)}.")
    mode = mode_phrase(scoring.language_mode, scoring.language_mode_stated)
    conditions = "".join(f" · {key} = {value}" for key, value in scoring.conditions.items())
    yield Paragraph(
        f"{scoring.test_set} revision {scoring.revision} · {mode} · "
        f"normalizer {scoring.normalizer} · signature {scoring.signature}{conditions}",
        tone="aside",
    )


def full(report: Report) -> Blocks:
    yield from _opening(report)
    yield from report.breakdowns
    for section in report.sections:
        yield section
        if section.id == "elements":
            yield _lost(report)
    if not report.language_id.costs:
        yield Paragraph(report.language_id.hidden)
    if report.drift:
        yield Heading("Drift")
        yield Paragraph(report.drift.sentence)
    yield from footer(report)


def _lost(report: Report) -> Bullets:
    lost = [
        f"{row['utterance_id']}, {row['element_type']}: "
        + (
            f"nobody said {row['text']}"
            if row["outcome"] == "unspoken"
            else f"{row['text']} came out as {row['heard'] or '(nothing)'}"
        )
        for row in report.lost_elements
    ]
    return first_of(lost, "see --json, or the elements view")
