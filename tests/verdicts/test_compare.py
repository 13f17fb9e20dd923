import re
import shlex
import sys

import numpy as np
import pytest
from pytest import approx
from scipy import stats
from support import add_all, random_rows, run_of, speakers, table

pytestmark = pytest.mark.slow

OLD = [30, 42, 25, 38, 51, 33, 29, 45]
NEW = [22, 25, 24, 20, 41, 12, 27, 30]


@pytest.fixture
def follow(workspace, monkeypatch, command_line):
    """Run the command that a reason ends with."""

    def run(reason):
        monkeypatch.chdir(workspace.folder)
        monkeypatch.setattr(sys, "argv", ["scorecard", *shlex.split(reason.split("scorecard ")[1])])
        with pytest.raises(SystemExit) as stop:
            command_line()
        assert not stop.value.code

    return run


def test_with_equal_speakers_it_is_the_paired_t_test(workspace):
    add_all(workspace, run_of(speakers(OLD), "1"), run_of(speakers(NEW), "2"))
    result = workspace.compare("asr@1", "asr@2")
    expected = stats.ttest_rel(np.array(NEW) / 100, np.array(OLD) / 100)
    assert (result.overall.low, result.overall.high) == approx(
        tuple(expected.confidence_interval())
    )
    assert result.overall.p_value == approx(expected.pvalue, abs=1e-6)
    assert (result.overall.difference, result.overall.verdict) == (approx(-0.115), "better")
    assert [row["utterance_id"] for row in result.changed] == ["u5", "u3", "u1", "u7", "u4"]
    assert workspace.compare("asr@2", "asr@1").overall.verdict == "worse"


@pytest.mark.parametrize("bootstrap", [False, True])
def test_a_run_against_itself_is_within_noise(workspace, bootstrap):
    add_all(workspace, run_of(random_rows(1)))
    result = workspace.compare("asr@1", "asr@1", bootstrap=bootstrap)
    for row in (result.overall, result.macro, *result.languages):
        assert (row.verdict, row.difference, row.p_value) == ("within_noise", 0, 1)


def test_the_bootstrap_is_seeded_and_agrees_with_scipys(workspace):
    add_all(workspace, run_of(speakers(OLD), "1"), run_of(speakers(NEW), "2"))
    first, again, other = (
        workspace.compare("asr@1", "asr@2", bootstrap=True, seed=seed) for seed in (1, 1, 2)
    )
    assert first.overall == again.overall != other.overall
    gaps = (np.array(NEW) - np.array(OLD)) / 100
    expected = stats.bootstrap((gaps,), np.mean, method="percentile", rng=0).confidence_interval
    assert (first.overall.low, first.overall.high) == approx(tuple(expected), abs=0.005)
    assert first.overall.probability_of_improvement == 1
    assert "seed 1" in first.method


def test_a_better_headline_does_not_hide_a_worse_language(workspace):
    add_all(
        workspace,
        run_of(speakers([30] * 30) + speakers([20] * 6, language="bm"), "1"),
        run_of(speakers([15] * 30) + speakers([40] * 6, language="bm"), "2"),
    )
    result = workspace.compare("asr@1", "asr@2")
    assert [(r.language, r.verdict) for r in result.languages] == [
        ("en", "better"),
        ("bm", "worse"),
    ]
    assert (result.overall.verdict, result.macro.difference) == ("better", approx(0.025))
    assert result.exceptions == "But it is worse in Bambara (20.0% to 40.0%)."


@pytest.mark.parametrize(("disagreement", "verdict"), [(20, "within_floor"), (5, "better")])
def test_the_floor_comes_from_part_of_the_sample_under_each_normalizer(
    workspace, disagreement, verdict
):
    add_all(workspace, run_of(speakers(OLD), "1"), run_of(speakers(NEW), "2"))
    second = table(speakers([disagreement] * 4)).select("id", "hypothesis")
    (floor,) = workspace.agreement(second, test_set="calls", transcriber="B").floors
    assert (floor["utterances"], floor["wer"]) == (4, disagreement / 100)
    workspace.rescore(normalizer="none")
    for normalizer in ("fair", "none"):
        overall = workspace.compare("asr@1", "asr@2", normalizer=normalizer).overall
        assert (overall.verdict, overall.floor) == (verdict, approx(disagreement / 100))
    assert len(workspace.list().runs) == 2


