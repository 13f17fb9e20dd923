"""Rankings whose right answers follow from the errors that the tests put in."""

import json

import pytest
from rank.rank_support import BASE, plus, ranking_markdown, rows_of, said, standings, system
from support import add_all, run_of, scorecard, settings, table

from typer_app import ScorecardError, Workspace

pytestmark = pytest.mark.slow

NONE = [None] * 8


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    workspace = Workspace(tmp_path_factory.mktemp("rank"))
    on = {name: {"test_set": name} for name in ("dates", "skips", "floor", "sizes", "apart")}
    add_all(
        workspace,
        system("atlas", {"en": BASE, "fr": plus(10), "bm": BASE}),
        system("boreal", {"en": plus(20), "fr": BASE, "bm": plus(10)}),
        system("cedar", {"en": BASE, "fr": plus(10), "bm": plus(1, 3)}),
        system("delta", {"en": [0] * 8, "fr": NONE, "bm": NONE}),
        system("atlas", {"en": plus(2)}, date="2026-03-01", **on["dates"]),
        system("boreal", {"en": plus(35)}, date="2026-03-25", **on["dates"]),
        system("cedar", {"en": plus(10)}, date="2026-04-15", **on["dates"]),
        system("atlas", {"en": [*BASE, 90, 90]}, **on["skips"]),
        system("boreal", {"en": [*plus(5), None, None]}, missing="skip", **on["skips"]),
        system("atlas", {"en": BASE}, **on["floor"]),
        system("boreal", {"en": plus(6)}, **on["floor"]),
        system("cedar", {"en": plus(20)}, **on["floor"]),
        system("whisper", {"en": plus(20)}, "tiny", date="2025-01-01", **on["sizes"]),
        system("whisper", {"en": BASE}, "large", date="2025-06-01", **on["sizes"]),
        system("whisper", {"en": plus(8)}, "small", date="2026-01-01", **on["sizes"]),
        system("atlas", {"en": plus(9)}, **on["apart"]),
        system("boreal", {"en": BASE}, normalizer="none", **on["apart"]),
    )
    second = table(rows_of({"en": [10] * 8})).select("id", "hypothesis")
    workspace.agreement(second, test_set="floor", transcriber="second")
    return workspace


def ranked(workspace, name, *runs):
    (ranking,) = workspace.rank(runs, test_set=name).test_sets
    return ranking


def test_each_language_has_its_best_and_a_partial_system_no_overall_place(store):
    calls = ranked(store, "calls")
    languages = {row.language: standings(row) for row in calls.languages}
    assert languages == {
        "en": {"delta": "best", "atlas": "behind", "cedar": "behind", "boreal": "behind"},
        "fr": {"boreal": "best", "atlas": "behind", "cedar": "behind", "delta": "not_covered"},
        "bm": {"atlas": "best", "cedar": "tied", "boreal": "behind", "delta": "not_covered"},
    }
    assert [(entry.system, entry.standing, entry.rate) for entry in calls.overall.systems] == [
        ("atlas", "best", pytest.approx(0.25 / 3)),
        ("cedar", "tied", pytest.approx(0.26 / 3)),
        ("boreal", "behind", pytest.approx(0.45 / 3)),
        ("delta", "not_covered", None),
    ]
    assert calls.sentence == (
        "With about 8.3 errors per 100 words, atlas has the lowest overall rate of the 3 systems "
        "that cover every language. But cedar cannot be told apart from it overall. In English, "
        "delta is better. In French, boreal is better."
    )
    assert calls.notes == [
        "delta covers only English, so it is ranked by language but not overall."
    ]


def test_a_rate_and_its_interval_are_the_scorecards(store):
    atlas = ranked(store, "calls").overall.systems[0]
    (scored,) = store.sql(
        "select micro_wer, micro_wer_low, micro_wer_high from run_scores"
        " where system = 'atlas' and test_set = 'calls'"
    ).rows()
    assert (atlas.rate, atlas.low, atlas.high) == pytest.approx(scored)


