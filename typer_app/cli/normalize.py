"""The `normalize` command."""

from typing import Annotated

import typer

from typer_app.cli import console
from typer_app.cli import options as o
from typer_app.cli.options import Text, argument, option


def normalize(
    context: typer.Context,
    text: Annotated[str, argument("TEXT", "Any text, in quotes.")],
    normalizer: o.Normalizer = None,
    language: Annotated[Text, option("TAG", "The text's language.")] = None,
    as_json: o.Json = False,
    markdown: o.Markdown = False,
) -> None:
    """Show what each step of a normalizer does to a text.

    \b
    scorecard normalize "K' a fɔ: 1 200!" --normalizer bambara
    """
    with console.opened(context) as workspace:
        result = workspace.normalize(text, normalizer=normalizer, language=language)
    console.report(result, result.blocks, as_json, markdown)
