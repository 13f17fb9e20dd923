"""What it costs when the system must find the language by itself."""

from collections.abc import Mapping

from typer_app.languages import language_name
from typer_app.report import columns
from typer_app.report.section import Block, Heading, Paragraph, Section, Table
from typer_app.verdicts.language_id import LanguageId
from typer_app.wording import signed


def section(found: LanguageId, names: Mapping[str, str]) -> Section | None:
    """`names` are those of the scoring's languages, by tag."""
    if not (found.costs or found.mistakes):
        return None

    def named(tag: str | None) -> str:
        return names.get(tag) or language_name(tag) if tag else "All languages"

    blocks: list[Block] = [*map(Paragraph, (found.release_note, found.diagnosis, found.hidden))]
    if found.cost_table:
        costs = [
            columns.name(
                "Language",
                lambda row: found.metrics[row["language"]].mark(named(row["language"])),
            ),
            columns.text("Duration", "duration_bucket", otherwise="all"),
            columns.points("Cost, points", "cost", "cost_low", "cost_high"),
            columns.share("Forced", "forced_rate", 1),
            columns.share("Detected", "detected_rate", 1),
        ]
        blocks.append(Table("Cost of detecting the language", found.cost_table, costs))
    if found.mistake_table:
        mistakes = [
            columns.name("Spoken", lambda row: named(row["language"])),
            columns.text("Taken for", lambda row: named(row["detected_language"])),
            columns.count("Utterances", "utterances"),
            columns.count("Under 2 s", "short_utterances"),
            columns.share("Share of the language", "utterance_share", 1),
        ]
        blocks.append(Heading("Which language was mistaken for which"))
        blocks.append(Table("Mistaken languages", found.mistake_table, mistakes))
    gist = f"{signed(found.costs[0]['cost'])} points" if found.costs else ""
    return Section("detection", "When it must detect the language", blocks, gist)


def release_note(language_id: LanguageId) -> str | None:
    return language_id.release_note


def hidden(language_id: LanguageId) -> str | None:
    return language_id.hidden
