"""Every verdict on a ranking's page is the one that `rank` or `compare` gives, on random runs."""

import html
import json
import random
import re
from itertools import combinations

import pytest
from rank.rank_support import ranking_markdown, rows_of, said
from support import add_all, run_of, scorecard, settings, table

from typer_app import Workspace
from typer_app.publish.head_to_head import LETTERS
from typer_app.wording import percent

pytestmark = pytest.mark.slow

NAMES, SPEAKERS, SEEDS = ["atlas", "boreal", "cedar", "delta"], 10, range(3)
LANGUAGES = ["bm", "de", "en", "es", "fr"]
TURNED = {"better": "worse", "worse": "better"}


def runs_of(seed):
    """Most gaps are marginal, where two ways of testing would disagree."""
    rng = random.Random(seed)
    hardness = {tag: [rng.randrange(3, 12) for _ in range(SPEAKERS)] for tag in LANGUAGES}
    for name, flaw in zip(NAMES, [None, "fails", "lacks", "skips" if seed else None], strict=True):
        skill = {tag: rng.choice([0, 1, 1, 2, 2, 5, 9]) for tag in LANGUAGES}
        errors = {
            tag: [hard + skill[tag] + rng.randrange(3) for hard in hardness[tag]]
            for tag in LANGUAGES
        }
        rows = rows_of(errors)
        unlucky = rng.choice(LANGUAGES)
        there = [row for row in rows if row["language"] == unlucky]
        if flaw == "fails":
            rows = [row | {"hypothesis": row["reference"]} if row in there else row for row in rows]
        gone = {"fails": there[:3], "lacks": there if seed < 2 else [], "skips": there[-2:]}
        ids = {row["id"] for row in gone.get(flaw, [])}
        missing = "skip" if flaw == "skips" else "empty"
        kept = [row for row in rows if row["id"] not in ids]
        yield run_of(kept, system=name, test_set=f"t{seed}", missing=missing)


@pytest.fixture(scope="module")
def trials(tmp_path_factory):
    """Give each trial's page, its ranking, and the verdict of `compare` on each pair and row."""
    workspace = Workspace(tmp_path_factory.mktemp("agreement"))
    add_all(workspace, *(run for seed in SEEDS for run in runs_of(seed)))
    second = table(rows_of({tag: [6] * SPEAKERS for tag in LANGUAGES})).select("id", "hypothesis")
    workspace.agreement(second, test_set="t1", transcriber="second")
    pages, trials = ranking_markdown(workspace), []
    for ranking in workspace.rank().test_sets:
        compared = {}
        for old, new in combinations(NAMES, 2):
            result = workspace.compare(f"{old}@1", f"{new}@1", test_set=ranking.test_set)
            for row in [result.overall, *result.languages]:
                rates = percent(row.baseline), percent(row.candidate)
                compared[old, new, row.language] = row.verdict, rates
                compared[new, old, row.language] = TURNED.get(row.verdict, row.verdict), rates[::-1]
        trials.append((pages[ranking.test_set], ranking, compared))
    return trials


def page_of(files):
    return next(text for name, text in files.items() if name.endswith(".md"))


def test_the_trials_hold_every_kind_of_verdict(trials):
    verdicts = {verdict for _, _, compared in trials for verdict, _ in compared.values()}
    assert verdicts == {*LETTERS, "better"} - {"script"}  # the trials are all in one script
    rows = [row for _, ranking, _ in trials for row in ranking.languages]
    assert {"adjusted", "under_floor", "order_reversed", "clear"} <= {
        place.reason_code for row in rows for place in row.systems
    }


@pytest.mark.parametrize("seed", SEEDS)
def test_head_to_head_gives_the_verdicts_and_rates_of_compare(trials, seed):
    files, ranking, compared = trials[seed]
    data = json.loads(html.unescape(re.search(r'data-duels="(.*?)"', page_of(files))[1]))
    names, shown = data["systems"], {}
    for row, contest in zip(data["rows"], [ranking.overall, *ranking.languages], strict=True):
        for lower, (rate, _, letters) in enumerate(row["cells"]):
            for higher, letter in enumerate(letters):
                rates = row["pairs"].get(f"{lower} {higher}", [rate, row["cells"][higher][0]])
                if letter != " ":
                    shown[names[lower], names[higher], contest.language] = letter, tuple(rates[:2])
    assert len(shown) == len(compared) / 2
    assert shown == {key: (LETTERS[compared[key][0]], compared[key][1]) for key in shown}


@pytest.mark.parametrize("seed", SEEDS)
def test_a_ranking_claims_nothing_that_compare_denies(trials, seed):
    _, ranking, compared = trials[seed]
    for contest in [ranking.overall, *ranking.languages]:
        leader, *rivals = (row for row in contest.systems if row.standing != "not_covered")
        for rival in rivals:
            verdict, _ = compared[leader.system, rival.system, contest.language]
            if rival.standing == "behind":
                assert verdict == "worse"
            if rival.reason_code == "under_floor":
                assert verdict in ("within_floor", "worse")
            if rival.reason_code in ("noise", "adjusted", "too_few"):
                assert verdict == "within_noise"
            if verdict in ("unsettled", "better"):
                assert (leader.standing, rival.standing) == ("unsettled", "unsettled")


