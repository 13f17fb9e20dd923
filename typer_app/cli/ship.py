"""The `ship` command."""

from typing import Annotated

import typer

from typer_app.cli import console
from typer_app.cli import options as o

# BEGIN SHIM
from typer_app.report.shipping import in_use as in_use
from typer_app.report.shipping import shipped_blocks
from typer_app.report.shipping import without_runs as without_runs

# END SHIM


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
    console.report(result, shipped_blocks(result), as_json, markdown)
