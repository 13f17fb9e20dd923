"""The site in Chromium. `visit` fails a test on a console error or an outside request."""

import shutil
import subprocess
import sys
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect
from publish import call_support
from publish.browser_support import FROM_THE_LEFT, LEFT_EDGES
from publish.site_support import CARD, VERSION, text_of

pytestmark = pytest.mark.slow

KINDS = [
    "", "archive", "guide", "systems/atlas", "test-sets/calls", VERSION, f"{CARD}/ary_and_fr",
    f"{VERSION}/spot-check_2026-01-20",
]  # fmt: skip
UNFOLD = "document.querySelectorAll('.sc details').forEach(fold => fold.open = true)"


@pytest.fixture(scope="module")
def under_a_sub_path(site):
    handler = partial(SimpleHTTPRequestHandler, directory=site.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}/site"
        server.shutdown()


def with_zensical(workspace, folder):
    shutil.copytree(
        workspace.folder, folder, ignore=shutil.ignore_patterns("site"), dirs_exist_ok=True
    )
    subprocess.run([sys.executable, "-m", "zensical", "build", "--strict"], cwd=folder, check=True)
    return folder / "site"


@pytest.fixture(scope="module")
def zensical_site(built, tmp_path_factory):
    return with_zensical(built[0], tmp_path_factory.mktemp("zensical"))


def test_zensical_builds_the_same_pages(site, zensical_site):
    for address in KINDS:
        assert text_of(site, address) in text_of(zensical_site, address)


@pytest.mark.parametrize("root", ["site", "under_a_sub_path", "zensical_site"])
def test_a_reader_gets_from_home_to_the_words_that_went_wrong(visit, request, root):
    page = visit(request.getfixturevalue(root))
    page.locator(".sc-systems").get_by_role("link", name="atlas 2.0").click()
    page.get_by_role("link", name="Every rule").click()
    expect(page.get_by_role("cell", name="Largest regression")).to_be_visible()
    page.get_by_role("link", name="See its errors").click()
    expect(page.locator("h1")).to_contain_text("Ko")
    expect(page.locator(".sc-found .sc-line .S").first).to_be_visible()
    page.evaluate("document.fonts.ready")
    loaded = page.evaluate(
        "[...document.fonts].filter(f => f.status == 'loaded').map(f => f.family)"
    )
    assert "Bundled Noto Sans NKo" in " ".join(loaded)


@pytest.mark.parametrize("root", ["site", "under_a_sub_path"])
def test_search_finds_a_version(visit, request, root):
    page = visit(request.getfixturevalue(root))
    page.get_by_role("textbox", name="Search").press_sequentially("boreal")
    page.locator(".md-search-result__link", has_text="boreal 7").first.click()
    expect(page.locator(".sc h1")).to_contain_text("boreal")


def test_search_knows_abbreviations_dates_and_languages(visit, site):
    page = visit(site)
    field, links = (
        page.get_by_role("textbox", name="Search"),
        page.locator(".md-search-result__link"),
    )
    for typed, address in (
        ("WER", "guide/index.html"),
        ("CER", "guide/index.html"),
        ("French boreal", "boreal/7/2026-02-02_calls/fr/index.html"),
        ("2026-01-01", "atlas/1.0/2026-01-01_calls/index.html"),
    ):
        field.clear()
        field.press_sequentially(typed)
        expect(page.locator(f".md-search-result__link[href*='{address}']").first).to_be_attached()
    # Split at its hyphens, the date would match every scorecard of that year.
    expect(links.filter(has_text="boreal 7 2026-02-02")).to_have_count(0)
    expect(links.filter(has_text="French").filter(has_text="2026-02-01")).to_have_count(0)


def test_the_archives_filter_covers_spot_checks_and_survives_going_back(visit, site):
    page = visit(site, "archive")
    rows = page.locator("tbody tr:visible")
    page.get_by_label("Filter this table").fill("2026-01-20")
    expect(rows).to_have_count(1)
    rows.get_by_role("link").first.click()
    expect(page.locator(".sc h1")).to_contain_text("Spot check")
    page.go_back()
    expect(page.get_by_label("Filter this table")).to_have_value("2026-01-20")
    expect(rows).to_have_count(1)


