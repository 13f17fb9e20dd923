"""The commands, in the order that --help lists them."""

import io
import sys
from pathlib import Path
from typing import Annotated

import typer

from typer_app.cli import (
    adding,
    publishing,
    ranking,
    reporting,
    reviewing,
    shipping,
    store_commands,
)

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"scorecard {version('asr-scorecard')}")
        raise typer.Exit


@app.callback()
def scorecard(
    context: typer.Context,
    folder: Annotated[
        Path, typer.Option("-C", "--workspace", metavar="FOLDER", help="The workspace to use.")
    ] = Path(),
    _version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """How good is a speech recognizer, per language, and may it ship?

    \b
    Try it:    scorecard demo
    Your own:  scorecard ingest results.csv --system NAME --version V --test-set NAME
               scorecard build

    Exit status: 0 success, 1 gate failed, 2 bad input or usage, 3 gate undecided.
    """
    context.obj = folder
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")


for command in (
    publishing.demo,
    publishing.init,
    adding.ingest,
    adding.apply,
    adding.agreement,
    adding.spot_check,
    adding.rescore,
    reviewing.review,
    reviewing.revise,
    reporting.list_runs,
    reporting.show,
    reporting.compare,
    ranking.rank,
    reporting.gate,
    shipping.ship,
    reporting.normalize,
    publishing.build,
    publishing.serve,
    store_commands.sql,
    store_commands.export,
    store_commands.restore,
    store_commands.merge,
    store_commands.remove,
    store_commands.forget,
):
    app.command(command.__name__.removesuffix("_runs").replace("_", "-"))(command)
