"""One store, and several processes at once."""

import subprocess
import sys
from contextlib import contextmanager

import pytest
from support import COMMAND, add, ingest_arguments, random_rows, table

from typer_app import ScorecardError
from typer_app.store import database

ANALYST = """
import duckdb, sys
connection = duckdb.connect(sys.argv[1], read_only=sys.argv[2] == "read")
print("open", flush=True)
for query in sys.stdin:
    print(connection.execute(query).fetchall()[0][0], flush=True)
"""


@contextmanager
def analyst(workspace, mode):
    path = workspace.folder / "data" / "results.duckdb"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", ANALYST, path, mode], **pipes) as process:
        assert process.stdout.readline() == "open\n"

        def ask(query):
            print(query, file=process.stdin, flush=True)
            return process.stdout.readline().strip()

        yield ask


def test_parallel_ingests_into_an_empty_folder_all_land(workspace):
    jobs = []
    for version in range(5):
        path = workspace.folder / f"{version}.csv"
        table(random_rows(0, system_seed=version)).write_csv(path)
        arguments = [*COMMAND, *ingest_arguments(path, version)]
        jobs.append(subprocess.Popen(arguments, cwd=workspace.folder, stdout=subprocess.DEVNULL))
    assert [job.wait() for job in jobs] == [0] * 5
    runs = workspace.list().runs
    assert sorted((run["version"], run["revision"], run["utterances"]) for run in runs) == [
        (str(version), 1, 120) for version in range(5)
    ]


def test_a_reader_blocks_nothing_and_keeps_what_they_opened(workspace):
    add(workspace, random_rows(0), "1")
    with analyst(workspace, "read") as ask:
        add(workspace, random_rows(0, system_seed=1), "2")
        assert workspace.build().pages > 0
        assert ask("select count(*) from run_scores") == "1"
    assert len(workspace.list().runs) == 2


def test_a_writer_causes_a_message_and_loses_nothing(workspace, monkeypatch):
    monkeypatch.setattr(database, "WAIT_SECONDS", 0.3)
    add(workspace, random_rows(0), "1")
    with analyst(workspace, "write") as ask:
        for attempt in (workspace.list, lambda: add(workspace, random_rows(0), "2")):
            with pytest.raises(ScorecardError, match=r"(?s)open for writing.*read-only"):
                attempt()
        assert ask("create table notes as select 7 as n; from notes") == "7"
    add(workspace, random_rows(0), "2")
    assert workspace.sql("from notes").rows() == [(7,)]
