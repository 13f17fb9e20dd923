"""The gate guards what was shipped, and with nothing shipped, what did not fail."""

import datetime
import random

import pytest
from pytest import approx
from support import add_all, run_of, settings, speakers

from typer_app import ScorecardError, Workspace
from typer_app.store import catalog
from typer_app.verdicts.baselines import Baselines
from typer_app.verdicts.gate_status import GateStatuses

pytestmark = pytest.mark.slow

LIMIT = 0.03


def run(version, errors, **options):
    """Eight speakers, each with this many errors in 200 words."""
    return run_of(speakers([errors] * 8, words=200), version, **options)


def history(workspace, errors_by_version, rule=f"max_regression = {LIMIT}"):
    add_all(workspace, *(run(version, errors) for version, errors in errors_by_version.items()))
    settings(workspace, f"[[gate.protect]]\n{rule}")


def judged(workspace, version, **options):
    decision = workspace.gate(f"asr@{version}", **options)
    return decision.outcome, decision.baseline, decision.findings[0].code


def outcomes(workspace):
    rows = workspace.sql("select version, coalesce(outcome, changed) from gate_standings").rows()
    return dict(rows)


def test_a_failed_version_is_no_baseline_whether_gated_never_once_or_again(workspace):
    history(workspace, {"1.0": 10, "2.0": 40, "2.1": 40})
    fails = ("fail", "asr@1.0", "over_limit")
    assert judged(workspace, "2.1") == fails
    assert judged(workspace, "2.0") == fails
    assert judged(workspace, "2.1") == fails
    assert judged(workspace, "2.0", baseline="asr@2.1")[0] == "pass"
    decision = workspace.gate("asr@2.1")
    assert (decision.outcome, decision.findings[0].estimate) == ("fail", approx(30 / 200))
    assert decision.caution_codes[0].values == {"run": "asr@1.0", "runs": ["asr@2.0"]}
    assert len(workspace.sql("from gate_decisions where version = '2.1'")) == 1


def test_a_failure_of_any_rule_or_in_another_mode_counts_until_a_pass(workspace):
    history(workspace, {"1": 10, "2": 10, "3": 10}, "max_regression = 0.03\nmax_rate = 0.2")
    add_all(workspace, run("2", 60, language_mode="detected"))
    assert judged(workspace, "2", language_mode="detected")[0] == "fail"
    assert judged(workspace, "3")[:2] == ("pass", "asr@1")
    settings(workspace, "[[gate.protect]]\nmax_regression = 0.03")
    assert judged(workspace, "2", language_mode="detected")[0] == "undecided"
    assert judged(workspace, "3")[:2] == ("pass", "asr@1")


def test_where_every_earlier_version_failed_one_must_be_shipped(workspace):
    history(workspace, {"1": 80, "2": 10}, "max_regression = 0.03\nmax_rate = 0.2")
    assert judged(workspace, "1")[0] == "fail"
    assert judged(workspace, "2") == ("undecided", None, "all_failed")
    assert workspace.ship("asr@1").gate == "fail"
    assert judged(workspace, "2")[:2] == ("pass", "asr@1")


@pytest.mark.parametrize("blank", ["", "N/A"])
def test_a_baselines_blanks_do_not_make_the_next_version_a_baseline(workspace, blank):
    rows = speakers([10] * 8, words=200)
    blanks = [row | {"hypothesis": blank} for row in rows[:2]]
    add_all(workspace, run_of(blanks + rows[2:], "1"))
    history(workspace, {"2": 40, "3": 40})
    assert judged(workspace, "3") == ("fail", "asr@1", "over_limit")


def test_a_release_candidate_comes_before_its_release(workspace):
    history(workspace, {"1.0": 10, "2.0": 10, "2.0-rc1": 12, "2.1": 10})
    assert judged(workspace, "2.0-rc1")[1] == "asr@1.0"
    assert judged(workspace, "2.0")[1] == "asr@2.0-rc1"
    assert judged(workspace, "2.1")[1] == "asr@2.0"