def test_what_is_not_comparable_is_not_ranked(workspace):
    add_all(
        workspace, run_of(speakers(OLD)), run_of(speakers(NEW), system="rival", aligner="sclite")
    )
    result = workspace.compare("asr@1", "rival@1")
    (given,) = result.reasons
    assert "signatures differ" in given
    assert "scorecard " in given
    assert (result.comparable, result.languages) == (False, [])
    assert (result.overall.verdict, result.overall.difference) == ("not_comparable", None)
    assert result.overall.label == "All words (micro)"


def test_the_advised_command_makes_two_runs_comparable(workspace, follow):
    add_all(
        workspace,
        run_of(speakers(OLD), "1", normalizer="none"),
        run_of(speakers(NEW), "2", normalizer="standard"),
    )
    (reason,) = workspace.compare("asr@1", "asr@2").reasons
    follow(reason)
    assert workspace.compare("asr@1", "asr@2").overall.verdict == "better"


@pytest.mark.parametrize("date", ["2026-03-01", None])
def test_the_advised_command_brings_a_run_to_the_new_revision(workspace, follow, date):
    table(speakers(OLD)).write_csv(workspace.folder / "FILE")
    add_all(workspace, run_of(workspace.folder / "FILE", "1", date=date))
    add_all(workspace, run_of(speakers(NEW, words=101), "2", revise=True))
    (reason,) = workspace.compare("asr@1", "asr@2").reasons
    follow(reason)
    assert workspace.compare("asr@1", "asr@2").overall.baseline == approx((sum(OLD) + 8) / 808)
    assert workspace.sql("from utterance_attributes").is_empty()


def test_blank_rows_of_a_second_transcription_were_not_transcribed(workspace):
    add_all(workspace, run_of(speakers(OLD)))
    second = table(speakers([5] * 3) + [{"hypothesis": " "}] * 5).select("id", "hypothesis")
    result = workspace.agreement(second, test_set="calls", transcriber="B")
    assert (result.floors[0]["utterances"], result.floors[0]["wer"]) == (3, 0.05)
    assert "5 blank rows" in " ".join(result.notes)


def test_the_one_test_set_that_both_have_is_meant(workspace):
    add_all(
        workspace,
        run_of(speakers(OLD), "1"),
        run_of(speakers(NEW), "2"),
        run_of(speakers(NEW), "2", test_set="radio", date="2026-04-01"),
    )
    assert workspace.compare("asr@1", "asr@2").overall.verdict == "better"


def test_versions_may_be_months_apart_and_confounders_are_listed(workspace):
    add_all(
        workspace,
        run_of(speakers(OLD), "1", conditions={"seed": 1, "split": "a"}),
        run_of(speakers(NEW), "2", date="2026-09-01", conditions={"seed": 2, "split": "a"}),
    )
    result = workspace.compare("asr@1", "asr@2")
    assert (result.comparable, result.confounders) == (True, ["seed: 1 → 2"])


def test_a_vocabulary_is_an_improvement_on_its_own_system(workspace):
    add_all(workspace, run_of(speakers(OLD)), run_of(speakers(NEW), custom_vocabulary="products"))
    result = workspace.compare("asr@1", "asr@1", custom_vocabulary="products")
    assert (
        "with the vocabulary products is better than the same system without it" in result.sentence
    )
    assert workspace.show("asr@1").scoring.custom_vocabulary is None


def test_elements_are_compared_apart_from_words(workspace):
    def calls(name, filler):
        row = {"reference": "well so I am [Amina](name)", "hypothesis": f"{filler} I am {name}"}
        return [row | {"speaker": f"s{at}"} for at in range(12)]

    add_all(workspace, run_of(calls("Amina", ""), "1"), run_of(calls("Anima", "well so"), "2"))
    second = table(calls("Amina", "well so")[:3] + calls("Emina", "well so")[:1])
    workspace.agreement(second.select("id", "hypothesis"), test_set="calls", transcriber="B")
    result = workspace.compare("asr@1", "asr@2")
    lost = result.elements[0]
    assert result.overall.difference == approx(-0.2)
    assert (lost.difference, lost.floor, lost.verdict) == (approx(1), 0.25, "worse")
    assert "flatters" in workspace.show("asr@2").element_alert


