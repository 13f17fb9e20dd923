"""The words of a scorecard's notes. No sentence quotes a transcript.

verdicts/scorecard_notes.py decides which notes apply.
"""

from collections.abc import Mapping

from typer_app.messages import Text, message, plural, sentences
from typer_app.report.cause_labels import CAUSE_LABELS
from typer_app.report.interval_units import UNIT_NOTES
from typer_app.report.labels import type_label
from typer_app.report.section import Record
from typer_app.verdicts import scorecard_notes as decided
from typer_app.verdicts.note import Note
from typer_app.wording import Metric, joined, percent

_FIXED_SENTENCES = {
    "undisclosed_version": message(
        "The exact version is not disclosed, so this result cannot be reproduced."
    ),
    "mixed_error_rate": message(
        "MER is the mixed error rate, which counts Chinese characters and whole words of other "
        "scripts. It stands in the WER column."
    ),
    "imported_characters": message(
        "The imported alignment counts characters, so there is no word error rate."
    ),
    "nko_without_phonemes": message(
        "For N'Ko the character error rate is a stand-in for errors in sounds. It is not a "
        "phoneme error rate, which needs a script-to-phoneme map."
    ),
    "references_in_two_scripts": message(
        "The references are in more than one script, and the system is scored in its own."
    ),
    "several_scripts": message("Rates in different writing systems are not a contest."),
    "several_scripts_with_nko": message(
        "Rates in different writing systems are not a contest, not even one language in Latin "
        "letters and in N'Ko."
    ),
}
_NOT_MEASURED = {
    "no_floor": message("how much human transcribers disagree (the floor)"),
    "no_names_or_numbers": message("whether names and numbers arrive intact"),
    "no_names": message("whether names arrive intact"),
    "no_speakers": message("differences between speakers"),
}
# These two are by the `interval_unit` of the views.
_NO_INTERVAL = {
    "speaker": message("No interval: that takes at least three speakers."),
    "recording": message("No interval: that takes at least three recordings."),
    "group": message("No interval: that takes at least three groups."),
    "block": message("No interval: that takes at least three blocks."),
    "utterance": message("No interval: that takes at least three utterances."),
}
_NO_AVERAGE_INTERVAL = {
    "speaker": message("The language average has no interval: a language has only one speaker."),
    "recording": message(
        "The language average has no interval: a language has only one recording."
    ),
    "group": message("The language average has no interval: a language has only one group."),
    "block": message("The language average has no interval: a language has only one block."),
    "utterance": message(
        "The language average has no interval: a language has only one utterance."
    ),
}
_WHAT_AVERAGES_COUNT = {
    "wer": message(
        "The pooled rate (micro) counts every word once, so large languages weigh most. The "
        "language average (macro) counts every language once."
    ),
    "cer": message(
        "The pooled rate (micro) counts every character once, so large languages weigh most. The "
        "language average (macro) counts every language once."
    ),
}


def of_row(row: Record, *, names_id: bool = False) -> list[str]:
    """Word the notes on a row of scores. With `names_id`, a note on one utterance says which."""
    return [on_row(note, names_id=names_id) for note in decided.on_row(row)]


def on_row(note: Note, *, names_id: bool = False) -> Text:
    """Word one note on a row of scores."""
    values = note.values
    share = percent(values.get("share"), 0)
    match note.code:
        case "few_speakers":
            return plural(
                "Only {count} speaker: this describes those people, not the language.",
                "Only {count} speakers: this describes those people, not the language.",
                values["speakers"],
            )
        case "speaker_dominates_words":
            return message("One speaker says {share} of the words.", share=share)
        case "speaker_dominates_errors":
            return message("One speaker has {share} of the errors.", share=share)
        case "utterance_dominates_words":
            return message("One utterance holds {share} of the words.", share=share)
        case "utterance_dominates_errors":
            return _on_dominant_utterance(values, names_id)
        case "deletions_dominate":
            return sentences(message("Most errors are dropped words."), _on_cause(values))
        case "insertions_dominate":
            return sentences(message("Most errors are added words."), _on_cause(values))
        case "no_interval":
            return _NO_INTERVAL[values["unit"]]
        case "interval_too_wide":
            return message(
                "This sample cannot tell the rate: its {units} differ too much from each other.",
                units=_clusters(values["clusters"], values["unit"]),
            )
    raise KeyError(note.code)


def _on_dominant_utterance(values: Record, names_id: bool) -> Text:
    share = percent(values["share"], 0)
    if values["metric"] == "cer":
        dominance = message("One utterance causes {share} of the character errors.", share=share)
    else:
        dominance = message("One utterance causes {share} of the errors.", share=share)
    if not names_id:
        return dominance
    return sentences(dominance, message("Its id is {id}.", id=values["utterance_id"]))


def _on_cause(values: Record) -> Text | None:
    if "cause" not in values:
        return None
    return message(
        "Of all the errors, {share} come from {cause}.",
        share=percent(values["share"], 0),
        cause=CAUSE_LABELS[values["cause"]],
    )


def _clusters(count: int, unit: str) -> Text:
    return {
        "speaker": plural("{count} speaker", "{count} speakers", count),
        "recording": plural("{count} recording", "{count} recordings", count),
        "group": plural("{count} group", "{count} groups", count),
        "block": plural("{count} block", "{count} blocks", count),
        "utterance": plural("{count} utterance", "{count} utterances", count),
    }[unit]


