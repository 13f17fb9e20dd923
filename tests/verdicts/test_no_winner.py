"""Where `compare` and `rank` must hold back: failed requests, lacking languages and conditions."""

import pytest
from pytest import approx
from rank.rank_support import ranking_markdown, said
from support import add_all, run_of, settings, utterance

from typer_app import Workspace
from typer_app.cli.document import as_markdown

pytestmark = pytest.mark.slow


def calls(errors, failing=lambda number: False, text="", languages=("en",), **columns):
    """Each language has 100 utterances of 100 words, from 20 speakers."""
    rows = [
        utterance(100, errors, language=tag, speaker=f"{tag}{number // 5}", **columns)
        for tag in languages
        for number in range(100)
    ]
    return [
        row
        | {"id": f"u{number}"}
        | ({"hypothesis": text.format(number)} if failing(number) else {})
        for number, row in enumerate(rows)
    ]


def every_tenth(number):
    return number % 10 == 0


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    workspace = Workspace(tmp_path_factory.mktemp("no_winner"))
    two, timed = {"languages": ("en", "fr")}, {"duration": 10.0}
    add_all(
        workspace,
        run_of(calls(9), system="steady"),
        run_of(calls(5, every_tenth), system="empty"),
        run_of(calls(5, every_tenth, "ERROR: 429 Too Many Requests req_{}"), system="limited"),
        run_of(calls(5, lambda number: number < 10), system="burst"),
        run_of(calls(10, lambda number: number % 4 == 0), system="worse"),
        run_of(calls(9, **two, **timed, latency=5.0), system="whole", test_set="two"),
        run_of(calls(12, **two, **timed, latency=3.0), system="quick", test_set="two"),
        run_of(calls(5, **timed, latency=1.0), "undisclosed", system="partial", test_set="two"),
        run_of(
            calls(5, lambda number: number >= 100 and every_tenth(number), **two),
            system="patchy",
            test_set="two",
        ),
    )
    return workspace


@pytest.mark.parametrize("system", ["empty", "limited", "burst"])
def test_failed_requests_that_reverse_the_order_leave_no_winner(stored, system):
    whole = 0.1 + 0.9 * 0.05
    overall = stored.compare("steady@1", f"{system}@1").overall
    assert (overall.verdict, overall.baseline, overall.candidate) == (
        "unsettled", approx(0.09), approx(whole),
    )  # fmt: skip
    assert (overall.baseline_where_transcribed, overall.candidate_where_transcribed) == approx(
        (0.09, 0.05)
    )
    (ranking,) = stored.rank(["steady", system]).test_sets
    assert [place.standing for place in ranking.overall.systems] == ["unsettled", "unsettled"]
    assert all(figure in ranking.sentence for figure in ("9.0%", "14.5%", "5.0%"))


def test_neither_the_other_direction_nor_the_bootstrap_names_a_winner(stored):
    result = stored.compare("empty@1", "steady@1", bootstrap=True)
    assert (result.overall.verdict, result.main_causes) == ("unsettled", [])
    assert all(figure in result.sentence for figure in ("9.0%", "14.5%", "5.0%"))


def test_a_system_that_is_worse_either_way_is_worse_with_both_figures(stored):
    result = stored.compare("steady@1", "worse@1")
    assert (result.overall.verdict, result.overall.candidate) == ("worse", approx(0.325))
    assert "10.0% against 9.0%" in result.failures


def test_a_reversal_on_the_traffic_mix_counts_though_the_pooled_order_stands(stored):
    # Pooled, patchy has 9.75% and 5% against 12%. With nine tenths French it has 13.55%.
    runs = ["quick", "patchy"]
    assert stored.rank(runs).test_sets[0].overall.systems[0].standing == "best"
    settings(stored, "[weights]\nen = 0.1\nfr = 0.9")
    (ranking,) = stored.rank(runs).test_sets
    settings(stored, "")
    assert [(place.standing, place.rate) for place in ranking.overall.systems] == [
        ("unsettled", approx(0.12)), ("unsettled", approx(0.1355)),
    ]  # fmt: skip


