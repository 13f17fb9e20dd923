"""One scoring's scorecard: its figures, the notes that apply to them, and their sentences."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Final

from typer_app.messages import Text, sentences
from typer_app.report import attention, gate_sentences, scorecard_notes, weights
from typer_app.report.headline import headline
from typer_app.report.labels import row_label
from typer_app.report.languages import CONVENTIONS, notable_script_share
from typer_app.settings import CompareSettings
from typer_app.store import Row, Store
from typer_app.store.catalog import Scoring
from typer_app.store.queries import causes
from typer_app.store.queries import scorecard as queries
from typer_app.store.queries.score_rows import ElementCounts, LanguageScores, SoundScores, Totals
from typer_app.store.queries.transcripts import several_references
from typer_app.store.query import Query, QueryResult
from typer_app.verdicts import coverage
from typer_app.verdicts import scorecard_notes as decided
from typer_app.verdicts.attention import Attention, needing_attention
from typer_app.verdicts.baselines import Baselines
from typer_app.verdicts.compare import Comparison, compare
from typer_app.verdicts.gate_status import GateStatus, GateStatuses
from typer_app.verdicts.note import Note
from typer_app.wording import Metric

_FLOOR_COLUMNS: Final = ("floor", "floor_low", "floor_high")


@dataclass(frozen=True)
class CardResults:
    """The queries that a scorecard's figures are the rows of."""

    averages: QueryResult
    languages: QueryResult
    floors: QueryResult | None
    element_types: QueryResult
    sounds: QueryResult
    forgiven: QueryResult  # its last row is over all languages


@dataclass(frozen=True)
class Scorecard:
    """The figures of one scoring. Its properties put them in words."""

    scoring: Scoring
    total: Totals
    languages: list[LanguageScores]  # the largest first
    elements: list[ElementCounts]  # in all, then by type
    sounds: list[SoundScores]
    weighted: weights.Weighted | None  # on a declared traffic mix
    notes: list[Note]  # on the whole scoring
    results: CardResults = field(repr=False)
    needs_attention: list[Attention] = field(default_factory=list)  # the most pressing first
    attention: Text | None = None  # about the first of them

    @cached_property
    def language_names(self) -> dict[str, str]:
        """Give each language's label, by its tag."""
        return {row["language"]: row_label(row) for row in self.languages}

    @property
    def silent(self) -> set[str]:
        """Give the tags of the languages in which the system wrote nothing."""
        return {row["language"] for row in self.languages if not row["has_output"]}

    @property
    def is_partial(self) -> bool:
        """Tell whether the run lacks some of the languages, and so has no overall rate."""
        return bool(coverage.covered_part(self.languages))

    @property
    def metric(self) -> Metric:
        """Name the whole sample's error rate."""
        word_units = [row["word_unit"] for row in self.languages]
        return Metric.pooled(self.total["primary_metric"], word_units)

    @property
    def rate_as_written(self) -> float | None:
        """Give the whole sample's error rate before anything is forgiven."""
        if self.total["primary_metric"] == "cer":
            return self.total["micro_cer_as_written"]
        return self.total["micro_wer_as_written"]

    @property
    def notable_script_share(self) -> float | None:
        return notable_script_share(self.total)

    @cached_property
    def headline(self) -> Text:
        return headline(self.scoring, self.total, self.languages, self.metric)

    @property
    def convention(self) -> Text:
        """Say what makes an utterance belong to a language's row."""
        return CONVENTIONS[self.scoring.slice_by]

    @property
    def averages(self) -> Text:
        """Say why the pooled rate and the language average differ here."""
        note = decided.on_averages(self.total, self.languages)
        return scorecard_notes.on_averages(note, self.language_names)

    @property
    def element_alert(self) -> Text | None:
        """Say that the error rate flatters the system, if it does."""
        note = decided.on_lost_elements(self.total, self.elements)
        return scorecard_notes.on_lost_elements(note) if note else None

    @property
    def cautions(self) -> list[Text]:
        """Word the notes on the whole scoring."""
        return [scorecard_notes.on_scoring(note, self.language_names) for note in self.notes]

    @property
    def not_measured(self) -> list[Text]:
        """List what this sample cannot say."""
        notes = decided.not_measured(self.total, self.languages, self.elements)
        return [scorecard_notes.not_measured(note, self.language_names) for note in notes]


