"""Verdicts and sentences that a reader would take at their word."""

import re

import pytest
from pytest import approx
from support import add, add_all, run_of, settings, speakers, utterance

from typer_app import Workspace, wording
from typer_app.report import group_gaps

pytestmark = pytest.mark.slow


def calls(errors, count=200):
    """Forty speakers, and no two references alike."""
    rows = [utterance(19, errors, language="en", speaker=f"s{at % 40}") for at in range(count)]
    return [
        row | {side: f"{row[side]} k{at}x" for side in ("reference", "hypothesis")}
        for at, row in enumerate(rows)
    ]


def failing(text):
    rows = calls(1)
    return [row | {"hypothesis": text.format(at)} for at, row in enumerate(rows[:50])] + rows[50:]


FAILURES = {
    "empty": "",
    "short": "N/A",
    "long": "error: the request timed out after w3x seconds, please try again",
    "numbered": "error {}",
}


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    workspace = Workspace(tmp_path_factory.mktemp("claims"))
    looping, worse = calls(1), calls(2)
    looping[0]["hypothesis"] += " thank you" * 30
    worse[0]["hypothesis"] += " thank you" * 150
    add_all(
        workspace,
        *(run_of(failing(text), name) for name, text in FAILURES.items()),
        run_of(calls(1), "clean"),
        run_of(looping, "looping"),
        run_of(worse, "worse"),
        run_of(calls(4), "bad"),
    )
    return workspace


def gate(workspace, rule, run, baseline=None):
    settings(workspace, f"[[gate.protect]]\n{rule}")
    (finding,) = workspace.gate(run, baseline=baseline).findings
    return finding


@pytest.mark.parametrize("failure", FAILURES)
def test_a_baselines_failed_requests_hide_no_regression_however_written(stored, failure):
    finding = gate(stored, "max_regression = 0.02", "asr@bad", f"asr@{failure}")
    assert (finding.outcome, finding.estimate) == ("fail", approx(0.20 - 0.05))


def test_the_gate_says_that_stand_ins_keep_it_from_passing(stored):
    finding = gate(stored, "max_regression = 0.02", "asr@clean", "asr@short")
    assert finding.outcome == "undecided"
    assert "or only a stand-in such as N/A, for 25% of this slice's words" in finding.reason


def test_an_improvement_that_is_only_the_baselines_failures_says_so(stored):
    found = stored.compare("asr@empty", "asr@bad")
    overall = found.overall
    assert (overall.verdict, overall.difference) == ("unsettled", approx(0.20 - 0.2875))
    assert "it has 20.0% against 5.0%" in found.sentence
    assert stored.compare("asr@empty", "asr@clean").exceptions is None


def test_no_runaway_passes_wherever_one_does(stored):
    one = gate(stored, "max_runaways = 0.05", "asr@looping")
    none = gate(stored, "max_runaways = 0.05", "asr@clean")
    assert (one.outcome, one.estimate) == ("pass", 1 / 200)
    # Wilson's bound for 0 of 200, with t at 39 degrees of freedom.
    assert (none.outcome, none.high) == ("pass", approx(2.0227**2 / (200 + 2.0227**2), rel=1e-3))
    assert none.high < one.high
    shown = stored.sql("from runaway_scores where version = 'clean' and language is null")
    assert shown["runaway_share_high"].item() == approx(none.high)
    assert gate(stored, "max_runaways = 0.001", "asr@clean").outcome == "undecided"


def test_every_element_intact_passes_wherever_one_lost_does(workspace):
    rows = [row | {"reference": "pay 25 now", "hypothesis": "pay 25 now"} for row in calls(0)]
    add_all(workspace, run_of(rows), run_of([rows[0] | {"hypothesis": "pay now"}, *rows[1:]], "2"))
    whole, one_lost = (gate(workspace, "min_intact = 0.95", run) for run in ("asr@1", "asr@2"))
    assert (one_lost.outcome, one_lost.estimate) == ("pass", 199 / 200)
    assert (whole.outcome, whole.estimate, whole.low) == ("pass", 1, one_lost.low)
    assert gate(workspace, "min_intact = 0.99", "asr@1").outcome == "undecided"


def test_no_gap_within_languages_is_not_told_as_no_gap_between_pooled_rates(workspace):
    rows = speakers([5] * 8, region="north") + speakers([5] * 4, region="south")
    rows += speakers([50] * 8, language="bm", region="south")
    rows = [row | {"speaker": f"s{at}"} for at, row in enumerate(rows)]
    add_all(workspace, run_of(rows))
    said = group_gaps.on_gaps(workspace.show("asr@1", by="region").gaps, pools_languages=True)
    assert said.startswith("Within each language, this sample shows no gap")
    assert said.endswith("they also differ by which ones a group speaks.")


def test_a_change_is_not_spread_out_when_one_utterance_makes_most_of_it(stored):
    # 200 more errors, one in each utterance, and 300 looped words, in 4,000 words.
    said = stored.compare("asr@clean", "asr@worse").explanation[0]
    assert said.startswith("The one utterance that changed most accounts for 7.5 of the 12.5")


def test_a_ranking_finds_a_preset_by_its_version(stored):
    runs = ["asr@clean", "asr@bad"]
    (ranked,) = stored.rank(runs, normalizer="fair@1").test_sets
    assert ranked.sentence == stored.rank(runs).test_sets[0].sentence


def test_weights_declared_late_are_added_by_rescoring_and_then_kept(workspace):
    add_all(workspace, run_of(speakers([10] * 4) + speakers([50] * 4, language="bm")))
    for mix in ("en = 0.75\nbm = 0.25", "en = 0.1\nbm = 0.9"):
        settings(workspace, f"[weights]\n{mix}")
        workspace.rescore(normalizer="fair")
        stored = workspace.sql("select weighted_wer from run_scores").item()
        assert stored == approx(0.75 * 0.10 + 0.25 * 0.50)


@pytest.mark.parametrize(
    ("missing", "said"),
    [
        ("empty", "no output in 2 of 3 languages. In French it made about 10 errors per 100 words"),
        ("skip", "about 10 errors per 100 words .* leaves out 8 utterances with no transcript"),
    ],
)
def test_the_headline_of_a_partial_run_says_what_is_missing(workspace, missing, said):
    rows = [row for tag in ("fr", "bm", "ary") for row in speakers([10] * 4, language=tag)]
    add_all(workspace, run_of(rows))
    card = add(workspace, rows[:4], "2", missing=missing).scorecard
    assert re.search(said, card.headline)
    if missing == "empty":
        assert re.match(r"The system wrote nothing in .+ or in 1 other language\.", card.attention)


@pytest.mark.parametrize(
    ("bambara", "may_be_noise"), [([2, 22, 4, 20], True), ([40, 42, 38, 40], False)]
)
def test_the_weakest_language_is_not_blamed_for_noise(workspace, bambara, may_be_noise):
    card = add(workspace, speakers([10] * 8) + speakers(bambara, language="bm")).scorecard
    assert card.attention.startswith("Bambara needs most attention")
    assert ("the gap may be noise" in card.attention) == may_be_noise


@pytest.mark.parametrize(
    ("share", "written"), [(0, "0%"), (0.002, "0.2%"), (0.5, "50%"), (0.998, "99.8%"), (1, "100%")]
)
def test_a_whole_percentage_does_not_turn_a_part_into_all_or_none(share, written):
    assert wording.percent(share, 0) == written
