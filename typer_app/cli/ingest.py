"""Commands that add measurements."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from typer_app.cli import console
from typer_app.cli import options as o
from typer_app.cli.options import Paths, Text, Texts, argument, flag, option
from typer_app.errors import ScorecardError

if TYPE_CHECKING:
    from typer_app.results.ingest import Ingested


def ingest(
    context: typer.Context,
    sources: Annotated[list[Path], argument("SOURCE...", "Files or folders that make one run.")],
    test_set: Annotated[str, option("NAME", "The sample. Its first ingest fixes it.")],
    system: Annotated[Text, option("NAME", "The recognizer, unless the table names it.")] = None,
    version: Annotated[Text, option("V", "Its exact version.")] = None,
    wide: Annotated[Texts, option("HEADER", "A column that holds one system's output.")] = None,
    date: o.Date = None,
    reference: Annotated[Paths, option("PATH", "The references, if they are apart.")] = None,
    metadata: Annotated[Paths, option("PATH", "More columns, matched by id.")] = None,
    elements: Annotated[Paths, option("PATH", "Decisive elements, matched by id.")] = None,
    format: o.Format = None,
    columns: o.Columns = None,
    encoding: o.Encoding = None,
    as_paired: o.AsPaired = False,
    language: Annotated[Text, option("TAG", "For utterances that name none.")] = None,
    language_mode: Annotated[
        Text, option("forced|detected", "Was the system told the language, or did it choose?")
    ] = None,
    normalizer: o.Normalizer = None,
    aligner: o.Aligner = "levenshtein",
    optional_words: o.OptionalWords = False,
    custom_vocabulary: Annotated[Text, option("NAME", "The word list it was given.")] = None,
    conditions: Annotated[
        Texts, option("KEY=VALUE", "Anything else that could move the result.", "--condition")
    ] = None,
    missing: Annotated[
        str, option("empty|skip|error", "For a reference without a hypothesis. Default: empty.")
    ] = "empty",
    description: Annotated[Text, option("TEXT", "What the sample is.")] = None,
    transcribed_by: Annotated[Text, option("TEXT", "Who made the references.")] = None,
    instructions: Annotated[Text, option("TEXT", "The instructions that they followed.")] = None,
    notice: o.Notice = None,
    replace: o.Replace = False,
    revise: o.Revise = False,
    dry_run: o.DryRun = False,
    as_json: o.Json = False,
    markdown: o.Markdown = False,
) -> None:
    """Score a system's transcripts, or a table of several systems', and store them.

    \b
    scorecard ingest results.csv --system atlas --version 2.0 --test-set calls
    scorecard ingest hyp.trn --reference ref.trn --language fr --system atlas ...
    scorecard ingest all.parquet --column system=model --test-set calls
    scorecard ingest all.xlsx --wide atlas --wide boreal --test-set calls
    """
    with console.opened(context) as workspace:
        result = workspace.ingest(**o.keywords(context))
    _report(context, result, as_json, markdown)


def apply(
    context: typer.Context,
    evaluation: Annotated[Path, argument("FILE", "A TOML file that lists test sets and runs.")],
    replace: Annotated[bool, flag("--replace", "Overwrite the runs that have changed.")] = False,
    revise: o.Revise = False,
    dry_run: o.DryRun = False,
    as_json: o.Json = False,
    markdown: o.Markdown = False,
) -> None:
    """Store every run that an evaluation file lists. A second time changes nothing.

    \b
    scorecard apply evaluation.toml

    \b
    [test_sets.calls]
    reference = "references.csv"
    [[test_sets.calls.runs]]
    files = "outputs/{system}/{version}.csv"
    date = 2026-03-01
    """
    with console.opened(context) as workspace:
        result = workspace.apply(**o.keywords(context))
    _report(context, result, as_json, markdown)


def _report(context: typer.Context, result: "Ingested", as_json: bool, markdown: bool) -> None:
    console.report(result, result.blocks, as_json, markdown)
    console.warn(result.warnings)
    if result.next_commands:
        console.suggest(context, *result.next_commands)


def agreement(
    context: typer.Context,
    sources: Annotated[
        list[Path], argument("SOURCE...", "The text, in the place of a system's hypotheses.")
    ],
    test_set: Annotated[str, option("NAME", "The sample, of which any part will do.")],
    transcriber: Annotated[str, option("NAME", "Who made this transcription.")],
    date: o.Date = None,
    format: o.Format = None,
    columns: o.Columns = None,
    encoding: o.Encoding = None,
    as_paired: o.AsPaired = False,
    replace: o.Replace = False,
    as_json: o.Json = False,
    markdown: o.Markdown = False,
) -> None:
    """Add a second human transcription, which gives the floor.

    \b
    scorecard agreement second.csv --test-set calls --transcriber B
    """
    with console.opened(context) as workspace:
        result = workspace.agreement(**o.keywords(context))
    _report(context, result, as_json, markdown)


def spot_check(
    context: typer.Context,
    paths: Annotated[
        Paths, argument("ELEMENTS TRANSCRIPTS...", "The filled-in sheet, then the transcripts.")
    ] = None,
    system: Annotated[Text, option("NAME", "The recognizer.")] = None,
    version: Annotated[Text, option("V", "Its exact version.")] = None,
    template: Annotated[Path | None, option("SHEET", "Write an empty sheet, and stop.")] = None,
    date: o.Date = None,
    language: Annotated[Text, option("TAG", "For calls that name none.")] = None,
    normalizer: o.Normalizer = None,
    format: o.Format = None,
    columns: o.Columns = None,
    encoding: o.Encoding = None,
    notice: o.Notice = None,
    replace: o.Replace = False,
    as_json: o.Json = False,
    markdown: o.Markdown = False,
) -> None:
    """Without references: did the names and numbers that you heard arrive?

    \b
    scorecard spot-check --template heard.csv transcripts/
    scorecard spot-check heard.csv transcripts/ --system atlas --version 2.0
    """
    if template:
        with console.opened(context) as workspace:
            workspace.spot_check_template(template, paths or ())
        console.say(f"Wrote {template}. As you listen, add a row for each name and number.")
        return
    if not (paths and paths[1:] and system and version):
        raise ScorecardError(
            "A spot check needs the sheet, the transcripts, --system and --version.",
            "To get an empty sheet: scorecard spot-check --template heard.csv",
        )
    with console.opened(context) as workspace:
        keywords = o.keywords(context, "paths", "template")
        result = workspace.spot_check(paths[0], paths[1:], **keywords)
    console.report(result, result.blocks, as_json, markdown)
    console.suggest(context, "build")


def rescore(
    context: typer.Context,
    normalizer: Annotated[str, option("NAME", "A preset, or one from scorecard.toml.")],
    run: Annotated[Text, argument("[RUN]", "SYSTEM@VERSION. Default: every run.")] = None,
    primary: Annotated[bool, flag("--primary", "Make it the run's main scoring.")] = False,
    aligner: Annotated[Text, option("levenshtein|sclite", "Default: the run's own.")] = None,
    optional_words: Annotated[
        bool | None, flag("--optional-words/--no-optional-words", "Default: the run's own.")
    ] = None,
    test_set: o.OfTestSet = None,
    date: o.OfDate = None,
    language_mode: o.OfMode = None,
    custom_vocabulary: o.OfVocabulary = None,
    as_json: o.Json = False,
    markdown: o.Markdown = False,
) -> None:
    """Score stored text under another normalizer. Earlier scorings stay.

    \b
    scorecard rescore atlas@2.0 --normalizer nko-toneless
    """
    from typer_app.report.listing import run_table

    with console.opened(context) as workspace:
        rows = workspace.rescore(**o.keywords(context))
    console.report(rows, [run_table(rows)], as_json, markdown)
    console.suggest(context, "build")
