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

from typer_app.cli.document import as_markdown
from typer_app.display.flat import Blocks, printable
from typer_app.errors import ScorecardError

if TYPE_CHECKING:
    from typer_app.readers.schema import Progress
    from typer_app.text.warning_record import TextWarning
    from typer_app.workspace import Workspace

_LONG_WORK_SECONDS = 3
_OUTPUT_FLAGS = {"as_json": "--json", "markdown": "--markdown", "latex": "--latex"}


@contextmanager
def opened(context: typer.Context) -> Iterator[Workspace]:
    """Open the workspace, and show its progress while the block runs."""
    from typer_app.workspace import Workspace

    chosen = [flag for name, flag in _OUTPUT_FLAGS.items() if context.params.get(name)]
    if len(chosen) > 1:
        raise ScorecardError(f"{' and '.join(chosen)} exclude each other.", "Give one of them.")
    with _bar() if sys.stderr.isatty() else _log() as progress:
        yield Workspace(context.obj, progress=progress)


def report(result: object, blocks: Blocks, as_json: bool, markdown: bool) -> None:
    if as_json:
        print_json(result)
    elif markdown:
        write(as_markdown(blocks) + "\n")
    else:
        from typer_app.display.terminal import laid_out

        write(laid_out(blocks, on_screen=sys.stdout.isatty()))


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


def warn(warnings: Iterable[TextWarning]) -> None:
    from typer_app.text.warning_record import REPAIRS

    remark(
        f"\n{'Note' if warning['kind'] in REPAIRS else 'Warning'}: {warning['message']}\n"
        f"  For example, {warning['example_id']}: {warning['example']}\n  {warning['remedy']}"
        for warning in warnings
    )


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