def test_a_system_of_another_period_is_named_and_no_higher_rate_is_the_lowest(store):
    dates = ranked(store, "dates")
    assert standings(dates.overall) == {"cedar": "best", "boreal": "behind"}
    (atlas,) = dates.unranked
    assert (atlas.system, atlas.rate) == ("atlas", pytest.approx(0.07))
    assert "45 days apart" in atlas.reasons[0]
    assert "lowest" not in dates.sentence
    assert "cedar comes first among the 2 systems that were measured alike" in dates.sentence


def test_two_systems_that_were_scored_differently_are_both_set_apart(store):
    apart = ranked(store, "apart")
    assert apart.overall.systems == []
    assert [(entry.system, round(entry.rate, 3)) for entry in apart.unranked] == [
        ("atlas", 0.14), ("boreal", 0.05),
    ]  # fmt: skip
    assert "scorecard rescore" in apart.unranked[0].remedies[0]


def test_a_named_normalizer_ranks_only_the_runs_that_have_it(workspace):
    add_all(
        workspace,
        *(system(name, {"en": plus(len(name))}) for name in ["a", "bb", "ccc", "dddd", "eeeee"]),
    )
    for run in ("dddd@1", "eeeee@1"):
        workspace.rescore(run, normalizer="none")
    (calls,) = workspace.rank(normalizer="none").test_sets
    assert list(standings(calls.overall)) == ["dddd", "eeeee"]
    assert [entry.system for entry in calls.unranked] == ["a", "bb", "ccc"]


def test_conditions_that_differ_are_named(workspace):
    conditions = [{"beam": beam, "gpu": "a10", "price_per_hour": beam} for beam in "15"]
    add_all(
        workspace, *(system(f"beam{c['beam']}", {"en": BASE}, conditions=c) for c in conditions)
    )
    calls = ranked(workspace, "calls")
    assert calls.notes == ["These declared conditions also differ: beam."]
    assert "beam1 1 and beam5 1 share the lowest overall rate" in calls.sentence


def test_skipping_the_hard_utterances_wins_nothing(store):
    skips = ranked(store, "skips")
    assert [(entry.system, round(entry.rate, 3)) for entry in skips.overall.systems] == [
        ("atlas", 0.05), ("boreal", 0.1),
    ]  # fmt: skip
    assert "on the 8 of 10 utterances that they all transcribed" in skips.sentence


def test_a_language_with_no_utterance_in_common_is_said(workspace):
    halves = {"whole": BASE, "early": BASE[:4] + NONE[4:], "late": NONE[:4] + BASE[4:]}
    runs = (
        system(name, {"en": errors, "fr": BASE}, missing="skip") for name, errors in halves.items()
    )
    add_all(workspace, *runs)
    calls = ranked(workspace, "calls")
    assert "on the 8 of 16 utterances that they all transcribed" in calls.sentence
    assert calls.notes[-1].startswith("In English no utterance was transcribed by every system")


def test_a_real_gap_under_the_floor_is_not_called_noise(store):
    floor = ranked(store, "floor")
    _, boreal, cedar = floor.overall.systems
    assert (boreal.standing, boreal.verdict, cedar.standing) == ("tied", "within_floor", "behind")
    assert "tied" not in said(ranking_markdown(store)["floor"]).split("The lowest rate is best")[0]
    assert (boreal.reason_code, floor.overall.floor) == ("under_floor", pytest.approx(0.1))


def test_chosen_versions_of_one_system_are_ranked_whatever_their_dates(store):
    assert [entry.version for entry in ranked(store, "sizes").overall.systems] == ["small"]
    chosen = store.rank(["whisper@tiny", "whisper@small", "whisper@large"])
    (sizes,) = chosen.test_sets
    assert [entry.version for entry in sizes.overall.systems] == ["large", "small", "tiny"]
    assert chosen.across is None


def test_the_average_is_only_for_systems_on_every_test_set(store):
    across = store.rank(test_set=["calls", "floor", "skips"]).across
    assert {entry.system: entry.average for entry in across.systems} == {
        "atlas": pytest.approx((0.25 / 3 + 0.05 + 0.05) / 3),
        "boreal": pytest.approx((0.15 + 0.11 + 0.1) / 3),
        "cedar": None,
        "delta": None,
    }
    assert "atlas comes first among the 2 systems that are ranked on all 3" in across.sentence


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"runs": "atlas@9"}, "No stored run fits 'atlas@9'"),
        ({"runs": "whisper@tiny", "test_set": "calls"}, "No stored run fits 'whisper@tiny'"),
        ({"test_set": "call"}, "No test set is named 'call'"),
        ({"normalizer": "lenient"}, "under the normalizer 'lenient'"),
        ({"language_mode": "detected"}, "nothing to rank"),
    ],
)
def test_what_cannot_be_ranked_is_refused(store, arguments, message):
    with pytest.raises(ScorecardError, match=message):
        store.rank(**arguments)