def test_small_steps_add_up_until_a_version_is_shipped(workspace):
    history(
        workspace, {f"nightly-{day}": errors for day, errors in enumerate([22, *range(20, 30)])}
    )
    assert judged(workspace, "nightly-7")[0] == "pass"  # 26 against 20 is right at the limit
    (finding,) = workspace.gate("asr@nightly-10").findings
    assert (finding.outcome, finding.code) == ("undecided", "creep")
    assert (finding.values["run"], finding.estimate) == ("asr@nightly-1", approx(9 / 200))
    workspace.ship("asr@nightly-1")
    assert judged(workspace, "nightly-10") == ("fail", "asr@nightly-1", "over_limit")
    workspace.ship("asr@nightly-9")
    assert judged(workspace, "nightly-10") == ("pass", "asr@nightly-9", "inside_limit")


def test_shipping_rolling_back_and_exporting(workspace, tmp_path_factory):
    history(workspace, {"1": 10, "2": 40, "3": 40})
    statuses = [workspace.ship(f"asr@{version}").status for version in "122"]
    assert statuses == ["shipped", "shipped", "unchanged"]
    assert judged(workspace, "3")[:2] == ("pass", "asr@2")
    assert judged(workspace, "2")[:2] == ("fail", "asr@1")
    assert workspace.ship("asr@1").status == "rolled_back"
    assert outcomes(workspace) == {"2": "fail", "3": "shipped"}
    assert [row["is_in_use"] for row in workspace.list().runs] == [True, False, False]
    export, copy = tmp_path_factory.mktemp("export"), Workspace(tmp_path_factory.mktemp("copy"))
    workspace.export(export)
    copy.restore(export)
    settings(copy, f"[[gate.protect]]\nmax_regression = {LIMIT}")
    assert judged(copy, "3")[:2] == ("fail", "asr@1")
    shipments = copy.sql("select version, is_in_use from shipments order by shipped_at").rows()
    assert shipments == [("1", False), ("2", False), ("1", True)]
    with pytest.raises(ScorecardError, match="No stored run fits"):
        copy.ship("asr@4")


def test_a_pass_lapses_when_a_rival_ships_but_history_stays(workspace):
    history(workspace, {"1": 20, "1.1": 20, "1.2": 5, "2": 20})
    workspace.ship("asr@1")
    assert [judged(workspace, version)[0] for version in ("1.1", "1.2", "2")] == ["pass"] * 3
    workspace.ship("asr@1.2")
    assert outcomes(workspace) == {"1.1": "pass", "1.2": "pass", "2": "shipped"}


def test_removing_the_shipped_run_lets_no_other_version_stand_in(workspace):
    history(workspace, {"1": 40, "2": 10, "3": 40})
    workspace.ship("asr@2")
    workspace.remove("asr@2")
    assert judged(workspace, "3") == ("undecided", "asr@2", "shipped_run_removed")
    assert outcomes(workspace) == {"3": "undecided"}
    assert [row["has_runs"] for row in workspace.list().in_use] == [False]
    add_all(workspace, run("2", 10))
    assert judged(workspace, "3")[:2] == ("fail", "asr@2")


@pytest.mark.parametrize("other_day", ["2026-02-01", "2026-04-01"])
def test_no_other_measurement_stands_in_for_the_run_that_was_shipped(workspace, other_day):
    history(workspace, {"1": 10, "2": 40})
    workspace.ship("asr@1")
    add_all(workspace, run("1", 40, date=other_day))
    workspace.remove("asr@1", date="2026-03-01")
    assert judged(workspace, "2") == ("undecided", "asr@1", "shipped_run_removed")
    assert workspace.ship("asr@1").status == "measured_again"
    assert judged(workspace, "2")[:2] == ("pass", "asr@1")


def test_a_later_measurement_is_accepted_only_by_shipping_it(workspace):
    history(workspace, {"1": 10, "2": 40})
    workspace.ship("asr@1")
    add_all(workspace, run("1", 40, date="2026-04-01"))
    assert [judged(workspace, version)[:2] for version in "12"] == [("fail", "asr@1")] * 2
    assert workspace.ship("asr@1").status == "measured_again"
    assert judged(workspace, "2")[:2] == ("pass", "asr@1")


