"""The `show` command."""

import typer

from typer_app.cli import console
from typer_app.cli import options as o


def show(
    context: typer.Context,
    run: o.RunArgument,
    by: o.By = None,
    normalizer: o.UnderNormalizer = None,
    test_set: o.OfTestSet = None,
    date: o.OfDate = None,
    language_mode: o.OfMode = None,
    custom_vocabulary: o.OfVocabulary = None,
    full: o.Full = False,
    as_json: o.Json = False,
    markdown: o.Markdown = False,
) -> None:
    """Print one run's scorecard.

    \b
    scorecard show atlas@3.0 --by region
    """
    with console.opened(context) as workspace:
        result = workspace.show(**o.keywords(context, "by"), by=by or ())
    blocks = result.blocks if full or markdown else result.answer_blocks
    console.report(result, blocks, as_json, markdown)
