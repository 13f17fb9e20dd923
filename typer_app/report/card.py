"""One scoring's scorecard: its figures, and the sentences that say what they mean."""

from dataclasses import dataclass

from typer_app.report import cautions
from typer_app.store import Row, Store
from typer_app.store.catalog import Scoring, view_rows
from typer_app.wording import (
    METRIC_NAMES,
    counted,
    joined,
    per_hundred,
    percent,
    rate_with_interval,
)

WEAKEST_SHOWN = 3
_CONVENTIONS = {
    "audio": "Each row is the language spoken in the audio, whatever the speaker's first language.",
    "reference": "Each row is the language of the reference text, whatever the audio's language.",
    "speaker": "Each row is the speaker's first language, whatever language they spoke here.",
}


@dataclass(frozen=True)
class Scorecard:
    scoring: Scoring
    headline: str
    total: Row  # of run_scores
    languages: list[Row]  # of language_scores, largest first, with `notes` and the `floor`
    weakest: list[str]  # tags of the languages furthest above the pooled rate
    attention: str | None  # about the first of them
    averages: str  # why micro and macro differ here
    convention: str
    elements: list[Row]  # of element_totals over all languages: in all, then by type
    element_alert: str | None  # when the error rate flatters
    sounds: list[Row]  # of sound_scores
    cautions: list[str]
    not_measured: list[str]


def scorecard(store: Store, scoring: Scoring) -> Scorecard:
    (total,) = view_rows(store, "run_scores", scoring.scoring_id)
    languages = _languages(store, scoring)
    totals = view_rows(store, "element_totals", scoring.scoring_id, "elements desc, element_type")
    elements = [row for row in totals if row["language"] is None]
    elements.sort(key=lambda row: row["element_type"] is not None)
    sounds = view_rows(store, "sound_scores", scoring.scoring_id)
    weakest = _weakest(total, languages)
    return Scorecard(
        scoring=scoring,
        headline=_headline(scoring, total, languages),
        total=total,
        languages=languages,
        weakest=[row["language"] for row in weakest],
        attention=_attention(weakest[0]) if weakest else None,
        averages=_averages(total, languages),
        convention=_CONVENTIONS[scoring.slice_by],
        elements=elements,
        element_alert=_element_alert(total, elements),
        sounds=sounds,
        cautions=cautions.of_run(scoring, total, languages, sounds),
        not_measured=cautions.not_measured(total, languages, elements),
    )


def _languages(store: Store, scoring: Scoring) -> list[Row]:
    rows = view_rows(
        store, "language_scores", scoring.scoring_id, "words desc, chars desc, language"
    )
    floors = {row["language"]: row for row in view_rows(store, "floors", scoring.scoring_id)}
    for row in rows:
        floor = floors.get(row["language"], {})
        row |= {name: floor.get(name) for name in ("floor", "floor_low", "floor_high")}
        row["top_utterance"] = None
        if "utterance_dominates_errors" in row["warnings"]:
            errors = "char_errors" if cautions.top_utterance(row)[0] == "cer" else "errors"
            sql = (
                "select utterance_id from utterance_scores where scoring_id = ? and language = ?"
                f" order by {errors} desc, position limit 1"
            )
            (row["top_utterance"],) = store.values(sql, [scoring.scoring_id, row["language"]])
        row["notes"] = cautions.of_row(row)
    return rows


def _pooled(total: Row) -> float | None:
    rate: float | None = total[f"micro_{total['primary_metric'] or 'wer'}"]
    return rate


def _headline(scoring: Scoring, total: Row, languages: list[Row]) -> str:
    subject = f"{scoring.system} {scoring.version}"
    if (rate := _pooled(total)) is None:
        return f"{subject} has no error rate on {scoring.test_set}: the references hold no words."
    sample = counted(total["utterances"], "utterance")
    if len(languages) > 1:
        sample += f" in {len(languages)} language groups"
    elif languages[0]["language"] != "und":
        sample += f" in {languages[0]['language_name']}"
    beyond = " Invented words count as errors, so there can be more than 100." * (rate > 1)
    return (
        f"{subject} made about {per_hundred(rate, total['primary_metric'])} on "
        f"{scoring.test_set} ({sample}), measured on {scoring.date}. Lower is better.{beyond}"
    )


def _weakest(total: Row, languages: list[Row]) -> list[Row]:
    """Each language is set against the pooled rate in its own metric."""
    above = [
        row
        for row in languages
        if len(languages) > 1
        and (row["rate"] or 0) > (total[f"micro_{row['primary_metric']}"] or 0)
    ]
    return sorted(above, key=lambda row: -row["rate"])[:WEAKEST_SHOWN]


def _attention(row: Row) -> str:
    rate = rate_with_interval(row["rate"], row["rate_low"], row["rate_high"])
    sentence = f"{row['language_name']} needs most attention, with a "
    sentence += f"{METRIC_NAMES[row['primary_metric']]} of {rate}."
    metric, share = cautions.top_utterance(row)
    if row["top_utterance"] is not None and metric == row["primary_metric"]:
        sentence += f" One utterance causes {percent(share, 0)} of it."
    return sentence


def _averages(total: Row, languages: list[Row]) -> str:
    rated = [row for row in languages if row["macro_share"] is not None]
    if len(languages) < 2:
        return "With one language, the pooled rate and the average language's rate are the same."
    meaning = (
        "The pooled rate (micro) counts every word once, so large languages weigh most. "
        "The language average (macro) counts every language once."
    )
    if not rated or abs(total["macro_wer"] - total["micro_wer"]) <= 0.03 * total["micro_wer"]:
        return f"{meaning} Here they are close."
    is_higher = total["macro_wer"] > total["micro_wer"]
    # Each language's part in macro minus micro; the parts sum to the gap.
    pull = {
        row["language"]: (1 / len(rated) - row["word_share"]) * (row["wer"] - total["micro_wer"])
        for row in rated
    }
    above = [row for row in rated if row["wer"] > total["micro_wer"]] or rated
    row = max(above, key=lambda row: pull[row["language"]] * (1 if is_higher else -1))
    reason = "smaller languages have higher rates" if is_higher else "larger ones have higher rates"
    return (
        f"{meaning} Here the average is {'higher' if is_higher else 'lower'} because {reason}: "
        f"{row['language_name']} has {percent(row['word_share'], 0)} of the words and makes up "
        f"{percent(row['macro_share'], 0)} of the average."
    )


def _element_alert(total: Row, elements: list[Row]) -> str | None:
    """When elements are lost clearly more often than words, and often enough to matter."""
    rate = _pooled(total)
    if rate is None or not elements or not elements[0]["elements"]:
        return None
    overall = elements[0]
    lost = 1 - overall["intact_rate"]
    surely_lost = 1 - (overall["intact_rate_high"] or 1)
    if rate > 0.25 or lost < max(0.1, 1.5 * rate) or surely_lost <= rate:
        return None
    kinds = [row for row in elements[1:] if row["intact"] < row["elements"]]
    kinds.sort(key=lambda row: row["intact"] - row["elements"])
    which = f", most often of type {joined([row['element_type'] for row in kinds[:2]])}"
    if len(elements) == 2:
        which = f", all of type {elements[1]['element_type']}"
    count = f"{overall['elements'] - overall['intact']:,} of {overall['elements']:,}"
    return (
        f"The error rate flatters this system: {percent(lost, 0)} of the decisive elements were "
        f"lost ({count}){which}."
    )
