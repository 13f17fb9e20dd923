"""The `show` command."""

import typer

from typer_app.cli import cards, console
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
    as_json: o.Json = False,
    markdown: o.Markdown = False,
) -> None:
    """Print one run's scorecard.

    \b
    scorecard show atlas@3.0 --by region
    """
    with console.opened(context) as workspace:
        result = workspace.show(
            run,
            by=by or (),
            normalizer=normalizer,
            test_set=test_set,
            date=date,
            language_mode=language_mode,
            custom_vocabulary=custom_vocabulary,
        )
    console.report(result, cards.full(result), as_json, markdown)
