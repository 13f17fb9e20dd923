"""The `list` command."""

import typer

from typer_app.cli import console
from typer_app.cli import options as o


def list_runs(
    context: typer.Context, as_json: o.Json = False, markdown: o.Markdown = False
) -> None:
    """List the stored runs, spot checks and second transcriptions."""
    with console.opened(context) as workspace:
        result = workspace.list()
    console.report(result, result.blocks, as_json, markdown)
