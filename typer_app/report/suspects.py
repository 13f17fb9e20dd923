"""The references of a test set that may be at fault."""

import shlex

from typer_app.report import columns
from typer_app.report.causes import CAUSE, quotation
from typer_app.report.section import Block, Paragraph, Section, Table
from typer_app.store import Store
from typer_app.store.queries import suspects
from typer_app.wording import counted

MOST_SHOWN = 20


def suspects_section(store: Store, test_set: str, *, quotes: bool) -> Section | None:
    """Of the latest revision. Without `quotes` it holds no id and no word of a transcript."""
    if not (result := suspects.largest(store, test_set, MOST_SHOWN)):
        return None
    count = result.rows[0]["suspects"]
    blocks: list[Block] = [
        Paragraph(
            f"In {counted(count, 'utterance')}, most of the systems make the same error. Either "
            "they all mishear it alike, or the reference is wrong and each is blamed for that. "
            "Only listening can tell: a reference corrected to match the systems, unheard, "
            "flatters them."
        )
    ]
    if quotes:
        shown = [
            columns.name("Utterance", "utterance_id"),
            quotation("The reference has", "said", suspects.SHOWN_CHARACTERS),
            quotation("The systems have", "written", suspects.SHOWN_CHARACTERS),
            columns.text("Systems", lambda row: f"{row['systems']} of {row['of_systems']}"),
            columns.text(CAUSE.heading, lambda row: CAUSE.cell(row).words),
        ]
        which = f"These are the {MOST_SHOWN} largest. " * (count > MOST_SHOWN)
        blocks += [
            Paragraph(f"{which}Each row gives the largest error that the systems share."),
            Table("Suspect references", result, shown),
        ]
    command = f"scorecard review --test-set {shlex.quote(test_set)} --output review.csv"
    blocks.append(Paragraph(f"To get a sheet for checking them: {command}", tone="aside"))
    return Section(
        "suspects", "References worth a second listen", blocks, counted(count, "utterance")
    )
