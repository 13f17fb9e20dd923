"""The `plan` command."""

from pathlib import Path
from typing import Annotated

import typer

from typer_app.cli import console
from typer_app.cli import options as o
from typer_app.cli.options import Text, Texts, argument, option

Figure = float | None


def plan(
    context: typer.Context,
    gap: Annotated[float, option("FRACTION", "The gap to find; 0.02 is 2 points.")],
    runs: Annotated[
        Texts, argument("[RUNS]...", "The pilot's runs. Default: its best two.")
    ] = None,
    test_set: Annotated[Text, option("PILOT", "Go by this test set, not by assumptions.")] = None,
    languages: Annotated[
        Texts, option("TAG", "Repeat it for each language. Default: the pilot's.", "--language")
    ] = None,
    rate: Annotated[Figure, option("FRACTION", "The error rate to expect. Default: 0.2.")] = None,
    spread: Annotated[
        Figure, option("FRACTION", "The gap's standard deviation between speakers.")
    ] = None,
    minutes: Annotated[Figure, option("N", "The length of a call. Default: 4.")] = None,
    effort: Annotated[Figure, option("N", "Hours of work per hour of audio. Default: 6.")] = None,
    floor: Annotated[Figure, option("FRACTION", "How far transcribers disagree.")] = None,
    locale: Annotated[Text, option("TAG", "The language to write in, such as fr or ar.")] = None,
    output: Annotated[
        Path | None, option("FILE.txt", "Save the transcribers' instructions.")
    ] = None,
    as_json: o.Json = False,
    markdown: o.Markdown = False,
) -> None:
    """How many speakers, calls and hours of transcription does it take to settle a gap?

    \b
    scorecard plan --gap 0.02 --language ary --language fr
    scorecard plan --gap 0.02 --test-set pilot --locale fr --output consignes.txt
    """
    with console.opened(context) as workspace:
        result = workspace.plan(**o.keywords(context))
    console.report(result, result.blocks, as_json, markdown)