def test_failed_requests_do_not_decide_who_loses_more_elements(workspace):
    def run(system, heard):
        rows = [
            {"reference": f"pay {100 + n} now", "hypothesis": heard(n), "speaker": f"s{n % 20}"}
            for n in range(200)
        ]
        return run_of(rows, system=system, language="en")

    add_all(
        workspace,
        run("steady", lambda n: "pay 7 now" if n < 20 else f"pay {100 + n} now"),
        run("failing", lambda n: "" if n >= 120 else f"pay {100 + n} now"),
    )
    lost = workspace.compare("steady@1", "failing@1").elements[0]
    assert (lost.verdict, lost.baseline, lost.candidate) == ("unsettled", approx(0.1), approx(0.4))
    assert (lost.baseline_where_transcribed, lost.candidate_where_transcribed) == (approx(1 / 6), 0)


def test_a_language_that_was_never_run_has_no_rate(stored):
    result = stored.compare("whole@1", "partial@undisclosed")
    assert [
        (row.language, row.baseline, row.candidate, row.verdict) for row in result.languages
    ] == [
        ("en", approx(0.09), approx(0.05), "better"),
        ("fr", approx(0.09), None, "not_covered"),
    ]
    assert (result.overall.verdict, result.overall.difference) == ("not_covered", approx(-0.04))
    assert sum(cause["difference"] for cause in result.causes) == approx(-0.04)
    assert "French" in result.exceptions


def test_a_ranking_names_an_undisclosed_version_and_a_faster_system_that_it_leaves_out(stored):
    assert not stored.rank(["whole", "quick"]).test_sets[0].alerts
    result = stored.rank(["whole", "quick", "partial"])
    (ranking,) = result.test_sets
    assert ranking.alerts == [
        "The exact version of partial is not disclosed, so this ranking cannot be reproduced."
    ]
    assert "partial undisclosed is faster than any" in as_markdown(result.blocks)
    assert "cannot be reproduced" in said(ranking_markdown(stored)["two"])


def test_conditions_that_must_match_keep_runs_apart(workspace):
    declared = {
        "first": {"learning_rate": "0.0001", "seed": "1"},
        "same": {"Learning-Rate": "1e-4", "seed": "2"},
        "other": {"learning_rate": "0.001"},
        "silent": {},
    }
    add_all(
        workspace, *(run_of(calls(5), system=name, conditions=declared[name]) for name in declared)
    )
    assert workspace.compare("first@1", "other@1").comparable
    settings(workspace, '[compare]\nmust_match = ["learning_rate", "patience"]')
    results = {name: workspace.compare("first@1", f"{name}@1") for name in list(declared)[1:]}
    assert {name: result.overall.verdict for name, result in results.items()} == {
        "same": "within_noise", "other": "not_comparable", "silent": "not_comparable",
    }  # fmt: skip
    assert "0.0001 and 0.001" in results["other"].reasons[0]
    assert "patience" in results["same"].cautions[0]
    (ranking,) = workspace.rank().test_sets
    assert [system.system for system in ranking.unranked] == ["other", "silent"]


def test_a_rate_over_words_and_chinese_characters_has_one_name(workspace):
    def run(hypothesis, system):
        row = {"reference": "我们 meeting 开会", "hypothesis": hypothesis, "language": "en+zh"}
        return run_of([row | {"speaker": f"s{number}"} for number in range(9)], system=system)

    settings(workspace, '[weights]\n"en+zh" = 1')
    add_all(workspace, run("我们 meeting 开会", "right"), run("你们 meeting 开会", "wrong"))
    assert "mixed error rate of 20.0%" in workspace.compare("right@1", "wrong@1").sentence
    page = said(ranking_markdown(workspace)["calls"])
    assert "Mixed error rate" in page
    assert "word error rate" not in page.lower()
