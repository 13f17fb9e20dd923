"""Commands that query, copy and prune the store."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from typer_app.cli import console, ship
from typer_app.cli import options as o
from typer_app.cli.document import Grid, printable
from typer_app.cli.options import Text, Texts, argument, flag, option
from typer_app.errors import ScorecardError
from typer_app.wording import counted, joined, listed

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

    if bool(output) + csv + as_json + markdown > 1:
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
        align = "".join("r" if kind.is_numeric() else "l" for kind in frame.dtypes)
        cells = [[_cell(value) for value in row] for row in shown.rows()]
        console.report(None, [Grid(frame.columns, cells, align)], False, markdown)
        rest = f"; the first {shown.height} are shown, and --csv gives all"
        console.remark([counted(frame.height, "row") + rest * (shown.height < frame.height)])


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.6g}" if abs(value) < 1e5 else f"{value:.1f}"
    return "NULL" if value is None else str(value)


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
    amounts = {
        "run": len(merged.runs),
        "second transcription": len(merged.transcribers),
        "test set revision": merged.revisions,
        "scoring": merged.scorings,
        "gate decision": merged.gate_decisions,
        "shipment": merged.shipments,
        "spot check": merged.spot_checks,
    }
    added = [counted(amount, noun) for noun, amount in amounts.items() if amount]
    console.say(
        f"Added {joined(added)} from {source}." if added else f"Nothing in {source} is new."
    )
    for name in merged.runs:
        console.say(f"  {name}")
    if merged.known_runs:
        console.say(f"This store already had {counted(merged.known_runs, 'run')} of that one.")
    if merged.left_out_utterances:
        utterances = counted(merged.left_out_utterances, "utterance")
        console.say(f"Left out {utterances} of forgotten people. The other store still has them.")
    for amount, noun in (
        (merged.withdrawn_utterances, "utterance"),
        (merged.withdrawn_spot_check_items, "spot check element"),
    ):
        if amount:
            console.say(
                f"Withdrew {counted(amount, noun)} here, which the other store has forgotten."
            )
    _say_cleared(merged.deleted_backups, merged.cleared_sites)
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
        in_use = workspace.list().in_use if run and not spot_check else []
    if spot_check:
        console.say(f"Removed the spot check of {run}, dated {gone['date']}.")
    elif revision is not None:
        console.say(f"Removed revision {revision} of {test_set}.")
    else:
        what = f"{run or transcriber} on {gone['test_set']}"
        if (numbers := gone["revisions"]) != [1]:
            noun = "revisions" if numbers[1:] else "revision"
            what += f" ({noun} {joined([str(number) for number in numbers])})"
        if run:
            vocabulary = gone["custom_vocabulary"] or "none"
            # Only detection is named, since "forced" may be no more than an assumption.
            what += ", language detected" if gone["language_mode"] == "detected" else ""
            what += f", vocabulary {vocabulary}"
        console.say(f"Removed {what}, dated {gone['date']}.")
    console.remark([*gone.get("notes", ()), *ship.without_runs(in_use, gone.get("system", ""))])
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
    if gone.utterances:
        utterances = counted(gone.utterances, "utterance")
        console.say(f"Withdrew {utterances} from {joined(gone.test_sets)}.")
    elif not gone.spot_check_items:
        console.say("They were forgotten already, and no utterance of theirs is left.")
    if gone.spot_check_items:
        console.say(f"Withdrew {counted(gone.spot_check_items, 'spot check element')}.")
    for name in gone.kept_spot_checks:
        console.say(
            f"The spot check {name} has a call named like theirs, with none of its words, so it "
            "was kept. If it is theirs, delete it with `scorecard remove RUN --spot-check`."
        )
    if gone.shared_recordings:
        console.say(
            f"The store keeps {counted(sum(gone.shared_recordings.values()), 'other utterance')} "
            f"of {listed([*gone.shared_recordings], 5)}, in which someone may say their name. "
            "To take a whole recording, run `scorecard forget --recording ID`."
        )
    _say_cleared(gone.deleted_backups, gone.cleared_sites)
    console.say("Input files, exports and published copies of the site still hold their words.")
    console.suggest(context, "build")


def _once(name: str, values: Texts) -> Text:
    """Refuse a repeated option, whose earlier values would be passed over without a word."""
    if values and len(values) > 1:
        raise ScorecardError(f"{name} is given more than once.", "Run `forget` once for each.")
    return values[0] if values else None


def _say_cleared(backups: list[str], sites: list[Path]) -> None:
    for name in backups:
        console.say(f"Deleted the backup {name}.")
    for site in sites:
        console.say(f"Cleared the site in {site}. Build it and publish it again.")
