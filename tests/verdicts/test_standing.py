"""A decision holds for the scoring, the baseline and the sample that it was made on."""

import json
import shutil

import pytest
from support import add_all, run_of, settings, speakers

from typer_app import Workspace
from typer_app.results.gate import as_stored
from typer_app.store import catalog
from typer_app.verdicts.baselines import Baselines
from typer_app.verdicts.gate_decision import Decision
from typer_app.verdicts.gate_status import GateStatuses, Outdated

pytestmark = pytest.mark.slow

RECORDED_IDS = ("scoring_id", "baseline_scoring_id", "withdrawn_utterances")


def shouting(errors):
    """Right only for a normalizer that ignores case."""
    return [row | {"hypothesis": row["hypothesis"].upper()} for row in speakers([errors] * 8)]


def standings(workspace, version="2"):
    """Of the version's scorings, oldest first, and then of the version."""
    with workspace._database.reading() as store:
        scorings = catalog.scorings(store)
        statuses = GateStatuses(store, scorings)
    of_version = [entry for entry in scorings if entry.version == version]
    leading = [entry for entry in of_version if entry.is_primary][-1]
    return [*map(statuses.of, of_version), statuses.of_version(leading)]


@pytest.fixture(scope="module")
def passed(tmp_path_factory):
    workspace = Workspace(tmp_path_factory.mktemp("passed"))
    add_all(workspace, run_of(shouting(20), "1"), run_of(shouting(10), "2"))
    settings(workspace, "[[gate.protect]]\nmax_rate = 0.45\nmax_regression = 0.02")
    assert workspace.gate("asr@2").outcome == "pass"
    return workspace.folder


@pytest.fixture
def gated(passed, tmp_path):
    return Workspace(shutil.copytree(passed, tmp_path / "copy"))


@pytest.fixture(params=["with ids", "as format 1 stored it"])
def either(request, gated):
    if request.param != "with ids":
        with gated._database.writing() as store:
            patch = json.dumps(dict.fromkeys(RECORDED_IDS))
            sql = "update base.gate_decisions set decision = json_merge_patch(decision, ?)"
            store.execute(sql, [patch])
    assert [entry.outcome for entry in standings(gated)] == ["pass", "pass"]
    return gated


def test_a_decision_stays_with_its_scoring(either):
    either.rescore(normalizer="none", primary=True)
    old, new, version = standings(either)
    assert (old.outcome, new.outcome, version.outcome) == ("pass", None, None)
    assert version.lapse_code == "scoring"
    assert [row["gate"] for row in either.list().runs] == [None, None]
    either.gate("asr@2")
    assert [entry.outcome for entry in standings(either)] == ["pass", "fail", "fail"]


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda w: add_all(w, run_of(shouting(1), "1", replace=True)), "baseline"),
        (lambda w: w.remove("asr@1"), "baseline"),
        (lambda w: w.forget("en0"), "sample"),
    ],
    ids=["replace", "remove", "forget"],
)
def test_it_lapses_with_its_baseline_or_its_sample(either, change, reason):
    change(either)
    standing, _ = standings(either)
    assert (standing.decision, len(standing.earlier)) == (None, 1)
    assert standing.lapse_code == reason
    outcome = either.gate("asr@2").outcome
    assert standings(either)[0].outcome == outcome


def test_a_version_takes_its_worst_test_set_and_names_the_slice(gated):
    add_all(gated, run_of(speakers([60] * 8), "2", test_set="radio", date="2026-02-01"))
    assert standings(gated)[-1].outcome == "pass"
    gated.gate("asr@2", test_set="radio")
    version = standings(gated)[-1]
    assert (version.outcome, version.scoring.test_set) == ("fail", "radio")
    assert (version.culprit.language, version.culprit.check) == (None, "max_rate")


def test_a_pass_does_not_cover_a_later_measurement(gated):
    add_all(gated, run_of(shouting(90), "2", date="2026-04-01"))
    first, _, version = standings(gated)
    assert (first.outcome, version.outcome) == ("pass", None)
    assert version.lapse_code == "measured_again"


def test_a_stored_decision_opens_with_fields_added_or_missing(gated):
    decision = standings(gated)[0].decision
    later = as_stored(decision) | {"approved_by": "someone"}
    later["findings"] = [entry | {"weight": 2} for entry in later["findings"]]
    assert Decision.of_stored(later) == decision
    bare = Decision.of_stored({"outcome": "fail", "findings": [{"slice": "French"}]})
    assert (bare.notes, bare.findings[0].in_english.slice) == ([], "French")


def test_a_dated_page_keeps_its_baseline_when_that_is_replaced(gated):
    add_all(gated, run_of(shouting(5), "3"))
    add_all(gated, run_of(shouting(9), "2", replace=True))
    with gated._database.reading() as store:
        scorings = catalog.scorings(store)
        baselines = Baselines(scorings, GateStatuses(store, scorings))
    dated = {scoring.version: baselines.dated(scoring) for scoring in scorings}
    assert [dated["1"], dated["2"].version, dated["3"].version] == [None, "1", "2"]


def test_a_decision_on_an_earlier_revision_is_outdated(gated, tmp_path):
    sheet = tmp_path / "sheet.csv"
    sheet.write_text("id,corrected_reference\nu0,quite other words\n", "utf-8")
    gated.revise(sheet, test_set="calls")
    old, new, version = standings(gated)
    assert (old.outcome, new.outcome, version.outcome) == (None, None, None)
    assert old.outdated == new.outdated == Outdated("pass", "calls", 1, 2, new.scoring)
    assert version.lapse_code == "revision"
    outcome = gated.gate("asr@2").outcome
    old, new, version = standings(gated)
    assert (old.lapse_code, new.outcome, version.outcome) == ("revision", outcome, outcome)
    decisions = gated.sql("select revision, is_outdated from gate_decisions order by all").rows()
    assert decisions == [(1, True), (2, False)]


def test_a_decision_is_new_by_its_figures_and_not_by_its_words(gated):
    with gated._database.writing() as store:
        store.execute(
            "update base.gate_decisions set decision = replace(decision, 'the limit', 'la limite')"
        )
    gated.gate("asr@2")
    codes = gated.sql("select reason_code, contains(reason, 'la limite') from gate_findings").rows()
    assert codes == [("inside_limit", True)] * 2
    assert "the limit" in gated.show("asr@2").gate.findings[0].reason


def test_a_decision_without_codes_is_not_stored_again(gated):
    stored = as_stored(standings(gated)[0].decision)
    for finding in stored["findings"]:
        del finding["code"], finding["values"]
    with gated._database.writing() as store:
        store.execute("update base.gate_decisions set decision = ?", [json.dumps(stored)])
    gated.gate("asr@2")
    assert gated.sql("select reason_code from gate_findings").rows() == [(None,), (None,)]
