"""The `brief` command."""

from pathlib import Path
from typing import Annotated

import typer

from typer_app.cli import console
from typer_app.cli import options as o
from typer_app.cli.options import Text, Texts, argument, flag, option


def brief(
    context: typer.Context,
    output: Annotated[Path, option("FILE.html", "The file to write.")],
    runs: Annotated[
        Texts,
        argument("[RUNS]...", "One SYSTEM@VERSION, a baseline and a candidate, or runs to rank."),
    ] = None,
    test_set: Annotated[Text, option("NAME", "The test set, if there are several.")] = None,
    locale: Annotated[Text, option("TAG", "The language to write in, such as fr or ar.")] = None,
    spot_check: Annotated[bool, flag("--spot-check", "Report the version's spot check.")] = False,
    date: o.OfDate = None,
    language_mode: o.OfMode = None,
    custom_vocabulary: o.OfVocabulary = None,
    as_json: o.Json = False,
) -> None:
    """Put a ranking, two runs, a gate decision or a spot check on one page to send or print.

    \b
    scorecard brief --test-set calls --output ranking.html
    scorecard brief atlas@2.0 atlas@3.0 --locale fr --output decision.html
    scorecard brief atlas@3.0 --output gate.html
    """
    with console.opened(context) as workspace:
        result = workspace.brief(**o.keywords(context))
    if as_json:
        console.print_json(result)
    else:
        console.say("\n".join(filter(None, [result.notice, result.claim])))
        console.remark([f"\nWrote {result.path}. It quotes no transcript."])