def test_a_page_has_the_baseline_that_the_gate_had(workspace):
    history(workspace, {"1": 10, "2": 40, "3": 40, "4": 10, "5": 10})
    workspace.gate("asr@3")
    workspace.ship("asr@2")
    with workspace._database.reading() as store:
        scorings = catalog.scorings(store)
        baselines = Baselines(scorings, GateStatuses(store, scorings))
    assert [baselines.of(scoring).version for scoring in scorings[1:]] == list("1122")
    assert [baselines.dated(scoring).version for scoring in scorings[1:]] == list("1124")


@pytest.mark.parametrize("seed", range(3))
def test_no_history_passes_a_version_past_its_limit_against_the_shipped_one(workspace, seed):
    chance = random.Random(seed)
    history(workspace, {"1.0": 20})
    workspace.ship("asr@1.0")
    errors, accepted, last = {"1.0": 20}, 20, 20
    seen = set()
    for step in range(1, 15):
        is_repeat = chance.random() < 0.25
        version = f"{chance.randint(0, 3)}.{step}{chance.choice(['', '-rc1'])}"
        version = chance.choice(list(errors)) if is_repeat else version
        last = chance.choice([last, last + 2, last + 3, last + 20, accepted])
        errors[version] = last = min(last, 150)
        date = datetime.date(2026, 3, 1) + datetime.timedelta(step)
        add_all(workspace, run(version, last, date=date))
        if chance.random() < 0.8:
            outcome = workspace.gate(f"asr@{version}").outcome
            assert (outcome == "fail") == (last - accepted > LIMIT * 200), (step, version)
            seen.add(outcome)
        if chance.random() < 0.2:
            shipped = chance.choice(list(errors))
            workspace.ship(f"asr@{shipped}")
            accepted = errors[shipped]
    assert {"pass", "fail"} <= seen


@pytest.mark.parametrize("seed", range(3))
def test_with_nothing_shipped_no_pass_is_past_its_limit_against_an_earlier_one(workspace, seed):
    chance = random.Random(seed)
    errors = [20, 20]
    for step in chance.sample([0, 2, 2, 3, 3, 20, -15], 7):
        errors.append(errors[-1] + step)
    history(workspace, {str(version): count for version, count in enumerate(errors)})
    gated = chance.sample([*range(1, len(errors)), 4], len(errors))
    passed = [version for version in gated if judged(workspace, version)[0] == "pass"]
    assert 0 < len(passed) < len(gated)
    for version in passed:
        assert errors[version] - min(errors[:version]) <= LIMIT * 200


def test_a_later_run_on_a_new_revision_is_no_baseline_until_it_is_shipped(workspace):
    history(workspace, {"1": 10})
    workspace.ship("asr@1")
    revised = speakers([40] * 8, words=201)
    add_all(workspace, run_of(revised, "2", revise=True))
    add_all(workspace, run_of(revised, "1", date="2026-04-01"))
    decision = workspace.gate("asr@2")
    assert (decision.outcome, decision.findings[0].code) == ("undecided", "not_comparable")
    assert "2026-04-01" in str(decision)
    workspace.ship("asr@1")
    assert judged(workspace, "2")[:2] == ("pass", "asr@1")


def test_a_shipped_run_stays_the_baseline_when_its_language_mode_is_corrected(workspace):
    shipped, later = datetime.date(2026, 3, 1), datetime.date(2026, 3, 9)
    settings(workspace, f"[[gate.protect]]\nmax_regression = {LIMIT}")
    add_all(workspace, run("1", 10, date=shipped))
    workspace.ship("asr@1")
    add_all(workspace, run("1", 10, date=shipped, language_mode="detected", replace=True))
    assert workspace.ship("asr@1").status == "unchanged"
    # The version is now measured with the language given, as it had never been.
    add_all(workspace, run("1", 5, date=later, language_mode="forced"))
    add_all(workspace, run("2", 40, date=later, language_mode="forced"))
    decision = workspace.gate("asr@2")
    assert (decision.outcome, decision.findings[0].estimate) == ("fail", approx(35 / 200))
