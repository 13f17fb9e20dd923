"""Results go to standard output; progress and warnings go to standard error."""

from __future__ import annotations

import json
import os
import shlex
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import typer

from typer_app.cli.document import Blocks, as_markdown, printable
from typer_app.errors import ScorecardError

if TYPE_CHECKING:
    from typer_app.readers.schema import Progress
    from typer_app.workspace import Workspace

_LONG_WORK_SECONDS = 3


@contextmanager
def opened(context: typer.Context) -> Iterator[Workspace]:
    """Open the workspace, and show its progress while the block runs."""
    from typer_app.workspace import Workspace

    if context.params.get("as_json") and context.params.get("markdown"):
        raise ScorecardError("--json and --markdown exclude each other.", "Give one of them.")
    with _bar() if sys.stderr.isatty() else _log() as progress:
        yield Workspace(context.obj, progress=progress)


def report(result: object, blocks: Blocks, as_json: bool, markdown: bool) -> None:
    if as_json:
        print_json(result)
    elif markdown:
        write(as_markdown(blocks) + "\n")
    else:
        from typer_app.cli.terminal import laid_out

        write(laid_out(blocks))


def print_json(result: object) -> None:
    def plain(value: Any) -> object:
        if not is_dataclass(value):
            return str(value)
        # What a result keeps out of its repr, such as its sections, is not data.
        return {field.name: getattr(value, field.name) for field in fields(value) if field.repr}

    write(json.dumps(result, default=plain, indent=2, ensure_ascii=sys.stdout.isatty()) + "\n")


def say(text: str) -> None:
    write(printable(text, keep="\n") + "\n")


def write(text: str) -> None:
    try:
        print(text, end="", flush=True)
    except OSError as error:
        # Or Python would fail again as it flushes on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        # A reader such as `head` has seen enough, which must not change the exit status.
        if not isinstance(error, BrokenPipeError):
            raise ScorecardError(f"The output cannot be written: {error.strerror}.") from None


def remark(lines: Iterable[str]) -> None:
    for line in lines:
        print(printable(line, keep="\n"), file=sys.stderr)


def suggest(context: typer.Context, *commands: str) -> None:
    folder = "" if context.obj == Path() else f"-C {shlex.quote(str(context.obj))} "
    lines = "\n      ".join(f"scorecard {folder}{command}" for command in commands)
    remark([f"\nNext: {lines}"])


@contextmanager
def _bar() -> Iterator[Progress]:
    from rich import progress
    from rich.console import Console

    columns = [progress.TextColumn("{task.description}", markup=False), progress.BarColumn()]
    with progress.Progress(
        *columns,
        progress.TaskProgressColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    ) as bar:

        def show(stage: str, done: int, total: int | None) -> None:
            for task in bar.task_ids:
                bar.remove_task(task)
            bar.add_task(printable(stage), completed=done, total=total)

        yield show


@contextmanager
def _log() -> Iterator[Progress]:
    """Report progress to a CI log: a line now and then, and none for quick work."""
    last = time.monotonic()

    def show(stage: str, done: int, total: int | None) -> None:
        nonlocal last
        if time.monotonic() - last > _LONG_WORK_SECONDS or stage.startswith("Waiting"):
            last = time.monotonic()
            remark([f"{stage}: {done:,} of {total:,}" if total else f"{stage}…"])

    yield show
