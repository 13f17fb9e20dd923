"""The `rank` command."""

from typing import Annotated

import typer

from typer_app.cli import console
from typer_app.cli import options as o
from typer_app.cli.options import Text, Texts, argument, option


def rank(
    context: typer.Context,
    runs: Annotated[
        Texts,
        argument("[RUN]...", "SYSTEM@VERSION, 'SYSTEM@*' or SYSTEM. Default: each one's latest."),
    ] = None,
    test_set: Annotated[Texts, option("NAME", "Rank on this test set. Default: all.")] = None,
    normalizer: o.UnderNormalizer = None,
    language_mode: Annotated[Text, option("forced|detected", "Only runs in this mode.")] = None,
    full: o.Full = False,
    as_json: o.Json = False,
    markdown: o.Markdown = False,
    latex: o.Latex = False,
) -> None:
    """Which system is best, overall and in each language, and which are tied with it?

    \b
    scorecard rank
    scorecard rank whisper@small whisper@medium whisper@large --test-set calls
    scorecard rank 'finetuned@*' --latex
    """
    with console.opened(context) as workspace:
        result = workspace.rank(
            runs or (), test_set=test_set or (), normalizer=normalizer, language_mode=language_mode
        )
    if latex:
        console.write(result.to_latex())
    else:
        blocks = result.blocks if full or markdown else result.answer_blocks
        console.report(result, blocks, as_json, markdown)