def test_the_page_for_a_wrong_address_finds_home_under_a_sub_path(browser, site, under_a_sub_path):
    with browser.new_page() as page:
        page.route("**/gone/**/x.html", lambda route: route.fulfill(path=site / "404.html"))
        page.goto(f"{under_a_sub_path}/systems/gone/1.0/x.html")
        home = page.get_by_role("link", name="overview")
        expect(home).to_have_attribute("href", f"{under_a_sub_path}/index.html")
        home.click()
        expect(page.locator(".sc-systems").first).to_be_visible()


def test_on_a_phone_a_reason_and_a_passage_start_on_the_screen(visit, site):
    for address in (VERSION, f"{VERSION}/spot-check_2026-01-20"):
        page = visit(site, address, 360)
        page.evaluate(UNFOLD)
        box = page.locator("#gate .sc-prose, .sc-of-misses .sc-prose").first.bounding_box()
        assert 0 <= box["x"] < box["x"] + box["width"] <= 360


def test_a_word_at_the_end_of_a_long_call_is_found_and_heard_from_a_folder(visit, call):
    page = visit(call[1].path, f"{call_support.CARD}/en")
    assert call_support.LAST_WORD not in page.content()
    page.get_by_label("Filter the rows").fill(call_support.LAST_WORD.upper())
    expect(page.locator(".sc-finder output")).to_have_text("1 of 60 passages")
    play = """async clip => {
        clip.muted = true;
        clip.playbackRate = 8;
        await clip.play();
        await new Promise(ended => clip.onended = ended);
        return Math.round(clip.currentTime);
    }"""
    assert page.locator(".sc-found audio").evaluate(play) == call_support.TURN_SECONDS
    page.locator(".sc-found tbody a").click()
    last = page.locator(".sc-call > li:target")
    expect(last).to_contain_text(call_support.LAST_WORD)
    expect(last).to_contain_text("1:58")
    expect(last).to_be_in_viewport()
    assert last.locator("audio").evaluate(play) == call_support.TURN_SECONDS
    page.go_back()
    expect(page.locator(".sc-finder output")).to_have_text("1 of 60 passages")


def test_each_list_leads_to_its_occurrences_and_passages_sort_by_change(visit, call):
    page = visit(call[1].path, f"{call_support.CARD}/en")
    places = page.locator(".sc-found tbody th small")
    for fold, link, count in (
        ("confusions", "See 2", 2), ("elements", "currency", 2), ("speakers", "board", 30),
        ("causes", "Other errors", 60),
    ):  # fmt: skip
        page.locator(f"#{fold} > summary").click()
        page.locator(f"#{fold}").get_by_role("link", name=link).first.click()
        expect(page.locator(".sc-finder output")).to_contain_text(f"{count} of 60 passages")
        if count == 2:
            expect(places).to_contain_text(["0:20", "1:54"])
    page.get_by_role("button", name="Show more").click()
    expect(places).to_have_count(60)
    page.locator(".sc-finder").get_by_role("button", name="Clear").click()
    for order, time in (("Got worse most", "1:40"), ("Improved most", "0:10")):
        page.get_by_label("Order").select_option(order)
        expect(places.first).to_contain_text(time)


def test_a_table_sorts_by_value_and_keeps_its_total_last(visit, site):
    table = visit(site, VERSION).locator(".sc-languages")
    for is_descending in (True, False):
        table.get_by_role("button", name="Words", exact=True).click()
        words = table.locator("tr > :nth-child(4)").all_inner_texts()[1:]
        assert words == [*sorted(["96", "96", "60"], reverse=is_descending), "–", "252"]
    table.get_by_role("button", name="WER").click()
    expect(table.locator("tbody th").first).to_contain_text("Ko")


def test_durations_sort_by_their_seconds(visit, site):
    page = visit(site, f"{CARD}/fr")
    page.evaluate(UNFOLD)
    table = page.locator("table", has=page.get_by_role("button", name="Duration", exact=True)).first
    shortest_first = table.locator("tbody th").all_inner_texts()
    assert ["under" in shortest_first[0], "15" in shortest_first[-1]] == [True, True]
    for expected in (shortest_first, shortest_first[::-1]):
        table.get_by_role("button", name="Duration", exact=True).click()
        assert table.locator("tbody th").all_inner_texts() == expected


