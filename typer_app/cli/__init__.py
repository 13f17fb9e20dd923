"""The `scorecard` command: parse arguments, call the Workspace, print."""

import atexit
import gc
import os
import sys
import traceback

from typer_app.cli.ctrl_c import exiting_at_ctrl_c
from typer_app.errors import ScorecardError

BAD_INPUT, OUR_FAULT = 2, 70


def main() -> None:
    # A command makes many objects and few cycles, so collecting often, or at exit, only takes time.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    # NumPy's matrix threads would spin as it loads, and take a core from ours.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        with exiting_at_ctrl_c():
            # The commands load here, since Ctrl-C may come while they do.
            from typer_app.cli.app import app

            app(prog_name="scorecard")
    except ScorecardError as error:
        from typer_app.display.flat import printable

        print(printable(f"Error: {error}", keep="\n"), file=sys.stderr)
        sys.exit(BAD_INPUT)
    except Exception:
        # Python's own status, 1, would read as a failed gate.
        traceback.print_exc()
        sys.exit(OUR_FAULT)
