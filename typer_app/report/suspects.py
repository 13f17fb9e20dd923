"""The references of a test set that may be at fault."""

import shlex

from typer_app.messages import message, plural, sentences
from typer_app.report import columns
from typer_app.report.causes import cause_label, quotation
from typer_app.report.section import Block, Paragraph, Record, Section, Table
from typer_app.store import Store
from typer_app.store.queries import suspects
from typer_app.store.query import QueryResult

MOST_SHOWN = 20


def suspects_section(store: Store, test_set: str, *, quotes: bool) -> Section | None:
    """Show where most systems contradict a reference of the latest revision.

    Without `quotes` it holds no id and no word of a transcript.
    """
    if not (result := suspects.largest(store, test_set, MOST_SHOWN)):
        return None
    count = result.rows[0]["suspects"]
    finding = plural(
        "In {count} utterance, most of the systems make the same error.",
        "In {count} utterances, most of the systems make the same error.",
        count,
    )
    meaning = message(
        "Either they all mishear it alike, or the reference is wrong and each is blamed for that. "
        "Only listening can tell: a reference corrected to match the systems, unheard, flatters "
        "them."
    )
    blocks: list[Block] = [Paragraph(sentences(finding, meaning))]
    if quotes:
        blocks += _largest(result, count)
    command = f"scorecard review --test-set {shlex.quote(test_set)} --output review.csv"
    advice = message("To get a sheet for checking them: {command}", command=command)
    blocks.append(Paragraph(advice, tone="aside"))
    gist = plural("{count} utterance", "{count} utterances", count)
    return Section("suspects", message("References worth a second listen"), blocks, gist)


def _largest(result: QueryResult, count: int) -> list[Block]:
    def agreeing(row: Record) -> str:
        return message("{some} of {all}", some=row["systems"], all=row["of_systems"])

    shown = [
        columns.name(message("Utterance"), "utterance_id"),
        quotation(message("The reference has"), "said", suspects.SHOWN_CHARACTERS),
        quotation(message("The systems have"), "written", suspects.SHOWN_CHARACTERS),
        columns.text(message("Systems"), agreeing),
        columns.text(message("Cause"), cause_label),
    ]
    caption = message("Each row gives the largest error that the systems share.")
    if count > MOST_SHOWN:
        caption = sentences(message("These are the {shown} largest.", shown=MOST_SHOWN), caption)
    return [Paragraph(caption), Table(message("Suspect references"), result, shown)]
