import shlex

import numpy as np
import pytest
from pytest import approx
from scipy import stats
from support import add, random_rows, scorecard, speakers, table

OLD = [30, 42, 25, 38, 51, 33, 29, 45]
NEW = [22, 25, 24, 20, 41, 12, 27, 30]


def test_with_equal_speakers_it_is_the_paired_t_test(workspace):
    add(workspace, speakers(OLD), "1")
    add(workspace, speakers(NEW), "2")
    result = workspace.compare("asr@1", "asr@2")
    expected = stats.ttest_rel(np.array(NEW) / 100, np.array(OLD) / 100)
    assert (result.overall.low, result.overall.high) == approx(
        tuple(expected.confidence_interval())
    )
    assert result.overall.p_value == approx(expected.pvalue, abs=1e-6)
    assert (result.overall.difference, result.overall.verdict) == (approx(-0.115), "better")
    for part in (
        "calls",
        "forced",
        "standard",
        "2026-03-01",
        "11.5 points lower",
        "no human floor",
    ):
        assert part in result.sentence
    assert [row["utterance_id"] for row in result.changed] == ["u5", "u3", "u1", "u7", "u4"]
    assert workspace.compare("asr@2", "asr@1").overall.verdict == "worse"


@pytest.mark.parametrize("bootstrap", [False, True])
def test_a_run_against_itself_is_within_noise(workspace, bootstrap):
    add(workspace, random_rows(1))
    result = workspace.compare("asr@1", "asr@1", bootstrap=bootstrap)
    for row in (result.overall, result.macro, *result.languages):
        assert (row.verdict, row.difference, row.p_value) == ("within_noise", 0, 1)


def test_the_bootstrap_is_seeded_and_agrees_with_scipys(workspace):
    add(workspace, speakers(OLD), "1")
    add(workspace, speakers(NEW), "2")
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
    add(workspace, speakers([30] * 30) + speakers([20] * 6, language="bm"), "1")
    add(workspace, speakers([15] * 30) + speakers([40] * 6, language="bm"), "2")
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
    add(workspace, speakers(OLD), "1")
    add(workspace, speakers(NEW), "2")
    second = table(speakers([disagreement] * 4)).select("id", "hypothesis")
    (floor,) = workspace.agreement(second, test_set="calls", transcriber="B").floors
    assert (floor["utterances"], floor["wer"]) == (4, disagreement / 100)
    workspace.rescore(normalizer="none")
    for normalizer in ("standard", "none"):
        overall = workspace.compare("asr@1", "asr@2", normalizer=normalizer).overall
        assert (overall.verdict, overall.floor) == (verdict, approx(disagreement / 100))
    assert len(workspace.list().runs) == 2


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"test_set": "other"}, "test sets differ"),
        ({"normalizer": "none"}, "signatures differ"),
        ({"aligner": "sclite"}, "signatures differ"),
        ({"language_mode": "detected"}, "language modes differ"),
        ({"custom_vocabulary": "products"}, "custom vocabularies differ"),
        ({"date": "2026-04-01"}, "31 days apart"),
    ],
)
def test_what_is_not_comparable_is_not_ranked(workspace, options, reason):
    add(workspace, speakers(OLD))
    add(workspace, speakers(NEW), system="rival", **options)
    result = workspace.compare("asr@1", "rival@1")
    (given,) = result.reasons
    assert reason in given
    assert "scorecard " in given
    assert (result.comparable, result.languages) == (False, [])
    assert (result.overall.verdict, result.overall.difference) == ("not_comparable", None)


def test_the_advised_command_makes_two_runs_comparable(workspace):
    add(workspace, speakers(OLD), "1", normalizer="none")
    add(workspace, speakers(NEW), "2")
    (reason,) = workspace.compare("asr@1", "asr@2").reasons
    assert scorecard(workspace.folder, *shlex.split(reason.split("scorecard ")[1])).returncode == 0
    assert workspace.compare("asr@1", "asr@2").overall.verdict == "better"


@pytest.mark.parametrize("date", ["2026-03-01", None])
def test_the_advised_command_brings_a_run_to_the_new_revision(workspace, date):
    table(speakers(OLD)).write_csv(workspace.folder / "FILE")
    add(workspace, workspace.folder / "FILE", "1", date=date)
    add(workspace, speakers(NEW, words=101), "2", revise=True)
    (reason,) = workspace.compare("asr@1", "asr@2").reasons
    done = scorecard(workspace.folder, *shlex.split(reason.split("scorecard ")[1]))
    assert done.returncode == 0, done.stderr
    assert workspace.compare("asr@1", "asr@2").overall.baseline == approx((sum(OLD) + 8) / 808)
    assert workspace.sql("from utterance_attributes").is_empty()


def test_blank_rows_of_a_second_transcription_were_not_transcribed(workspace):
    add(workspace, speakers(OLD))
    second = table(speakers([5] * 3) + [{"hypothesis": " "}] * 5).select("id", "hypothesis")
    result = workspace.agreement(second, test_set="calls", transcriber="B")
    assert (result.floors[0]["utterances"], result.floors[0]["wer"]) == (3, 0.05)
    assert "5 blank row(s)" in " ".join(result.notes)


def test_the_one_test_set_that_both_have_is_meant(workspace):
    add(workspace, speakers(OLD), "1")
    add(workspace, speakers(NEW), "2")
    add(workspace, speakers(NEW), "2", test_set="radio", date="2026-04-01")
    assert workspace.compare("asr@1", "asr@2").overall.verdict == "better"


def test_versions_may_be_months_apart_and_confounders_are_listed(workspace):
    add(workspace, speakers(OLD), "1", conditions={"seed": 1, "split": "a"})
    add(workspace, speakers(NEW), "2", date="2026-09-01", conditions={"seed": 2, "split": "a"})
    result = workspace.compare("asr@1", "asr@2")
    assert (result.comparable, result.confounders) == (True, ["seed: 1 → 2"])


def test_a_vocabulary_is_an_improvement_on_its_own_system(workspace):
    add(workspace, speakers(OLD))
    add(workspace, speakers(NEW), custom_vocabulary="products")
    result = workspace.compare("asr@1", "asr@1", custom_vocabulary="products")
    assert (
        "with the vocabulary products is better than the same system without it" in result.sentence
    )
    assert workspace.show("asr@1").scoring.custom_vocabulary is None


def test_elements_are_compared_apart_from_words(workspace):
    def calls(name, filler):
        row = {"reference": "well so I am [Amina](name)", "hypothesis": f"{filler} I am {name}"}
        return [row | {"speaker": f"s{at}"} for at in range(12)]

    add(workspace, calls("Amina", ""), "1")
    add(workspace, calls("Anima", "well so"), "2")
    second = table(calls("Amina", "well so")[:3] + calls("Emina", "well so")[:1])
    workspace.agreement(second.select("id", "hypothesis"), test_set="calls", transcriber="B")
    result = workspace.compare("asr@1", "asr@2")
    lost = result.elements[0]
    assert result.overall.difference == approx(-0.2)
    assert (lost.difference, lost.floor, lost.verdict) == (approx(1), 0.25, "worse")
    assert "flatters" in workspace.show("asr@2").element_alert
