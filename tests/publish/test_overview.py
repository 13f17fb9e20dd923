"""The pages that span scorecards: home, rankings, lists, the badge and the feed."""

import re
import shutil
from types import SimpleNamespace

import pytest
from publish.site_support import source_of, text_of
from rank.rank_support import BASE, plus, system
from support import add_all, scorecard, settings

from typer_app import Workspace
from typer_app.verdicts.leaders import leads
from typer_app.verdicts.rank import Contest

pytestmark = pytest.mark.slow

RULE = '[[gate.protect]]\nlanguage = "fr"\nmax_rate = 0.2\n'


@pytest.fixture(scope="module")
def rivals(tmp_path_factory):
    """atlas passes the gate on calls. On noisy it fails in French, though Bambara is weaker."""
    workspace = Workspace(tmp_path_factory.mktemp("rivals"))
    settings(workspace, RULE)
    add_all(
        workspace,
        system("atlas", {"fr": BASE, "bm": plus(20)}, every={"duration": 10}),
        system("boreal", {"fr": plus(20), "bm": plus(10)}, every={"duration": 10, "latency": 5}),
        system("cedar", {"fr": plus(21, 4), "bm": plus(30)}, every={"duration": 10, "latency": 1}),
        system("atlas", {"fr": plus(25), "bm": plus(55)}, test_set="noisy"),
        system("boreal", {"fr": plus(45), "bm": plus(55)}, test_set="noisy"),
    )
    outcomes = [workspace.gate("atlas@1", test_set=name).outcome for name in ("calls", "noisy")]
    assert outcomes == ["pass", "fail"]
    return workspace, workspace.build().path


def cards(site, address):
    found = re.findall(r'<section class="sc-card.*?</section>', source_of(site, address), re.S)
    return [" ".join(re.sub(r"<[^>]+>", " ", card).split()) for card in found]


def test_the_home_page_leads_with_the_answers(rivals):
    text = text_of(rivals[1], "")
    opening = "With an average word error rate of 30.0%, atlas comes first among the 2 systems"
    assert text.index(opening) < text.index("atlas has the lowest overall rate. But boreal")
    assert "atlas 30.0% 15.0% best 45.0% best" in text_of(rivals[1], "test-sets")
    assert 'href="test-sets/index.html" class="md-tabs__link"' in source_of(rivals[1], "")


def test_the_home_page_answers_a_managers_three_questions(rivals):
    text = text_of(rivals[1], "")
    assert (
        "May it ship? atlas 1 must not ship It fails the release gate for French, on noisy. "
        "The other systems have not been checked. Which is best for each language? "
        "On calls Bambara boreal French atlas Must not ship "
        "On noisy Bambara atlas 1 Must not ship and boreal 1 "
        "French atlas 1 Must not ship Which is fastest? cedar on calls, with a typical speed of "
        "6.0 s for a minute of audio. That leaves out atlas, whose speed is not known."
    ) in text


@pytest.mark.parametrize("address", ["", "test-sets"])
def test_a_system_in_a_test_sets_card_leads_to_its_figures_there(rivals, address):
    lists = re.findall(r'<ol class="sc-leaders">.*?</ol>', source_of(rivals[1], address), re.S)
    links = [re.findall(r"systems/(\w+)/1/[\d-]+_(\w+)/index", listed) for listed in lists]
    assert links == [
        [("atlas", "calls"), ("boreal", "calls"), ("cedar", "calls")],
        [("atlas", "noisy"), ("boreal", "noisy")],
    ]


@pytest.mark.parametrize("address", ["", "test-sets", "test-sets/calls", "systems/atlas"])
def test_no_overview_uses_a_term_without_explaining_it(site, address):
    source = re.sub(r"<pre>.*?</pre>|<aside.*?</aside>", "", source_of(site, address), flags=re.S)
    assert not re.findall("pooled|forced|normalizer", re.sub("<[^>]*>", "", source), re.I)


