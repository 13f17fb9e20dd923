"""Which notes a scorecard gets: what a reader must know before trusting its figures."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from typer_app.store.catalog import FEWEST_FOR_AN_INTERVAL, Scoring
from typer_app.store.queries.score_rows import ElementCounts, LanguageScores, SoundScores, Totals
from typer_app.verdicts.attention import pooled_rate
from typer_app.verdicts.comparability import is_undisclosed
from typer_app.verdicts.coverage import covered_part
from typer_app.verdicts.note import Note
from typer_app.wording import MER, Metric, is_too_wide

# For each metric, the columns with a language's share of the sample and of the language average.
SHARES = {"wer": ("word_share", "macro_share"), "cer": ("char_share", "macro_cer_share")}

_CAUSE_WORTH_NAMING = 0.25  # of a language's errors
_AVERAGES_CLOSE_WITHIN = 0.03  # of the pooled rate
_FLATTERING_RATE_UP_TO = 0.25  # a higher error rate flatters nobody
_FEWEST_LOST = 0.1  # of the decisive elements
_LOST_TIMES_THE_RATE = 1.5
# The column that holds the share, for each of the views' warnings that is about one.
_WARNING_SHARES = {
    "speaker_dominates_words": "top_speaker_word_share",
    "speaker_dominates_errors": "top_speaker_error_share",
    "utterance_dominates_words": "top_utterance_word_share",
}


def top_utterance_share(row: Mapping[str, Any]) -> tuple[str, float]:
    """Give the metric in which one utterance causes most of the errors, and its share of them."""
    in_words = row["top_utterance_error_share"] or 0
    in_characters = row["top_utterance_char_error_share"] or 0
    return ("cer", in_characters) if in_characters > in_words else ("wer", in_words)


def on_row(row: Mapping[str, Any]) -> list[Note]:
    """List the notes on one row of language_scores, slice_scores or run_scores."""
    notes = [Note(code, _values_of_warning(code, row)) for code in row["warnings"] or ()]
    low, high = row.get("rate_low"), row.get("rate_high")
    sample = {"unit": row["interval_unit"], "clusters": row["clusters"]}
    if row["clusters"] is not None and row["clusters"] < FEWEST_FOR_AN_INTERVAL:
        notes.append(Note("no_interval", sample))
    elif low is not None and high is not None and is_too_wide(low, high):
        notes.append(Note("interval_too_wide", sample))
    return notes


def _values_of_warning(code: str, row: Mapping[str, Any]) -> dict[str, Any]:
    if code == "few_speakers":
        return {"speakers": row["speakers"] or 0}
    if code in _WARNING_SHARES:
        return {"share": row[_WARNING_SHARES[code]]}
    if code == "utterance_dominates_errors":
        metric, share = top_utterance_share(row)
        return {"metric": metric, "share": share, "utterance_id": row.get("top_utterance")}
    cause, share = row.get("leading_cause") or (None, 0)
    return {"cause": cause, "share": share} if share >= _CAUSE_WORTH_NAMING else {}


def on_references(with_several: int, other_closest: int, in_two_scripts: bool) -> Iterator[Note]:
    """Note the utterances with several references, and how often a later one was the closest."""
    if in_two_scripts:
        yield Note("references_in_two_scripts", level="info")
    elif with_several:
        yield Note("several_references", {"utterances": with_several, "not_first": other_closest})


def on_provenance(scoring: Scoring) -> Iterator[Note]:
    """Note what is unusual in how the run or its sample came about."""
    if is_undisclosed(scoring):
        yield Note("undisclosed_version")
    if scoring.custom_vocabulary:
        yield Note("custom_vocabulary", {"vocabulary": scoring.custom_vocabulary})
    if scoring.scored_by:
        normalizer = None if scoring.normalizer == "imported" else scoring.normalizer
        yield Note("imported_alignment", {"tool": scoring.scored_by, "normalizer": normalizer})
    if scoring.withdrawn_utterances:
        withdrawal = {"day": scoring.amended_on, "utterances": scoring.withdrawn_utterances}
        yield Note("amended", withdrawal)


def on_coverage(scoring: Scoring, total: Totals) -> Iterator[Note]:
    """Note what the figures and their intervals leave out."""
    transcripts = {
        "skipped" if scoring.skips_missing else "missing": scoring.missing,
        "empty": scoring.empty,
        "failed": scoring.failed,
        "extra": scoring.extra,
    }
    if counts := {kind: count for kind, count in transcripts.items() if count}:
        yield Note("irregular_transcripts", counts)
    if total["inaudible"]:
        yield Note("inaudible", {"passages": total["inaudible"]})
    if total["interval_unit"] not in (None, "speaker"):
        yield Note("no_speaker_labels", {"unit": total["interval_unit"]})
    if total["macro_wer_low"] is None and total["micro_wer_low"] is not None:
        yield Note("no_average_interval", {"unit": total["interval_unit"]})


def on_units(languages: Sequence[LanguageScores], sounds: Sequence[SoundScores]) -> Iterator[Note]:
    """Note where the rates count something other than words, or cannot be set side by side."""
    if unspaced := [row["language"] for row in languages if row["word_unit"] == "mixed"]:
        yield Note("characters_as_words", {"languages": unspaced}, "info")
    if any(Metric.of(row["primary_metric"], row["word_unit"]) == MER for row in languages):
        yield Note("mixed_error_rate", level="info")
    if any(row["word_unit"] == "character" for row in languages):
        yield Note("imported_characters", level="info")
    with_phonemes = {row["language"] for row in sounds if row["phonemes"]}
    in_nko = [row["language"] for row in languages if row["script"] == "Nkoo"]
    if any(language not in with_phonemes for language in in_nko):
        yield Note("nko_without_phonemes", level="info")
    if len({row["script"] for row in languages}) > 1:
        yield Note("several_scripts_with_nko" if in_nko else "several_scripts", level="info")


def not_measured(
    total: Totals, languages: Sequence[LanguageScores], elements: Sequence[ElementCounts]
) -> Iterator[Note]:
    """Note what this sample cannot say, because its data lacks what that takes."""
    without_floor = [row["language"] for row in languages if row["floor"] is None]
    if 0 < len(without_floor) < len(languages):
        yield Note("no_floor_in_some", {"languages": without_floor}, "info")
    elif without_floor:
        yield Note("no_floor", level="info")
    element_types = {row["element_type"] for row in elements if row["elements"]} - {None}
    if not element_types:
        yield Note("no_names_or_numbers", level="info")
    elif element_types == {"number"}:
        yield Note("no_names", level="info")
    if total["speakers"] is None:
        yield Note("no_speakers", level="info")


def on_lost_elements(total: Totals, elements: Sequence[ElementCounts]) -> Note | None:
    """Raise an alert if elements are lost clearly more often than words, and often enough."""
    rate = pooled_rate(total)
    if rate is None or not elements or not elements[0]["elements"]:
        return None
    overall, *by_type = elements
    share_lost = 1 - overall["intact"] / overall["elements"]
    least_lost = 1 - (overall["intact_rate_high"] or 1)
    matters = share_lost >= max(_FEWEST_LOST, _LOST_TIMES_THE_RATE * rate)
    if rate > _FLATTERING_RATE_UP_TO or not matters or least_lost <= rate:
        return None
    with_losses = [row for row in by_type if row["intact"] < row["elements"]]
    with_losses.sort(key=lambda row: row["intact"] - row["elements"])
    values = {
        "share": share_lost,
        "lost": overall["elements"] - overall["intact"],
        "elements": overall["elements"],
        "types": [row["element_type"] for row in with_losses[:2]],
        "is_only_type": len(by_type) == 1,
    }
    return Note("rate_flatters", values, "alert")


def on_averages(total: Totals, languages: Sequence[LanguageScores]) -> Note:
    """Find why the language average differs from the pooled rate, in the sample's own metric."""
    if len(languages) < 2:
        return Note("one_language", level="info")
    metric = Metric.of(total["primary_metric"]).column
    of_sample, of_average = SHARES[metric]
    sample: Mapping[str, Any] = total
    rows: Sequence[Mapping[str, Any]] = languages
    rated = [row for row in rows if row[of_average] is not None]
    micro, macro = sample[f"micro_{metric}"] or 0, sample[f"macro_{metric}"] or 0
    if covered_part(languages):
        return Note("language_without_output", {"pooled": micro, "average": macro}, "info")
    if not rated or abs(macro - micro) <= _AVERAGES_CLOSE_WITHIN * micro:
        return Note("averages_close", {"metric": metric}, "info")

    def part_of_gap(row: Mapping[str, Any]) -> float:
        """Give the language's part in macro minus micro. The parts sum to the gap."""
        return float((1 / len(rated) - row[of_sample]) * (row[metric] - micro))

    above_pooled = [row for row in rated if row[metric] > micro] or rated
    if macro > micro:
        code, driver = "average_higher", max(above_pooled, key=part_of_gap)
    else:
        code, driver = "average_lower", min(above_pooled, key=part_of_gap)
    values = {
        "metric": metric,
        "language": driver["language"],
        "share_of_sample": driver[of_sample],
        "share_of_average": driver[of_average],
    }
    return Note(code, values, "info")