def on_scoring(note: Note, language_names: Mapping[str, str]) -> Text:
    """Word one note on a whole scoring."""
    values = note.values
    match note.code:
        case "several_references":
            return plural(
                "{count} utterance has several references. The closest one counts, which lowers "
                "the rate; in {not_first} of them it was not the first.",
                "{count} utterances have several references. The closest one counts, which lowers "
                "the rate; in {not_first} of them it was not the first.",
                values["utterances"],
                not_first=values["not_first"],
            )
        case "custom_vocabulary":
            return message(
                "The custom vocabulary {vocabulary} was used. Compare this only with the same "
                "system without it.",
                **values,
            )
        case "imported_alignment" if values["normalizer"]:
            return message(
                "The alignment was imported from {tool}. Its operations are kept, and the "
                "normalizer was the other tool's ({normalizer}).",
                **values,
            )
        case "imported_alignment":
            return message(
                "The alignment was imported from {tool}. Its operations are kept, and the "
                "normalizer was the other tool's.",
                tool=values["tool"],
            )
        case "amended":
            return plural(
                "This sample was amended on {day}: a speaker's {count} utterance was withdrawn, "
                "and the figures no longer count them.",
                "This sample was amended on {day}: a speaker's {count} utterances were withdrawn, "
                "and the figures no longer count them.",
                values["utterances"],
                day=values["day"],
            )
        case "irregular_transcripts":
            return sentences(*(_on_transcripts(kind, count) for kind, count in values.items()))
        case "inaudible":
            return plural(
                "{count} passage of the references could not be heard; whatever the system wrote "
                "there is not an error.",
                "{count} passages of the references could not be heard; whatever the system wrote "
                "there is not an error.",
                values["passages"],
            )
        case "no_speaker_labels":
            return UNIT_NOTES[values["unit"]]
        case "no_average_interval":
            return _NO_AVERAGE_INTERVAL[values["unit"]]
        case "characters_as_words":
            return message(
                "{languages}: in a script without spaces, each character counts as a word. That "
                "raises the row's share of the words.",
                languages=joined([language_names[tag] for tag in values["languages"]]),
            )
    return _FIXED_SENTENCES[note.code]


def _on_transcripts(kind: str, count: int) -> Text:
    return {
        "missing": plural(
            "{count} transcript is missing (scored as all deleted).",
            "{count} transcripts are missing (scored as all deleted).",
            count,
        ),
        "skipped": plural(
            "{count} transcript is missing (left out).",
            "{count} transcripts are missing (left out).",
            count,
        ),
        "empty": plural("{count} transcript is empty.", "{count} transcripts are empty.", count),
        "failed": plural(
            "{count} transcript is only a service's error (scored as all deleted).",
            "{count} transcripts are only a service's error (scored as all deleted).",
            count,
        ),
        "extra": plural(
            "{count} transcript is extra (not scored).",
            "{count} transcripts are extra (not scored).",
            count,
        ),
    }[kind]


def not_measured(note: Note, language_names: Mapping[str, str]) -> Text:
    """Word one item of the list that is headed "Not measured"."""
    if note.code == "no_floor_in_some":
        return message(
            "how much human transcribers disagree in {languages} (the floor)",
            languages=joined([language_names[tag] for tag in note.values["languages"]]),
        )
    return _NOT_MEASURED[note.code]


def on_lost_elements(note: Note) -> Text:
    """Say that the error rate flatters a system which loses many decisive elements."""
    values = {
        "share": percent(note.values["share"], 0),
        "lost": note.values["lost"],
        "elements": note.values["elements"],
        "types": joined([type_label(name) for name in note.values["types"]]),
    }
    if note.values["is_only_type"]:
        return message(
            "The error rate flatters this system: {share} of the decisive elements were lost "
            "({lost} of {elements}), all of type {types}.",
            **values,
        )
    return message(
        "The error rate flatters this system: {share} of the decisive elements were lost "
        "({lost} of {elements}), most often of type {types}.",
        **values,
    )


def on_averages(note: Note, language_names: Mapping[str, str]) -> Text:
    """Say what the pooled rate and the language average count, and why they differ here."""
    if note.code == "one_language":
        return message(
            "With one language, the pooled rate and the average language's rate are the same."
        )
    if note.code == "language_without_output":
        return message(
            "With every word counted as dropped where there is no output, the pooled rate would be "
            "{pooled} and the language average {average}. The sections below count them so.",
            pooled=percent(note.values["pooled"]),
            average=percent(note.values["average"]),
        )
    return sentences(_WHAT_AVERAGES_COUNT[note.values["metric"]], _on_gap(note, language_names))


def _on_gap(note: Note, language_names: Mapping[str, str]) -> Text:
    if note.code == "averages_close":
        return message("Here they are close.")
    values = {
        "language": language_names[note.values["language"]],
        "units": Metric.of(note.values["metric"]).unit,
        "of_sample": percent(note.values["share_of_sample"], 0),
        "of_average": percent(note.values["share_of_average"], 0),
    }
    if note.code == "average_higher":
        return message(
            "Here the average is higher because smaller languages have higher rates: {language} "
            "has {of_sample} of the {units}, and its rate makes up {of_average} of the average.",
            **values,
        )
    return message(
        "Here the average is lower because larger ones have higher rates: {language} has "
        "{of_sample} of the {units}, and its rate makes up {of_average} of the average.",
        **values,
    )
