"""The `scorecard` command: parse arguments, call the Workspace, print."""

import atexit
import gc
import os
import re
import sys
import traceback

from typer_app.cli.app import app
from typer_app.display.flat import printable
from typer_app.errors import ScorecardError

BAD_INPUT, OUR_FAULT, INTERRUPTED = 2, 70, 130
_WRAPPED = re.compile(r"[\w :]*?\b(KeyboardInterrupt|Query interrupted|Interrupted!)(:|$)", re.M)


def main() -> None:
    # A command makes many objects and few cycles, so collecting often, or at exit, only takes time.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    # NumPy's matrix threads would spin as it loads, and take a core from ours.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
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
    """Tell whether an error is Ctrl-C, which DuckDB and Polars wrap, sometimes as text alone.

    Any other error's text may quote a user's file or words, so it is not searched.
    """
    is_wrapped = not isinstance(error, ScorecardError | OSError) and _WRAPPED.match(str(error))
    is_itself = type(error).__name__ in ("KeyboardInterrupt", "InterruptException")
    cause = error.__context__
    return bool(is_itself or is_wrapped) or (cause is not None and _is_interrupt(cause))
