"""A crowded brief still prints on one A4 page, and asks for no other file."""

import io

import pytest
from pypdf import PdfReader
from support import add_all, run_of, speakers

from typer_app.workspace import Workspace

pytestmark = pytest.mark.slow

LANGUAGES = ["en", "fr", "ary", "ary+fr", "bm", "es", "de", "pt", "ha", "yo", "id", "kab", "sw"]
ABOUT = {
    "description": "Calls to the help desk of a shop, recorded in the spring. " * 8,
    "transcribed_by": "ߒߞߏ, a team that works from written instructions",
    "notice": "Simulated data: the calls, the recognizers and the transcribers are all fictional.",
}


def rows(system, languages):
    errors = [[(system * 3 + at + k) % 9 for k in range(3)] for at in range(len(languages))]
    return [
        row
        for language, counts in zip(languages, errors, strict=True)
        for row in speakers(counts, words=10, language=language)
    ]


@pytest.fixture(scope="module")
def crowded(tmp_path_factory):
    workspace = Workspace(tmp_path_factory.mktemp("crowded"))
    name = "vendor-{}-multilingual-telephony-large-v3".format
    wide = [run_of(rows(at, LANGUAGES), system=name(at), **ABOUT) for at in range(9)]
    long = [run_of(rows(at, ["en"]), system=name(at), test_set="long", **ABOUT) for at in range(40)]
    add_all(workspace, *wide, *long)
    return workspace, [f"{name(0)}@1", f"{name(1)}@1"]


@pytest.mark.parametrize(
    ("test_set", "named", "locale"),
    [("calls", 0, "fr"), ("calls", 0, "ar"), ("calls", 2, "fr"), ("long", 0, "en")],
)
def test_it_prints_on_one_page(crowded, browser, tmp_path, test_set, named, locale):
    workspace, runs = crowded
    path = tmp_path / "brief.html"
    workspace.brief(runs[:named], test_set=test_set, locale=locale, output=path)
    page, requests = browser.new_page(viewport={"width": 375, "height": 700}), []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(path.as_uri())
    assert page.evaluate("document.documentElement.scrollWidth") == 375
    assert page.evaluate("document.fonts.ready.then(fonts => [...fonts][0].status)") == "loaded"
    (sheet,) = PdfReader(io.BytesIO(page.pdf(prefer_css_page_size=True))).pages
    assert (sheet.mediabox.width, sheet.mediabox.height) == pytest.approx((595, 842), abs=1)
    assert [url for url in requests if not url.startswith("data:")] == [path.as_uri()]
    page.close()
