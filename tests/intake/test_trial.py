"""`gate --from` decides as an ingest and a gate would, and only reads the store."""

import gzip
import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from support import add_all, base_tables, random_rows, run_of, scorecard, settings, speakers, table

from typer_app import ScorecardError, Workspace
from typer_app.intake.opening import database_of
from typer_app.store.excerpt import copy_excerpt

pytestmark = pytest.mark.slow

RULES = "[[gate.protect]]\nmax_rate = 0.5\nmax_regression = 0.02"
ERRORS = [4, 5, 6, 5, 4, 6, 5, 5]


def outputs(more_errors):
    return table(speakers([count + more_errors for count in ERRORS])).select("id", "hypothesis")


def files_of(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def history(tmp_path_factory):
    workspace = Workspace(tmp_path_factory.mktemp("history"))
    settings(workspace, RULES)
    add_all(
        workspace,
        run_of(speakers(ERRORS)),
        run_of(outputs(20), system="rival"),
        run_of(speakers([1, 2, 3]), test_set="other", system="rival"),
    )
    return workspace


@pytest.fixture
def copy(history, tmp_path):
    shutil.copytree(history.folder, tmp_path, dirs_exist_ok=True)
    return Workspace(tmp_path)


@pytest.mark.parametrize(("baseline", "outcome"), [(None, "fail"), ("rival@1", "pass")])
def test_the_decision_is_that_of_an_ingest_and_a_gate(copy, baseline, outcome):
    before, naming = files_of(copy.folder), {"test_set": "calls", "date": "2026-03-01"}
    tried = copy.gate("asr@2", sources=outputs(10), baseline=baseline, **naming)
    assert files_of(copy.folder) == before
    assert tried.outcome == outcome
    add_all(copy, run_of(outputs(10), "2"))
    assert tried == replace(copy.gate("asr@2", baseline=baseline), scoring_id=None)


def test_a_file_is_scored_as_its_baseline_was(copy):
    copy.rescore("rival@1", test_set="calls", normalizer="none", primary=True)
    add_all(copy, run_of(outputs(0), "3", normalizer="none"))
    shouted = outputs(0).with_columns(hypothesis=outputs(0)["hypothesis"].str.to_uppercase())
    decision = copy.gate("asr@4", sources=shouted, test_set="calls", date="2026-03-01")
    # Under `none` every capital is an error; under the default there would be 5%.
    rates = {finding.check: finding.estimate for finding in decision.findings}
    assert (decision.baseline, rates["max_rate"]) == ("asr@3", 1)
    assert rates["max_regression"] == pytest.approx(0.95)


def test_the_command_judges_a_file_against_a_read_only_store(copy):
    outputs(10).rename({"hypothesis": "mine"}).write_csv(copy.folder / "pr.csv")
    data = copy.folder / "data"
    for path in (*data.iterdir(), data):
        path.chmod(0o555)
    before = files_of(copy.folder)
    command = "gate asr@pr-17 --from pr.csv --test-set calls --column hypothesis=mine --json"
    done = scorecard(copy.folder, *command.split(), "--date", "2026-03-02")
    data.chmod(0o755)
    assert (done.returncode, json.loads(done.stdout)["baseline"]) == (1, "asr@1")
    assert files_of(copy.folder) == before


def test_a_file_cannot_bring_references_or_a_test_set_of_its_own(history):
    flattering = outputs(10).with_columns(reference="hypothesis")
    with pytest.raises(ScorecardError, match="--column reference=-") as refusal:
        history.gate("asr@2", sources=flattering, test_set="calls")
    assert "--revise" not in str(refusal.value)
    with pytest.raises(ScorecardError, match="No test set is named 'cals'"):
        history.gate("asr@2", sources=flattering, test_set="cals")
    with pytest.raises(ScorecardError, match="--from"):
        history.gate("asr@1", missing="skip")


def test_only_the_rows_of_the_named_systems_are_copied(history, tmp_path):
    copy_excerpt(history._database, database_of(tmp_path, print), "calls", ["asr@2"])
    tables = base_tables(Workspace(tmp_path))
    assert tables["runs"] == base_tables(history)["runs"]
    assert [len(tables[name]) for name in ("utterances", "hypotheses", "counts")] == [8, 8, 8]


def test_speakers_that_a_file_brings_regroup_the_baseline_too(workspace):
    settings(workspace, RULES)
    labelled = table([row for row in speakers(ERRORS) for _ in range(2)])
    unlabelled = labelled.drop("speaker")
    add_all(workspace, run_of(unlabelled), run_of(unlabelled, system="rival"))
    tried = workspace.gate("asr@2", sources=labelled, test_set="calls", date="2026-03-01")
    add_all(workspace, run_of(labelled, "2"))
    assert tried == replace(workspace.gate("asr@2"), scoring_id=None)


def test_a_file_cannot_take_the_place_of_the_run_in_use(copy):
    copy.ship("asr@1")
    with pytest.raises(ScorecardError, match="version in use"):
        copy.gate("asr@1", sources=outputs(10), test_set="calls", date="2026-03-01")
    later = copy.gate("asr@1", sources=outputs(10), test_set="calls", date="2026-03-02")
    assert later.outcome == "fail"


@pytest.mark.parametrize("number", ["1", "2"])
def test_a_store_of_an_earlier_release_is_not_upgraded(workspace, number):
    released = Path(__file__).parents[1] / "store" / "formats" / number
    (workspace.folder / "data").mkdir()
    content = gzip.decompress((released / "results.duckdb.gz").read_bytes())
    (workspace.folder / "data" / "results.duckdb").write_bytes(content)
    shutil.copy(released / "scorecard.toml", workspace.folder)
    before, rows = files_of(workspace.folder), table(random_rows(0, 24, 9))
    decision = workspace.gate("asr@3", sources=rows, test_set="calls", baseline="asr@2")
    assert decision.baseline == "asr@2"
    assert files_of(workspace.folder) == before