def test_languages_are_grouped_by_their_leader_and_by_how_sure_its_lead_is():
    standings = {
        "fr": ["best", "behind", "behind"],
        "bm": ["best", "tied", "behind"],
        "nqo": ["best", "behind", "tied"],
        "en": ["tied", "best", "behind"],
        "ja": ["not_covered", "not_covered", "best"],
        "th": ["unsettled", "unsettled", "behind"],
        "es": ["best", "within_floor", "behind"],
        "ko": ["not_covered"] * 3,
    }
    languages = [
        Contest(
            tag,
            systems=[
                SimpleNamespace(
                    scoring_id=at, standing=name.replace("within_floor", "tied"), kind=name
                )
                for at, name in enumerate(row)
            ],
        )
        for tag, row in standings.items()
    ]
    assert [
        (
            [contest.language for contest in lead.contests],
            lead.code,
            lead.scoring_ids,
            lead.close_rivals,
        )
        for lead in leads(languages)
    ] == [
        (["bm", "nqo"], "too_close", (0,), None),
        (["fr"], "best", (0,), []),
        (["en"], "too_close", (1,), [0]),
        (["ja"], "only_one", (2,), []),
        (["th"], "unsettled", (0, 1), []),
        (["es"], "by_little", (0,), []),
    ]


def test_a_language_is_called_weak_only_where_the_gap_is_clear(tmp_path):
    workspace = Workspace(tmp_path)
    add_all(
        workspace,
        system("clear", {"fr": BASE, "bm": plus(30)}),
        system("close", {"fr": [2, 30, 5, 25, 10, 18], "bm": [3, 30, 6, 25, 10, 19]}, test_set="b"),
    )
    site = workspace.build().path
    clear, close = sorted(card for card in cards(site, "") if "Needs most attention" in card)
    assert "attention: Bambara ." in clear
    assert "Bambara , though its higher rate may be chance." in close
    assert "Weak: Bambara" in text_of(site, "systems/clear/1")
    assert "Perhaps weak: Bambara" in text_of(site, "systems/close/1")


@pytest.mark.parametrize("address", ["", "systems/atlas/1"])
def test_an_outcome_stands_beside_its_own_test_set_and_language(rivals, address):
    gated = [card for card in cards(rivals[1], address) if re.search("gate (Passes|Fails)", card)]
    passed, failed = gated
    assert re.search(r"15\.0% .* On calls .* Passes", passed)
    assert re.search(r"45\.0% .* On noisy .* Fails for French", failed)
    assert "Bambara" not in failed
    assert "gate failed on noisy" in (rivals[1] / "systems/atlas/badge.svg").read_text("utf-8")


def test_after_a_rescoring_no_overview_keeps_the_old_outcome(rivals, tmp_path):
    workspace = Workspace(shutil.copytree(rivals[0].folder, tmp_path / "copy"))
    workspace.rescore("atlas@1", test_set="noisy", normalizer="none", primary=True)
    site = workspace.build().path
    for address in ("", "archive", "systems/atlas"):
        assert "Run the gate again" in text_of(site, address)
        assert "Fails" not in text_of(site, address)
    assert "run the gate again" in (site / "systems/atlas/badge.svg").read_text("utf-8")
    feed = (site / "feed.xml").read_text("utf-8")
    assert ("Release gate: fail" in feed, "Run the gate again." in feed) == (False, True)
    # The ranking falls back on the earlier scoring, which its rival shares.
    assert "atlas 1 has the lowest overall rate" in text_of(site, "test-sets/noisy")


def test_a_reader_sets_any_two_systems_head_to_head(rivals, visit):
    page = visit(rivals[1], "test-sets/calls", width=390)
    page.get_by_role("heading", name="Head to head").click()
    page.get_by_label("First system").select_option(label="cedar")
    page.get_by_label("Second system").select_option(label="boreal")
    rows = [" ".join(text.split()) for text in page.locator(".sc-duel tbody tr").all_inner_texts()]
    found = [re.fullmatch(r"(\w+) WER (\S+) \S+ (\S+) \S+ (.*)", row).groups() for row in rows]
    assert found == [
        ("Overall", "30.5%", "20.0%", "boreal"),
        ("Bambara", "35.0%", "15.0%", "boreal"),
        ("French", "26.0%", "25.0%", "Within noise"),
    ]
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_the_archives_filter_covers_spot_checks(site, visit):
    page = visit(site, "archive")
    page.get_by_placeholder("Filter").fill("2026-01-20")
    (row,) = page.locator("tbody tr:visible").all()
    assert "spot-check_2026-01-20" in row.get_by_role("link").get_attribute("href")


def test_a_system_without_rivals_is_not_called_the_best(tmp_path):
    workspace = Workspace(tmp_path)
    rates = {"fr": BASE, "bm": plus(20)}
    add_all(workspace, system("atlas", rates), system("boreal", rates, test_set="noisy"))
    site = workspace.build().path
    for address in ("test-sets", "test-sets/calls"):
        assert not re.search(r"%\s+[Bb]est|Average|Standing", text_of(site, address))
    assert not re.search("% best|Average|Standing", scorecard(tmp_path, "rank").stdout)
