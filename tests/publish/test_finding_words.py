"""The filter finds a word in every script, in both browsers, and agrees with SQL."""

import csv
import json
import re

import polars as pl
import pytest
from publish.call_support import reference_words
from publish.site_support import CARD, files_of, ingest, source_of

from typer_app import Workspace
from typer_app.publish.spellings import Spellings

pytestmark = pytest.mark.slow

# Model-written sentences, each with what a simulated system wrote.
PAIRS = {
    "zh": [("他們今天不來", "他們今天不來了"), ("我們都很好", "他們都很好"), ("他有門", "他有問")],
    "th": [("วันนี้อากาศดี", "วันนี้อากาศดีมาก"), ("เขาหนีไป", "เขาหนูไป"), ("คนนั้นมา", "คนนี้มา")],
    "ary": [("فين وصلات الطلبية ديالي", "فين وصلت الطلبية"), ("بغيت نلغي الطلب", "بغيت نلغي")],
    "nqo": [("ߌ ߣߌ߫ ߛߐ߰ߡߊ߬", "ߌ ߣߌ߫"), ("ߒ ߓߊߘߋ߲", "ߒ ߛߐ߰ߡߊ߬"), ("ߌ ߣߌ߫ ߗߋ߫", "ߌ ߗߋ߫")],
    "en": [
        ("Sales rose year-over-year.", "sales rose year over here"),
        ("We’re over a year late", "were over a year late"),
        ("so that cat sat on a mat", "so on mat"),
        *((f"item {'big ' * (at % 7)}box", "item fox") for at in range(70)),
    ],
}
SEARCHES = [
    ("zh", "他們", 2),
    ("th", "นี้", 2),
    ("ary", "الطلبية", 1),
    ("nqo", "ߛߐ߰ߡߊ߬", 2),
    ("en", "year-over-year", 1),
    ("en", "we’re", 1),
]
FIND = """async word => {
    const form = document.querySelector(".sc-finder");
    form.elements.word.value = word;
    form.elements.word.dispatchEvent(new Event("input", {bubbles: true}));
    while (!form.querySelector("output").value) await new Promise(go => setTimeout(go, 20));
    const ids = [...document.querySelectorAll(".sc-found tbody th bdi:first-child")];
    return ids.map(id => id.textContent).filter(Boolean).sort();
}"""


@pytest.fixture(scope="module")
def scripts(tmp_path_factory):
    workspace = Workspace(tmp_path_factory.mktemp("scripts"))
    rows = [
        {"id": f"{tag}{at:02}", "language": tag, "reference": said, "hypothesis": written}
        for tag, pairs in PAIRS.items()
        for at, (said, written) in enumerate(pairs)
    ]
    ingest(workspace, pl.DataFrame(rows), "2.0", "2026-02-01")
    return workspace, workspace.build(transcripts="all").path


def holding(workspace, word):
    text = "lower(reference || ' ' || hypothesis)"
    sql = f"select utterance_id from utterance_scores where contains({text}, '{word}') order by 1"
    return workspace.sql(sql)["utterance_id"].to_list()


@pytest.mark.parametrize(("language", "word", "count"), SEARCHES)
def test_both_browsers_find_what_sql_finds(scripts, visit, firefox, language, word, count):
    workspace, site = scripts
    expected = holding(workspace, word)
    assert len(expected) == count
    page = visit(site, f"{CARD}/{language}")
    assert page.evaluate(FIND, word) == expected
    assert page.evaluate('CSS.highlights.get("sc-found").size') > 0
    firefox.open(site / CARD / language / "index.html")
    assert firefox.evaluate(f"({FIND})({json.dumps(word)})") == expected


