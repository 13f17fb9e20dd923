import gc
import signal
from pathlib import Path

import pytest
from hypothesis import settings

from typer_app import Workspace
from typer_app.cli import main

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def public_data():
    """Other people's evaluation files, which their licences keep out of this repository."""
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the public evaluation files are not beside this checkout")
    return folder


@pytest.fixture
def workspace(tmp_path):
    return Workspace(tmp_path)


@pytest.fixture
def command_line():
    """The command's `main`, to call in this process, which then gets its own Ctrl-C back."""
    handler = signal.getsignal(signal.SIGINT)
    yield main
    signal.signal(signal.SIGINT, handler)


def pytest_collection_finish():
    """Collect garbage as seldom as the command does, and never among the tests themselves."""
    gc.set_threshold(100_000)
    gc.freeze()
