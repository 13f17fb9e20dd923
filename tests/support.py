"""Runs with known counts, and the command line as a process."""

import random
import subprocess
import sys

import polars as pl

from typer_app.intake.request import Request
from typer_app.store import schema
from typer_app.store.user_query import run_query

COMMAND = [sys.executable, "-m", "typer_app"]


def utterance(words, errors, **columns):
    """A reference of distinct words, and a hypothesis with the first `errors` of them wrong."""
    said = [f"w{at}x" for at in range(words)]
    heard = ["wrong"] * errors + said[errors:]
    return {"reference": " ".join(said), "hypothesis": " ".join(heard), **columns}


def table(rows):
    return pl.DataFrame([{"id": f"u{at}"} | row for at, row in enumerate(rows)])


def speakers(errors, words=100, language="en", **columns):
    """One utterance for each speaker."""
    return [
        utterance(words, count, language=language, speaker=f"{language}{at}", **columns)
        for at, count in enumerate(errors)
    ]


_IDENTITY = {"system": "asr", "test_set": "calls", "date": "2026-03-01"}


def _source(rows):
    return table(rows) if isinstance(rows, list) else rows


def add(workspace, rows, version="1", **options):
    return workspace.ingest(_source(rows), version=version, **_IDENTITY | options)


def run_of(rows, version="1", **options):
    """For `add_all`, with the arguments of `add`."""
    return Request.of(sources=_source(rows), version=version, **_IDENTITY | options)


def add_all(workspace, *runs):
    """In one transaction and without their scorecards, which takes a fraction of the time."""
    with workspace._database.exclusive():
        return workspace._take(runs)


def random_rows(seed, count=120, system_seed=0):
    sample, system = random.Random(seed), random.Random(f"{seed} {system_seed}")
    words = ["ka", "ba", "fɔ", "mun", "lé", "دار", "ߞߊ"]
    rows = []
    for _ in range(count):
        said = sample.choices(words, k=sample.randint(1, 12))
        heard = [
            token
            for word in said
            for token in system.choices(
                [[word], [], [system.choice(words)], [word, system.choice(words)]], [12, 1, 2, 1]
            )[0]
        ]
        rows.append(
            {
                "reference": " ".join(said),
                "hypothesis": " ".join(heard),
                "language": sample.choice(["en", "bm", "ary", "ary+fr"]),
                "speaker": f"s{sample.randrange(12)}",
                "duration": str(sample.choice([1, 3, 9, 20])),
                "accent": sample.choice(["north", "south", None]),
            }
        )
    return rows


def settings(workspace, text):
    (workspace.folder / "scorecard.toml").write_text(text, "utf-8")


def one(workspace, query):
    (row,) = workspace.sql(query).to_dicts()
    return row


def scorecard(folder, *arguments, **options):
    """Run the command in a folder, as a user would."""
    return subprocess.run(
        [*COMMAND, *map(str, arguments)],
        cwd=folder,
        capture_output=True,
        encoding="utf-8",
        timeout=300,
        **options,
    )


def ingest_arguments(source, version="1"):
    identity = f"--system asr --version {version} --test-set calls --date 2026-03-01"
    return ["ingest", str(source), *identity.split()]


def everything(workspace):
    """Every row of every view."""
    with workspace._database.reading() as store:
        names = store.values(
            "select view_name from duckdb_views() where not internal and schema_name = 'main'"
        )
        return {name: run_query(store, f'from "{name}" order by all').to_dicts() for name in names}


def base_tables(workspace):
    """Every row that the store itself holds, which a view's joins could hide."""
    with workspace._database.reading() as store:
        return {name: store.rows(f"from base.{name} order by all") for name in schema.tables(store)}