def test_a_heading_sorts_every_match_and_back_returns_to_the_same_row(scripts, visit):
    page = visit(scripts[1], f"{CARD}/en")
    page.evaluate(FIND, "item")
    rows = page.locator(".sc-found tbody tr")
    for _ in range(2):
        page.locator(".sc-found").get_by_role("button", name="Word errors").click()
    # The ten with one error are not among the first fifty by most errors.
    page.wait_for_url("**column=errors*")
    assert rows.locator("td.main").all_inner_texts()[:11] == ["1"] * 10 + ["2"]
    page.get_by_role("button", name="Show more").click()
    rows.nth(65).scroll_into_view_if_needed()
    top = rows.nth(65).bounding_box()["y"]
    page.evaluate('document.querySelector(".sc-trail a").click()')
    page.wait_for_url(f"{scripts[1].as_uri()}/index.html")
    page.go_back()
    row = 'document.querySelectorAll(".sc-found tbody tr")[65]'
    page.wait_for_function(f"Math.abs({row}?.getBoundingClientRect().top - {top}) < 2")


def test_a_confusion_outlines_its_own_words_as_often_as_sql_counts_them(scripts, visit):
    workspace, site = scripts
    page = visit(site, f"{CARD}/en")
    address = page.url
    confusions = workspace.sql("select ref, hyp, occurrences from confusions where language = 'en'")
    assert {"a", "cat", "big"} <= set(confusions["ref"])
    for said, written, times in confusions.fill_null("").rows():
        page.goto(f"{address}?said={said}&written={written}")
        page.get_by_text(f"occurrences: {times}").wait_for()
        if (more := page.get_by_role("button", name="Show more")).is_visible():
            more.click()
            more.wait_for(state="hidden")
        outlined = page.locator(".sc-hit").all_text_contents()
        assert outlined == [f"{said} {written}".strip()] * times


def test_a_confusion_has_the_same_count_on_the_scorecard(scripts):
    workspace, site = scripts
    sql = "select language, coalesce(ref, ''), coalesce(hyp, ''), occurrences from confusions"
    counts = {row[:3]: row[3] for row in workspace.sql(sql).rows()}
    with (site / CARD / "cause-examples.csv").open(encoding="utf-8-sig") as file:
        rows = [row for row in csv.DictReader(file) if "passage" not in row["cause"]]
    assert any(row["said"] == "big" for row in rows)
    for row in rows:
        assert int(row["times"]) == counts[row["language"], row["said"], row["written"]]


def test_a_call_has_its_rate_in_the_list_and_on_each_of_its_pages(call):
    workspace, built = call
    (rate,) = workspace.sql("select wer from language_scores where version = '2'")["wer"]
    pages = {name: text.decode() for name, text in files_of(built.path / "systems/atlas/2").items()}
    card = "2026-02-01_calls"
    assert re.search(rf"sc-calls.*>board<.*?>{rate:.1%}<", pages[f"{card}/en/index.html"], re.S)
    assert f"{rate:.1%}" in pages[f"{card}/call_board/2/index.html"]


def test_an_utterance_that_changed_most_leads_to_its_call(tmp_path):
    workspace, words = Workspace(tmp_path), reference_words()[:300]
    for version, heard in (("1.0", words), ("2.0", words[:-9])):
        row = {"id": "board", "reference": " ".join(words), "hypothesis": " ".join(heard)}
        ingest(workspace, pl.DataFrame([row]), version, "2026-02-01", language="en")
    site = workspace.build(transcripts="all").path
    assert 'href="call_board/index.html#p0-0"' in source_of(site, CARD)
    assert 'id="p0-0"' in source_of(site, f"{CARD}/call_board")


def test_a_passage_has_its_own_spellings_and_none_of_its_neighbours():
    tokens = ["we", "are", "up", "year", "over", "year", "and", "it", "is", "secret"]
    spellings = Spellings("We’re up year-over-year, and it’s secret.", tokens)
    assert spellings.of(0, 7) == "we’re up year-over-year and"
    assert spellings.of(7, 10) == "it’s secret"
    assert spellings.of(0, 4) == "we’re up"
    assert spellings.of(4, 5) == ""
