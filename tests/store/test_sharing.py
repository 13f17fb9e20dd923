"""One store, and several processes at once."""

import stat
import subprocess
import sys
from contextlib import contextmanager, nullcontext

import duckdb
import pytest
from support import COMMAND, add, add_all, ingest_arguments, random_rows, run_of, table

from typer_app import ScorecardError
from typer_app.store import database

pytestmark = pytest.mark.slow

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
    for version in range(3):
        path = workspace.folder / f"{version}.csv"
        table(random_rows(0, system_seed=version)).write_csv(path)
        arguments = [*COMMAND, *ingest_arguments(path, version)]
        jobs.append(subprocess.Popen(arguments, cwd=workspace.folder, stdout=subprocess.DEVNULL))
    assert [job.wait() for job in jobs] == [0] * 3
    runs = workspace.list().runs
    assert sorted((run["version"], run["revision"], run["utterances"]) for run in runs) == [
        (str(version), 1, 120) for version in range(3)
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


@pytest.fixture
def linked(workspace, tmp_path_factory):
    """The workspace's store is a link to a private file on shared storage, which is returned."""
    target = tmp_path_factory.mktemp("shared") / "team.duckdb"
    link = workspace.folder / "data" / "results.duckdb"
    link.parent.mkdir()
    link.symlink_to(target)
    rows = [*random_rows(0, 5), {"reference": "zanzibar", "hypothesis": "z", "speaker": "gone"}]
    add_all(workspace, run_of(rows))
    target.chmod(0o600)
    yield target
    assert link.is_symlink()
    assert stat.S_IMODE(target.stat().st_mode) == 0o600


def test_a_write_beside_a_reader_reaches_the_target_of_a_link(workspace, linked):
    with analyst(workspace, "read"):
        add_all(workspace, run_of(random_rows(0, 5), "2"))
    with duckdb.connect(linked, read_only=True) as shared:
        assert shared.execute("select count(*) from base.runs").fetchone() == (2,)


def test_forget_reaches_the_target_of_a_link(workspace, linked):
    assert b"zanzibar" in linked.read_bytes()
    workspace.forget("gone")
    assert b"zanzibar" not in linked.read_bytes()


def test_a_hard_link_is_never_left_with_the_old_file(workspace, linked):
    linked.with_name("twin").hardlink_to(linked)
    before = linked.read_bytes()
    with pytest.raises(ScorecardError, match="hard links"):
        workspace.forget("gone")
    with analyst(workspace, "read"), pytest.raises(ScorecardError, match="hard links"):
        add_all(workspace, run_of(random_rows(0, 5), "2"))
    assert linked.read_bytes() == before


def test_a_link_to_storage_that_is_not_mounted_starts_no_new_store(workspace, tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data" / "results.duckdb").symlink_to(tmp_path / "away" / "team.duckdb")
    with pytest.raises(ScorecardError, match="folder is not there"):
        add(workspace, random_rows(0, 5))
    assert not (tmp_path / "away").exists()


@pytest.mark.parametrize("read_only", [False, True])
def test_a_notebook_that_calls_us_keeps_its_own_lock(workspace, linked, read_only):
    path = workspace.folder / "data" / "results.duckdb"
    with duckdb.connect(path, read_only=read_only):
        with nullcontext() if read_only else pytest.raises(ScorecardError, match="of its own"):
            assert len(workspace.list().runs) == 1
        with pytest.raises(ScorecardError, match="of its own"):
            workspace.remove("asr@1")
        other = [sys.executable, "-c", ANALYST, path, "write"]
        assert (
            "Could not set lock"
            in subprocess.run(other, capture_output=True, text=True, input="").stderr
        )
