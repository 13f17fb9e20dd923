"""Six speakers, whom two equal systems suit differently, with and without their labels."""

import random

import numpy as np
import polars as pl
import pytest
from pytest import approx
from scipy import stats
from support import add, add_all, one, run_of, settings, utterance

from typer_app import Workspace

pytestmark = pytest.mark.slow

NAMES = ("anna", "boubacar", "chadia", "demba", "elif", "fanta")
OLD_RATES = (0.10, 0.20, 0.15, 0.25, 0.12, 0.18)
NEW_RATES = (0.02, 0.08, 0.21, 0.12, 0.17, 0.20)
PER_SPEAKER = 150
SHAPES = {
    "labels": (lambda who, nth: {"speaker": NAMES[who]}, "speaker", 6),
    "speaker_name": (lambda who, nth: {"Speaker Name": NAMES[who]}, "speaker", 6),
    "ids": (lambda who, nth: {"id": f"{1272 + who}-{128104 + nth // 50}-{nth:04}"}, "group", 6),
    "paths": (lambda who, nth: {"audio": f"wav/{NAMES[who]}/{nth}.wav"}, "group", 6),
    "wav_path": (lambda who, nth: {"wav_path": f"s3://b/{NAMES[who]}/{nth}.wav"}, "group", 6),
    "digits": (lambda who, nth: {"id": f"{nth % 10}_{NAMES[who]}_{nth // 10}.wav"}, "group", 6),
    "days": (lambda who, nth: {"id": f"2026-03-1{nth % 7}/{NAMES[who]}/{nth}.wav"}, "group", 6),
    "middle": (lambda who, nth: {"id": f"{who}{nth:03}_{NAMES[who]}_clean"}, "group", 6),
    "noise": (lambda who, nth: {"noise_file": f"n/{nth % 4}/{who}{nth}.wav"}, "block", 10),
    "nothing": (lambda who, nth: {}, "block", 10),
}


def sample(rates, shape="nothing"):
    chance, columns = random.Random(str(rates)), SHAPES[shape][0]
    return [
        utterance(10, sum(chance.random() < rate for _ in range(10)), **columns(who, nth))
        for who, rate in enumerate(rates)
        for nth in range(PER_SPEAKER)
    ]


def errors(rows):
    return np.array([row["hypothesis"].count("wrong") for row in rows])


def t_interval(differences):
    return stats.ttest_1samp(differences, 0).confidence_interval()


@pytest.fixture(scope="module")
def shaped(tmp_path_factory):
    workspace = Workspace(tmp_path_factory.mktemp("shaped"))
    add_all(
        workspace,
        *(
            run_of(sample(rates, shape), version, test_set=shape, language="en")
            for shape in SHAPES
            for version, rates in (("1", OLD_RATES), ("2", NEW_RATES))
        ),
    )
    return workspace


@pytest.mark.parametrize("shape", SHAPES)
def test_chance_is_no_finding_however_the_speakers_show(shaped, shape):
    _, unit, count = SHAPES[shape]
    changes = (errors(sample(NEW_RATES)) - errors(sample(OLD_RATES))) / 10
    assert t_interval(changes).high < 0  # taken one by one, the utterances say "better"
    row = shaped.compare("asr@1", "asr@2", test_set=shape).overall
    assert (row.verdict, row.interval_unit, row.clusters) == ("within_noise", unit, count)
    assert (row.low, row.high) == approx(t_interval(changes.reshape(count, -1).mean(axis=1)))


@pytest.mark.parametrize("shape", ["ids", "nothing"])
def test_the_bootstrap_resamples_the_same_units(shaped, shape):
    changes = (errors(sample(NEW_RATES)) - errors(sample(OLD_RATES))) / 10
    means = changes.reshape(SHAPES[shape][2], -1).mean(axis=1)
    expected = stats.bootstrap([means], np.mean, method="percentile", rng=1).confidence_interval
    row = shaped.compare("asr@1", "asr@2", test_set=shape, bootstrap=True).overall
    assert (row.low, row.high) == approx(expected, abs=0.006)


@pytest.mark.parametrize("shape", ["ids", "paths", "nothing"])
def test_the_gate_goes_by_the_guess_and_counts_no_guess_as_a_person(shaped, shape):
    settings(
        shaped, "[[gate.protect]]\nlanguage = 'en'\nmax_regression = 0.001\nmin_speakers = 3\n"
    )
    findings = shaped.gate("asr@2", test_set=shape).findings
    assert {finding.check: finding.outcome for finding in findings} == {
        "max_regression": "undecided",
        "min_speakers": "undecided",
    }


