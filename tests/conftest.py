import gc
import shutil
from contextlib import contextmanager
from pathlib import Path

import pytest
from hypothesis import settings

from typer_app import Workspace
from typer_app.store import Database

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


@pytest.fixture(scope="session", autouse=True)
def new_stores_are_copies_of_an_empty_one(tmp_path_factory):
    """Installing the views is half of a small first ingest. A command as a process does it."""
    empty, writing = Database(tmp_path_factory.mktemp("empty") / "results.duckdb"), Database.writing

    @contextmanager
    def from_a_copy(database):
        with database.exclusive():
            if is_new := not database.path.exists():
                if not empty.path.exists():
                    with writing(empty):
                        pass
                shutil.copy(empty.path, database.file)
            try:
                with writing(database) as store:
                    yield store
            except BaseException:
                if is_new:
                    database.file.unlink()
                raise

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Database, "writing", from_a_copy)
        yield


def pytest_collection_finish():
    """Collect garbage as seldom as the command does, and never among the tests themselves."""
    gc.set_threshold(100_000)
    gc.freeze()
