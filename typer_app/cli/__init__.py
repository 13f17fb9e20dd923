"""The `scorecard` command: parse arguments, call the Workspace, print."""

import atexit
import gc
import sys
import traceback

from typer_app.cli.app import app
from typer_app.cli.document import printable
from typer_app.errors import ScorecardError

BAD_INPUT, OUR_FAULT, INTERRUPTED = 2, 70, 130


def main() -> None:
    # A command makes many objects and few cycles, so collecting often, or at exit, only takes time.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    try:
        app(prog_name="scorecard")
    except Exception as error:
        if _is_interrupt(error):
            sys.exit(INTERRUPTED)
        if isinstance(error, ScorecardError):
            print(printable(f"Error: {error}", keep="\n"), file=sys.stderr)
            sys.exit(BAD_INPUT)
        # Python's own status, 1, would read as a failed gate.
        traceback.print_exc()
        sys.exit(OUR_FAULT)


def _is_interrupt(error: BaseException) -> bool:
    """DuckDB and Polars wrap Ctrl-C in errors of their own, sometimes as text alone."""
    words = "" if isinstance(error, ScorecardError) else f"{type(error).__name__} {error}"
    cause = error.__context__
    return "interrupt" in words.lower() or (cause is not None and _is_interrupt(cause))
