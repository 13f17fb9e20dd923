"""How a system does where its speakers switch language, told apart by script."""

from collections.abc import Sequence

from typer_app.messages import Text, message, sentences
from typer_app.report import columns
from typer_app.report.labels import row_label, script_label
from typer_app.report.section import Block, Paragraph, Record, Section, Table
from typer_app.store import Store
from typer_app.store.catalog import Scoring
from typer_app.store.queries import causes as queries
from typer_app.wording import joined, percent

# A row's `part` is the code of a script, or one of these.
_OTHER_PARTS = {
    "switch": message("At a change of script"),
    "Zyyy": message("Without letters"),
    "Zzzz": message("Other scripts"),
}
_METHOD = message(
    "A word of the reference counts for its script, and an added word for the word before it. A "
    "word that the system writes in another script is an error. Two languages that share a script "
    "cannot be told apart."
)


def switch_section(store: Store, scoring: Scoring) -> Section | None:
    """Show the error rate in each script of a mixed language, and where the script changes."""
    if not (result := queries.switches(store, scoring.scoring_id)):
        return None
    shown = [
        columns.name(message("Language"), row_label),
        columns.text(message("Words"), _part_label),
        columns.rate(message("Error rate"), "rate"),
        columns.count(message("How many"), "words"),
    ]
    by_language: dict[str, list[Record]] = {}
    for row in result.rows:
        by_language.setdefault(row["language"], []).append(row)
    blocks: list[Block] = [
        Paragraph(sentences(*map(_on_language, by_language.values()))),
        Table(message("Code-switching"), result, shown, is_download=True),
        Paragraph(_METHOD, tone="aside"),
    ]
    title = message("Where speakers switch language")
    return Section("switching", title, blocks, message("errors by script"))


def _part_label(row: Record) -> Text:
    if row["part"] in _OTHER_PARTS:
        return _OTHER_PARTS[row["part"]]
    return message("In {script} script", script=script_label(row["part"]))


def _on_language(rows: Sequence[Record]) -> Text:
    language = row_label(rows[0])
    scripts = [row for row in rows if row["part"] not in _OTHER_PARTS and row["words"]]
    if len(scripts) < 2:
        return message(
            "{language} is written in one script here, so its languages cannot be told apart.",
            language=language,
        )
    rates = [_rate(row) for row in rows if row in scripts or row["part"] == "switch"]
    return message(
        "{language} has an error rate of {rates}.", language=language, rates=joined(rates)
    )


def _rate(row: Record) -> Text:
    rate = percent(row["rate"])
    if row["part"] == "switch":
        return message("{rate} at a change of script", rate=rate)
    return message("{rate} in {script} script", rate=rate, script=script_label(row["part"]))
