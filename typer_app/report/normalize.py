"""What the `normalize` command prints: a text after each step, and its tokens."""

from collections.abc import Iterator, Sequence

from typer_app.messages import message, plural, sentences
from typer_app.report import columns
from typer_app.report.section import Block, Cell, Column, Paragraph, Record, Table


def steps_and_tokens(
    text: str, steps: Sequence[Record], tokens: Sequence[str], normalizer: str, language: str
) -> Iterator[Block]:
    """Show the text as given and after each step that changed it, and then the tokens."""

    def text_cell(step: Record) -> Cell:
        return Cell(step["text"] if step["changed"] else message("(no change)"))

    as_given = {"step": message("as given"), "text": text, "changed": True}
    shown = [columns.name(message("Step"), "step"), Column(message("Text"), text_cell)]
    yield Table.of_rows(message("Steps of the normalizer"), [as_given, *steps], shown)
    yield Paragraph(
        plural(
            "{count} token under {normalizer} for the language {language}: {tokens}",
            "{count} tokens under {normalizer} for the language {language}: {tokens}",
            len(tokens),
            normalizer=normalizer,
            language=language,
            tokens=sentences(*tokens, separator=" | "),
        )
    )
