"""The `compare` command."""

from typing import Annotated

import typer

from typer_app.cli import console
from typer_app.cli import options as o
from typer_app.cli.options import argument, flag, option


def compare(
    context: typer.Context,
    baseline: Annotated[str, argument("BASELINE", "SYSTEM@VERSION.")],
    candidate: Annotated[str, argument("CANDIDATE", "SYSTEM@VERSION; the options narrow it.")],
    by: o.By = None,
    normalizer: o.UnderNormalizer = None,
    bootstrap: Annotated[bool, flag("--bootstrap", "Use the speaker bootstrap.")] = False,
    seed: Annotated[int, option("N", "The bootstrap's seed. Default: 0.")] = 0,
    baseline_date: o.BaselineDate = None,
    test_set: o.OfTestSet = None,
    date: o.OfDate = None,
    language_mode: o.OfMode = None,
    custom_vocabulary: o.OfVocabulary = None,
    full: o.Full = False,
    as_json: o.Json = False,
    markdown: o.Markdown = False,
    latex: o.Latex = False,
) -> None:
    """Is the candidate better than the baseline, overall and in each language?

    \b
    scorecard compare atlas@2.0 atlas@3.0
    scorecard compare atlas@3.0 atlas@3.0 --custom-vocabulary catalogue
    """
    with console.opened(context) as workspace:
        result = workspace.compare(
            baseline,
            candidate,
            by=by or (),
            normalizer=normalizer,
            bootstrap=bootstrap,
            seed=seed,
            baseline_date=baseline_date,
            test_set=test_set,
            date=date,
            language_mode=language_mode,
            custom_vocabulary=custom_vocabulary,
        )
    if latex:
        console.write(result.to_latex())
    else:
        blocks = result.blocks if full or markdown else result.answer_blocks
        console.report(result, blocks, as_json, markdown)
