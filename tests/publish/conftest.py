import json
import os
import shutil

import polars as pl
import pytest
from publish.call_support import long_call
from publish.site_support import QUOTING, full_workspace, ingest, spot_check, utterances

from typer_app import Workspace

AWKWARD = (
    "</title><script>window.ran=1</script><img src=x onerror='window.ran=1'> "
    "[a](javascript:ran=1){: onclick=ran=1} {{ 7*7 }} *b* ../.. \"'&amp;"
)


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    workspace = full_workspace(tmp_path_factory.mktemp("full"))
    return workspace, workspace.build()


@pytest.fixture(scope="session")
def site(built):
    return built[1].path


@pytest.fixture
def workspace(built, tmp_path):
    """A built copy to change."""
    return Workspace(shutil.copytree(built[0].folder, tmp_path / "copy"))


@pytest.fixture(scope="session")
def small_folder(tmp_path_factory):
    workspace = Workspace(tmp_path_factory.mktemp("small"))
    (workspace.folder / "scorecard.toml").write_text(QUOTING)
    ingest(workspace, utterances().head(12), "1.0", "2026-01-01")
    return workspace.folder


@pytest.fixture
def small(small_folder, tmp_path):
    """One run, not yet built."""
    return Workspace(shutil.copytree(small_folder, tmp_path / "small"))


@pytest.fixture(scope="session")
def small_built_folder(small_folder, tmp_path_factory):
    folder = shutil.copytree(small_folder, tmp_path_factory.mktemp("built") / "small")
    Workspace(folder).build()
    return folder


@pytest.fixture
def small_built(small_built_folder, tmp_path):
    return Workspace(shutil.copytree(small_built_folder, tmp_path / "small"))


@pytest.fixture(scope="session")
def call(tmp_path_factory):
    """Two versions on a long call, with every word and its audio published."""
    workspace = long_call(tmp_path_factory.mktemp("call"), 'transcripts = "all"\naudio = "clips"')
    return workspace, workspace.build()


@pytest.fixture(scope="session")
def awkward(tmp_path_factory):
    """Markup, Markdown, formulas and control characters wherever a user can put text."""
    workspace = Workspace(tmp_path_factory.mktemp("awkward"))
    settings = f'[site]\ntranscripts = "examples"\nbreakdowns = [{json.dumps(AWKWARD)}]'
    (workspace.folder / "scorecard.toml").write_text(settings)
    lines = f'=1+1 {AWKWARD}\n\n</div>\n```\n--8<-- "mkdocs.yml"\n# heading \x1b\x0b\uffff\u202e'
    frame = pl.DataFrame(
        {
            "id": [f"={number} {AWKWARD}" for number in range(4)],
            "language": [AWKWARD + "\uffff", "constructor"] * 2,
            "speaker": [f"@{number} {AWKWARD}" for number in range(4)],
            AWKWARD.lower(): ["+cmd", AWKWARD] * 2,
            "reference": [lines] * 4,
            "hypothesis": [lines.replace("ran", "run"), "-2+3;=4"] * 2,
        }
    )
    about = dict.fromkeys(["description", "transcribed_by", "instructions", "notice"], lines)
    for version in ("constructor", f"={AWKWARD}"):
        names = {"system": AWKWARD, "test_set": AWKWARD, "conditions": {AWKWARD: lines}}
        ingest(workspace, frame, version, "2026-01-01", normalizer="none", **names, **about)
    spot_check(workspace, AWKWARD, "index.html")
    workspace.build()
    return workspace, AWKWARD


def _unavailable(what):
    if os.environ.get("CI"):
        pytest.fail(f"CI must have {what}")
    pytest.skip(f"{what} is not installed")


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=30_000)  # a busy machine is no failure
    found = filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"]))
    program = next(found, None) or _unavailable("Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture(scope="session")
def firefox(tmp_path_factory):
    from publish.firefox import running

    program = shutil.which("firefox-esr") or shutil.which("firefox") or _unavailable("Firefox")
    with running(program, tmp_path_factory.mktemp("firefox")) as tab:
        yield tab


@pytest.fixture
def visit(browser):
    """Opens pages, and fails the test on a console error or a request outside the site."""
    contexts, faults = [], []

    def opened(root, address="", width=1280, **options):
        root = root if isinstance(root, str) else root.as_uri()
        context = browser.new_context(viewport={"width": width, "height": 800}, **options)
        contexts.append(context)
        page = context.new_page()

        def only_inside(route):
            if route.request.url.startswith(root):
                route.continue_()
            else:
                faults.append(route.request.url)
                route.abort()

        context.route("**/*", only_inside)
        page.on("console", lambda said: said.type == "error" and faults.append(said.text))
        page.on("pageerror", faults.append)
        page.goto(f"{root}/{address}/index.html".replace("//index", "/index"))
        return page

    yield opened
    for context in contexts:
        context.close()
    assert faults == []
