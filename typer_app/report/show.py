"""Everything that `show` says about one scoring."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from typer_app.report import causes, detection, elements, gate, normalizers, sounds
from typer_app.report.breakdowns import Breakdown
from typer_app.report.measure_sections import measure_sections
from typer_app.report.scorecard import Scorecard, current_scorecard, reweighted
from typer_app.report.section import Block, Section, present
from typer_app.settings import Settings
from typer_app.store import Row, Store
from typer_app.store.catalog import Scoring
from typer_app.store.queries import groups
from typer_app.store.queries import scorecard as queries
from typer_app.verdicts import group_gaps
from typer_app.verdicts.gate_decision import Decision
from typer_app.verdicts.gate_status import GateStatuses
from typer_app.verdicts.language_id import LanguageId, language_id
from typer_app.verdicts.trends import Drift, drift


@dataclass(frozen=True)
class Report(Scorecard):
    normalizers: list[Row]  # every scoring of the run, if there are several
    slices: list[Row]
    gaps: list[groups.Gap]
    lost_elements: list[Row]
    survival: list[Row]
    language_id: LanguageId
    drift: Drift | None
    gate: Decision | None
    sections: list[Section] = field(repr=False)
    breakdowns: list[Block] = field(repr=False)


def report(
    store: Store,
    scorings: Sequence[Scoring],
    scoring: Scoring,
    by: Sequence[str],
    settings: Settings,
) -> Report:
    card = current_scorecard(store, scorings, scoring, settings.compare)
    if settings.weights:
        card = reweighted(store, card, settings.weights)
    found = language_id(store, scorings, scoring, settings.compare.same_period_days)
    edges = settings.scoring.duration_buckets
    named = group_gaps.named(by, groups.dimensions(store, scoring.scoring_id, edges)) if by else []
    breakdown = Breakdown.read(store, card, named + group_gaps.crossing(named), edges)
    sections = {
        each.id: each for each in figure_sections(store, scorings, card, found, quotes=True)
    }
    standing = GateStatuses(store, scorings).of(scoring)
    lost, survival = [], []
    if card.elements:
        lost = queries.LOST_ELEMENTS.run(store, scoring=scoring.scoring_id).rows
        survival = sections["elements"].tables[queries.SURVIVAL.name].result.rows
    return Report(
        **vars(card),
        normalizers=normalizers.summaries(
            store, _siblings(scorings, scoring), sections.get("normalizers")
        ),
        slices=[row for name in named for row in breakdown.rates_of(name)],
        gaps=[gap for name in breakdown.dimensions for gap in breakdown.gaps_of(name)],
        breakdowns=breakdown.blocks(),
        lost_elements=lost,
        survival=survival,
        language_id=found,
        drift=drift(store, scorings, scoring),
        gate=standing.decision,
        sections=present([*sections.values(), gate.section(store, standing)]),
    )


def figure_sections(
    store: Store, scorings: Sequence[Scoring], card: Scorecard, found: LanguageId, *, quotes: bool
) -> list[Section]:
    """Those that `show` and the site share. Only with `quotes` do they hold transcripts."""
    scoring, types = card.scoring, elements.type_table(card.results.element_types)
    return present(
        [
            causes.causes_section(store, card, quotes=quotes),
            elements.section(store, scoring.scoring_id, types, card.language_names),
            *measure_sections(store, scoring),
            detection.section(found, card.language_names),
            sounds.floor_section(card),
            sounds.sound_section(card),
            normalizers.section(store, _siblings(scorings, scoring), card),
        ]
    )


def _siblings(scorings: Sequence[Scoring], scoring: Scoring) -> list[Scoring]:
    return [each for each in scorings if each.run_id == scoring.run_id]