def scorecard(store: Store, scoring: Scoring) -> Scorecard:
    """Read a scoring by itself, with no regard to the gate or to other versions."""
    scoring_id = scoring.scoring_id
    results = _results(store, scoring_id)
    coverage.mark(store, scoring_id, results.averages.rows[0], results.languages.rows)
    (total,) = results.averages.records(Totals)
    languages = results.languages.records(LanguageScores)
    sounds = results.sounds.records(SoundScores)
    _annotate(store, scoring_id, languages, results.floors.rows if results.floors else [])
    card = Scorecard(
        scoring=scoring,
        total=total,
        languages=languages,
        elements=results.element_types.records(ElementCounts),
        sounds=sounds,
        weighted=weights.as_scored(store, scoring_id, total),
        notes=[
            *decided.on_references(*several_references(store, scoring_id)),
            *decided.on_provenance(scoring),
            *decided.on_coverage(scoring, total),
            *decided.on_units(languages, sounds),
        ],
        results=results,
    )
    return with_attention(card, None, None)


def current_scorecard(
    store: Store, scorings: Sequence[Scoring], scoring: Scoring, settings: CompareSettings
) -> Scorecard:
    """Read a scoring, and let its gate decision and its baseline say what needs attention."""
    card, comparison = scorecard(store, scoring), None
    statuses = GateStatuses(store, scorings)
    if len(card.languages) > 1 and (baseline := Baselines(scorings, statuses).of(scoring)):
        comparison = compare(store, baseline, scoring, settings, with_utterances=False)
    return with_attention(card, statuses.ruling(scoring), comparison)


def with_attention(
    card: Scorecard, gate_status: GateStatus | None, comparison: Comparison | None
) -> Scorecard:
    """Say what needs attention, with failed rules and regressions ahead of high rates."""
    items = needing_attention(card.languages, gate_status, comparison)
    sentence = attention.sentence(items[0], card.languages, comparison) if items else None
    if gate_status and items and items[0].finding:
        sentence = sentences(sentence, gate_sentences.elsewhere(gate_status, card.scoring))
    return replace(card, needs_attention=items, attention=sentence)


def reweighted(store: Store, card: Scorecard, mix: weights.Weights) -> Scorecard:
    """Put today's traffic mix in place of the one that the run was scored with."""
    weighted = weights.weighted(store, card.scoring.scoring_id, card.total, mix) if mix else None
    return replace(card, weighted=weighted)


def _results(store: Store, scoring_id: int) -> CardResults:
    has = queries.extras(store, scoring_id)

    def run(query: Query, has_rows: bool = True) -> QueryResult:
        if has_rows:
            return query.run(store, scoring=scoring_id)
        return query.with_rows([], scoring=scoring_id)

    languages = run(queries.LANGUAGES)
    forgiven = queries.FORGIVEN if len(languages.rows) > 1 else queries.FORGIVEN_IN_ONE_LANGUAGE
    return CardResults(
        averages=run(queries.AVERAGES),
        languages=languages,
        floors=run(queries.FLOORS) if has["floors"] else None,
        element_types=run(queries.ELEMENT_TYPES, has["elements"]),
        sounds=run(queries.SOUNDS, has["sounds"]),
        forgiven=run(forgiven, has["forgiven"]),
    )


def _annotate(store: Store, scoring_id: int, rows: list[LanguageScores], floors: list[Row]) -> None:
    """Give each language its floor, its notes, and the id of an utterance that dominates it."""
    floor_of = {row["language"]: row for row in floors}
    for row in rows:
        language = row["language"]
        for name in _FLOOR_COLUMNS:
            row[name] = floor_of.get(language, {}).get(name)
        row["top_utterance"] = None
        if "utterance_dominates_errors" in row["warnings"]:
            metric, _ = decided.top_utterance_share(row)
            row["top_utterance"] = queries.worst_utterance(store, scoring_id, language, metric)
        row["leading_cause"] = None
        if {"deletions_dominate", "insertions_dominate"} & set(row["warnings"]):
            row["leading_cause"] = causes.leading_cause(store, scoring_id, language)
        row["notes"] = scorecard_notes.of_row(row) if row["has_output"] else []
