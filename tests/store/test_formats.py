"""A store and settings of every released format open whole."""

import gzip
import json
import shutil
from pathlib import Path

import duckdb
import pytest
from support import add, random_rows

from typer_app.store import schema

FORMATS = Path(__file__).parent / "formats"


def unpack(workspace, number):
    folder, store = FORMATS / str(number), workspace.folder / "data" / "results.duckdb"
    store.parent.mkdir()
    store.write_bytes(gzip.decompress((folder / "results.duckdb.gz").read_bytes()))
    shutil.copy(folder / "scorecard.toml", workspace.folder)
    return store, json.loads(gzip.decompress((folder / "expected.json.gz").read_bytes()))


def assert_whole(workspace, expected):
    for view, columns in expected.items():
        names = ", ".join(f'"{name}"' for name in columns)
        found = workspace.sql(f"select {names} from {view} order by all").to_dict(as_series=False)
        for name, values in json.loads(json.dumps(found, default=str)).items():
            close = [pytest.approx(v) if type(v) is float else v for v in columns[name]]
            assert values == close, (view, name)


def with_a_next_format(monkeypatch, tmp_path, sql):
    (migration := tmp_path / "next.sql").write_text(sql)
    real = schema.scripts
    monkeypatch.setattr(schema, "scripts", lambda f: real(f) + [migration] * (f == "migrations"))


@pytest.mark.parametrize("number", range(1, schema.current_format() + 1))
def test_a_released_store_opens_whole_and_goes_on(workspace, number):
    _, expected = unpack(workspace, number)
    assert_whole(workspace, expected)
    add(workspace, random_rows(0, 24, 9), "3")
    assert workspace.compare("asr@1", "asr@3").comparable
    assert workspace.gate("asr@3").baseline == "asr@2"
    assert workspace.build().pages > 0


def test_a_migration_keeps_a_backup_and_the_analysts_work(workspace, monkeypatch, tmp_path):
    number = schema.current_format()
    store, expected = unpack(workspace, number)
    original = store.read_bytes()
    with_a_next_format(monkeypatch, tmp_path, "alter table base.runs add column note varchar")
    assert_whole(workspace, expected)
    assert workspace.sql("select format_version from base.store").item() == number + 1
    assert store.with_name(f"results.duckdb.format-{number}.backup").read_bytes() == original


def test_a_failed_migration_changes_nothing(workspace, monkeypatch, tmp_path):
    _, expected = unpack(workspace, schema.current_format())
    with_a_next_format(monkeypatch, tmp_path, "delete from base.counts; select error('halfway')")
    with pytest.raises(duckdb.Error, match="halfway"):
        workspace.list()
    monkeypatch.undo()
    assert_whole(workspace, expected)
