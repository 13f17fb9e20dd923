"""One scoring's scorecard: its figures, and the sentences that say what they mean."""

from dataclasses import dataclass, field, replace
from typing import Final

from typer_app.report import cautions, elements, languages, weights
from typer_app.store import Row, Store, cause_queries
from typer_app.store import scorecard_queries as queries
from typer_app.store.catalog import Scoring
from typer_app.store.published import Query, QueryResult
from typer_app.store.score_rows import ElementCounts, LanguageScores, SoundScores, Totals
from typer_app.store.transcript_queries import several_references
from typer_app.verdicts.attention import (
    has_no_output,
    is_clearly_weak,
    pooled_rate,
    weakest_languages,
)
from typer_app.wording import counted, metric_name, per_hundred, percent, rate_with_interval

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
    weakest: list[str]  # tags of the languages furthest above the pooled rate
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
    def clearly_weak(self) -> set[str]:
        return {row["language"] for row in self.languages if is_clearly_weak(row, self.total)}


def scorecard(store: Store, scoring: Scoring) -> Scorecard:
    results = _results(store, scoring.scoring_id)
    (total,) = results.averages.records(Totals)
    rows = results.languages.records(LanguageScores)
    kinds = results.element_types.records(ElementCounts)
    sounds = results.sounds.records(SoundScores)
    _annotate(store, scoring.scoring_id, rows, results.floors.rows if results.floors else [])
    weakest = weakest_languages(total, rows)
    return Scorecard(
        scoring=scoring,
        headline=_headline(scoring, total, rows),
        total=total,
        languages=rows,
        weakest=[row["language"] for row in weakest],
        attention=_attention(weakest[0], total, rows) if weakest else None,
        averages=languages.on_averages(total, rows),
        weighted=weights.as_scored(store, scoring.scoring_id, total),
        convention=languages.CONVENTIONS[scoring.slice_by],
        elements=kinds,
        element_alert=elements.alert(total, kinds),
        sounds=sounds,
        cautions=cautions.of_references(*several_references(store, scoring.scoring_id))
        + cautions.of_run(scoring, total, rows, sounds),
        not_measured=cautions.not_measured(total, rows, kinds),
        results=results,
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
    for row in rows:
        for name in _FLOOR:
            row[name] = floor_of.get(row["language"], {}).get(name)
        row["top_utterance"] = None
        if "utterance_dominates_errors" in row["warnings"]:
            metric, _ = cautions.top_utterance(row)
            row["top_utterance"] = queries.worst_utterance(
                store, scoring_id, row["language"], metric
            )
        row["leading_cause"] = None
        if {"deletions_dominate", "insertions_dominate"} & set(row["warnings"]):
            row["leading_cause"] = cause_queries.leading_cause(store, scoring_id, row["language"])
        row["notes"] = cautions.of_row(row)


def _headline(scoring: Scoring, total: Totals, rows: list[LanguageScores]) -> str:
    subject = f"{scoring.system} {scoring.version}"
    if (rate := pooled_rate(total)) is None:
        return f"{subject} has no error rate on {scoring.test_set}: the references hold no words."
    sample, unit = counted(total["utterances"], "utterance"), None
    if len(rows) > 1:
        sample += f" in {len(rows)} language groups"
    else:
        unit = rows[0]["word_unit"]
        sample += f" in {rows[0]['language_name']}" * (rows[0]["language"] != "und")
    beyond = " Added words count as errors, so there can be more than 100." * (rate > 1)
    return (
        f"{subject} made about {per_hundred(rate, total['primary_metric'], unit)} on "
        f"{scoring.test_set} ({sample}), measured on {scoring.date}. Lower is better.{beyond}"
        f"{_on_missing(scoring)}"
    )


def _on_missing(scoring: Scoring) -> str:
    if not scoring.missing:
        return ""
    lacking = f"{counted(scoring.missing, 'utterance')} with no transcript"
    if scoring.skips_missing:
        return f" This leaves out {lacking}."
    return f" This includes {lacking}, where every word counts as an error."


def _attention(row: LanguageScores, total: Totals, rows: list[LanguageScores]) -> str:
    if has_no_output(row):
        others = sum(map(has_no_output, rows)) - 1
        more = f" or in {counted(others, 'other language')}" * bool(others)
        return f"The system wrote nothing in {row['language_name']}{more}."
    own = row["primary_metric"]
    sentence = (
        f"{row['language_name']} needs most attention, with a {metric_name(own, row['word_unit'])} "
        f"of {rate_with_interval(row['rate'], row['rate_low'], row['rate_high'])} where the whole "
        f"sample's is {percent(pooled_rate(total, own))}."
    )
    metric, share = cautions.top_utterance(row)
    if row["top_utterance"] is not None and metric == own:
        sentence += f" One utterance causes {percent(share, 0)} of it."
    if not is_clearly_weak(row, total):
        sentence += " In a sample of this size, the gap may be noise."
    return sentence
