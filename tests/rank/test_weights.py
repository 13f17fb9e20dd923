"""The rate on a declared traffic mix."""

import math

import pytest
from publish.site_support import text_of
from rank.rank_support import BASE, plus, rows_of, standings, system
from scipy import stats
from support import add_all, one, run_of, settings

pytestmark = pytest.mark.slow

MIX = "[weights]\nfr = 6\nbm = 2\nary = 2\n"


@pytest.fixture
def weighed(workspace):
    settings(workspace, MIX)
    add_all(
        workspace,
        system("atlas", {"en": BASE, "fr-FR": plus(9), "fr-CA": plus(11), "bm": plus(30, 3)}),
        system("boreal", {"en": plus(60), "fr-FR": BASE, "fr-CA": BASE, "bm": plus(30)}),
    )
    return workspace


def test_the_weighted_rate_is_jackknifed_as_a_whole(weighed):
    strata = [(0.75, plus(9) + plus(11)), (0.25, plus(30, 3))]
    rate = sum(weight * sum(errors) / (100 * len(errors)) for weight, errors in strata)
    shifts = [
        weight * ((sum(errors) - own) / (len(errors) - 1) - sum(errors) / len(errors)) / 100
        for weight, errors in strata
        for own in errors
    ]
    noise = sum(sum(errors) * (weight / (100 * len(errors))) ** 2 for weight, errors in strata)
    error = math.sqrt(max(23 / 24 * sum(shift**2 for shift in shifts), noise))
    df = 1 / sum(weight**2 / len(errors) for weight, errors in strata) - 1
    factor = math.exp(stats.t.ppf(0.975, df) * error / rate)
    row = one(weighed, "from run_scores where system = 'atlas'")
    assert rate == pytest.approx(0.75 * 0.15 + 0.25 * 0.35)
    assert [row[f"weighted_wer{end}"] for end in ("", "_low", "_high")] == pytest.approx(
        [rate, rate / factor, rate * factor]
    )


def test_the_ranking_follows_the_mix_and_says_what_it_lacks(weighed):
    (mixed,) = weighed.rank().test_sets
    assert standings(mixed.overall) == {"boreal": "best", "atlas": "behind"}
    assert "boreal 1 has the lowest rate on the declared traffic mix" in mixed.sentence
    (note,) = mixed.notes
    assert "counts French 75% and Bambara 25%" in note
    assert "20%, which this sample lacks" in note
    assert "English has no weight" in note
    settings(weighed, "[weights]\nde = 1")
    (pooled,) = weighed.rank().test_sets
    assert standings(pooled.overall)["atlas"] == "best"
    assert "has no language of this sample" in pooled.notes[0]


def test_a_dated_page_keeps_its_weights_while_the_others_follow_the_settings(weighed):
    dated, version = "systems/atlas/1/2026-03-01_calls", "systems/atlas/1"
    site = weighed.build().path
    before = text_of(site, dated)
    assert "Declared traffic mix, WER 20.0%" in before
    settings(weighed, "[weights]\nen = 1\nbm = 3")
    weighed.build()
    assert text_of(site, dated) == before
    assert "Declared traffic mix, WER 27.5%" in text_of(site, version)
    assert "atlas 1 has the lowest rate on the declared" in text_of(site, "test-sets/calls")
    assert weighed.show("atlas@1").weighted.rate == pytest.approx(0.275)


def test_a_gap_that_one_loop_makes_is_explained_on_a_traffic_mix_too(workspace):
    settings(workspace, "[weights]\nen = 3\nfr = 1")
    looping = rows_of({"en": BASE[::-1], "fr": BASE})
    looping[0]["hypothesis"] += " thank you" * 400
    add_all(workspace, system("atlas", {"en": BASE, "fr": BASE}), run_of(looping, system="boreal"))
    rival = workspace.rank().test_sets[0].overall.systems[1]
    # Without that utterance, English has 36 errors in 700 words and French 5%.
    assert (
        rival.reason == f"{0.75 * 36 / 700 + 0.25 * 0.05:.1%} without a few loops or added passages"
    )


def test_a_table_for_a_paper_states_the_mix_and_counts_every_language_it_shows(weighed):
    settings(weighed, "[weights]\nen = 3")
    (utterances,) = weighed.sql("select distinct utterances from run_scores")["utterances"]
    latex = weighed.rank().to_latex()
    assert f"({utterances} utterances)" in latex
    assert r"The declared traffic mix counts English 100\%." in latex
    assert "no weight" in latex
