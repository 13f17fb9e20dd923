"""A scorecard as blocks: all that `show --full` prints."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from typer_app.messages import message, sentences
from typer_app.report import (
    as_written,
    causes,
    detection,
    elements,
    gate,
    gate_sentences,
    languages,
    normalizers,
    sounds,
)
from typer_app.report.breakdowns import Breakdown
from typer_app.report.language_modes import mode_phrase
from typer_app.report.measure_sections import measure_sections
from typer_app.report.scorecard import Scorecard, current_scorecard, reweighted
from typer_app.report.section import Block, Bullets, Heading, Paragraph, Section, present
from typer_app.report.trends import on_drift
from typer_app.settings import Settings
from typer_app.store import Row, Store
from typer_app.store.catalog import Scoring
from typer_app.store.queries import groups
from typer_app.store.queries import scorecard as queries
from typer_app.store.queries.score import WorstUtterance, worst_utterances
from typer_app.verdicts import group_gaps
from typer_app.verdicts.gate_status import GateStatus, GateStatuses
from typer_app.verdicts.language_id import LanguageId, language_id
from typer_app.verdicts.trends import Drift, drift


@dataclass(frozen=True)
class FullScorecard:
    """A scorecard with everything else that `show` says about its scoring."""

    card: Scorecard
    dimensions: list[str]  # those that were asked for; the breakdown also crosses them
    breakdown: Breakdown
    sections: list[Section]
    lost_elements: list[Row]
    language_id: LanguageId
    drift: Drift | None
    gate_status: GateStatus  # of this run
    ruling: GateStatus  # of another run instead, if that holds the version back
    worst: list[WorstUtterance]


def full_scorecard(
    store: Store,
    scorings: Sequence[Scoring],
    scoring: Scoring,
    by: Sequence[str],
    settings: Settings,
) -> FullScorecard:
    """Read everything about one scoring, broken down by the attributes named in `by`."""
    scoring_id = scoring.scoring_id
    card = current_scorecard(store, scorings, scoring, settings.compare)
    if settings.weights:
        card = reweighted(store, card, settings.weights)
    detected = language_id(store, scorings, scoring, settings.compare.same_period_days)
    edges = settings.scoring.duration_buckets
    dimensions = group_gaps.named(by, groups.dimensions(store, scoring_id, edges)) if by else []
    statuses = GateStatuses(store, scorings)
    gate_status = statuses.of(scoring)
    sections = figure_sections(store, scorings, card, detected, quotes=True)
    lost = queries.LOST_ELEMENTS.run(store, scoring=scoring_id).rows if card.elements else []
    return FullScorecard(
        card=card,
        dimensions=dimensions,
        breakdown=Breakdown.read(store, card, dimensions + group_gaps.crossing(dimensions), edges),
        sections=present([*sections, gate.section(store, gate_status)]),
        lost_elements=lost,
        language_id=detected,
        drift=drift(store, scorings, scoring),
        gate_status=gate_status,
        ruling=statuses.ruling(scoring),
        worst=worst_utterances(store, scoring_id),
    )


def figure_sections(
    store: Store,
    scorings: Sequence[Scoring],
    card: Scorecard,
    detected: LanguageId,
    *,
    quotes: bool,
) -> list[Section]:
    """List the sections that `show` and the site share. Only with `quotes` do they quote."""
    scoring, types = card.scoring, elements.type_table(card.results.element_types)
    siblings = [other for other in scorings if other.run_id == scoring.run_id]
    return present(
        [
            causes.causes_section(store, card, quotes=quotes),
            as_written.section(card),
            elements.section(store, scoring.scoring_id, types, card.language_names, card.silent),
            *measure_sections(store, scoring),
            detection.section(detected, card.language_names),
            sounds.floor_section(card),
            sounds.sound_section(card),
            normalizers.section(store, siblings, card),
        ]
    )


def blocks(full: FullScorecard) -> Iterator[Block | Section]:
    """Give all that `show --full` prints."""
    yield from _opening(full.card)
    if full.ruling.decision and (where := gate_sentences.elsewhere(full.ruling, full.card.scoring)):
        held_back = gate_sentences.headline(full.ruling.decision)
        yield Paragraph(sentences(held_back, where), tone=full.ruling.decision.outcome)
    yield from full.breakdown.blocks()
    for section in full.sections:
        yield section
        if section.id == "elements":
            yield elements.losses(full.lost_elements)
    if not full.language_id.costs:
        yield Paragraph(detection.hidden(full.language_id))
    if full.drift:
        yield Heading(message("Drift"))
        yield Paragraph(on_drift(full.drift))
    yield from footer(full.card)


def footer(card: Scorecard) -> Iterator[Block]:
    """Say what was not measured, and on what and how the rest was."""
    scoring = card.scoring
    if not_measured := card.not_measured:
        items = sentences(*not_measured, separator=message("; "))
        yield Paragraph(message("Not measured: {items}.", items=items))
    facts = [
        message("{test_set} revision {number}", test_set=scoring.test_set, number=scoring.revision),
        mode_phrase(scoring.language_mode, scoring.language_mode_stated),
        message("normalizer {name}", name=scoring.normalizer),
        message("signature {signature}", signature=scoring.signature),
        *(f"{name} = {value}" for name, value in scoring.conditions.items()),
    ]
    yield Paragraph(sentences(*facts, separator=" · "), tone="aside")


def _opening(card: Scorecard) -> Iterator[Block]:
    scoring = card.scoring
    yield Paragraph(scoring.notice, tone="notice")
    yield Paragraph(card.headline, tone="lead")
    yield Paragraph(as_written.on_scoring(card))
    yield Paragraph(card.element_alert, tone="alert")
    yield Paragraph(card.attention)
    yield Paragraph(sentences(card.convention, message("The 95% intervals are in brackets.")))
    yield languages.table(scoring.scoring_id, card.results.languages, card.total, names_ids=True)
    if card.weighted:
        yield Paragraph(card.weighted.sentence)
    if len(card.languages) > 1:
        yield Paragraph(card.averages)
    yield Bullets(card.cautions)
