"""What it costs when the system must find the language by itself."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from typer_app.languages import language_name
from typer_app.store import Store
from typer_app.store.catalog import Scoring
from typer_app.store.metrics import metric_of
from typer_app.store.queries import language_id as language_id_queries
from typer_app.store.queries.language_id import BUCKETS, LanguageIdCost, Mistake
from typer_app.store.query import QueryResult
from typer_app.verdicts.comparability import confounders, days_apart, differing
from typer_app.wording import Metric, percent, points, signed, signed_interval

SHORT = BUCKETS[0]
_HIDDEN = {
    "forced": "The system was told each utterance's language. That hides what it loses when it "
    "must find the language itself, most of all on short utterances.",
    "detected": "The system chose each utterance's language. Without a forced run, mistaking the "
    "language cannot be told apart from mishearing the words.",
}
_NOT_STATED = (
    "The language mode was not stated, so it is not known whether this figure includes the cost "
    "of finding the language."
)
_ASSUMED = "This assumes that the run whose language mode was not stated was a forced one."
_UNPAIRED = (
    "This version was also run with the language detected, but that run is not set against this "
    "one: it was scored another way, or a forced run on a nearer date takes this one's place."
)


@dataclass(frozen=True)
class LanguageId:
    release_note: str | None  # None where only one of the pair was measured
    hidden: str | None  # what that hides
    diagnosis: str | None
    costs: list[LanguageIdCost]
    mistakes: list[Mistake]  # the commonest first
    cost_table: QueryResult | None = field(default=None, repr=False)
    mistake_table: QueryResult | None = field(default=None, repr=False)
    metrics: dict[str | None, Metric] = field(default_factory=dict, repr=False)  # of the costs


def language_id(
    store: Store, scorings: Sequence[Scoring], scoring: Scoring, same_period_days: int
) -> LanguageId:
    """For either run of a pair. The figures are always this scoring's own and its twin's."""
    others = [
        each
        for each in scorings
        if each.run == scoring.run
        and set(differing(each, scoring)) - {"normalizer"} == {"language mode"}
    ]
    detected: Scoring | None = scoring
    if scoring.language_mode == "forced":
        ids = language_id_queries.detected_twins(store, scoring.scoring_id) if others else []
        twins = [each for each in others if each.scoring_id in ids]
        detected = min(
            twins, key=lambda each: (days_apart(each, scoring), not each.is_primary), default=None
        )
    if detected is None and not scoring.language_mode_stated:
        return LanguageId(None, _NOT_STATED, None, [], [])
    if detected is None:
        return LanguageId(None, _UNPAIRED if others else _HIDDEN["forced"], None, [], [])
    mistake_table = language_id_queries.mistakes(store, detected.scoring_id)
    mistakes = mistake_table.records(Mistake) if mistake_table else []
    cost_table = language_id_queries.costs(store, detected.scoring_id) if others else None
    if not cost_table:
        hidden = _HIDDEN[scoring.language_mode] if scoring.language_mode_stated else _NOT_STATED
        return LanguageId(None, hidden, None, [], mistakes, None, mistake_table)
    costs = cost_table.records(LanguageIdCost)
    (forced,) = (each for each in scorings if each.scoring_id == costs[0]["forced_scoring_id"])
    also = confounders(forced, detected)
    if days_apart(forced, detected) > same_period_days:
        also.append(f"date: {forced.date} → {detected.date}")
    metrics = {
        tag: metric_of(store, detected.scoring_id, column, [tag] if tag else [])
        for tag, column in {row["language"]: row["primary_metric"] for row in costs}.items()
    }
    note = _release_note(costs, metrics)
    if not forced.language_mode_stated:
        note = f"{_ASSUMED} {note}"
    if also:
        note = f"{note} This also differed: {'; '.join(also)}."
    doubt = None
    if mistake_table is not None and not any(row["short_utterances"] for row in mistakes):
        doubt = "It reported the right language for every one of them, so look for another cause."
    elif also:
        doubt = "The two runs differ in more than the language mode, so the cause is open."
    diagnosis = _diagnosis(store, costs, doubt)
    return LanguageId(note, None, diagnosis, costs, mistakes, cost_table, mistake_table, metrics)


def _release_note(costs: list[LanguageIdCost], metrics: dict[str | None, Metric]) -> str:
    total = costs[0]
    note = (
        f"Detecting the language instead of being told it takes the "
        f"{metrics[total['language']].name} from {percent(total['forced_rate'])} to "
        f"{percent(total['detected_rate'])}: {signed(total['cost'])} points "
        f"({signed_interval(total['cost_low'], total['cost_high'])})"
    )
    languages = [row for row in costs if row["language"] and row["duration_bucket"] is None]
    if len(languages) < 2:
        return f"{note}."
    # Points of one metric are never ranked against points of the other.
    worst = {row["primary_metric"]: row for row in sorted(languages, key=lambda row: row["cost"])}
    if (row := worst.pop(total["primary_metric"], None)) and row["cost"] > 0:
        note += f", most in {language_name(row['language'] or '')} ({signed(row['cost'])})"
    for row in worst.values():
        if row["cost"] > 0:
            note += f". In {language_name(row['language'] or '')} it adds {points(row['cost'])} "
            note += f"to the {metrics[row['language']].name}"
    return f"{note}."


def _diagnosis(store: Store, costs: list[LanguageIdCost], doubt: str | None) -> str:
    short = next((r for r in costs if not r["language"] and r["duration_bucket"] == SHORT), None)
    if short is None:
        return "No utterance is known to last under 2 s, where identifiers usually fail."
    forced_id, metric = short["forced_scoring_id"], short["primary_metric"]
    lowest = language_id_queries.lowest_likely_rate(store, forced_id, metric, SHORT)
    is_hard_anyway = (lowest or 0) > costs[0]["forced_rate"]
    facts = (
        f"Utterances under 2 s score {percent(short['forced_rate'])} when the language is forced "
        f"(the whole sample: {percent(costs[0]['forced_rate'])}) and "
        f"{percent(short['detected_rate'])} when it is detected."
    )
    least_cost = short["cost_low"] or 0
    if least_cost <= 0:
        blame = (
            " They are harder even when forced, which is the recognizer's doing." * is_hard_anyway
        )
        return f"{facts} Detection has no clear cost on them.{blame}"
    if doubt:
        return f"{facts} {doubt}"
    longer = [r for r in costs if not r["language"] and r["duration_bucket"] in BUCKETS[1:-1]]
    if longer and all(row["cost"] >= least_cost for row in longer):
        if all(row["cost"] >= short["cost"] for row in longer):
            return f"{facts} Detection costs no less on longer ones, so length is not the cause."
        return f"{facts} It may cost as much on longer ones, so length may not be the cause."
    if is_hard_anyway:
        return (
            f"{facts} Both are at fault: the recognizer finds them harder, and the language "
            f"identifier adds {points(short['cost'])}."
        )
    if short["forced_rate"] - costs[0]["forced_rate"] > short["cost"] / 4:
        return (
            f"{facts} The language identifier adds {points(short['cost'])}. The recognizer may "
            "find them harder too, but this sample cannot tell."
        )
    return (
        f"{facts} They degrade only when detected: the language identifier is at fault, not the "
        "recognizer."
    )
