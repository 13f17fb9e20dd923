"""What the site says after a test set is revised, and of the version in use."""

import datetime
import re
from types import SimpleNamespace
from xml.etree import ElementTree

import pytest
from publish.site_support import source_of, text_of
from rank.rank_support import BASE, plus, system
from support import add_all, settings

from typer_app import Workspace
from typer_app.messages import ENGLISH
from typer_app.publish import charts
from typer_app.store import catalog
from typer_app.verdicts.trends import recent, trend

pytestmark = pytest.mark.slow

OLD = "systems/atlas/1/2026-03-01_calls"


def feed(site):
    entries = ElementTree.parse(site / "feed.xml").iterfind("{*}entry")
    return [{part.tag.split("}")[1]: part.text for part in entry} for entry in entries]


def badge(site):
    return (site / "systems/atlas/badge.svg").read_text("utf-8")


@pytest.fixture(scope="module")
def revised(tmp_path_factory):
    """atlas passes at 5%. One corrected reference takes it to (40 - 4 + 100) / 800, or 17%."""
    workspace = Workspace(tmp_path_factory.mktemp("revised"))
    settings(workspace, "[[gate.protect]]\nmax_rate = 0.15")
    add_all(workspace, system("atlas", {"fr": BASE}))
    assert workspace.gate("atlas@1").outcome == "pass"
    site = workspace.build().path
    assert "May it ship? Yes" in text_of(site, OLD)
    seen = SimpleNamespace(site=site, first_feed=feed(site))
    sheet = workspace.folder / "sheet.csv"
    sheet.write_text("id,corrected\nu0," + " ".join(f"v{at}x" for at in range(100)))
    workspace.revise(sheet, test_set="calls")
    workspace.build()
    seen.ungated = {address: text_of(site, address) for address in ("", "systems/atlas", OLD)}
    seen.ungated["badge"] = badge(site)
    assert workspace.gate("atlas@1").outcome == "fail"
    workspace.build()
    return seen


def test_a_pass_does_not_outlive_its_revision(revised):
    assert not re.search("Passes|ship\\? Yes|gate passed", " ".join(revised.ungated.values()))
    assert "run the gate again" in revised.ungated["badge"]
    assert "gate failed" in badge(revised.site)


@pytest.mark.parametrize("address", [OLD, f"{OLD}/fr"])
def test_an_old_address_keeps_its_figures_and_leads_to_the_new_ones(revised, address):
    text = text_of(revised.site, address)
    assert text.index("Outdated.") < text.index("5.0 errors per 100 words")
    assert '2026-03-01_calls_r2/index.html"' in source_of(revised.site, address)
    assert "May it ship? Yes" not in text
    assert "Outdated" not in text_of(revised.site, address.replace("calls", "calls_r2"))


@pytest.mark.parametrize("address", ["", "systems/atlas", "systems/atlas/1"])
def test_overviews_give_only_the_current_rate(revised, address):
    for text in (text_of(revised.site, address), revised.ungated.get(address, "17.0%")):
        assert "17.0%" in text
        assert not re.search(r"(?<![\d–.])5\.0(%| errors)(?!\))", text.split("Release gate")[0])


def test_the_archive_keeps_both_revisions_and_the_feed_one_entry(revised):
    assert re.search(r"17\.0%.*Fails.*Outdated.*5\.0%", text_of(revised.site, "archive"))
    (before,), (after,) = revised.first_feed, feed(revised.site)
    assert after["id"] == before["id"]
    assert "revision 2" in after["title"]
    assert re.search("17 errors .* Release gate: fail", after["summary"])


def test_a_candidate_is_set_against_the_version_in_use(tmp_path):
    workspace = Workspace(tmp_path)
    rates = {"1.0": BASE, "1.5": plus(20), "2.0": plus(10), "2.0-rc1": plus(30)}
    add_all(workspace, *(system("atlas", {"fr": rates[name]}, name) for name in rates))
    site = workspace.build().path
    assert "in use" not in text_of(site, "")
    workspace.ship("atlas@1.0")
    workspace.build()
    for address in ("", "systems/atlas"):
        text = text_of(site, address)
        assert text.index("atlas 2.0 ") < text.index("atlas 2.0-rc1")
        assert "Against 1.0, the version in use: Worse from 5.0% to 15.0%." in text
    assert "for atlas 1.0, the version in use" in text_of(site, "systems/atlas/2.0")
    assert "It is the version in use" in text_of(site, "systems/atlas/1.0")
    assert "atlas 2.0: " in badge(site)


def test_a_trend_keeps_the_version_in_use_however_old(tmp_path):
    workspace = Workspace(tmp_path)
    days = [datetime.date(2026, 3, day) for day in range(1, 7)]
    add_all(workspace, *(system("atlas", {"fr": BASE}, str(day.day), date=day) for day in days))
    with workspace._database.reading() as store:
        scorings = catalog.scorings(store)
    points = recent(trend(scorings, "atlas"), 2, scorings[1])
    shown = [(point.scoring.version, point.is_in_use, point.skipped_before) for point in points]
    assert shown == [("2", True, 0), ("5", False, 2), ("6", False, 0)]
    line = [charts.PlottedRate("old", 0.1, is_in_use=True)]
    line += [charts.PlottedRate(str(number), 0.2) for number in range(30)]
    svg = charts.trend("Trend", line, ENGLISH)
    assert ">old</text>" in svg
    assert "old, in use: 10.0%" in re.search('aria-label="(.*?)"', svg)[1]


def test_a_language_that_was_never_run_is_nowhere_given_as_all_wrong(tmp_path):
    workspace = Workspace(tmp_path)
    add_all(
        workspace,
        system("whole", {"fr": BASE, "bm": BASE}),
        system("part", {"fr": BASE, "bm": [None] * 8}),
        system("part", {"fr": plus(1), "bm": [None] * 8}, "2"),
    )
    site, card = workspace.build().path, "systems/part/2/2026-03-01_calls"
    for address in ("systems/part", "systems/part/2", card, f"{card}/bm"):
        assert not re.search(
            r"(?<![\d–])100\.0%(?! of the letters)|100 errors", source_of(site, address)
        ), address
        assert re.search("no output|wrote nothing", text_of(site, address))
