"""The `gate` command."""

from typing import Annotated

import typer

from typer_app.cli import console
from typer_app.cli import options as o
from typer_app.cli.options import Paths, Text, Texts, option

_EXIT_STATUS = {"pass": 0, "fail": 1, "undecided": 3}


def gate(
    context: typer.Context,
    run: o.RunArgument,
    baseline: Annotated[Text, option("RUN", "Default: the version shipped last.")] = None,
    baseline_date: o.BaselineDate = None,
    test_set: o.OfTestSet = None,
    date: o.OfDate = None,
    language_mode: o.OfMode = None,
    custom_vocabulary: o.OfVocabulary = None,
    sources: Annotated[
        Paths, option("FILE", "Judge these transcripts as RUN, and store nothing.", "--from")
    ] = None,
    metadata: Annotated[Paths, option("PATH", "With --from: more columns, matched by id.")] = None,
    format: o.Format = None,
    columns: o.Columns = None,
    encoding: o.Encoding = None,
    as_paired: o.AsPaired = False,
    conditions: Annotated[
        Texts, option("KEY=VALUE", "With --from: as for ingest.", "--condition")
    ] = None,
    missing: Annotated[Text, option("empty|skip|error", "With --from: as for ingest.")] = None,
    as_json: o.Json = False,
    markdown: o.Markdown = False,
) -> None:
    """May it ship? Exits 0 for pass, 1 for fail, 3 for undecided.

    Applies the [[gate.protect]] rules of scorecard.toml, and stores the outcome with them.

    \b
    scorecard gate atlas@3.0 --markdown > comment.md
    scorecard gate atlas@pr-17 --from outputs.csv --test-set calls
    """
    with console.opened(context) as workspace:
        keywords = o.keywords(context, "sources", "metadata")
        result = workspace.gate(sources=sources or None, metadata=metadata or None, **keywords)
    console.report(result, result.blocks, as_json, markdown)
    if sources:
        console.remark(["Nothing was stored."])
    raise typer.Exit(_EXIT_STATUS[result.outcome])
