"""What a reader must know before trusting a figure. No sentence quotes a transcript."""

from typer_app import interval_units
from typer_app.measures.causes.kinds import CAUSE_LABELS
from typer_app.report.section import Record
from typer_app.store.catalog import FEWEST_FOR_AN_INTERVAL, Scoring
from typer_app.store.queries.score_rows import ElementCounts, LanguageScores, SoundScores, Totals
from typer_app.verdicts.comparability import is_undisclosed
from typer_app.wording import MER, Metric, counted, is_too_wide, joined, percent

_WORTH_NAMING = 0.25  # of a language's errors
_ROW_WARNINGS = {
    "few_speakers": "Only {speakers}: this describes those people, not the language.",
    "speaker_dominates_words": "One speaker says {top_speaker_word_share} of the words.",
    "speaker_dominates_errors": "One speaker has {top_speaker_error_share} of the errors.",
    "utterance_dominates_words": "One utterance holds {top_utterance_word_share} of the words.",
    "utterance_dominates_errors": "One utterance causes {dominance}.",
    "deletions_dominate": "Most errors are dropped words.{cause}",
    "insertions_dominate": "Most errors are added words.{cause}",
}


def top_utterance(row: Record) -> tuple[str, float]:
    """The metric in which one utterance causes the largest share of the errors, and that share."""
    shares = {"wer": row["top_utterance_error_share"], "cer": row["top_utterance_char_error_share"]}
    return max(((metric, share or 0) for metric, share in shares.items()), key=lambda p: p[1])


def of_row(row: Record, *, names_id: bool = False) -> list[str]:
    """For a row of language_scores, slice_scores or run_scores."""
    facts: dict[str, str] = {
        name: percent(row[name], 0) for name in row if name.startswith("top_") and "share" in name
    }
    metric, share = top_utterance(row)
    facts["dominance"] = f"{percent(share, 0)} of the {'character ' * (metric == 'cer')}errors"
    if names_id:
        facts["dominance"] += f". Its id is {row['top_utterance']}"
    facts["speakers"] = counted(row["speakers"] or 0, "speaker")
    cause, share = row.get("leading_cause") or (None, 0)
    facts["cause"] = ""
    if cause and share >= _WORTH_NAMING:
        facts["cause"] = f" Of all the errors, {percent(share, 0)} come from {CAUSE_LABELS[cause]}."
    notes = [_ROW_WARNINGS[code].format(**facts) for code in row["warnings"] or ()]
    unit, low, high = row["interval_unit"], row.get("rate_low"), row.get("rate_high")
    if row["clusters"] is not None and row["clusters"] < FEWEST_FOR_AN_INTERVAL:
        notes.append(f"No interval: that takes at least three {unit}s.")
    elif low is not None and high is not None and is_too_wide(low, high):
        notes.append(
            f"This sample cannot tell the rate: its {counted(row['clusters'], unit)} differ too "
            "much from each other."
        )
    return notes


def of_run(
    scoring: Scoring, total: Totals, languages: list[LanguageScores], sounds: list[SoundScores]
) -> list[str]:
    return [*_of_provenance(scoring), *_of_coverage(scoring, total), *_of_units(languages, sounds)]


def of_references(several: int, other_closest: int) -> list[str]:
    """For the utterances that have several references."""
    if not several:
        return []
    return [
        f"{counted(several, 'utterance has', 'utterances have')} several references. The closest "
        f"one counts, which lowers the rate; in {other_closest:,} of them it was not the first."
    ]


def _of_provenance(scoring: Scoring) -> list[str]:
    notes = []
    if is_undisclosed(scoring):
        notes.append("The exact version is not disclosed, so this result cannot be reproduced.")
    if scoring.custom_vocabulary:
        notes.append(
            f"The custom vocabulary {scoring.custom_vocabulary} was used. Compare this only with "
            "the same system without it."
        )
    if scoring.scored_by:
        declared = f" ({scoring.normalizer})" * (scoring.normalizer != "imported")
        notes.append(
            f"The alignment was imported from {scoring.scored_by}. Its operations are kept, "
            f"and the normalizer was the other tool's{declared}."
        )
    if scoring.withdrawn_utterances:
        notes.append(
            f"This sample was amended on {scoring.amended_on}: a speaker's "
            f"{counted(scoring.withdrawn_utterances, 'utterance was', 'utterances were')} "
            "withdrawn, and the figures no longer count them."
        )
    return notes


def _of_coverage(scoring: Scoring, total: Totals) -> list[str]:
    notes = []
    if scoring.missing or scoring.empty or scoring.failed or scoring.extra:
        treated = "left out" if scoring.skips_missing else "scored as all deleted"
        kinds = {
            f"missing ({treated})": scoring.missing,
            "empty": scoring.empty,
            "only a service's error (scored as all deleted)": scoring.failed,
            "extra (not scored)": scoring.extra,
        }
        parts = [f"{counted(n, 'is', 'are')} {kind}" for kind, n in kinds.items() if n]
        notes.append(f"Of the system's transcripts, {joined(parts)}.")
    if total["inaudible"]:
        notes.append(
            f"{counted(total['inaudible'], 'passage')} of the references could not be heard; "
            "whatever the system wrote there is not an error."
        )
    if total["interval_unit"] not in (None, "speaker"):
        notes.append(interval_units.caution(total["interval_unit"]))
    if total["macro_wer_low"] is None and total["micro_wer_low"] is not None:
        unit = total["interval_unit"]
        notes.append(f"The language average has no interval: a language has only one {unit}.")
    return notes


def _of_units(languages: list[LanguageScores], sounds: list[SoundScores]) -> list[str]:
    notes = []
    if mixed := [row["language_name"] for row in languages if row["word_unit"] == "mixed"]:
        notes.append(
            f"{joined(mixed)}: in a script without spaces, each character counts as a word. That "
            "raises the row's share of the words."
        )
    if any(Metric.of(row["primary_metric"], row["word_unit"]) == MER for row in languages):
        notes.append(
            "MER is the mixed error rate, which counts Chinese characters and whole words of "
            "other scripts. It stands in the WER column."
        )
    if any(row["word_unit"] == "character" for row in languages):
        notes.append("The imported alignment counts characters, so there is no word error rate.")
    with_phonemes = {row["language"] for row in sounds if row["phonemes"]}
    nko = [row for row in languages if row["script"] == "Nkoo"]
    if any(row["language"] not in with_phonemes for row in nko):
        notes.append(
            "For N'Ko the character error rate is a stand-in for errors in sounds. It is not a "
            "phoneme error rate, which needs a script-to-phoneme map."
        )
    if len({row["script"] for row in languages}) > 1:
        pair = ", not even one language in Latin letters and in N'Ko" * bool(nko)
        notes.append(f"Rates in different writing systems are not a contest{pair}.")
    return notes


def not_measured(
    total: Totals, languages: list[LanguageScores], elements: list[ElementCounts]
) -> list[str]:
    """Phrases that follow "Not measured:"."""
    gaps = []
    if unfloored := [row["language_name"] for row in languages if row["floor"] is None]:
        where = f" in {joined(unfloored)}" * (len(unfloored) < len(languages))
        gaps.append(f"how much human transcribers disagree{where} (the floor)")
    kinds = {row["element_type"] for row in elements if row["elements"]} - {None}
    if kinds <= {"number"}:
        gaps.append(f"whether names {'' if kinds else 'and numbers '}arrive intact")
    if total["speakers"] is None:
        gaps.append("differences between speakers")
    return gaps
