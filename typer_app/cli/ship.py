"""The `ship` command."""

from typing import Annotated

import typer

from typer_app.cli import console
from typer_app.cli import options as o


def ship(
    context: typer.Context,
    run: Annotated[str, o.argument("SYSTEM@VERSION", "A version that has a stored run.")],
    as_json: o.Json = False,
    markdown: o.Markdown = False,
) -> None:
    """Record the version in use, which becomes the gate's baseline.

    To roll back, ship an older version.

    \b
    scorecard ship atlas@2.0
    """
    with console.opened(context) as workspace:
        result = workspace.ship(run)
    console.report(result, result.blocks, as_json, markdown)
