"""The `score` command."""

from pathlib import Path
from typing import Annotated

import typer

from typer_app.cli import console
from typer_app.cli import options as o
from typer_app.cli.options import Paths, Text, argument, option


def score(
    context: typer.Context,
    sources: Annotated[Path, argument("HYPOTHESES", "A file or folder of what the system wrote.")],
    reference: Annotated[Paths, option("PATH", "The references, if they are apart.")] = None,
    language: Annotated[Text, option("TAG", "For utterances that name none.")] = None,
    normalizer: o.Normalizer = None,
    metadata: Annotated[Paths, option("PATH", "More columns, matched by id.")] = None,
    format: o.Format = None,
    columns: o.Columns = None,
    encoding: o.Encoding = None,
    as_paired: o.AsPaired = False,
    aligner: o.Aligner = "levenshtein",
    optional_words: o.OptionalWords = False,
    missing: Annotated[
        str, option("empty|skip|error", "For a reference without a hypothesis. Default: empty.")
    ] = "empty",
    as_json: o.Json = False,
    markdown: o.Markdown = False,
    latex: o.Latex = False,
) -> None:
    """Print the error rates of a system's transcripts, and store nothing.

    \b
    scorecard score hypotheses.txt --reference references.txt --language fr
    scorecard score results.csv
    """
    with console.opened(context) as workspace:
        result = workspace.score(**o.keywords(context))
    if latex:
        console.write(result.to_latex())
    else:
        console.report(result, result.blocks, as_json, markdown)
    console.warn(result.warnings)
