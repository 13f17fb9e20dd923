"""`--replace` and `remove` lose nothing by a slip, and act on a run's copy on every revision."""

import datetime
import shutil

import pytest
from support import add_all, base_tables, run_of, scorecard, settings, speakers, table

from typer_app import ScorecardError, Workspace
from typer_app.store import catalog
from typer_app.verdicts.gate_status import GateStatuses

pytestmark = pytest.mark.slow

RATES = "select revision, errors from run_scores join scorings using (scoring_id) order by all"


def outputs(errors):
    return table(speakers(errors, words=10)).select("id", "hypothesis")


def badge(workspace):
    with workspace._database.reading() as store:
        scorings = catalog.scorings(store)
        return GateStatuses(store, scorings).of_version(scorings[-1]).outcome


def revise(workspace, text):
    (workspace.folder / "sheet.csv").write_text(text, "utf-8")
    return workspace.revise(workspace.folder / "sheet.csv", test_set="calls")


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    """A run that passes with no error, and fails with 10 once a reference is corrected."""
    workspace = Workspace(tmp_path_factory.mktemp("revised"))
    settings(workspace, "[[gate.protect]]\nmax_rate = 0.1")
    add_all(workspace, run_of(speakers([0] * 6, words=10)))
    workspace.agreement(outputs([1, 1, 1]), test_set="calls", transcriber="B", date="2026-03-01")
    assert workspace.gate("asr@1").outcome == "pass"
    revise(workspace, "id,corrected\nu0,a b c d e f g h i j")
    assert workspace.gate("asr@1").outcome != "pass"
    return workspace


@pytest.fixture
def revised(stored, tmp_path):
    shutil.copytree(stored.folder, tmp_path, dirs_exist_ok=True)
    return Workspace(tmp_path)


def test_remove_takes_every_copy_and_leaves_the_corrections(revised):
    done = scorecard(revised.folder, "remove", "asr@1")
    assert "(revisions 1 and 2)" in done.stdout
    assert revised.remove(transcriber="B").revisions == [1, 2]
    tables = base_tables(revised)
    assert tables["runs"] == tables["hypotheses"] == tables["gate_decisions"] == []
    assert revise(revised, "id,exclude\nu5,yes").revision == 3
    add_all(revised, run_of(outputs([0] * 6), "2"))
    assert revised.sql(RATES).rows() == [(3, 10)]


def test_a_replacement_reaches_every_copy_and_keeps_its_place(revised):
    places = "select revision, arrival from scorings order by all"
    before = revised.sql(places)
    add_all(revised, run_of(outputs([0, 2, 0, 0, 0, 0]), replace=True))
    assert revised.sql(RATES).rows() == [(1, 2), (2, 12)]
    assert revised.sql(places).equals(before)
    assert revised.sql("from gate_decisions").is_empty()
    revised.agreement(outputs([0, 2, 2]), test_set="calls", transcriber="B", replace=True)
    floors = revised.sql("select revision, errors from agreement_scores order by all")
    assert floors.unique(maintain_order=True).rows() == [(1, 4), (2, 14)]


def test_a_copy_that_the_new_text_does_not_cover_is_dropped(revised):
    revise(revised, "id,exclude\nu5,yes")
    add_all(revised, run_of(outputs([0, 2, 0, 0, 0]), replace=True))
    assert revised.sql(RATES).rows() == [(3, 12)]


def test_a_revision_goes_only_when_it_is_named_and_its_failure_leaves_no_pass(revised):
    add_all(revised, run_of(outputs([0] * 6), "2"))
    with pytest.raises(ScorecardError, match="scorecard remove asr@2"):
        revised.remove(test_set="calls", revision=2)
    revised.remove("asr@2")
    revised.remove(test_set="calls", revision=2)
    assert revised.sql(RATES).rows() == [(1, 0)]
    assert badge(revised) is None
    assert revised.gate("asr@1").outcome == badge(revised) == "pass"


@pytest.mark.parametrize("command", ["remove", "replace"])
def test_deleting_a_failure_does_not_let_another_pass_answer(workspace, command):
    settings(workspace, "[[gate.protect]]\nmax_rate = 0.5")
    add_all(workspace, run_of(speakers([90] * 6), test_set="hard"), run_of(speakers([1] * 6)))
    outcomes = [workspace.gate("asr@1", test_set=name).outcome for name in ("calls", "hard")]
    assert outcomes == ["pass", "fail"]
    if command == "remove":
        workspace.remove("asr@1", test_set="hard")
    else:
        add_all(workspace, run_of(speakers([91] * 6), test_set="hard", replace=True))
    assert badge(workspace) is None


def test_a_replacement_that_would_lose_transcripts_is_refused(revised):
    before = base_tables(revised)
    outputs([2, 2]).write_csv(revised.folder / "few.csv")
    (listed := revised.folder / "evaluation.toml").write_text(
        '[[test_sets.calls.runs]]\nfiles = "few.csv"\nsystem = "asr"\nversion = "1"'
    )
    for options in ({}, {"missing": "skip"}, {"dry_run": True}):
        with pytest.raises(ScorecardError, match="lose 4 of its 6 transcripts"):
            add_all(revised, run_of(outputs([2, 2]), replace=True, **options))
    with pytest.raises(ScorecardError, match="lose 4 of its 6 transcripts"):
        add_all(revised, run_of(speakers([2, 2], words=10), replace=True, revise=True))
    with pytest.raises(ScorecardError, match="lose 4 of its 6 transcripts"):
        revised.apply(listed, replace=True)
    with pytest.raises(ScorecardError, match=r"(?s)lose 1 of its 3 .*--transcriber B"):
        revised.agreement(outputs([2, 2]), test_set="calls", transcriber="B", replace=True)
    assert base_tables(revised) == before


def test_a_replacement_without_a_date_is_refused_on_a_later_day(revised):
    new = outputs([0, 2, 0, 0, 0, 0])
    with pytest.raises(ScorecardError, match="add --date 2026-03-01"):
        add_all(revised, run_of(new, replace=True, date=None))
    # A job that always says --replace may still store a new version, or a day that it names.
    today = datetime.date.today()
    receipts = add_all(
        revised, run_of(new, "2", replace=True, date=None), run_of(new, replace=True, date=today)
    )
    assert [receipt.status for receipt in receipts] == ["stored", "stored"]


def test_a_sheet_of_a_few_calls_does_not_replace_a_whole_spot_check(workspace):
    sheet = workspace.folder / "heard.csv"
    calls = table([{"id": call, "hypothesis": "I am Amina"} for call in "abcd"])

    def check(heard):
        sheet.write_text("call,type,element\n" + "".join(f"{call},name,Amina\n" for call in heard))
        workspace.spot_check(sheet, calls, system="asr", version="1", replace=True)

    check("abcd")
    with pytest.raises(ScorecardError, match="would lose 3 of its 4 calls"):
        check("a")
    check("abc")
    assert [stored["calls"] for stored in workspace.list().spot_checks] == [3]
