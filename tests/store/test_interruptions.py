"""Real processes, stopped in the middle of a write."""

import resource
import signal
import subprocess
import sys
import time

import pytest
from support import add_all, ingest_arguments, random_rows, run_of, scorecard, table

pytestmark = pytest.mark.slow

# The command line, saying when it has opened the store to write.
ANNOUNCING = """
import duckdb
from typer_app.cli import main

def connect(*args, read_only=None, real=duckdb.connect, **options):
    connection = real(*args, read_only=bool(read_only), **options)
    if read_only is False:
        print("writing", flush=True)
    return connection

duckdb.connect = connect
main()
"""
FIGURES = """
    select version, words, errors, micro_wer_low,
        (select count(*) from utterance_scores where scoring_id = scores.scoring_id)
    from run_scores as scores order by version
"""


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    path = tmp_path_factory.mktemp("input") / "run.parquet"
    table(random_rows(0, 20_000)).write_parquet(path)
    return path


def stop_while_writing(folder, arguments, how, delay):
    with subprocess.Popen(
        [sys.executable, "-c", ANNOUNCING, *arguments],
        cwd=folder,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        assert process.stdout.readline() == "writing\n"
        time.sleep(delay)
        process.send_signal(how)
        errors = process.communicate()[1]
    assert "Traceback" not in errors
    return process.returncode


def leftovers(workspace):
    names = {path.name for path in (workspace.folder / "data").iterdir()}
    return names - {"results.duckdb", "results.duckdb.lock"}


def test_a_stopped_ingest_is_complete_or_absent(workspace, source):
    add_all(workspace, run_of(source, "0"))
    (whole,) = workspace.sql(FIGURES).rows()
    for how, delays in ((signal.SIGKILL, (0.02, 0.1, 0.4)), (signal.SIGINT, (0, 0.05, 0.2))):
        statuses = set()
        for delay in delays:
            arguments = ingest_arguments(source, f"1-{delay}")
            statuses.add(stop_while_writing(workspace.folder, arguments, how, delay))
            rows = workspace.sql(FIGURES).rows()
            assert rows[0] == whole
            assert {row[1:] for row in rows} == {whole[1:]}
        assert statuses - {0} and statuses <= {0, -how, 130}
    add_all(workspace, run_of(source, "9"))
    assert workspace.sql(FIGURES).rows()[-1] == ("9", *whole[1:])
    assert not leftovers(workspace)


def test_a_killed_first_ingest_does_not_harm_the_next(workspace, source):
    stop_while_writing(workspace.folder, ingest_arguments(source), signal.SIGKILL, 0.1)
    add_all(workspace, run_of(random_rows(1)))
    assert workspace.sql("select utterances from run_scores").item() == 120
    assert not leftovers(workspace)


@pytest.mark.parametrize("delay", [0, 0.1, 0.3])
def test_a_killed_forget_can_be_run_again(workspace, delay):
    rows = random_rows(0)
    theirs = {"reference": "zanzibar", "hypothesis": "zanzibar", "speaker": "gone"}
    add_all(workspace, run_of([*rows, theirs]))
    stop_while_writing(workspace.folder, ["forget", "--speaker", "gone"], signal.SIGKILL, delay)
    workspace.forget("gone")
    assert workspace.sql("select utterances from run_scores").item() == len(rows)
    assert b"zanzibar" not in (workspace.folder / "data" / "results.duckdb").read_bytes()
    assert not leftovers(workspace)


@pytest.mark.parametrize("room", [100_000, 1_000_000])
def test_a_full_disk_loses_nothing(workspace, source, room):
    add_all(workspace, run_of(random_rows(1), "0", test_set="small"))
    before = workspace.sql(FIGURES).rows()
    limit = (resource.RLIMIT_FSIZE, (room, room))
    done = scorecard(
        workspace.folder, *ingest_arguments(source), preexec_fn=lambda: resource.setrlimit(*limit)
    )
    assert done.returncode == 2
    assert "free space" in done.stderr
    assert workspace.sql(FIGURES).rows() == before
    assert add_all(workspace, run_of(random_rows(0)))[0].status == "stored"


def test_a_log_that_outlived_its_store_is_not_replayed(workspace, tmp_path_factory):
    add_all(workspace, run_of(random_rows(0)))
    export = tmp_path_factory.mktemp("export")
    workspace.export(export)
    store = workspace.folder / "data" / "results.duckdb"
    crash = "import duckdb, os, sys; c = duckdb.connect(sys.argv[1]);"
    crash += "c.execute('delete from base.counts'); os._exit(0)"
    subprocess.run([sys.executable, "-c", crash, store], check=True)
    assert leftovers(workspace) == {"results.duckdb.wal"}
    store.unlink()
    workspace.restore(export)
    assert workspace.sql("select utterances from run_scores").item() == 120
