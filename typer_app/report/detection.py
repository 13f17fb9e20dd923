"""What it costs when the system must find the language by itself."""

from collections.abc import Mapping

from typer_app.messages import Text, message, sentences
from typer_app.report import columns
from typer_app.report.comparability import on_confounders
from typer_app.report.labels import group_label, language_label
from typer_app.report.section import Block, Heading, Paragraph, Record, Section, Table
from typer_app.store.queries.language_id import LanguageIdCost
from typer_app.store.query import QueryResult
from typer_app.verdicts.language_id import LanguageId
from typer_app.wording import percent, points, signed, signed_interval

_HIDDEN = {
    "only_forced": message(
        "The system was told each utterance's language. That hides what it loses when it must "
        "find the language itself, most of all on short utterances."
    ),
    "only_detected": message(
        "The system chose each utterance's language. Without a forced run, mistaking the language "
        "cannot be told apart from mishearing the words."
    ),
    "mode_not_stated": message(
        "The language mode was not stated, so it is not known whether this figure includes the "
        "cost of finding the language."
    ),
    "unpaired": message(
        "This version was also run with the language detected, but that run is not set against "
        "this one: it was scored another way, or a forced run on a nearer date takes this one's "
        "place."
    ),
}
_ASSUMED = message("This assumes that the run whose language mode was not stated was a forced one.")


def section(language_id: LanguageId, names: Mapping[str, str]) -> Section | None:
    """Show the cost and the mistaken languages. `names` are the scoring's own, by tag."""
    if not (language_id.costs or language_id.mistakes):
        return None
    blocks: list[Block] = [
        Paragraph(release_note(language_id)),
        Paragraph(diagnosis(language_id)),
        Paragraph(hidden(language_id)),
    ]
    gist = ""
    if language_id.cost_table:
        blocks.append(_cost_table(language_id, language_id.cost_table, names))
        gist = message("{difference} points", difference=signed(language_id.total["cost"]))
    if language_id.mistake_table:
        blocks.append(Heading(message("Which language was mistaken for which")))
        blocks.append(_mistake_table(language_id.mistake_table, names))
    return Section("detection", message("When it must detect the language"), blocks, gist)


def hidden(language_id: LanguageId) -> Text | None:
    """Say what stays unknown where only one language mode was measured."""
    return _HIDDEN[language_id.unmeasured] if language_id.unmeasured else None


def release_note(language_id: LanguageId) -> Text | None:
    """State the cost of detection, briefly enough for release notes."""
    if language_id.unmeasured:
        return None
    total = language_id.total
    in_all = message(
        "Detecting the language instead of being told it takes the {metric} from {forced} to "
        "{detected}: {cost} points ({interval}).",
        metric=language_id.metrics[total["language"]].name,
        forced=percent(total["forced_rate"]),
        detected=percent(total["detected_rate"]),
        cost=signed(total["cost"]),
        interval=signed_interval(total["cost_low"], total["cost_high"]),
    )
    costliest = sorted(
        language_id.costliest, key=lambda row: row["primary_metric"] != total["primary_metric"]
    )
    return sentences(
        _ASSUMED if language_id.assumes_forced else None,
        in_all,
        *(_on_language(language_id, row) for row in costliest),
        on_confounders(language_id.confounders),
    )


def _on_language(language_id: LanguageId, row: LanguageIdCost) -> Text:
    language = language_label(row["language"])
    if row["primary_metric"] == language_id.total["primary_metric"]:
        return message(
            "It costs most in {language} ({cost}).", language=language, cost=signed(row["cost"])
        )
    return message(
        "In {language} it adds {points} to the {metric}.",
        language=language,
        points=points(row["cost"]),
        metric=language_id.metrics[row["language"]].name,
    )


def diagnosis(language_id: LanguageId) -> Text | None:
    """Say whether the identifier or the recognizer is at fault on short utterances."""
    if language_id.blame is None:
        return None
    if (short := language_id.short) is None:
        return message("No utterance is known to last under 2 s, where identifiers usually fail.")
    figures = message(
        "Utterances under 2 s score {forced} when the language is forced (the whole sample: "
        "{whole}) and {detected} when it is detected.",
        forced=percent(short["forced_rate"]),
        whole=percent(language_id.total["forced_rate"]),
        detected=percent(short["detected_rate"]),
    )
    cost = points(short["cost"])
    conclusions = {
        "no_clear_cost": message("Detection has no clear cost on them."),
        "recognizer": message(
            "Detection has no clear cost on them. They are harder even when forced, which is the "
            "recognizer's doing."
        ),
        "languages_were_right": message(
            "It reported the right language for every one of them, so look for another cause."
        ),
        "confounded": message(
            "The two runs differ in more than the language mode, so the cause is open."
        ),
        "not_length": message(
            "Detection costs no less on longer ones, so length is not the cause."
        ),
        "perhaps_not_length": message(
            "It may cost as much on longer ones, so length may not be the cause."
        ),
        "both": message(
            "Both are at fault: the recognizer finds them harder, and the language identifier "
            "adds {points}.",
            points=cost,
        ),
        "identifier_and_perhaps_recognizer": message(
            "The language identifier adds {points}. The recognizer may find them harder too, but "
            "this sample cannot tell.",
            points=cost,
        ),
        "identifier": message(
            "They degrade only when detected: the language identifier is at fault, not the "
            "recognizer."
        ),
    }
    return sentences(figures, conclusions[language_id.blame])


def _cost_table(language_id: LanguageId, result: QueryResult, names: Mapping[str, str]) -> Table:
    def language(row: Record) -> str:
        tag = row["language"]
        return language_id.metrics[tag].mark(language_label(tag, names.get(tag)))

    def duration(row: Record) -> Text:
        bucket = row["duration_bucket"]
        return group_label(bucket) if bucket else message("all")

    shown = [
        columns.name(message("Language"), language),
        columns.text(message("Duration"), duration),
        columns.points(message("Cost, points"), "cost", "cost_low", "cost_high"),
        columns.share(message("Forced"), "forced_rate", 1),
        columns.share(message("Detected"), "detected_rate", 1),
    ]
    label = message("Cost of detecting the language")
    return Table(label, result, shown, shows=lambda row: row["cost"] != 0, is_download=True)


def _mistake_table(result: QueryResult, names: Mapping[str, str]) -> Table:
    def named(tag: str) -> Text:
        return language_label(tag, names.get(tag))

    shown = [
        columns.name(message("Spoken"), lambda row: named(row["language"])),
        columns.text(message("Taken for"), lambda row: named(row["detected_language"])),
        columns.count(message("Utterances"), "utterances"),
        columns.count(message("Under 2 s"), "short_utterances"),
        columns.share(message("Share of the language"), "utterance_share", 1),
    ]
    return Table(message("Mistaken languages"), result, shown, is_download=True)
