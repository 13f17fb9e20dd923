"""Replacing the store's file under the rules of Windows, and opening it after a stopped upgrade."""

import gzip
import os
import subprocess
import sys
from pathlib import Path

import duckdb
import pytest
from support import add_all, random_rows, run_of

from typer_app import ScorecardError

pytestmark = pytest.mark.slow

FORMAT_1 = Path(__file__).parent / "formats" / "1" / "results.duckdb.gz"
READER = "import duckdb, sys; c = duckdb.connect(sys.argv[1], read_only=True); print(); input()"
KILLED_AFTER_THE_COMMIT = """
import os, sys
from typer_app import Workspace
from typer_app.store import Database

def upgrade(database, store, from_format, real=Database.upgrade):
    real(database, store, from_format)
    store.execute("commit")
    os._exit(0)

Database.upgrade = upgrade
Workspace(sys.argv[1]).list()
"""


@pytest.fixture
def old_store(workspace):
    path = workspace.folder / "data" / "results.duckdb"
    path.parent.mkdir()
    path.write_bytes(gzip.decompress(FORMAT_1.read_bytes()))
    return path


@pytest.fixture
def windows(monkeypatch):
    """Refuse to move, replace or delete a file that a process in the returned list has open."""
    if not Path("/proc/self/fd").is_dir():
        pytest.skip("this system does not list a process's open files")
    processes = [os.getpid()]

    def refusing(real):
        def call(*paths, **options):
            handles = [path for at in processes for path in Path(f"/proc/{at}/fd").iterdir()]
            if set(map(os.path.realpath, handles)) & set(map(os.path.realpath, paths)):
                raise PermissionError(13, "The file is being used by another process", paths[0])
            return real(*paths, **options)

        return call

    for name in ("replace", "rename", "unlink"):
        monkeypatch.setattr(os, name, refusing(getattr(os, name)))
    return processes


@pytest.fixture
def reader(workspace):
    """Another process, which has the store open to read."""
    add_all(workspace, run_of(random_rows(0, 5)))
    command = [sys.executable, "-uc", READER, workspace.folder / "data" / "results.duckdb"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        yield process
        process.communicate(b"\n")


def test_an_upgrade_and_forget_replace_no_file_that_they_hold_open(workspace, old_store, windows):
    assert len(workspace.list().runs) == 3
    assert len(workspace._database.backups()) == 1
    assert workspace.forget("s1").utterances > 0
    assert workspace.sql("from speaker_scores where speaker = 's1'").is_empty()


def test_a_write_beside_a_reader_closes_its_own_handles_first(workspace, reader, windows):
    add_all(workspace, run_of(random_rows(0, 5), "2"))
    assert len(workspace.list().runs) == 2


def test_a_reader_that_windows_protects_is_named_and_nothing_changes(workspace, reader, windows):
    windows.append(reader.pid)
    with pytest.raises(ScorecardError, match="while a program has it open"):
        add_all(workspace, run_of(random_rows(0, 5), "2"))
    assert len(workspace.list().runs) == 1
    assert not workspace._database.beside("draft").exists()


def test_an_upgrade_killed_after_its_commit_needs_no_download(workspace, old_store, monkeypatch):
    subprocess.run([sys.executable, "-c", KILLED_AFTER_THE_COMMIT, workspace.folder], check=True)
    assert old_store.with_name("results.duckdb.wal").exists()
    # A download would look in an empty folder, and fail.
    (empty := workspace.folder / "empty").mkdir()
    nowhere = dict.fromkeys(("autoinstall_extension_repository", "extension_directory"), str(empty))

    def connect(*arguments, config=None, real=duckdb.connect, **options):
        return real(*arguments, config=nowhere | (config or {}), **options)

    monkeypatch.setattr(duckdb, "connect", connect)
    add_all(workspace, run_of(random_rows(0, 24, 9), "3"))
    assert len(workspace.list().runs) == 4
    assert not old_store.with_name("results.duckdb.wal").exists()
