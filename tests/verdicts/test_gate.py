import pytest
from support import add_all, run_of, settings, speakers, table

from typer_app import ScorecardError, Workspace

pytestmark = pytest.mark.slow

ERRORS = [14, 26, 20, 17, 23, 20]


def protect(workspace, *rules):
    settings(workspace, "".join(f"[[gate.protect]]\n{rule}\n" for rule in rules))


@pytest.fixture(scope="module")
def northern(tmp_path_factory):
    workspace = Workspace(tmp_path_factory.mktemp("northern"))
    add_all(workspace, run_of(speakers(ERRORS, accent="north")))
    return workspace


@pytest.mark.parametrize(
    ("rule", "outcome"),
    [
        ("max_rate = 0.30", "pass"),
        ("max_rate = 0.22", "undecided"),
        ("max_rate = 0.20", "undecided"),
        ("max_rate = 0.19", "fail"),
        ("max_rate = 0.30\nmin_speakers = 7", "undecided"),
        ("max_rate = 0.19\nmin_speakers = 7", "fail"),
        ("max_regression = 0.5", "undecided"),
        ("min_intact = 0.5", "undecided"),
        ("language = 'English'\nmax_rate = 0.3", "pass"),
        ("language = 'bm'\nmax_rate = 0.9", "undecided"),
        ("slice = { accent = 'north' }\nmax_rate = 0.1", "fail"),
        ("slice = { accent = 'south' }\nmax_rate = 0.9", "undecided"),
    ],
)
def test_outcomes(northern, rule, outcome):
    protect(northern, rule)
    assert northern.gate("asr@1").outcome == outcome


def test_no_rules_is_never_a_pass(workspace):
    add_all(workspace, run_of(speakers(ERRORS)))
    with pytest.raises(ScorecardError, match="no rules"):
        workspace.gate("asr@1")


