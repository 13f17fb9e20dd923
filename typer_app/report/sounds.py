"""Tones and phonemes, and the human floor."""

from typer_app.messages import message, sentences
from typer_app.report import columns
from typer_app.report.labels import language_and_metric
from typer_app.report.languages import unless_silent
from typer_app.report.phoneme_maps import on_maps
from typer_app.report.scorecard import Scorecard
from typer_app.report.section import Block, Paragraph, Section, Table, Term

_ON_TONES = message("Tones right says how often the tone is right where the letter is.")
_ON_PHONEMES = message("The phoneme error rate counts wrong sounds, however they are spelled.")


def floor_section(card: Scorecard) -> Section | None:
    """Set each language's human floor beside the system's rate."""
    if not (floors := card.results.floors):
        return None
    shown = [
        columns.name(message("Language"), language_and_metric),
        columns.rate(message("Human floor"), "floor"),
        unless_silent(columns.rate(message("This system"), "rate", is_main=False), card.silent),
    ]
    opening = message(
        "Part of the sample was transcribed again, independently, and scored the same way. "
        "That gives the {floor:human floor}.",
        floor=Term("floor"),
    )
    blocks: list[Block] = [Paragraph(opening), Table(message("Human floor"), floors, shown)]
    return Section("floor", message("How much people disagree"), blocks, message("the human floor"))


def sound_section(card: Scorecard) -> Section | None:
    """Show tone accuracy and the phoneme error rate, for the languages that have either."""
    if not (sounds := card.results.sounds):
        return None
    shown = [columns.name(message("Language"), lambda row: card.language_names[row["language"]])]
    blocks: list[Block] = []
    if any(row["tone_letters"] is not None for row in sounds.rows):
        shown.append(columns.rate(message("Tones right"), "tone_accuracy"))
        shown.append(columns.count(message("Toned letters"), "tone_letters"))
        blocks.append(Paragraph(_ON_TONES))
    if about_maps := on_maps(card.scoring, sounds.rows):
        shown.append(unless_silent(columns.rate(message("Phoneme error rate"), "per"), card.silent))
        shown.append(columns.share(message("Text that the map covers"), "phoneme_coverage"))
        blocks.append(Paragraph(sentences(_ON_PHONEMES, about_maps)))
    title = message("Tones and sounds")
    return Section("sounds", title, [*blocks, Table(title, sounds, shown)])
