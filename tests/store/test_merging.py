"""`merge` gives what one store would hold, had all the work been done in it.

To try more random stores: MERGES=10 pytest tests/store/test_merging.py
"""

import datetime
import gzip
import itertools
import os
import random
import shutil
from pathlib import Path

import pytest
from support import add_all, base_tables, random_rows, run_of, scorecard, settings, speakers, table

from typer_app import ScorecardError, Workspace
from typer_app.store import forgetting, schema, transfer

pytestmark = pytest.mark.slow

RULES = "[[gate.protect]]\nmax_rate = 0.9\nmax_regression = 0.05"
SECRET = {"reference": "I am Xiomara", "hypothesis": "I am Siomara", "speaker": "gone"}
VIEWS = """run_scores language_scores slice_scores speaker_scores utterance_scores error_causes
    agreement_scores spot_check_scores"""
NUMBERING = ["scoring_id", "run_id", "test_set_id", "spot_check_id", "position", "arrival"]


@pytest.fixture
def another(tmp_path_factory):
    """Make a new workspace, or a copy of one."""

    def make(original=None):
        folder = tmp_path_factory.mktemp("other")
        if original:
            shutil.copytree(original.folder, folder, dirs_exist_ok=True)
        return Workspace(folder)

    return make


def store_of(workspace):
    return workspace.folder / "data" / "results.duckdb"


def figures(workspace, views=VIEWS):
    with workspace._database.reading() as store:
        frames = {view: store.frame(f"from {view}") for view in views.split()}
    return {
        view: sorted(map(str, frame.drop(NUMBERING, strict=False).rows()))
        for view, frame in frames.items()
    }


def standings(workspace):
    return workspace.sql("select version, outcome, changed from gate_standings order by all").rows()


def spot_check(workspace, system="asr", name="Xiomara"):
    (sheet := workspace.folder / "heard.csv").write_text(
        f"call,type,element\nu6,name,{name}\nother,word,morning\n"
    )
    calls = table([{"id": "u6", "hypothesis": "I am Siomara"}, {"id": "other", "hypothesis": "x"}])
    workspace.spot_check(sheet, calls, system=system, version="1", date="2026-03-01")
    sheet.unlink()


def revise(workspace, utterance="u0", text="ka ba ka"):
    (sheet := workspace.folder / "sheet.csv").write_text(f"id,corrected\n{utterance},{text}\n")
    workspace.revise(sheet, test_set="calls")


@pytest.mark.parametrize("seed", range(int(os.environ.get("MERGES", "1"))))
def test_stores_merged_in_any_order_give_the_figures_of_one_store(workspace, another, seed):
    chance, stores = random.Random(seed), [another() for _ in range(3)]
    rows = {str(version): table(random_rows(seed, 24, version)) for version in range(4)}
    add_all(workspace, *(run_of(frame, version) for version, frame in rows.items()))
    for store, version in zip(stores, rows, strict=False):
        # Each job has its rows in another order, and some have measured the same run.
        order, versions = chance.sample(range(24), 24), {version, "3", chance.choice([*rows])}
        add_all(store, *(run_of(rows[name][order], name) for name in sorted(versions)))
    second, gone = table(random_rows(seed, 12, 9)), chance.choice(rows["0"]["speaker"].to_list())
    corrected = chance.choice(rows["0"].filter(rows["0"]["speaker"] != gone)["id"].to_list())
    for work in (
        lambda place: place.agreement(second, test_set="calls", transcriber="B", date="2026-03-02"),
        lambda place: revise(place, corrected),
        lambda place: place.forget(gone),
        spot_check,
    ):
        work(workspace)
        work(chance.choice(stores))
    expected = figures(workspace)
    assert all(expected.values())
    for first, *others in chance.sample([*itertools.permutations(stores)], 3):
        pooled = another(first)
        for store in others:
            pooled.merge(store.folder)
        assert figures(pooled) == expected


@pytest.fixture
def team(workspace):
    """A store with a shipped version."""
    settings(workspace, RULES)
    add_all(workspace, run_of([*speakers([10] * 6), SECRET | {"language": "en"}]))
    workspace.ship("asr@1")
    return workspace


