"""Ctrl-C, sent at the very places where a library or Python hides it."""

import signal
import subprocess
import sys

import pytest

pytestmark = pytest.mark.slow

# `scorecard list`, with other work in place of the listing.
PROGRAM = """
import atexit, signal, sys, threading, time
from typer_app import ScorecardError, Workspace
from typer_app.cli import main

def press(*args, **options):
    signal.raise_signal(signal.SIGINT)

class Stream:
    __arrow_c_stream__ = press

class Finalized:
    __del__ = press

def in_duckdb():
    import duckdb
    duckdb.connect().register("incoming", Stream())

def as_text(kind):
    try:
        press()
    except KeyboardInterrupt:
        pass
    raise kind("Any wording at all.")

def keep_busy():
    for _ in range(3000):
        time.sleep(0.01)

def stall_after_next_timer():
    def start(timer):
        del threading.Timer.start
        timer.start()
        timer.join()

    threading.Timer.start = start

def fail(error):
    raise error

def work(_):
    try:
        {work}
    finally:
        print("cleaned up")
    sys.exit(0)

Workspace.list = work
{before}
main()
"""


def run(folder, work, before="", handler=signal.SIG_DFL):
    done = subprocess.run(
        [sys.executable, "-c", PROGRAM.format(work=work, before=before), "list"],
        cwd=folder,
        capture_output=True,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, handler),
    )
    return done.returncode, done.stdout, done.stderr


@pytest.mark.parametrize(
    "work",
    [
        "press()",
        "in_duckdb()",
        "as_text(RuntimeError)",
        "as_text(ScorecardError)",
        "Finalized(); keep_busy()",
        "stall_after_next_timer(); Finalized(); keep_busy()",  # as on a busy machine
    ],
)
def test_it_stops_a_command_quietly_after_its_clean_up(tmp_path, work):
    assert run(tmp_path, work) == (130, "cleaned up\n", "")


def test_it_is_quiet_while_the_commands_load(tmp_path):
    before = (
        "sys.addaudithook(lambda event, of: event == 'import' and of[0] == 'typer' and press())"
    )
    status, _, message = run(tmp_path, "keep_busy()", before)
    assert (status, message) == (130, "")


def test_it_waits_until_a_library_has_loaded(tmp_path):
    (tmp_path / "library.py").write_text("from __main__ import press; press(); print('loaded')")
    assert run(tmp_path, "import library; keep_busy()") == (130, "loaded\ncleaned up\n", "")


def test_it_is_quiet_while_python_exits(tmp_path):
    status, _, message = run(tmp_path, "atexit.register(press)")
    assert (status, message) == (-signal.SIGINT, "")


def test_a_background_job_that_ignores_it_goes_on(tmp_path):
    assert run(tmp_path, "press()", handler=signal.SIG_IGN) == (0, "cleaned up\n", "")


@pytest.mark.parametrize(("kind", "status"), [("ScorecardError", 2), ("RuntimeError", 70)])
def test_an_error_that_only_speaks_of_it_is_shown(tmp_path, kind, status):
    ended, _, message = run(tmp_path, f"fail({kind}('KeyboardInterrupt: Query interrupted'))")
    assert (ended, "Query interrupted" in message) == (status, True)


def test_another_error_in_a_finalizer_is_still_shown(tmp_path):
    status, _, message = run(tmp_path, "Finalized()", "Finalized.__del__ = lambda _: 1 / 0")
    assert (status, "ZeroDivisionError" in message) == (0, True)
