"""Export, restore, remove and forget, and files that are not ours."""

import hashlib
import shutil
from contextlib import closing

import duckdb
import polars as pl
import pytest
from support import add, add_all, base_tables, everything, one, random_rows, run_of, settings, table

from typer_app import ScorecardError, Workspace

pytestmark = pytest.mark.slow

SECRET = {
    "id": "call-quokka",
    "reference": "I am [Xiomara](name) of Zanzibar",
    "hypothesis": "I am Siomara of Zanzibar Ã©levÃ©",
    "language": "en",
    "speaker": "speaker-wombat",
    "accent": "yellowknife",
}
TRACES = ["quokka", "xiomara", "siomara", "zanzibar", "wombat", "yellowknife"]


def path_of(workspace):
    return workspace.folder / "data" / "results.duckdb"


def as_analyst(workspace, sql):
    with closing(duckdb.connect(path_of(workspace))) as connection:
        connection.execute(sql)


def comments(workspace):
    columns = "select table_name, column_name, comment from duckdb_columns() where not internal"
    return workspace.sql(f"{columns} order by all").rows()


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    workspace = Workspace(tmp_path_factory.mktemp("filled"))
    settings(workspace, "[scoring]\nformatting = true\n[[gate.protect]]\nmax_rate = 0.1")
    add_all(workspace, *(run_of([*random_rows(0, system_seed=v), SECRET], str(v)) for v in (1, 2)))
    second = table([*random_rows(0, 40, system_seed=3), SECRET]).select("id", "hypothesis")
    workspace.agreement(second, test_set="calls", transcriber="B")
    workspace.gate("asr@2")
    as_analyst(
        workspace,
        """create table costs as select '1' as version, sum(40) as euros;
        create view value_for_money as
        select version, euros, micro_wer from run_scores join costs using (version)""",
    )
    return workspace


@pytest.fixture
def filled(original, tmp_path):
    return Workspace(shutil.copytree(original.folder, tmp_path / "copy"))


def test_restore_rebuilds_the_same_store(filled, tmp_path_factory):
    export, other = tmp_path_factory.mktemp("it's [1]"), Workspace(tmp_path_factory.mktemp("w"))
    filled.export(export)
    assert pl.read_parquet(export / "views" / "run_scores.parquet", glob=False).height == 2
    assert other.restore(export) == []
    assert everything(other) == everything(filled)
    assert base_tables(other) == base_tables(filled)
    assert one(other, "select typeof(euros) as kind from costs")["kind"] == "HUGEINT"
    assert comments(other) == comments(filled)
    shutil.copy(filled.folder / "scorecard.toml", other.folder)
    assert add(other, [*random_rows(0, system_seed=1), SECRET]).status == "unchanged"
    with pytest.raises(ScorecardError, match="already here"):
        other.restore(export)
    with pytest.raises(ScorecardError, match="not empty"):
        filled.export(export)


def test_an_incomplete_export_restores_nothing(filled, tmp_path_factory):
    export, other = tmp_path_factory.mktemp("export"), Workspace(tmp_path_factory.mktemp("w"))
    filled.export(export)
    (export / "tables" / "counts.parquet").write_bytes(b"PAR1")
    with pytest.raises(ScorecardError, match=r"counts\.parquet"):
        other.restore(export)
    assert not path_of(other).exists()


def test_remove_deletes_one_run_and_nothing_else(filled):
    before = base_tables(filled)
    (run_id,) = (row["run_id"] for row in before["runs"] if row["version"] == "2")
    assert filled.remove("asr@2").version == "2"
    scoring_ids = [row["scoring_id"] for row in before["scorings"] if row["run_id"] == run_id]
    assert base_tables(filled) == {
        name: [
            r for r in rows if r.get("run_id") != run_id and r.get("scoring_id") not in scoring_ids
        ]
        for name, rows in before.items()
    }
    filled.remove(transcriber="B")
    filled.remove("asr@1")
    assert {name for name, rows in base_tables(filled).items() if rows} == {"store", "installed"}