def test_a_guessed_group_is_no_speaker_and_keeps_no_name(shaped):
    assert set(shaped.sql("select test_set from speaker_scores")["test_set"]) == {
        "labels",
        "speaker_name",
    }
    names = shaped.sql("select distinct cluster from base.counts where cluster_kind = 'group'")
    assert sorted(map(int, names["cluster"])) == list(range(0, 900, PER_SPEAKER))


@pytest.mark.parametrize("columns", [{}, {"recording": "r{}"}, {"id": "g{}-{}"}])
def test_a_guess_never_gives_a_narrower_interval_than_utterances_do(workspace, columns):
    old, new = [2] * 200, [0, 0, 0, 5, 5] * 40  # each block or group of 20 has the same total

    def rows(counts):
        return [
            utterance(
                10, count, **{name: text.format(at // 20, at) for name, text in columns.items()}
            )
            for at, count in enumerate(np.array(counts) * 2)
        ]

    add_all(workspace, run_of(rows(old), "1"), run_of(rows(new), "2"))
    row = workspace.compare("asr@1", "asr@2").overall
    assert row.clusters == 10
    assert (row.low, row.high) == approx(t_interval((np.array(new) - old) / 5))


def test_each_slice_and_language_is_cut_into_its_own_ten_blocks(workspace):
    rows = [
        utterance(10, base + at % 2, language=tag, topic=f"t{at // 20}", id=f"{tag}_{at}")
        for tag, base in (("en", 0), ("fr", 4), ("bm", 8))
        for at in range(200)
    ]
    add_all(workspace, run_of(rows))
    for view in ("language_scores", "slice_scores", "run_scores"):
        units = workspace.sql(f"select distinct interval_unit, clusters from {view}").rows()
        assert units == [("block", 10)]
    # The languages differ a great deal, and that is no doubt about the pooled rate.
    assert one(workspace, "from run_scores")["micro_wer_high"] < 0.5


def test_a_run_that_skips_utterances_stays_paired(workspace):
    rows = sample(OLD_RATES, "ids")[::10]
    add_all(workspace, run_of(rows, "1"), run_of(rows[5:30], "2", missing="skip"))
    row = workspace.compare("asr@1", "asr@2").overall
    assert (row.difference, row.interval_unit, row.clusters) == (0, "group", 2)


def test_spellings_of_one_name_are_one_person_and_a_placeholder_is_none(workspace):
    labels = ["Ann", "ann", "ANN ", "Bob", "bob", "N/A"] * 3
    add(workspace, [utterance(10, 1, speaker=label) for label in labels], language="en")
    people = workspace.sql("select speaker, utterances from speaker_scores order by 1").rows()
    assert people == [("Ann", 9), ("Bob", 6)]
    assert set(workspace.sql("select speaker from utterance_scores")["speaker"]) == {
        "Ann",
        "Bob",
        None,
    }
    settings(workspace, "[[gate.protect]]\nlanguage = 'en'\nmin_speakers = 6\n")
    (finding,) = workspace.gate("asr@1").findings
    assert (finding.outcome, finding.estimate) == ("undecided", 2)


def test_a_test_set_gains_its_speakers_for_all_its_runs(workspace, shaped):
    old, new = sample(OLD_RATES), sample(NEW_RATES)
    add_all(workspace, run_of(old, "1", language="en"), run_of(new, "2", language="en"))
    settings(workspace, "[[gate.protect]]\nlanguage = 'en'\nmax_rate = 0.9\n")
    assert workspace.gate("asr@1").outcome == "pass"
    labels = pl.DataFrame(
        {"id": f"u{at}", "speaker": NAMES[at // PER_SPEAKER]} for at in range(len(old))
    )
    assert add(workspace, new, "2", metadata=labels).status == "unchanged"
    figures = "select version, speakers, errors, micro_wer_low, micro_wer_high from run_scores"
    expected = shaped.sql(f"{figures} where test_set = 'labels' order by 1")
    assert workspace.sql(f"{figures} order by 1").equals(expected)
    labelled = shaped.compare("asr@1", "asr@2", test_set="labels").overall
    assert workspace.compare("asr@1", "asr@2").overall == labelled
    assert (
        workspace.sql("select changed from gate_standings where version = '1'").item() == "speakers"
    )


def test_stored_speakers_are_kept_when_a_later_input_names_others(workspace):
    add_all(workspace, run_of([utterance(5, 1, speaker=s) for s in ("Ann", "Bob", "N/A")], "1"))
    add_all(workspace, run_of([utterance(5, 2, speaker=s) for s in ("ann", "Cy", "Di")], "2"))
    people = workspace.sql(
        "select list(speaker order by speaker) from speaker_scores group by version"
    )
    assert people.to_series().to_list() == [["Ann", "Bob", "Di"]] * 2
