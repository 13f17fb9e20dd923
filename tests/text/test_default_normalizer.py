"""A new test set gets `fair`, and a stored one keeps its normalizer when none is named."""

import gzip
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

FORMAT_2 = Path(__file__).parents[1] / "store" / "formats" / "2" / "results.duckdb.gz"
RULE = "[[gate.protect]]\nmax_regression = 0.5\n"


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "run.csv"
    path.write_text("id,language,reference,hypothesis\na,en,um the colour,the color\n", "utf-8")
    return path


def scorings(workspace):
    return workspace.sql("select version, normalizer, errors from run_scores order by all").rows()


def test_each_test_set_keeps_the_normalizer_that_it_began_with(workspace, file):
    workspace.ingest(file, system="s", version="1", test_set="old", normalizer="standard")
    workspace.ingest(file, system="s", version="2", test_set="old")
    workspace.ingest(file, system="s", version="3", test_set="new")
    assert scorings(workspace) == [("1", "standard", 2), ("2", "standard", 2), ("3", "fair", 0)]


def test_a_workspace_with_a_fair_of_its_own_gets_it_only_by_name(workspace, file):
    (workspace.folder / "scorecard.toml").write_text('[normalizers.fair]\nfillers = ["um"]\n')
    workspace.ingest(file, system="s", version="1", test_set="a", normalizer="fair")
    workspace.ingest(file, system="s", version="2", test_set="b")
    assert scorings(workspace) == [("1", "fair", 1), ("2", "fair@1", 0)]


def test_a_released_store_scores_new_runs_as_it_did(workspace):
    store = workspace.folder / "data" / "results.duckdb"
    store.parent.mkdir()
    store.write_bytes(gzip.decompress(FORMAT_2.read_bytes()))
    (workspace.folder / "scorecard.toml").write_text(RULE)
    workspace.sql(
        "select id, reference as hypothesis from base.utterances"
        " where test_set_id = (select max(test_set_id) from base.test_sets where name = 'calls')"
    ).write_csv(run := workspace.folder / "run.csv")
    listed = 'files = "run.csv"\nsystem = "asr"\nversion = "4"\n'
    (evaluation := workspace.folder / "evaluation.toml").write_text(
        f"[[test_sets.calls.runs]]\n{listed}"
    )
    workspace.ingest(run, system="asr", version="3", test_set="calls")
    workspace.apply(evaluation)
    methods = workspace.sql(
        "select version, normalizer, signature from run_scores"
        " where test_set = 'calls' and version in ('3', '4') order by all"
    )
    assert methods.rows() == [(version, "house", "459266b2d4") for version in "34"]
    gate = workspace.gate("asr@5", baseline="asr@3", sources=run, test_set="calls")
    assert gate.outcome == "pass"
