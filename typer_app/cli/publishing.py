"""Commands that set up a workspace and publish its site."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

import typer

from typer_app.cli import console
from typer_app.cli import options as o
from typer_app.errors import ScorecardError
from typer_app.wording import counted

if TYPE_CHECKING:
    from typer_app.publish import Built


def demo(context: typer.Context) -> None:
    """Ingest the bundled, simulated evaluation and build its site."""
    with console.opened(context) as workspace:
        built = workspace.demo()
    _announce(built)
    console.suggest(context, "list", "compare atlas@2.0 atlas@3.0", "gate atlas@3.0")


def init(context: typer.Context) -> None:
    """Write the starter settings. Existing files are kept."""
    with console.opened(context) as workspace:
        written = workspace.init()
    console.say("\n".join(f"Wrote {path}" for path in written) or "The files are already there.")
    console.suggest(context, "ingest FILE --system NAME --version V --test-set NAME")


def build(context: typer.Context, as_json: o.Json = False) -> None:
    """Build the static site from everything stored."""
    with console.opened(context) as workspace:
        built = workspace.build()
    if as_json:
        console.print_json(built)
    else:
        _announce(built)


def serve(
    context: typer.Context,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free one.")] = 8000,
) -> None:
    """Serve the site to this computer only, and rebuild it when the store or settings change."""
    from typer_app.workspace import Workspace

    # A progress bar would stay on show for as long as it serves.
    workspace = Workspace(context.obj, progress=lambda stage, *_: console.remark([f"{stage}…"]))
    workspace.serve(port, lambda address: console.say(f"Serving {address} until Ctrl-C."), _report)


def _report(outcome: Built | ScorecardError) -> None:
    if isinstance(outcome, ScorecardError):
        console.remark([f"Error: {outcome}", "The last site that was built is still being served."])
    else:
        _describe(outcome)


def _announce(built: Built) -> None:
    _describe(built)
    console.say(f"Open {(built.path / 'index.html').resolve().as_uri()}")


def _describe(built: Built) -> None:
    published = "No transcript is published."
    if built.transcripts:
        published = (
            f"They publish {counted(built.transcripts, 'transcript')}; to publish none, set "
            'transcripts = "none" under [site] in scorecard.toml.'
        )
    console.remark(f"Note: {note}" for note in built.notes)
    console.say(f"Built {counted(built.pages, 'page')}. {published}")
    if built.clips or built.missing_clips:
        console.say(
            f"Published {counted(built.clips, 'audio clip')}; "
            f"{built.missing_clips:,} could not be found or cut."
        )
