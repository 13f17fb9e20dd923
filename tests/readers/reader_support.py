"""Short ways to write a file and read it back."""

import polars as pl
import pytest

from typer_app.errors import ScorecardError
from typer_app.readers import read, read_runs
from typer_app.readers.schema import ReadOptions


def write(folder, name, content):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def read_one(path, side="run", **options):
    return read([path], side, ReadOptions(**options))


def pair(run, reference=None, metadata=(), known=None, **options):
    references = [] if reference is None else [reference]
    (paired,) = read_runs([run], references, metadata, ReadOptions(**options), known)
    return paired


def table(**columns):
    return pl.DataFrame(columns)


def said(paired, words):
    return any(words in note for note in paired.source.notes)


def column(source, name):
    return source.frame[name].to_list()


def steps(source, row=0):
    return [tuple(step.values()) for step in source.frame["alignment"][row]]


def totals(source):
    """Correct, substituted, deleted and inserted."""
    ops = [step["op"] for steps in column(source, "alignment") for step in steps]
    return tuple(map(ops.count, "CSDI"))


def refusal(function, *arguments, **options):
    with pytest.raises(ScorecardError) as caught:
        function(*arguments, **options)
    return caught.value
