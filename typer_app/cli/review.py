"""Commands that check and correct a test set's references."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from typer_app.cli import console
from typer_app.cli import options as o
from typer_app.cli.options import argument, option

TestSet = Annotated[str, option("NAME", "The test set. Its latest revision is used.")]


def review(
    context: typer.Context,
    test_set: TestSet,
    output: Annotated[Path, option("SHEET", "The .csv file to write.", "--output", "-o")],
    as_json: o.Json = False,
) -> None:
    """Write the references that most systems contradict to a sheet, to be checked by ear."""
    with console.opened(context) as workspace:
        result = workspace.review(test_set=test_set, output=output)
    if as_json:
        return console.print_json(result)
    for paragraph in result.blocks:
        console.say(paragraph.text)
    if result.suspects:
        console.suggest(context, shlex.join(["revise", str(output), "--test-set", test_set]))


def revise(
    context: typer.Context,
    sheet: Annotated[Path, argument("SHEET", "With the columns id, corrected and exclude.")],
    test_set: TestSet,
    encoding: o.Encoding = None,
    as_json: o.Json = False,
    markdown: o.Markdown = False,
) -> None:
    """Make a new revision from a sheet of corrections, and score every stored run on it."""
    with console.opened(context) as workspace:
        result = workspace.revise(sheet, test_set=test_set, encoding=encoding)
    console.remark(result.notes)
    console.report(result, result.blocks, as_json, markdown)
    if result.runs:
        console.suggest(context, "build")
