"""What `show` gives back, and the scorecard within an ingest's result."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from typer_app.report import as_written, attention, short_forms, show
from typer_app.report.scorecard import Scorecard
from typer_app.report.section import Block, Section
from typer_app.report.weights import Weighted
from typer_app.results.compare import DetectionCost, DriftCheck
from typer_app.results.gate import GateResult
from typer_app.results.shown import Shown
from typer_app.store import Row
from typer_app.store.catalog import Scoring
from typer_app.store.queries.groups import Gap
from typer_app.store.queries.score import WorstUtterance
from typer_app.store.queries.score_rows import ElementCounts, LanguageScores, SoundScores, Totals


@dataclass(frozen=True)
class WeakSpot:
    """A language, or a slice that a rule protects, that needs attention."""

    reason: str
    """`failed_rule`, `regression`, `no_output` or `high_rate`."""
    name: str
    """The name of the language or the slice."""
    language: str | None
    """The language's tag, if it has one."""
    is_clear: bool
    """False for a high rate that may be noise."""
    peer_rate: float | None
    """For a high rate, the pooled rate of the languages with the same script and metric."""


@dataclass(frozen=True)
class ScorecardSummary:
    """The main figures of one run under one normalizer."""

    scoring: Scoring
    """The row of `scorings` that says which run this is and how it was scored."""
    headline: str
    """The result in a sentence or two."""
    as_written: str | None
    """The rate before anything is forgiven and the points of each kind, if anything was."""
    total: Totals
    """The row of `run_scores`."""
    languages: list[LanguageScores]
    """The rows of `language_scores`, the largest first.

    Each also has the human `floor` with `floor_low` and `floor_high`, `has_output` (false where
    the system wrote nothing), and `notes`, which are sentences. Where a note names them, it has
    the id of the `top_utterance`, and the `leading_cause` with its share of the errors.
    """
    needs_attention: list[WeakSpot]
    """Up to three languages or slices to look at, the most pressing first."""
    attention: str | None
    """A sentence about the first of those."""
    weighted: Weighted | None
    """The rate on the declared traffic mix, if there is one."""
    elements: list[ElementCounts]
    """The rows of `element_totals`: all decisive elements, and then each type."""
    element_alert: str | None
    """A sentence, if decisive elements are lost much more often than the error rate suggests."""
    sounds: list[SoundScores]
    """The rows of `sound_scores`, with tone accuracy and the phoneme error rate."""
    cautions: list[str]
    """Sentences on what to know before trusting the figures."""
    not_measured: list[str]
    """What this sample cannot say."""

    @staticmethod
    def of(card: Scorecard) -> "ScorecardSummary":
        weak_spots = [
            WeakSpot(
                item.reason, attention.label(item), item.language, item.is_clear, item.peer_rate
            )
            for item in card.needs_attention
        ]
        return ScorecardSummary(
            scoring=card.scoring,
            headline=card.headline,
            as_written=as_written.on_scoring(card),
            total=card.total,
            languages=card.languages,
            needs_attention=weak_spots,
            attention=card.attention,
            weighted=card.weighted,
            elements=card.elements,
            element_alert=card.element_alert,
            sounds=card.sounds,
            cautions=[*card.cautions],
            not_measured=[*card.not_measured],
        )


@dataclass(frozen=True, repr=False)
class ScorecardResult(Shown, ScorecardSummary):
    """One run's whole scorecard."""

    slices: list[Row]
    """The rates of each group of the attributes named in `by`, with all languages pooled."""
    gaps: list[Gap]
    """The rows of `group_gaps` for those attributes."""
    lost_elements: list[Row]
    """The rows of `elements` that were lost, or written though nobody said them."""
    language_id: DetectionCost
    """What it costs when the system must detect the language."""
    drift: DriftCheck | None
    """How this run differs from an earlier run of the same version, if there is one."""
    gate: GateResult | None
    """The gate's decision on this run, if there is one."""
    blocks: Sequence[Block | Section] = field(repr=False, compare=False)
    answer_blocks: Sequence[Block | Section] = field(repr=False, compare=False)
    worst: Sequence[WorstUtterance] = field(repr=False, compare=False)

    @staticmethod
    def of_full(full: show.FullScorecard) -> "ScorecardResult":
        breakdown, decision = full.breakdown, full.gate_status.decision
        return ScorecardResult(
            **vars(ScorecardSummary.of(full.card)),
            slices=[row for name in full.dimensions for row in breakdown.rates_of(name)],
            gaps=[gap for name in breakdown.dimensions for gap in breakdown.gaps_of(name)],
            lost_elements=full.lost_elements,
            language_id=DetectionCost.of(full.language_id),
            drift=DriftCheck.of(full.drift) if full.drift else None,
            gate=GateResult.of(decision) if decision else None,
            blocks=list(show.blocks(full)),
            answer_blocks=list(short_forms.of_show(full)),
            worst=full.worst,
        )

    def _quoted(self) -> Sequence[WorstUtterance]:
        return self.worst
