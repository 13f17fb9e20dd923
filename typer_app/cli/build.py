"""Commands that set up a workspace and publish its site."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

import typer

from typer_app.cli import console
from typer_app.cli import options as o
from typer_app.errors import ScorecardError
from typer_app.wording import counted, joined, listed

if TYPE_CHECKING:
    from typer_app.results.build import Built

_CHOICES = "none|examples|all"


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


def build(
    context: typer.Context,
    transcripts: Annotated[
        str | None,
        typer.Option(
            metavar=_CHOICES,
            help="What this one build quotes. By default none, unless scorecard.toml sets it.",
        ),
    ] = None,
    as_json: o.Json = False,
) -> None:
    """Build the static site from everything stored."""
    with console.opened(context) as workspace:
        built = workspace.build(transcripts=transcripts)
    if as_json:
        console.print_json(built)
    else:
        _announce(built)


def serve(
    context: typer.Context,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free one.")] = 8000,
    transcripts: Annotated[
        str | None,
        typer.Option(
            metavar=_CHOICES,
            help="What a private preview quotes. By default examples, unless scorecard.toml "
            "sets it.",
        ),
    ] = None,
) -> None:
    """Serve the site to this computer only, and rebuild it when the store or settings change."""
    from typer_app.workspace import Workspace

    # A progress bar would stay on show for as long as it serves.
    workspace = Workspace(context.obj, progress=lambda stage, *_: console.remark([f"{stage}…"]))
    workspace.serve(
        port,
        lambda address: console.say(f"Serving {address} until Ctrl-C."),
        _report,
        transcripts=transcripts,
    )


def _report(outcome: Built | ScorecardError) -> None:
    if isinstance(outcome, ScorecardError):
        console.remark(
            [f"Error: {outcome}", "Nothing is served until a build works. Trying again."]
        )
    else:
        _describe(outcome)


def _announce(built: Built) -> None:
    _describe(built)
    console.say(f"Open {(built.path / 'index.html').resolve().as_uri()}")


def _describe(built: Built) -> None:
    console.remark(f"Note: {note}" for note in built.notes)
    pages, quoted = counted(built.pages, "page"), _quoted(built)
    if built.is_preview:
        console.say(f"Built a private preview of {pages}. The site to publish is unchanged.")
        return
    if quoted:
        console.say(
            f"Built {pages}. They publish {joined(quoted)}. Payment card numbers are masked; "
            "names and other personal details are not. To publish none of this, set "
            'transcripts = "none" under [site] in scorecard.toml.'
        )
    else:
        console.say(
            f"Built {pages}. No transcript is published. To read the errors in private, run: "
            "scorecard serve --transcripts examples"
        )
    if built.breakdowns:
        names = listed(built.breakdowns, len(built.breakdowns))
        console.say(f"The values of these attributes are published: {names}.")
    if built.clips or built.missing_clips:
        console.say(
            f"Published {counted(built.clips, 'audio clip')}; "
            f"{built.missing_clips:,} could not be found or cut."
        )


def _quoted(built: Built) -> list[str]:
    counts = {
        "transcript": built.transcripts,
        "fragment": built.fragments,
        "utterance or call id": built.ids,
        "speaker label": built.speakers,
    }
    return [counted(number, noun) for noun, number in counts.items() if number]