def candidate(errors, version, **options):
    return run_of([*speakers([errors] * 6), SECRET | {"language": "en"}], version, **options)


def test_decisions_and_shipments_still_stand_and_a_second_merge_adds_nothing(team, another):
    job = another(team)
    add_all(team, candidate(30, "2"))
    add_all(job, candidate(9, "3"))
    assert (team.gate("asr@2").outcome, job.gate("asr@3").outcome) == ("fail", "pass")
    job.ship("asr@3")
    source = store_of(job).read_bytes()
    merged = team.merge(store_of(job))
    assert (merged.runs, merged.known_runs) == (["asr@3 on calls"], 1)
    assert (merged.gate_decisions, merged.shipments) == (1, 1)
    assert standings(team) == [("2", "fail", None), ("3", "pass", None)]
    assert team.sql("select version from shipments where is_in_use").item() == "3"
    before = base_tables(team)
    assert team.merge(store_of(job)).runs == []
    assert (base_tables(team), store_of(job).read_bytes()) == (before, source)
    job.merge(team.folder)
    assert (figures(job), standings(job)) == (figures(team), standings(team))


def test_a_corrected_shipment_and_its_older_copy_give_one_baseline_in_any_order(workspace, another):
    february, march = datetime.date(2026, 2, 1), datetime.date(2026, 3, 1)
    detected = {"language_mode": "detected"}
    add_all(workspace, candidate(20, "1", date=february, **detected))
    add_all(workspace, candidate(5, "1", date=march))
    workspace.ship("asr@1")
    older = another(workspace)
    add_all(workspace, candidate(5, "1", date=march, replace=True, **detected))
    add_all(workspace, candidate(20, "2", **detected))
    for stores in itertools.permutations([workspace, older]):
        pooled = another()
        settings(pooled, RULES)
        for store in stores:
            pooled.merge(store.folder)
        # It is as good as February's run, but March's was the latest that was accepted.
        assert pooled.gate("asr@2").outcome == "fail"
        before = base_tables(pooled)
        for store in stores:
            pooled.merge(store.folder)
        assert base_tables(pooled) == before


def test_a_decision_whose_baseline_was_replaced_does_not_stand_again(team, another):
    add_all(team, candidate(9, "2"))
    team.gate("asr@2")
    add_all(team, candidate(1, "1", replace=True))
    pooled = another()
    add_all(pooled, run_of(random_rows(0, 5), test_set="other"))
    for _ in range(2):
        pooled.merge(team.folder)
    assert standings(pooled) == standings(team) == [("2", None, "baseline")]
    assert pooled.sql("from gate_decisions").height == 1


@pytest.mark.parametrize("who_forgot", ["this store", "the other"])
def test_nobody_forgotten_comes_back(team, another, who_forgot):
    spot_check(team)
    job = another(team)
    add_all(job, candidate(9, "2"))
    spot_check(job, "rival")
    (team if who_forgot == "this store" else job).forget("gone")
    merged = team.merge(job.folder)
    counts = (1, 0) if who_forgot == "this store" else (0, 1)
    assert (merged.left_out_utterances, merged.withdrawn_utterances) == counts
    assert add_all(team, candidate(8, "3"))[0].utterances == 6
    query = "select micro_wer from run_scores order by version"
    assert team.sql(query).to_series().to_list() == [0.1, 0.09, 0.08]
    files = (path for path in team.folder.rglob("*") if path.is_file())
    assert not any(b"iomara" in path.read_bytes() for path in files)


@pytest.mark.parametrize(
    ("here", "there", "message"),
    [
        (lambda w: add_all(w, candidate(8, "2")), lambda w: add_all(w, candidate(9, "2")), "'u0'"),
        (revise, lambda w: revise(w, text="other words"), "Revision 2.*another reference"),
        (spot_check, lambda w: spot_check(w, name="Bob"), "spot check"),
        (
            lambda w: w.rescore(normalizer="none", primary=True),
            lambda w: w.rescore(normalizer="lenient", primary=True),
            "primary scoring",
        ),
    ],
    ids=["run", "revision", "spot check", "primary"],
)
def test_a_conflict_is_refused_and_nothing_changes(team, another, here, there, message):
    job = another(team)
    here(team)
    there(job)
    add_all(job, run_of([SECRET | {"speaker": "x"}, *speakers([1])], test_set="another"))
    job.forget("en1")
    before = base_tables(team)
    with pytest.raises(ScorecardError, match=message):
        team.merge(job.folder)
    assert base_tables(team) == before
    assert not team._database.beside("scratch").exists()


