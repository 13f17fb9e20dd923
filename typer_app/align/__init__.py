"""Tokens in, operations out. Nothing here reads or writes a file."""

# Enters every signature. Raise it with any change that can alter a count.
SCORER_VERSION = 1
