"""A store and settings of every released format open whole."""

import gzip
import json
import os
import shutil
from pathlib import Path

import duckdb
import pytest
from support import add, add_all, base_tables, random_rows, run_of

from typer_app import Workspace
from typer_app.store import schema
from typer_app.store.user_query import run_query

pytestmark = pytest.mark.slow

FORMATS = Path(__file__).parent / "formats"
WORD_FOR_WORD = """(
    select * exclude (utterance_id, position, step),
        count(*) as occurrences, count(distinct position) as utterances
    from alignments where op in ('S', 'D', 'I') group by all
)"""


def unpack(workspace, number):
    folder, store = FORMATS / str(number), workspace.folder / "data" / "results.duckdb"
    store.parent.mkdir()
    store.write_bytes(gzip.decompress((folder / "results.duckdb.gz").read_bytes()))
    shutil.copy(folder / "scorecard.toml", workspace.folder)
    return store, json.loads(gzip.decompress((folder / "expected.json.gz").read_bytes()))


def after_upgrade_steps(expected):
    """Read a released store's views as the changelog says to, where it lists a change."""
    views = dict(expected)
    if "cause" not in views.get("confusions", {"cause": []}):
        views[WORD_FOR_WORD] = views.pop("confusions")
        if "likely_confusions" in views:
            views["confusions"] = views.pop("likely_confusions")
        costs = views["language_id_costs"]
        views["language_id_costs"] = {name: costs[name] for name in costs if name != "p_value"}
    return views


def assert_whole(workspace, expected):
    with workspace._database.reading() as store:
        for view, columns in after_upgrade_steps(expected).items():
            names = ", ".join(f'"{name}"' for name in columns)
            frame = run_query(store, f"select {names} from {view} order by all")
            found = json.loads(json.dumps(frame.to_dict(as_series=False), default=str))
            for name, values in found.items():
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


def spans(workspace):
    return workspace.sql(
        "select utterance_id, cause, said, written, errors, char_errors from error_spans"
        " where version = '1' and normalizer = 'house' order by all"
    ).rows()


def test_an_upgraded_run_gets_the_measures_that_a_new_one_has(workspace, tmp_path_factory):
    unpack(workspace, 1)
    fresh = Workspace(tmp_path_factory.mktemp("fresh"))
    # The causes depend on the presets, of which the old test set has the first versions.
    settings = (workspace.folder / "scorecard.toml").read_text("utf-8")
    for preset in ("standard", "darija", "bambara"):
        settings = settings.replace(f'"{preset}"', f'"{preset}@1"')
    (fresh.folder / "scorecard.toml").write_text(settings, "utf-8")
    run = run_of(random_rows(0, 24, 0), notice="Simulated data.", conditions={"seed": "1"})
    add_all(fresh, run)
    assert spans(workspace) == spans(fresh) != []
    assert add_all(workspace, run)[0].status == "unchanged"
    for table in ("test_sets", "runs"):
        old, new = (base_tables(each)[table][0]["fingerprint"] for each in (workspace, fresh))
        assert old == new


def test_a_store_that_cannot_be_written_is_read_through_a_copy(workspace, monkeypatch):
    store, expected = unpack(workspace, 1)
    before = store.read_bytes()
    monkeypatch.setattr(os, "access", lambda path, mode: mode != os.W_OK)  # root may write anything
    assert_whole(workspace, {"run_scores": expected["run_scores"]})
    assert (store.read_bytes(), list(store.parent.iterdir())) == (before, [store])


def test_edited_views_are_installed_and_the_analysts_stay(workspace, monkeypatch, tmp_path):
    def names():
        return set(workspace.sql("show tables")["name"])

    add_all(workspace, run_of(random_rows(0, 5)))
    ours, real = names(), schema.scripts
    with duckdb.connect(workspace.folder / "data" / "results.duckdb") as connection:
        connection.execute("create table totals as select 7 as n; create macro mine() as 8")
        connection.execute("create view priced as from scorings")
    (tmp_path / "views").mkdir()
    (tmp_path / "views" / "a_total.sql").write_text("-- Needs a later view.\nfrom totals")
    (tmp_path / "views" / "totals.sql").write_text("-- New.\nfrom _totals()")
    (tmp_path / "macros" / "steps").mkdir(parents=True)
    (tmp_path / "macros" / "steps" / "totals.sql").write_text(
        "create or replace macro _totals() as table select 9 as n;"
    )
    monkeypatch.setattr(schema, "scripts", lambda f: real(f) + sorted(tmp_path.glob(f"{f}/*.sql")))
    assert workspace.sql("from a_total, totals_yours").rows() == [(9, 7)]
    monkeypatch.undo()
    assert names() == ours | {"priced", "totals_yours"}
    macros = (
        "select function_name from duckdb_functions() where function_name in ('mine', '_totals')"
    )
    assert workspace.sql(macros).rows() == [("mine",)]
    assert workspace._database.backups() == []
