"""Tokens in, operations out. Nothing here reads or writes a file.

`run.align` is the way in. `typer_app.alignment` explains the operations and reads them.
"""

# Enters every signature. Raise it with any change that can alter a count.
SCORER_VERSION = 1
