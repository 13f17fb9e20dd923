"""What it costs when the system must find the language by itself."""

from collections.abc import Sequence
from dataclasses import dataclass

from typer_app.languages import language_name
from typer_app.store import Row, Store, pairs
from typer_app.store.catalog import Scoring, view_rows
from typer_app.store.pairs import Slice
from typer_app.verdicts.comparability import confounders
from typer_app.verdicts.selection import scored_like
from typer_app.wording import METRIC_NAMES, percent, points, signed, signed_interval

SHORT = "under 2 s"
_SAME_PERIOD_DAYS = 30
BUCKETS = (SHORT, "2-5 s", "5-15 s", "15 s or more", "(not given)")
_HIDDEN = {
    "forced": "The system was told each utterance's language. That hides what it loses when it "
    "must find the language itself, most of all on short utterances.",
    "detected": "The system chose each utterance's language. Without a forced run, mistaking the "
    "language cannot be told apart from mishearing the words.",
}


@dataclass(frozen=True)
class LanguageId:
    release_note: str | None  # None where only one of the pair was measured
    hidden: str | None  # what that hides
    diagnosis: str | None
    costs: list[Row]  # of language_id_costs
    mistakes: list[Row]  # of language_confusions, the commonest first


def language_id(store: Store, scorings: Sequence[Scoring], scoring: Scoring) -> LanguageId:
    """For either run of a pair."""
    detected = scoring if scoring.language_mode == "detected" else detected_twin(scorings, scoring)
    if detected is None:
        return LanguageId(None, _HIDDEN["forced"], None, [], [])
    confusions = view_rows(
        store,
        "language_confusions",
        detected.scoring_id,
        "utterances desc, language, detected_language",
    )
    mistakes = [row for row in confusions if row["mistaken"]]
    costs = view_rows(store, "language_id_costs", detected.scoring_id, "language nulls first")
    if not costs:
        return LanguageId(None, _HIDDEN[scoring.language_mode], None, [], mistakes)
    if all(row["duration_bucket"] in (None, BUCKETS[-1]) for row in costs):
        costs = [row for row in costs if row["duration_bucket"] is None]
    order = (None, *BUCKETS)
    costs.sort(key=lambda row: (row["language"] or "", order.index(row["duration_bucket"])))
    (forced,) = (each for each in scorings if each.scoring_id == costs[0]["forced_scoring_id"])
    others = confounders(forced, detected)
    if abs(forced.date - detected.date).days > _SAME_PERIOD_DAYS:
        others.append(f"date: {forced.date} → {detected.date}")
    note = _release_note(costs) + f" This also differed: {'; '.join(others)}." * bool(others)
    doubt = None
    if confusions and not any(row["short_utterances"] for row in mistakes):
        doubt = "It reported the right language for every one of them, so look for another cause."
    elif others:
        doubt = "The two runs differ in more than the language mode, so the cause is open."
    return LanguageId(note, None, _diagnosis(store, costs, doubt), costs, mistakes)


def detected_twin(scorings: Sequence[Scoring], forced: Scoring) -> Scoring | None:
    def key(each: Scoring) -> object:
        return each.run, each.test_set, each.revision, each.custom_vocabulary

    twins = [
        scored_like(scorings, each, forced)
        for each in scorings
        if each.is_primary and each.language_mode == "detected" and key(each) == key(forced)
    ]
    return min(twins, key=lambda each: abs(each.date - forced.date), default=None)


def _release_note(costs: list[Row]) -> str:
    total = costs[0]
    note = (
        f"Detecting the language instead of being told it takes the "
        f"{METRIC_NAMES[total['primary_metric']]} from {percent(total['forced_rate'])} to "
        f"{percent(total['detected_rate'])}: {signed(total['cost'])} points "
        f"({signed_interval(total['cost_low'], total['cost_high'])})"
    )
    languages = [row for row in costs if row["language"] and row["duration_bucket"] is None]
    worst = max(languages, key=lambda row: row["cost"])
    if len(languages) > 1 and worst["cost"] > 0:
        note += f", most in {language_name(worst['language'])} ({signed(worst['cost'])})"
    return note + "."


def _diagnosis(store: Store, costs: list[Row], doubt: str | None) -> str:
    short = next((r for r in costs if not r["language"] and r["duration_bucket"] == SHORT), None)
    if short is None:
        return "No utterance is known to last under 2 s, where identifiers usually fail."
    forced_id, metric = short["forced_scoring_id"], short["primary_metric"]
    forced = pairs.slice_measures(store, forced_id, Slice(None, "duration", SHORT)) or {}
    is_hard_anyway = (forced.get(f"{metric}_low") or 0) > costs[0]["forced_rate"]
    facts = (
        f"Utterances under 2 s score {percent(short['forced_rate'])} when the language is forced "
        f"(the whole sample: {percent(costs[0]['forced_rate'])}) and "
        f"{percent(short['detected_rate'])} when it is detected."
    )
    if (short["cost_low"] or 0) <= 0:
        blame = (
            " They are harder even when forced, which is the recognizer's doing." * is_hard_anyway
        )
        return f"{facts} Detection has no clear cost on them.{blame}"
    if doubt:
        return f"{facts} {doubt}"
    longer = [r for r in costs if not r["language"] and r["duration_bucket"] in BUCKETS[1:-1]]
    if longer and all(row["cost"] >= short["cost_low"] for row in longer):
        return f"{facts} Detection costs about as much on longer ones, so length is not the cause."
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