@pytest.mark.parametrize("seed", SEEDS)
def test_the_page_shows_the_standings_and_the_answer_of_rank(trials, seed):
    files, ranking, _ = trials[seed]
    assert ranking.sentence in said(files)
    cells = re.findall(
        r'data-label="(\w+)"[^>]*><span class="sc-standing sc-(\w+)"', page_of(files)
    )
    kinds = [
        {
            row.system: {"under_floor": "within_floor", "runaways": "unsettled"}.get(
                row.reason_code, row.standing
            )
            for row in contest.systems
        }
        for contest in ranking.languages
    ]
    assert cells == [
        (row.system, kind[row.system]) for kind in kinds for row in ranking.overall.systems
    ]


def test_the_gate_in_a_ranking_is_that_of_the_whole_version(workspace):
    settings(workspace, "[[gate.protect]]\nmax_rate = 0.2")
    good, bad = rows_of({"en": [5] * SPEAKERS}), rows_of({"en": [40] * SPEAKERS})
    add_all(
        workspace,
        run_of(good, system="atlas", language_mode="forced"),
        run_of(bad, system="atlas", language_mode="detected"),
        run_of(good, system="boreal", language_mode="forced"),
    )
    modes = ("forced", "detected")
    assert [workspace.gate("atlas@1", language_mode=mode).outcome for mode in modes] == [
        "pass", "fail",
    ]  # fmt: skip
    (ranking,) = workspace.rank().test_sets
    assert {row["system"]: row["gate"] for row in ranking.concerns} == {
        "atlas": "fail", "boreal": None,
    }  # fmt: skip
    assert "(language detected)" in ranking.alerts[0]
    assert "Passes" not in said(ranking_markdown(workspace)["calls"])


@pytest.mark.parametrize(
    ("on_shared", "standings", "code"),
    [
        ([1, 3] * 10, ["unsettled", "unsettled"], "better_on_more"),
        ([4, 15] * 10, ["best", "tied"], "clear_on_more"),
    ],
)
def test_what_a_third_system_skips_does_not_decide_between_two_others(
    workspace, on_shared, standings, code
):
    """Atlas has 9% everywhere. Boreal is far worse on the half that cedar skips."""
    atlas, boreal = [8, 10] * 20, on_shared + [40] * 20
    add_all(
        workspace,
        run_of(rows_of({"en": atlas}), system="atlas"),
        run_of(rows_of({"en": boreal}), system="boreal"),
        run_of(rows_of({"en": [60] * 20}), system="cedar", missing="skip"),
    )
    assert workspace.compare("atlas@1", "boreal@1").overall.verdict == "worse"
    (ranking,) = workspace.rank().test_sets
    first, second, _ = ranking.overall.systems
    assert ([first.standing, second.standing], second.reason_code) == (standings, code)
    assert "this many systems" not in ranking.sentence


def test_a_run_that_passes_says_that_its_version_fails_elsewhere(workspace):
    settings(workspace, '[[gate.protect]]\nlanguage = "en"\nmax_rate = 0.2')
    for test_set, english in [("calls", 3), ("noisy", 40)]:
        rows = rows_of({"en": [english] * SPEAKERS, "fr": [15] * SPEAKERS})
        add_all(workspace, run_of(rows, test_set=test_set))
        workspace.gate("asr@1", test_set=test_set)
    shown = workspace.show("asr@1", test_set="calls")
    printed = scorecard(workspace.folder, "show", "asr@1", "--test-set", "calls").stdout
    assert re.search(r"fails the release gate\. English.*That was on noisy", printed, re.S)
    assert "passes" not in printed
    workspace.build()
    page = next((workspace.folder / "site/systems/asr/1").glob("*_calls/index.html"))
    assert shown.attention in said({"page.md": page.read_text("utf-8")})


def test_failed_requests_do_not_make_a_system_fast(workspace):
    rows = [row | {"duration": "10", "latency": "5"} for row in rows_of({"en": [5] * SPEAKERS})]
    rows[:7] = [row | {"hypothesis": "ERROR: 429", "latency": "0.1"} for row in rows[:7]]
    add_all(workspace, run_of(rows))
    timed = "select timed_utterances, rtf_median from latency_scores where language is null"
    assert workspace.sql(timed).rows() == [(3, 0.5)]


def test_the_remedy_for_a_condition_redoes_the_system_that_is_set_apart(workspace):
    settings(workspace, '[compare]\nmust_match = ["seed"]')
    rows = rows_of({"en": [5] * SPEAKERS})
    seeds = {"atlas": "1", "boreal": "2", "cedar": "1"}
    add_all(
        workspace,
        *(run_of(rows, system=name, conditions={"seed": seed}) for name, seed in seeds.items()),
    )
    (apart,) = workspace.rank().test_sets[0].unranked
    assert re.search("--system boreal .* --condition seed=1$", apart.remedies[0])


def test_a_table_for_a_paper_says_that_an_undisclosed_version_cannot_be_reproduced(workspace):
    rows = rows_of({"en": [5] * SPEAKERS})
    add_all(workspace, run_of(rows, system="atlas"), run_of(rows, "undisclosed", system="boreal"))
    for result in (workspace.rank(), workspace.compare("atlas@1", "boreal@undisclosed")):
        assert "cannot be reproduced" in " ".join(result.to_latex().split())