def test_utterances_are_filtered_by_text_and_by_kind_of_error(visit, site):
    page = visit(site, f"{CARD}/nqo")
    rows = page.locator(".sc-found tbody tr:visible")
    everything, with_added = rows.count(), rows.locator("td:nth-child(4):has(.I)").count()
    assert 0 < with_added < everything
    page.get_by_label("Kind of error").select_option("Added words")
    expect(rows).to_have_count(with_added)
    page.get_by_label("Kind of error").select_option("")
    page.get_by_label("Filter the rows").fill("spkid08")
    expect(rows).to_have_count(3)
    page.get_by_label("Filter the rows").fill("ߛߐߡߊ")  # typed without its tones
    expect(rows).to_have_count(everything)


def test_darija_runs_right_to_left_with_its_french_left_to_right(visit, site):
    page = visit(site, f"{CARD}/ary_and_fr")
    page.add_style_tag(content=".sc-line { white-space: nowrap }")
    lines = page.locator(".sc-found td .sc-line").all()
    assert len(lines) > 10
    for line in lines:
        edges = line.evaluate(LEFT_EDGES, FROM_THE_LEFT)
        assert edges == sorted(edges)


def test_a_term_explains_itself_and_folds_open_without_javascript(visit, site):
    page = visit(site, VERSION, java_script_enabled=False)
    page.get_by_role("button", name="release gate").click()
    expect(page.get_by_text("Limits set beforehand")).to_be_visible()
    page.keyboard.press("Escape")
    page.get_by_role("heading", name="Release gate").click()
    expect(page.get_by_role("cell", name="Largest regression")).to_be_visible()
    expect(page.get_by_role("img", name="Error rate by language")).to_be_visible()


def test_on_paper_the_folds_are_open_and_the_controls_are_gone(visit, site):
    page = visit(site, VERSION)
    rule = page.locator("#gate td").first
    assert not rule.evaluate("cell => cell.checkVisibility()")
    page.emulate_media(media="print")
    assert rule.evaluate("cell => cell.checkVisibility()")
    expect(page.get_by_text("Download CSV").first).to_be_hidden()


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 360)])
def test_every_kind_of_page_fits_and_is_accessible(visit, under_a_sub_path, call, scheme, width):
    theme, faults = {"light": "default", "dark": "slate"}[scheme], {}
    for root, addresses in (
        (under_a_sub_path, KINDS),
        (call[1].path.as_uri(), [call_support.CALL + "/2"]),
    ):
        # axe cannot fetch style sheets from a folder.
        options = {"resultTypes": ["violations"], "preload": root == under_a_sub_path}
        page = visit(root, "guide", width, color_scheme=scheme, reduced_motion="reduce")
        for address in addresses:
            page.goto(f"{root}/{address}/index.html".replace("//index", "/index"))
            expect(page.locator("body")).to_have_attribute("data-md-color-scheme", theme)
            page.evaluate(UNFOLD)
            assert page.evaluate("document.documentElement.scrollWidth") <= width, address
            faults |= {
                (address, found["id"]): [node["html"][:150] for node in found["nodes"][:3]]
                for found in Axe().run(page, options=options).response["violations"]
                if found["impact"] in ("serious", "critical")
            }
    assert faults == {}


@pytest.mark.parametrize("builder", ["mkdocs", "zensical"])
def test_any_text_stays_text(visit, awkward, builder, tmp_path):
    workspace, text = awkward
    site = workspace.folder / "site" if builder == "mkdocs" else with_zensical(workspace, tmp_path)
    page = visit(site, width=360)
    quoting = [file for file in site.rglob("index.html") if file.parent.name != "guide"]
    assert len(quoting) > 10
    for file in quoting:
        page.goto(file.as_uri())
        assert text in page.locator(".sc").text_content()
        assert page.locator("[onerror], [onclick], [href^=javascript], .sc script").count() == 0
        assert page.evaluate("window.ran") is None
        assert page.locator("article h1").count() == 1
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        if file.parent.parent.name == "systems":
            assert page.title().startswith(text)


def test_any_text_stays_text_in_search_results(visit, awkward):
    page = visit(awkward[0].folder / "site")
    page.get_by_role("textbox", name="Search").press_sequentially("constructor")
    expect(page.locator(".md-search-result__link").first).to_be_visible()
    assert page.locator(".md-search-result :is(img, script)").count() == 0
