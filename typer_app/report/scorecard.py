"""One scoring's scorecard: its figures, and the sentences that say what they mean."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Final

from typer_app.report import attention, elements, languages, scorecard_notes, weights
from typer_app.settings import CompareSettings
from typer_app.store import Row, Store
from typer_app.store.catalog import Scoring
from typer_app.store.queries import causes
from typer_app.store.queries import scorecard as queries
from typer_app.store.queries.score_rows import ElementCounts, LanguageScores, SoundScores, Totals
from typer_app.store.queries.transcripts import several_references
from typer_app.store.query import Query, QueryResult
from typer_app.verdicts.attention import Attention, needing_attention, pooled_rate
from typer_app.verdicts.baselines import Baselines
from typer_app.verdicts.compare import Comparison, compare
from typer_app.verdicts.gate_status import GateStatus, GateStatuses
from typer_app.wording import Metric, counted

_FLOOR: Final = ("floor", "floor_low", "floor_high")


@dataclass(frozen=True)
class CardResults:
    """The queries that a scorecard's figures are the rows of."""

    averages: QueryResult
    languages: QueryResult
    floors: QueryResult | None
    element_types: QueryResult
    sounds: QueryResult


@dataclass(frozen=True)
class Scorecard:
    scoring: Scoring
    headline: str
    total: Totals
    languages: list[LanguageScores]  # the largest first
    needs_attention: list[Attention]  # the most pressing first
    weakest: list[str]  # the tags of the languages among them
    attention: str | None  # about the first of them
    averages: str  # why micro and macro differ here
    weighted: weights.Weighted | None  # on a declared traffic mix
    convention: str
    elements: list[ElementCounts]  # in all, then by type
    element_alert: str | None  # when the error rate flatters
    sounds: list[SoundScores]
    cautions: list[str]
    not_measured: list[str]
    results: CardResults = field(repr=False)

    @property
    def language_names(self) -> dict[str, str]:
        return {row["language"]: row["language_name"] for row in self.languages}

    @property
    def silent(self) -> set[str]:
        """Give the tags of the languages in which the system wrote nothing."""
        return {row["language"] for row in self.languages if not row["has_output"]}

    @property
    def metric(self) -> Metric:
        """Name the whole sample's error rate."""
        return _pooled_metric(self.total, self.languages)


def scorecard(store: Store, scoring: Scoring) -> Scorecard:
    """Read a scoring by itself, with no regard to the gate or to other versions."""
    results = _results(store, scoring.scoring_id)
    (total,) = results.averages.records(Totals)
    rows = results.languages.records(LanguageScores)
    kinds = results.element_types.records(ElementCounts)
    sounds = results.sounds.records(SoundScores)
    _annotate(store, scoring.scoring_id, rows, results.floors.rows if results.floors else [])
    card = Scorecard(
        scoring=scoring,
        headline=_headline(scoring, total, rows),
        total=total,
        languages=rows,
        needs_attention=[],
        weakest=[],
        attention=None,
        averages=languages.on_averages(total, rows),
        weighted=weights.as_scored(store, scoring.scoring_id, total),
        convention=languages.CONVENTIONS[scoring.slice_by],
        elements=kinds,
        element_alert=elements.alert(total, kinds),
        sounds=sounds,
        cautions=scorecard_notes.of_references(*several_references(store, scoring.scoring_id))
        + scorecard_notes.of_run(scoring, total, rows, sounds),
        not_measured=scorecard_notes.not_measured(total, rows, kinds),
        results=results,
    )
    return with_attention(card, None, None)


def current_scorecard(
    store: Store, scorings: Sequence[Scoring], scoring: Scoring, settings: CompareSettings
) -> Scorecard:
    """Read a scoring, and let its gate decision and its baseline say what needs attention."""
    card, comparison = scorecard(store, scoring), None
    standings = GateStatuses(store, scorings)
    if len(card.languages) > 1 and (baseline := Baselines(scorings, standings).of(scoring)):
        comparison = compare(store, baseline, scoring, settings, with_utterances=False)
    return with_attention(card, standings.of(scoring), comparison)


