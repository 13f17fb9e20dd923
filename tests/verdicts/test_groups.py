"""Rates by group, the gaps between groups, and a change by group."""

import numpy as np
import pytest
from pytest import approx
from scipy import stats
from support import add_all, run_of, settings, speakers, utterance

from typer_app import ScorecardError, Workspace

pytestmark = pytest.mark.slow

NORTH, SOUTH = [10, 14, 9, 12, 11, 8, 13, 10, 12], [20, 34, 25, 31, 22, 29, 36, 27]


def people(errors, language="en", **labels):
    name = "".join(labels.values())
    rows = speakers(errors, language=language, **labels)
    return [row | {"speaker": row["speaker"] + name} for row in rows]


@pytest.fixture(scope="module")
def groups(tmp_path_factory):
    workspace = Workspace(tmp_path_factory.mktemp("groups"))
    accents = people(NORTH, accent="north") + people(SOUTH, accent="south")
    regressed = people(NORTH, accent="north") + people([n + 9 for n in SOUTH], accent="south")
    # Bambara is harder, and most of its speakers are women.
    confounded = people(NORTH * 2, sex="m") + people(NORTH[:4], sex="f")
    confounded += people(SOUTH[:4], "bm", sex="m") + people(SOUTH * 2, "bm", sex="f")
    thin = [
        row
        for tag in ("en", "fr", "bm", "ary")
        for row in people([10, 16, 13, 7], tag, line="fixed")
        + people([15, 23, 19], tag, line="cell")
    ]
    crossed = [
        row
        for sex in "fm"
        for age in ("old", "young")
        for row in people(SOUTH if (sex, age) == ("f", "old") else NORTH, sex=sex, age=age)
    ]
    numbers = [
        utterance(10, at % 3, duration=at / 4 + 0.25, snr=f"{at / 2 - 8}", born=str(1950 + at))
        | {"stars": str(at % 5), "site": f"{at % 12:03}", "rare": str(max(0, at - 36))}
        for at in range(48)
    ]
    numbers[0]["snr"], numbers[1]["snr"] = None, "unknown"
    samples = {"confounded": confounded, "thin": thin, "crossed": crossed, "numbers": numbers}
    add_all(
        workspace,
        run_of(accents, "1"),
        run_of(regressed, "2"),
        *(run_of(rows, name, test_set=name) for name, rows in samples.items()),
    )
    return workspace


def test_a_gap_has_the_standard_error_of_two_independent_means(groups):
    (gap,) = groups.show("asr@1", by="accent").gaps
    assert (gap["value"], gap["against"], gap["verdict"]) == ("south", "north", "worse")
    assert gap["difference"] == approx((np.mean(SOUTH) - np.mean(NORTH)) / 100)
    # The jackknife of a mean of n, among 17 speakers in all.
    variance = sum(16 / 17 * np.var(side, ddof=1) / (len(side) - 1) for side in (NORTH, SOUTH))
    poisson = sum(np.mean(side) / len(side) for side in (NORTH, SOUTH))
    margin = stats.t.ppf(0.975, stats.hmean([7, 8])) * np.sqrt(max(variance, poisson)) / 100
    assert (gap["low"], gap["high"]) == approx(
        (gap["difference"] - margin, gap["difference"] + margin)
    )


def test_a_harder_language_is_not_taken_for_a_gap(groups):
    report = groups.show("asr@confounded", by="sex")
    rates = {row["value"]: row["wer"] for row in report.slices}
    assert rates["f"] > 1.5 * rates["m"]
    assert {gap["against"] for gap in report.gaps} == {"m"}
    assert {gap["language"]: gap["verdict"] for gap in report.gaps} == dict.fromkeys(
        [None, "bm", "en"], "within_noise"
    )


def test_a_gap_that_no_language_shows_alone_shows_in_their_average(groups):
    average, *languages = groups.show("asr@thin", by="line").gaps
    assert (average["language"], average["verdict"]) == (None, "worse")
    assert average["difference"] == approx(0.075)
    assert [gap["verdict"] for gap in languages] == ["within_noise"] * 4


def test_two_attributes_are_crossed(groups):
    crossed = groups.show("asr@crossed", by="Sex, age")
    assert sum(row["utterances"] for row in crossed.slices) == 35
    clear = [(gap["value"], gap["verdict"]) for gap in crossed.gaps if gap["p_value"] < 0.05]
    assert clear == [("f × old", "worse")]
    apart = groups.show("asr@crossed", by=["sex", "age"])
    assert {row["dimension"] for row in apart.slices} == {"sex", "age"}
    assert [gap for gap in apart.gaps if gap["dimension"] == "sex × age"] == crossed.gaps


def test_numbers_are_cut_into_ranges_and_the_view_keeps_its_rows(groups):
    values = {}
    for row in groups.show("asr@numbers", by=["snr", "born", "rare", "stars", "site"]).slices:
        values.setdefault(row["dimension"], {})[row["value"]] = row["utterances"]
    assert list(values["born"].items()) == [
        ("under 1961", 11),
        ("1961-1973", 12),
        ("1973-1985", 12),
        ("1985 or more", 13),
    ]
    assert list(values["snr"])[:2] == ["under -2", "-2 to 4"]
    assert (values["snr"]["(not given)"], values["snr"]["unknown"]) == (1, 1)
    assert [len(values[name]) for name in ("snr", "rare", "stars", "site")] == [6, 4, 5, 12]
    assert {sum(counts.values()) for counts in values.values()} == {48}
    assert (
        groups.sql("from slice_scores where dimension = 'born' and language is null").height == 48
    )


def test_duration_buckets_can_be_set(groups):
    settings(groups, "[scoring]\nduration_buckets = [1.5, 10]")
    rows = groups.show("asr@numbers", by="duration").slices
    found = [(row["value"], row["utterances"]) for row in rows]
    assert found == [("under 1.5 s", 5), ("1.5-10 s", 34), ("10 s or more", 9)]


def test_a_change_is_split_by_group(groups):
    rows = groups.compare("asr@1", "asr@2", by="accent").groups
    assert [(row.value, row.difference, row.verdict) for row in rows] == [
        ("north", 0, "within_noise"),
        ("south", approx(0.09), "worse"),
    ]


@pytest.mark.parametrize(
    ("by", "message"),
    [
        ("region", "It has: duration, born"),
        ("snr,it's", "no attribute"),
        ("snr,born,site", "two attributes"),
    ],
)
def test_a_wrong_name_is_refused(groups, by, message):
    with pytest.raises(ScorecardError, match=message):
        groups.compare("asr@numbers", "asr@numbers", by=by)


def test_a_gate_rule_can_name_a_range(groups):
    ranges = {"born": "1961-1973", "duration": "1.5-10 s"}
    rules = (
        f"[[gate.protect]]\nslice.{name} = '{value}'\nmax_rate = 0.5\n"
        for name, value in ranges.items()
    )
    settings(groups, "[scoring]\nduration_buckets = [1.5, 10]\n" + "".join(rules))
    found = {each.slice: each.estimate for each in groups.gate("asr@numbers").findings}
    assert found == approx({"born = 1961-1973": 12 / 120, "duration = 1.5-10 s": 35 / 340})