def test_the_advised_number_of_speakers_settles_an_undecided_rule(workspace):
    add_all(workspace, run_of(speakers(ERRORS)))
    protect(workspace, "max_rate = 0.22")
    more = workspace.gate("asr@1").findings[0].more_speakers
    add_all(
        workspace,
        run_of(speakers((ERRORS * 50)[: len(ERRORS) + more]), "2", test_set="more"),
        run_of(speakers((ERRORS * 50)[: len(ERRORS) + more // 3]), "3", test_set="fewer"),
    )
    assert [workspace.gate(run).outcome for run in ("asr@2", "asr@3")] == ["pass", "undecided"]


def test_the_baseline_is_the_previous_version_and_the_worst_slice_comes_first(workspace):
    def run(version, bambara, darija):
        rows = speakers([bambara] * 6, language="bm") + speakers([darija] * 6, language="ary")
        add_all(workspace, run_of(rows, version))

    run("1.10", 30, 45)
    run("1.2", 60, 60)
    run("1.9", 25, 20)
    protect(workspace, *(f"language = '{tag}'\nmax_regression = 0.01" for tag in ("bm", "ary")))
    decision = workspace.gate("asr@1.10")
    assert (decision.outcome, decision.baseline) == ("fail", "asr@1.9")
    assert [finding.slice for finding in decision.findings] == ["Darija", "Bambara"]
    assert workspace.gate("asr@1.10", baseline="asr@1.2").outcome == "pass"


def test_a_regression_is_measured_inside_its_slice(workspace):
    def run(version, north, south):
        rows = speakers([north] * 6, accent="north") + speakers(
            [south] * 6, 300, "fr", accent="south"
        )
        add_all(workspace, run_of(rows, version))

    run("1", 10, 90)
    run("2", 20, 9)
    protect(workspace, "slice = { accent = 'north' }\nmax_regression = 0.02")
    (finding,) = workspace.gate("asr@2").findings
    assert (finding.outcome, finding.estimate) == ("fail", pytest.approx(0.1))


def test_an_incomparable_baseline_decides_nothing(workspace):
    add_all(
        workspace,
        run_of(speakers([50] * 6), "1", normalizer="none"),
        run_of(speakers(ERRORS), "2", normalizer="standard"),
    )
    protect(workspace, "max_regression = 0.01")
    decision = workspace.gate("asr@2")
    assert decision.outcome == "undecided"
    assert decision.findings[0].code == "not_comparable"
    assert workspace.show("asr@2").gate.sentence == decision.sentence


def test_a_lowest_intact_rate(workspace):
    row = {"reference": "[Amina](name) owes 40", "hypothesis": "Anima owes 40"}
    add_all(workspace, run_of([row | {"speaker": f"s{at}", "language": "en"} for at in range(40)]))
    for kind, outcome in (("name", "fail"), ("number", "pass")):
        protect(workspace, f"element_type = '{kind}'\nmin_intact = 0.8")
        assert workspace.gate("asr@1").outcome == outcome


def test_a_later_policy_cannot_rewrite_a_decision(workspace):
    add_all(workspace, run_of(speakers(ERRORS)))
    for limit in (0.1, 0.1, 0.5):
        protect(workspace, f"max_rate = {limit}")
        workspace.gate("asr@1")
    assert workspace.sql(
        "select outcome, policy from gate_decisions order by decision_id"
    ).rows() == [
        ("fail", '[{"max_rate": 0.1}]'),
        ("pass", '[{"max_rate": 0.5}]'),
    ]


def test_a_slice_that_is_mostly_skipped_cannot_pass(workspace):
    rows = table(speakers(ERRORS * 4, accent="north") + speakers(ERRORS, language="bm"))
    add_all(workspace, run_of(rows.select("id", "hypothesis")[18:], reference=rows, missing="skip"))
    for part, outcome in [
        ("language = 'en'", "undecided"),
        ("slice = { accent = 'north' }", "undecided"),
        ("language = 'bm'", "pass"),
    ]:
        protect(workspace, f"{part}\nmax_rate = 0.5")
        decision = workspace.gate("asr@1")
        assert decision.outcome == outcome
        caution = decision.caution_codes[0]
        assert (caution.code, caution.values["utterances"]) == ("missing_skipped", 18)


def test_a_baseline_with_a_forgotten_shard_flatters_nobody(workspace):
    rows = table(speakers(ERRORS * 4))
    add_all(
        workspace,
        run_of(rows.select("id", "hypothesis")[12:], "1", reference=rows),
        run_of(rows, "2"),
    )
    protect(workspace, "max_regression = 0.01")
    (finding,) = workspace.gate("asr@2").findings
    assert (finding.code, finding.values["run"]) == ("omitted", "asr@1")
    assert finding.values["omitted"] == pytest.approx(0.5)
    assert "asr@1 has no transcript for 12" in workspace.compare("asr@1", "asr@2").sentence


def test_a_baseline_that_failed_is_pointed_out_and_a_run_is_not_its_own(workspace):
    for version, errors in (("1", 10), ("2-rc1", 40), ("2", 28)):
        add_all(workspace, run_of(speakers([errors] * 6), version))
    protect(workspace, "max_regression = 0.03")
    assert workspace.gate("asr@2-rc1").outcome == "fail"
    named = workspace.gate("asr@2", baseline="asr@2-rc1")
    assert [caution.code for caution in named.caution_codes] == ["failed_baseline"]
    assert workspace.gate("asr@2", baseline="asr@2").outcome == "undecided"


@pytest.mark.parametrize("other", [{"test_set": "easy"}, {"language_mode": "detected"}])
def test_a_later_run_of_another_kind_does_not_stand_in(workspace, other):
    add_all(
        workspace, run_of(speakers([40] * 6)), run_of(speakers([5] * 6), date="2026-03-02", **other)
    )
    protect(workspace, "max_rate = 0.2")
    with pytest.raises(ScorecardError, match="2 runs fit"):
        workspace.gate("asr@1")
    assert workspace.gate("asr@1", **other).outcome == "pass"
    assert workspace.gate("asr@1", test_set="calls", language_mode="forced").outcome == "fail"


def test_an_unnumbered_version_does_not_reorder_the_others(workspace):
    for version in ("2.0", "1.0", "3.0", "nightly"):
        add_all(workspace, run_of(speakers(ERRORS), version))
    protect(workspace, "max_rate = 0.5")
    baselines = [workspace.gate(run).baseline for run in ("asr@3.0", "asr@nightly")]
    assert baselines == ["asr@2.0", "asr@3.0"]