def test_a_label_that_an_earlier_release_forgot_everywhere_erases_no_stranger(team, another):
    add_all(old := another(), run_of(speakers([1]), test_set="unrelated"))
    with old._database.writing() as store:
        label = forgetting.digest("gone")
        forgetting.remember(store, [("", "speaker", label), ("unrelated", "speaker", label)])
    with pytest.raises(ScorecardError, match="has that label in 'calls'"):
        team.merge(old.folder)
    team.forget("gone")
    assert team.merge(old.folder).runs == ["asr@1 on unrelated"]


def test_a_primary_scoring_that_one_store_chose_stands_in_both(team, another):
    job = another(team)
    job.rescore(normalizer="none", primary=True)
    other_way = another(job)
    other_way.merge(team.folder)
    team.merge(job.folder)
    query = "select normalizer from run_scores where is_primary"
    assert team.sql(query).item() == other_way.sql(query).item() == "none"


def test_a_job_that_began_from_the_corrected_references_joins_that_revision(team, another):
    revise(team, "u6", "I am Xiomara Paz")
    rows = [*speakers([9] * 6), SECRET | {"language": "en", "reference": "I am Xiomara Paz"}]
    add_all(job := another(), run_of(rows, "2"))
    assert team.merge(job.folder).revisions == 0
    assert team.sql("select revision from scorings where version = '2'").item() == 2


def test_speakers_and_attributes_that_one_store_lacks_are_filled_in(workspace, another):
    rows, labelled = table(random_rows(0, 24)), another()
    add_all(workspace, run_of(rows.drop("speaker", "accent")))
    add_all(labelled, run_of(rows, "2"))
    add_all(whole := another(), run_of(rows), run_of(rows, "2"))
    other_way = another(labelled)
    other_way.merge(workspace.folder)
    workspace.merge(labelled.folder)
    assert figures(workspace) == figures(other_way) == figures(whole)


@pytest.mark.parametrize("number", [1, 2])
def test_an_older_store_is_accepted_and_left_as_it_was(workspace, another, number):
    old, packed = another(), Path(__file__).parent / "formats" / str(number) / "results.duckdb.gz"
    store_of(old).parent.mkdir()
    store_of(old).write_bytes(content := gzip.decompress(packed.read_bytes()))
    add_all(workspace, run_of(speakers([1]), test_set="ours"))
    workspace.merge(store_of(old))
    assert [path.read_bytes() for path in store_of(old).parent.iterdir()] == [content]
    before = base_tables(workspace)
    workspace.merge(store_of(old))
    assert base_tables(workspace) == before
    workspace.remove("asr@1", test_set="ours")
    assert (figures(workspace), standings(workspace)) == (figures(old), standings(old))


def test_the_command_starts_a_store_from_an_export(team, another):
    team.export(export := another().folder / "export")
    done = scorecard((pooled := another()).folder, "merge", export)
    assert (done.returncode, "asr@1 on calls" in done.stdout) == (0, True)
    assert figures(pooled) == figures(team)


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("absent", "no store or export"),
        ("scorecard.toml", "not a DuckDB"),
        ("a.csv", "not a DuckDB"),
    ],
)
def test_what_is_no_store_is_named(team, name, message):
    (team.folder / "a.csv").write_text("reference,hypothesis\na,b\n")
    with pytest.raises(ScorecardError, match=f"{name}: .*{message}"):
        team.merge(team.folder / name)


def test_every_table_is_carried_over_or_is_about_the_file_itself(workspace):
    with workspace._database.reading_or_empty() as store:
        carried = {name for owner in transfer.OWNERS for name in schema.tables(store, owner)}
        assert set(schema.tables(store)) - carried == {"store", "installed", "forgotten"}