def test_a_loop_does_not_hide_that_every_utterance_got_worse(workspace):
    worse = speakers([2] * 30, words=10)
    worse[0]["hypothesis"] += " thank you" * 330
    add_all(workspace, run_of(speakers([0] * 30, words=10), "1"), run_of(worse, "2"))
    result = workspace.compare("asr@1", "asr@2")
    overall = result.overall
    assert (overall.verdict, overall.candidate) == ("worse", approx(2.4))
    assert overall.low < 0
    assert (overall.runaways, overall.candidate_without_runaways) == (1, approx(0.2))
    assert "runaways make the size uncertain" in result.sentence
    assert "20.0% against 0.0%" in result.sentence


def test_a_language_judged_in_characters_has_its_changes_ranked_in_them(workspace):
    def rows(*heard):
        return [
            {"reference": "ߊߊߊߊߊߊ ߓߓ ߕߕ", "hypothesis": text, "language": "nqo"} for text in heard
        ]

    right, one_long_word, two_letters = "ߊߊߊߊߊߊ ߓߓ ߕߕ", "ߟߟߟߟߟߟ ߓߓ ߕߕ", "ߊߊߊߊߊߊ ߓߟ ߕߟ"
    add_all(
        workspace, run_of(rows(right, right), "1"), run_of(rows(two_letters, one_long_word), "2")
    )
    changed = workspace.compare("asr@1", "asr@2").changed
    assert [(row["utterance_id"], row["metric"], row["candidate_errors"]) for row in changed] == [
        ("u1", "cer", 6),
        ("u0", "cer", 2),
    ]


def test_the_documented_macro_is_the_comparisons_table(workspace):
    add_all(workspace, run_of(random_rows(3), "1"), run_of(random_rows(3, system_seed=1), "2"))
    result = workspace.compare("asr@1", "asr@2")
    ids = result.baseline.scoring_id, result.candidate.scoring_id
    found = workspace.sql(f"select label, difference, p_value from paired_differences{ids}").rows()
    rows = [*result.languages, result.macro, result.overall]
    assert found == [(row.label, row.difference, row.p_value) for row in rows]
    workspace.rescore("asr@2", normalizer="none")
    other = workspace.sql("select max(scoring_id) from scorings").item()
    verdicts = workspace.sql(f"select distinct verdict from paired_differences({ids[0]}, {other})")
    assert verdicts.item() == "not_comparable"


@pytest.mark.parametrize("swapped", [False, True])
def test_a_gap_that_one_loop_makes_is_given_with_and_without_it(workspace, swapped):
    errors = [1, 2] * 15
    looping = speakers(errors[::-1], words=10)
    looping[0]["hypothesis"] += " thank you" * 330
    add_all(workspace, run_of(speakers(errors, words=10), "1"), run_of(looping, "2"))
    result = workspace.compare(*["asr@1", "asr@2"][:: -1 if swapped else 1])
    overall = result.overall
    assert (overall.verdict, abs(overall.difference)) == ("within_noise", approx(660 / 300))
    calm = [overall.baseline_without_runaways, overall.candidate_without_runaways]
    assert (overall.runaways, sorted(calm)) == (1, approx([43 / 290, 44 / 290]))
    assert "Runaways make most of that gap" in result.sentence
    assert "would settle it" not in result.sentence

    (ranking,) = workspace.rank(["asr@1", "asr@2"]).test_sets
    rival = ranking.overall.systems[1]
    assert (rival.version, rival.standing, rival.reason_code) == ("2", "tied", "runaways")
    assert rival.reason == "14.8% without a few loops or added passages"
    assert "cannot be told apart" not in ranking.sentence


def test_the_site_explains_a_gap_that_one_loop_makes(workspace):
    looping = speakers([2, 1] * 15, words=10)
    looping[0]["hypothesis"] += " thank you" * 330
    add_all(workspace, run_of(speakers([1, 2] * 15, words=10)), run_of(looping, system="rival"))
    home = (workspace.build().path / "index.html").read_text("utf-8")
    assert "rests on a few loops" in home
    assert re.findall(r"sc-standing sc-(\w+)", home) == ["best", "unsettled"]


def test_a_loop_is_not_blamed_for_a_gap_that_lies_elsewhere(workspace):
    uneven = speakers([90, 0, 0, 0, 0, 0])
    uneven[1]["hypothesis"] += " thank you" * 8
    add_all(workspace, run_of(speakers([5] * 6), "1"), run_of(uneven, "2"))
    assert workspace.sql("select sum(runaways) from runaway_scores").item()
    overall = workspace.compare("asr@1", "asr@2").overall
    assert (overall.verdict, overall.runaways) == ("within_noise", None)
