"""The `scorecard` command: parse arguments, call the Workspace, print."""

import os
import sys
import traceback

from typer_app.cli.app import app
from typer_app.cli.document import printable
from typer_app.errors import ScorecardError

BAD_INPUT, OUR_FAULT, INTERRUPTED = 2, 70, 130


def main() -> None:
    try:
        app(prog_name="scorecard")
    except ScorecardError as error:
        print(printable(f"Error: {error}", keep="\n"), file=sys.stderr)
        sys.exit(BAD_INPUT)
    except BrokenPipeError:
        # The reader, such as `head`, has seen enough; Python must not flush to it on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except Exception as error:
        # DuckDB reports Ctrl-C as an error of its own.
        if "interrupted" in str(error).lower():
            sys.exit(INTERRUPTED)
        # Python's own status, 1, would read as a failed gate.
        traceback.print_exc()
        sys.exit(OUR_FAULT)
