"""The commands, in the order that --help lists them."""

import io
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from typer_app.cli import (
    brief,
    build,
    compare,
    gate,
    ingest,
    listing,
    normalize,
    plan,
    rank,
    review,
    score,
    ship,
    show,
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
    Score:     scorecard score hypotheses.txt --reference references.txt
    Keep it:   scorecard ingest results.csv --system NAME --version V --test-set NAME
               scorecard build

    Exit status: 0 success, 1 gate failed, 2 bad input or usage, 3 gate undecided.
    """
    context.obj = folder
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")


COMMANDS: dict[str, Callable[..., None]] = {
    "demo": build.demo,
    "init": build.init,
    "plan": plan.plan,
    "score": score.score,
    "ingest": ingest.ingest,
    "apply": ingest.apply,
    "agreement": ingest.agreement,
    "spot-check": ingest.spot_check,
    "rescore": ingest.rescore,
    "review": review.review,
    "revise": review.revise,
    "list": listing.list_runs,
    "show": show.show,
    "compare": compare.compare,
    "rank": rank.rank,
    "gate": gate.gate,
    "ship": ship.ship,
    "brief": brief.brief,
    "normalize": normalize.normalize,
    "build": build.build,
    "serve": build.serve,
    "sql": store_commands.sql,
    "export": store_commands.export,
    "restore": store_commands.restore,
    "merge": store_commands.merge,
    "remove": store_commands.remove,
    "forget": store_commands.forget,
}
for name, command in COMMANDS.items():
    app.command(name)(command)
