"""Tones and phonemes, and the human floor."""

from typer_app.report import columns
from typer_app.report.languages import unless_silent
from typer_app.report.scorecard import Scorecard
from typer_app.report.section import Block, Paragraph, Section, Table, Term
from typer_app.wording import language_label


def floor_section(card: Scorecard) -> Section | None:
    if not (floors := card.results.floors):
        return None
    shown = [
        columns.name("Language", language_label),
        columns.rate("Human floor", "floor"),
        unless_silent(columns.rate("This system", "rate", is_main=False), card.silent),
    ]
    opening = Paragraph(
        "Part of the sample was transcribed again, independently, and scored the same way. "
        "That gives the ",
        Term("floor", "human floor"),
        ".",
    )
    blocks: list[Block] = [opening, Table("Human floor", floors, shown)]
    return Section("floor", "How much people disagree", blocks, "the human floor")


def sound_section(card: Scorecard) -> Section | None:
    if not (sounds := card.results.sounds):
        return None
    shown = [
        columns.name("Language", lambda row: card.language_names[row["language"]]),
        columns.rate("Tones right", "tone_accuracy"),
        columns.count("Toned letters", "tone_letters"),
        unless_silent(columns.rate("Phoneme error rate", "per"), card.silent),
        columns.share("Text that the map covers", "phoneme_coverage"),
    ]
    opening = Paragraph(
        "Where tones are scored apart, the error rates count base letters only, and this table "
        "says how often the tone is right where the letter is. A phoneme error rate needs a map "
        "from letters to sounds."
    )
    return Section(
        "sounds", "Tones and sounds", [opening, Table("Tones and sounds", sounds, shown)]
    )