def with_attention(
    card: Scorecard, standing: GateStatus | None, comparison: Comparison | None
) -> Scorecard:
    """Put failed rules and regressions ahead of high rates."""
    items = needing_attention(card.languages, standing, comparison)
    return replace(
        card,
        needs_attention=items,
        weakest=[item.language for item in items if item.language in card.language_names],
        attention=attention.sentence(items[0], card.languages, comparison) if items else None,
    )


def reweighted(store: Store, card: Scorecard, mix: weights.Weights) -> Scorecard:
    """With today's traffic mix in place of the one that it was scored with."""
    weighted = weights.weighted(store, card.scoring.scoring_id, card.total, mix) if mix else None
    return replace(card, weighted=weighted)


def _results(store: Store, scoring_id: int) -> CardResults:
    has = queries.extras(store, scoring_id)

    def run(query: Query, has_rows: bool = True) -> QueryResult:
        if has_rows:
            return query.run(store, scoring=scoring_id)
        return query.with_rows([], scoring=scoring_id)

    return CardResults(
        run(queries.AVERAGES),
        run(queries.LANGUAGES),
        run(queries.FLOORS) if has["floors"] else None,
        run(queries.ELEMENT_TYPES, has["elements"]),
        run(queries.SOUNDS, has["sounds"]),
    )


def _annotate(store: Store, scoring_id: int, rows: list[LanguageScores], floors: list[Row]) -> None:
    """Give each language its floor, its notes, and the id of an utterance that dominates it."""
    floor_of = {row["language"]: row for row in floors}
    # Only a language with nothing but dropped words can lack output, which spares most the query.
    has_only_deletions = any(0 < row["deletions"] == row["errors"] for row in rows)
    silent = queries.languages_without_output(store, scoring_id) if has_only_deletions else []
    for row in rows:
        row["has_output"] = row["language"] not in silent
        for name in _FLOOR:
            row[name] = floor_of.get(row["language"], {}).get(name)
        row["top_utterance"] = None
        if "utterance_dominates_errors" in row["warnings"]:
            metric, _ = scorecard_notes.top_utterance(row)
            row["top_utterance"] = queries.worst_utterance(
                store, scoring_id, row["language"], metric
            )
        row["leading_cause"] = None
        if {"deletions_dominate", "insertions_dominate"} & set(row["warnings"]):
            row["leading_cause"] = causes.leading_cause(store, scoring_id, row["language"])
        row["notes"] = scorecard_notes.of_row(row) if row["has_output"] else []


def _headline(scoring: Scoring, total: Totals, rows: list[LanguageScores]) -> str:
    subject = f"{scoring.system} {scoring.version}"
    if (rate := pooled_rate(total)) is None:
        return f"{subject} has no error rate on {scoring.test_set}: the references hold no words."
    sample = counted(total["utterances"], "utterance")
    if len(rows) > 1:
        sample += f" in {len(rows)} language groups"
    elif rows[0]["language"] != "und":
        sample += f" in {rows[0]['language_name']}"
    beyond = " Added words count as errors, so there can be more than 100." * (rate > 1)
    return (
        f"{subject} made about {_pooled_metric(total, rows).per_hundred(rate)} on "
        f"{scoring.test_set} ({sample}), measured on {scoring.date}. Lower is better.{beyond}"
        f"{_on_missing(scoring)}{_on_failed(scoring)}"
    )


def _on_failed(scoring: Scoring) -> str:
    if not scoring.failed:
        return ""
    failed = counted(scoring.failed, "failed request")
    return f" This includes {failed}, where the service gave an error and no transcript."


def _on_missing(scoring: Scoring) -> str:
    if not scoring.missing:
        return ""
    lacking = f"{counted(scoring.missing, 'utterance')} with no transcript"
    if scoring.skips_missing:
        return f" This leaves out {lacking}."
    return f" This includes {lacking}, where every word counts as an error."


def _pooled_metric(total: Totals, rows: list[LanguageScores]) -> Metric:
    return Metric.pooled(total["primary_metric"], [row["word_unit"] for row in rows])
