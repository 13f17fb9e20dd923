"""Commands that report on what is stored."""

from typing import Annotated

import typer

from typer_app.cli import cards, console, decisions, receipts, shipping
from typer_app.cli import options as o
from typer_app.cli.options import Paths, Text, Texts, argument, flag, option

By = Annotated[Texts, option("NAME", "Break down by duration or an attribute; A,B crosses two.")]
_EXIT_STATUS = {"pass": 0, "fail": 1, "undecided": 3}


def list_runs(
    context: typer.Context, as_json: o.Json = False, markdown: o.Markdown = False
) -> None:
    """List the stored runs, spot checks and second transcriptions."""
    with console.opened(context) as workspace:
        result = workspace.list()
    console.report(
        result, [*receipts.listing(result), *shipping.in_use(result.in_use)], as_json, markdown
    )


def show(
    context: typer.Context,
    run: o.Run,
    by: By = None,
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


def compare(
    context: typer.Context,
    baseline: Annotated[str, argument("BASELINE", "SYSTEM@VERSION.")],
    candidate: Annotated[str, argument("CANDIDATE", "SYSTEM@VERSION; the options narrow it.")],
    by: By = None,
    normalizer: o.UnderNormalizer = None,
    bootstrap: Annotated[bool, flag("--bootstrap", "Use the speaker bootstrap.")] = False,
    seed: Annotated[int, option("N", "The bootstrap's seed. Default: 0.")] = 0,
    baseline_date: o.BaselineDate = None,
    test_set: o.OfTestSet = None,
    date: o.OfDate = None,
    language_mode: o.OfMode = None,
    custom_vocabulary: o.OfVocabulary = None,
    as_json: o.Json = False,
    markdown: o.Markdown = False,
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
    console.report(result, decisions.comparison(result), as_json, markdown)


def gate(
    context: typer.Context,
    run: o.Run,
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
    console.report(result, decisions.gate(result), as_json, markdown)
    if sources:
        console.remark(["Nothing was stored."])
    raise typer.Exit(_EXIT_STATUS[result.outcome])


def normalize(
    context: typer.Context,
    text: Annotated[str, argument("TEXT", "Any text, in quotes.")],
    normalizer: o.Normalizer = None,
    language: Annotated[Text, option("TAG", "The text's language.")] = None,
    as_json: o.Json = False,
    markdown: o.Markdown = False,
) -> None:
    """Show what each step of a normalizer does to a text.

    \b
    scorecard normalize "K' a fɔ: 1 200!" --normalizer bambara
    """
    with console.opened(context) as workspace:
        result = workspace.normalize(text, normalizer=normalizer, language=language)
    console.report(result, receipts.normalized(text, result), as_json, markdown)
