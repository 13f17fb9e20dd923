"""Commands that query, copy and prune the store."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from typer_app.cli import console
from typer_app.cli import options as o
from typer_app.cli.options import Text, Texts, argument, flag, option
from typer_app.display.flat import printable
from typer_app.errors import ScorecardError
from typer_app.report.section import Paragraph
from typer_app.wording import counted

_ROWS_ON_A_SCREEN = 200


def sql(
    context: typer.Context,
    query: Annotated[str, argument("QUERY", "One DuckDB query, or - to read it from input.")],
    output: Annotated[
        Path | None, option("FILE", "Write a .csv, .json or .parquet file.", "--output", "-o")
    ] = None,
    csv: Annotated[bool, flag("--csv", "Print CSV.")] = False,
    as_json: o.Json = False,
    markdown: o.Markdown = False,
) -> None:
    """Run a read-only query on the store.

    \b
    scorecard sql "show tables"
    scorecard sql "select version, language, wer from language_scores" --csv
    """
    from typer_app import export_table
    from typer_app.report.user_query import query_table

    if [bool(output), csv, as_json, markdown].count(True) > 1:
        raise ScorecardError("Give only one of --output, --csv, --json and --markdown.")
    with console.opened(context) as workspace:
        frame = workspace.sql(sys.stdin.read() if query == "-" else query)
    if output:
        export_table.save(frame, output)
        console.say(f"Wrote {counted(frame.height, 'row')} to {output}.")
    elif csv or as_json:
        text = export_table.as_csv(frame) if csv else export_table.as_json(frame)
        console.write(printable(text, keep="\n") if sys.stdout.isatty() else text)
    else:
        shown = frame if markdown else frame.head(_ROWS_ON_A_SCREEN)
        console.report(None, [query_table(shown)], False, markdown)
        rows = counted(frame.height, "row")
        if shown.height < frame.height:
            rows += f"; the first {shown.height} are shown, and --csv gives all"
        console.remark([rows])


def export(
    context: typer.Context, folder: Annotated[Path, argument("DIR", "A new or empty folder.")]
) -> None:
    """Write the store and its views as Parquet files."""
    with console.opened(context) as workspace:
        workspace.export(folder)
    console.say(f"Exported to {folder}: figures are in views/, and `restore` reads tables/.")


def restore(
    context: typer.Context, folder: Annotated[Path, argument("DIR", "What `export` wrote.")]
) -> None:
    """Rebuild a store from an export, in a workspace that has none."""
    with console.opened(context) as workspace:
        unbound = workspace.restore(folder)
    console.remark(
        f"Warning: your {name} could not be rebuilt; its SQL is in the export." for name in unbound
    )
    console.say(f"Restored the store from {folder}.")
    console.suggest(context, "list", "build")


def merge(
    context: typer.Context,
    source: Annotated[
        Path, argument("STORE_OR_EXPORT", "A results.duckdb, its workspace, or an export.")
    ],
    as_json: o.Json = False,
) -> None:
    """Add another store's runs to this one. The other store is only read.

    \b
    scorecard merge job-1/results.duckdb
    scorecard merge exported-folder
    """
    with console.opened(context) as workspace:
        merged = workspace.merge(source)
    if as_json:
        console.print_json(merged)
        return
    _say(merged.blocks)
    console.remark(merged.notes)
    console.suggest(context, "list", "build")


def remove(
    context: typer.Context,
    run: Annotated[Text, argument("RUN", "SYSTEM@VERSION. It must fit exactly one run.")] = None,
    spot_check: Annotated[bool, flag("--spot-check", "Its spot check, not its run.")] = False,
    transcriber: Annotated[Text, option("NAME", "A second transcription, not a run.")] = None,
    revision: Annotated[int | None, option("N", "A revision of --test-set, not a run.")] = None,
    test_set: o.OfTestSet = None,
    date: o.OfDate = None,
    language_mode: o.OfMode = None,
    custom_vocabulary: o.OfVocabulary = None,
) -> None:
    """Delete one run from every revision, with its scorings and gate decisions."""
    with console.opened(context) as workspace:
        gone = workspace.remove(**o.keywords(context))
    _say(gone.blocks)
    console.remark(gone.notes)
    console.suggest(context, "build")


def forget(
    context: typer.Context,
    speaker: Annotated[Texts, option("LABEL", "A speaker's utterances, in any case.")] = None,
    recording: Annotated[Texts, option("ID", "A whole recording, whoever speaks in it.")] = None,
    where: Annotated[Texts, option("COLUMN=VALUE", "The rows that have this value.")] = None,
    test_set: Annotated[Text, option("NAME", "Only in this test set.")] = None,
    everywhere: Annotated[bool, flag("--everywhere", "In every test set, later ones too.")] = False,
) -> None:
    """Take a person's words out of the store. This cannot be undone.

    \b
    scorecard forget --speaker caller-017
    scorecard forget --recording call-0042
    scorecard forget --where "customer_name=Ann Lee" --everywhere
    """
    with console.opened(context) as workspace:
        gone = workspace.forget(
            _once("--speaker", speaker),
            recording=_once("--recording", recording),
            where=_once("--where", where),
            test_set=test_set,
            everywhere=everywhere,
        )
    _say(gone.blocks)
    console.suggest(context, "build")


def _once(name: str, values: Texts) -> Text:
    """Refuse a repeated option, whose earlier values would be passed over without a word."""
    if values and len(values) > 1:
        raise ScorecardError(f"{name} is given more than once.", "Run `forget` once for each.")
    return values[0] if values else None


def _say(paragraphs: Sequence[Paragraph]) -> None:
    """Print each paragraph as one unbroken line, so that its paths and commands can be copied."""
    for paragraph in paragraphs:
        console.say(paragraph.text)