def test_the_command_prints_json_and_markdown(store):
    arguments = ["rank", "--test-set", "calls", "--test-set", "dates"]
    printed = json.loads(scorecard(store.folder, *arguments, "--json").stdout)
    calls = printed["test_sets"][0]
    assert (calls["test_set"], calls["overall"]["language"]) == ("calls", None)
    assert {"system", "version", "rate", "low", "high", "standing"} <= set(
        calls["languages"][0]["systems"][0]
    )
    assert printed["across"]["systems"][0]["system"] == "cedar"
    markdown = scorecard(store.folder, *arguments, "--markdown").stdout
    assert (
        "| French, WER | best | boreal 5.0% |\n|  | behind | atlas 15.0%, cedar 15.0% |" in markdown
    )
    assert markdown.index("45 days apart") < markdown.rindex("| Points above the best |")


def test_speed_and_price_mark_what_nothing_beats_on_both(workspace):
    def offer(name, points, latency, price):
        every = {"duration": 10.0, "latency": latency}
        return system(name, {"en": plus(points)}, every=every, conditions={"price_per_hour": price})

    add_all(
        workspace,
        offer("exact", 0, 5.0, "$0.90"),
        offer("quick", 5, 1.0, "1,20"),
        offer("cheap", 9, 2.0, "0.1"),
        offer("vague", 9, 1.0, "1,200"),
    )
    rows = ranked(workspace, "calls").speed_and_price
    figures = ("rtf_median", "unbeaten_on_speed", "price_per_hour", "unbeaten_on_price")
    assert {row["system"]: tuple(row[name] for name in figures) for row in rows} == {
        "exact": (0.5, True, 0.9, True),
        "quick": (0.1, True, 1.2, False),
        "cheap": (0.2, False, 0.1, True),
        "vague": (0.1, False, None, None),
    }
    files = ranking_markdown(workspace)["calls"]
    assert "On accuracy and speed together, nothing beats exact (5.0%, 30.0 s for a" in said(files)
    assert "The price of vague, '1,200', is left out" in said(files)
    assert files["test-sets/calls/index.md"].count("and nothing beats it on both</title>") == 4


def test_the_real_time_factor_is_a_quantile_of_each_utterances_own(workspace):
    rows = rows_of({"en": [0] * 6, "fr": [0] * 5})
    timed = [row | {"duration": 2.0 * at, "latency": 0.2 * at * at} for at, row in enumerate(rows)]
    add_all(workspace, run_of(timed))
    factors = workspace.sql("select language, rtf_median, rtf_p90 from latency_scores").rows()
    # The factors are 0.1 to 1.0; the first utterance has no length, and so no factor.
    assert {language: pytest.approx(rest) for language, *rest in factors} == {
        "en": [0.3, 0.46], "fr": [0.8, 0.96], None: [0.55, 0.91],
    }  # fmt: skip


def test_a_failed_gate_and_lost_elements_are_said_beside_the_winner(workspace):
    def hears(name, number, wrong):
        rows = [
            {"speaker": f"s{at}", "language": "en", "reference": f"pay 4821 {'a b c d ' * 5}"}
            | {"hypothesis": f"pay {number} {'x ' * wrong}{'a b c d ' * 5}"}
            for at in range(12)
        ]
        return run_of(rows, system=name)

    settings(workspace, "[[gate.protect]]\nmax_rate = 0.01")
    add_all(workspace, hears("atlas", 4812, 0), hears("boreal", 4821, 3))
    workspace.gate("atlas@1")
    gate, elements = ranked(workspace, "calls").alerts
    assert gate.startswith("atlas 1 fails the release gate on this test set.")
    assert elements.startswith("boreal 1 loses fewer names, numbers and other decisive elements")
    assert elements.endswith("0.0% against 100.0%.")
