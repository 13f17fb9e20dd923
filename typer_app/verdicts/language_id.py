"""What it costs when the system must find the language by itself, and what is to blame."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from typer_app.store import Store
from typer_app.store.catalog import Scoring
from typer_app.store.metrics import metric_of
from typer_app.store.queries import language_id as language_id_queries
from typer_app.store.queries.language_id import BUCKETS, LanguageIdCost, Mistake
from typer_app.store.query import QueryResult
from typer_app.verdicts.comparability import confounders, days_apart, differing
from typer_app.verdicts.note import Note
from typer_app.wording import Metric

_SHORT, *_LONGER, _NO_DURATION = BUCKETS

# Why no cost is known. A run is `unpaired` if the version's detected run is set against another.
Unmeasured = Literal["only_forced", "only_detected", "mode_not_stated", "unpaired"]
# What the utterances under two seconds show, since that is where identifiers usually fail.
Diagnosis = Literal[
    "no_short_utterances",
    "no_clear_cost",
    "recognizer",
    "languages_were_right",
    "confounded",
    "not_length",
    "perhaps_not_length",
    "both",
    "identifier_and_perhaps_recognizer",
    "identifier",
]


@dataclass(frozen=True)
class LanguageId:
    """A version's run with the language detected, set against its run with the language forced."""

    unmeasured: Unmeasured | None = None
    blame: Diagnosis | None = None
    costs: list[LanguageIdCost] = field(default_factory=list)  # the whole sample's first
    mistakes: list[Mistake] = field(default_factory=list)  # the commonest first
    confounders: list[Note] = field(default_factory=list)
    assumes_forced: bool = False  # nobody stated the mode of the run that is taken as forced
    cost_table: QueryResult | None = field(default=None, repr=False)
    mistake_table: QueryResult | None = field(default=None, repr=False)  # None if none is reported
    metrics: dict[str | None, Metric] = field(default_factory=dict, repr=False)  # by language

    @property
    def total(self) -> LanguageIdCost:
        """Give the whole sample's cost. There is one unless the cost is `unmeasured`."""
        return self.costs[0]

    @property
    def short(self) -> LanguageIdCost | None:
        """Give the cost on utterances under two seconds, with the languages pooled."""
        return next(iter(self.pooled_costs([_SHORT])), None)

    @property
    def costliest(self) -> list[LanguageIdCost]:
        """Give the language that loses most in each metric, if there are several languages.

        Points of one metric are never ranked against points of the other.
        """
        rows = [row for row in self.costs if row["language"] and row["duration_bucket"] is None]
        if len(rows) < 2:
            return []
        worst = {row["primary_metric"]: row for row in sorted(rows, key=lambda row: row["cost"])}
        return [row for row in worst.values() if row["cost"] > 0]

    def pooled_costs(self, buckets: Sequence[str]) -> list[LanguageIdCost]:
        """Give the costs in these duration buckets, with the languages pooled."""
        return [
            row for row in self.costs if not row["language"] and row["duration_bucket"] in buckets
        ]


def language_id(
    store: Store, scorings: Sequence[Scoring], scoring: Scoring, same_period_days: int
) -> LanguageId:
    """Find the cost of detection from either run of a pair.

    The figures are always those of this scoring and its twin, never of another date or normalizer.
    """
    in_other_mode = [
        other
        for other in scorings
        if other.run == scoring.run
        and set(differing(other, scoring)) - {"normalizer"} == {"language_mode"}
    ]
    is_forced = scoring.language_mode == "forced"
    detected = _detected_twin(store, scoring, in_other_mode) if is_forced else scoring
    if detected is None:
        is_unpaired = in_other_mode and scoring.language_mode_stated
        return LanguageId("unpaired" if is_unpaired else _only_one_mode(scoring))

    mistake_table = language_id_queries.mistakes(store, detected.scoring_id)
    mistakes = mistake_table.records(Mistake) if mistake_table else []
    cost_table = language_id_queries.costs(store, detected.scoring_id) if in_other_mode else None
    if not cost_table:
        return LanguageId(_only_one_mode(scoring), mistakes=mistakes, mistake_table=mistake_table)

    costs = cost_table.records(LanguageIdCost)
    (forced,) = (other for other in scorings if other.scoring_id == costs[0]["forced_scoring_id"])
    also_differed = confounders(forced, detected)
    if days_apart(forced, detected) > same_period_days:
        also_differed.append(Note("date", {"baseline": forced.date, "candidate": detected.date}))
    metric_columns = {row["language"]: row["primary_metric"] for row in costs}
    measured = LanguageId(
        costs=costs,
        mistakes=mistakes,
        confounders=also_differed,
        assumes_forced=not forced.language_mode_stated,
        cost_table=cost_table,
        mistake_table=mistake_table,
        metrics={
            tag: metric_of(store, detected.scoring_id, column, [tag] if tag else [])
            for tag, column in metric_columns.items()
        },
    )
    return replace(
        measured, blame=diagnose(measured, _is_short_harder_when_forced(store, measured))
    )


def diagnose(measured: LanguageId, is_harder_when_forced: bool) -> Diagnosis:
    """Blame the identifier for errors on short utterances only where nothing else explains them."""
    short = measured.short
    if short is None:
        return "no_short_utterances"
    least_cost = short["cost_low"] or 0
    if least_cost <= 0:
        return "recognizer" if is_harder_when_forced else "no_clear_cost"
    reports_languages = measured.mistake_table is not None
    if reports_languages and not any(row["short_utterances"] for row in measured.mistakes):
        return "languages_were_right"
    if measured.confounders:
        return "confounded"
    if longer_costs := [row["cost"] for row in measured.pooled_costs(_LONGER)]:
        if min(longer_costs) >= max(short["cost"], least_cost):
            return "not_length"
        if min(longer_costs) >= least_cost:
            return "perhaps_not_length"
    if is_harder_when_forced:
        return "both"
    if short["forced_rate"] - measured.total["forced_rate"] > short["cost"] / 4:
        return "identifier_and_perhaps_recognizer"
    return "identifier"


def _detected_twin(store: Store, forced: Scoring, others: Sequence[Scoring]) -> Scoring | None:
    """Choose the nearest in time of the detected runs that are set against this forced one."""
    twin_ids = language_id_queries.detected_twins(store, forced.scoring_id) if others else []
    twins = [other for other in others if other.scoring_id in twin_ids]
    return min(
        twins, key=lambda twin: (days_apart(twin, forced), not twin.is_primary), default=None
    )


def _only_one_mode(scoring: Scoring) -> Unmeasured:
    if not scoring.language_mode_stated:
        return "mode_not_stated"
    return "only_forced" if scoring.language_mode == "forced" else "only_detected"


def _is_short_harder_when_forced(store: Store, measured: LanguageId) -> bool:
    """Tell whether the forced run does clearly worse on short utterances than on the whole."""
    if (short := measured.short) is None:
        return False
    forced_id, metric = short["forced_scoring_id"], short["primary_metric"]
    lowest = language_id_queries.lowest_likely_rate(store, forced_id, metric, _SHORT)
    return (lowest or 0) > measured.total["forced_rate"]