def test_remove_never_guesses_between_dates(workspace):
    add_all(workspace, *(run_of(random_rows(0, 5), date=f"2026-0{month}-01") for month in (3, 4)))
    with pytest.raises(ScorecardError, match="2 runs fit"):
        workspace.remove("asr@1")


def test_remove_never_guesses_between_vocabularies(workspace):
    add_all(
        workspace, *(run_of(random_rows(0, 5), custom_vocabulary=v) for v in (None, "products"))
    )
    with pytest.raises(ScorecardError, match="--custom-vocabulary ''"):
        workspace.remove("asr@1")
    workspace.remove("asr@1", custom_vocabulary="")
    assert [run["custom_vocabulary"] for run in workspace.list().runs] == ["products"]


def test_forget_takes_a_person_out_of_the_bytes_and_the_next_site(filled, tmp_path_factory):
    def traces():
        files = [path for path in filled.folder.rglob("*") if path.is_file()]
        content = b"".join(path.read_bytes() for path in files).lower()
        return [word for word in TRACES if word.encode() in content]

    settings(filled, "[site]\ntranscripts = 'all'")
    filled.build()
    documented = comments(filled)
    assert traces() == TRACES
    assert filled.forget("speaker-wombat").utterances == 1
    assert [
        row for rows in base_tables(filled).values() for row in rows if row.get("position") == 120
    ] == []
    filled.build()
    assert traces() == []
    assert comments(filled) == documented
    assert filled.sql("from value_for_money").height == 1

    never_had = add(Workspace(tmp_path_factory.mktemp("w")), random_rows(0, system_seed=1))
    amended = filled.show("asr@1")
    assert amended.total == never_had.scorecard.total
    assert any("amended" in note for note in amended.cautions)


def test_an_old_file_cannot_bring_a_forgotten_person_back(filled):
    filled.forget("speaker-wombat")
    result = add(filled, [*random_rows(0), SECRET], "3")
    assert result.utterances == 120
    assert filled.compare("asr@2", "asr@3").comparable
    assert add(filled, [*random_rows(0), SECRET], test_set="renamed").utterances == 120
    assert add(filled, [*random_rows(0, system_seed=1), SECRET]).status == "unchanged"
    with pytest.raises(ScorecardError, match="No speaker"):
        filled.forget("nobody")


def test_forgetting_does_not_bar_row_numbers(workspace):
    add(workspace, table([SECRET, *random_rows(0, 5)]).drop("id"))
    workspace.forget("speaker-wombat")
    assert add(workspace, table(random_rows(1, 3)).drop("id"), "2", revise=True).utterances == 3


def scrambled(workspace):
    data = path_of(workspace).read_bytes()
    path_of(workspace).write_bytes(data[:12288] + bytes(len(data) - 12288))


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda w: path_of(w).write_text("id,reference\n"), "not a DuckDB file"),
        (
            lambda w: path_of(w).write_bytes(b"SQLite format 3\0" + bytes(20_000)),
            "not a DuckDB file",
        ),
        (lambda w: path_of(w).write_bytes(b""), "not a DuckDB file"),
        (lambda w: path_of(w).write_bytes(path_of(w).read_bytes()[:20_000]), "damaged"),
        (scrambled, "damaged"),
        (lambda w: as_analyst(w, "drop schema base cascade"), "not a scorecard store"),
        (lambda w: as_analyst(w, "update base.store set format_version = 99"), "upgrade asr-"),
    ],
)
def test_a_damaged_foreign_or_newer_file_is_named_and_left_untouched(filled, spoil, message):
    workspace = filled
    spoil(workspace)
    before = hashlib.sha256(path_of(workspace).read_bytes()).digest()
    for attempt in (
        workspace.list,
        lambda: add(workspace, random_rows(0), "2"),
        lambda: workspace.remove("asr@1"),
        lambda: workspace.forget("s1"),
    ):
        with pytest.raises(ScorecardError, match=message):
            attempt()
    assert hashlib.sha256(path_of(workspace).read_bytes()).digest() == before
