import signal
import socket
import subprocess
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
from publish.site_support import files_of, ingest, utterances, words_in
from support import COMMAND, settings

from typer_app.errors import ScorecardError
from typer_app.publish import server as serving

pytestmark = pytest.mark.slow


def fetched(port, path, **headers):
    with closing(HTTPConnection("127.0.0.1", port)) as connection:
        connection.request("GET", path, headers=headers)
        response = connection.getresponse()
        assert response.headers["Cache-Control"] == "no-store"
        return response.status, response.read().decode()


def test_it_follows_the_store_and_settings_on_this_machine_until_interrupted(small_built):
    folder = small_built.folder
    (folder / "site-custom/note").mkdir(parents=True)
    with subprocess.Popen(
        [*COMMAND, "serve", "--port", "0"],
        cwd=folder,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    ) as server:
        try:
            address = urlsplit(next(each for each in server.stdout if "Serving" in each).split()[1])
            assert address.hostname == "127.0.0.1"
            port = address.port
            assert fetched(port, "/", Host="localhost")[0] == 200
            status, text = fetched(port, "/", Host="example.org")
            assert (status, "atlas" in text) == (403, False)
            assert fetched(port, "/feed.xml", Range="bytes=2-4") == (206, "xml")
            for absent in ("/systems/atlas/2.0/", "/assets/", "/%00", "/" + "x" * 300):
                status, text = fetched(port, absent)
                assert (status, "Page not found" in text) == (404, True)

            ingest(small_built, utterances(1).head(12), "2.0", "2026-02-01")
            language = "/systems/atlas/2.0/2026-02-01_calls/fr/"
            assert "zorblat" in fetched(port, language)[1]
            (folder / "scorecard.toml").write_text('[site]\ntranscripts = "nobody"')
            status, text = fetched(port, language)
            assert (status, "zorblat" in text) == (503, False)
            (folder / "scorecard.toml").write_text('[site]\ntranscripts = "none"')
            assert "zorblat" not in fetched(port, language)[1]
        finally:
            server.send_signal(signal.SIGINT)
        warnings = server.communicate()[1]
    assert server.returncode == 0
    assert "site-custom/note was left out" in warnings
    assert "scorecard.toml, line 2" in warnings


def test_a_busy_port_is_named(small_built):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = busy.getsockname()[1]
        with pytest.raises(ScorecardError, match=f"Port {port} cannot be used"):
            small_built.serve(port)


@pytest.fixture
def live(monkeypatch):
    """Gives the site that `serve` would serve, and what it reports, without a socket."""

    def started(workspace, **options):
        sites, reports = [], []
        monkeypatch.setattr(serving, "serve", lambda site, *_: sites.append(site))
        workspace.serve(report=reports.append, **options)
        return sites[0], reports

    return started


def test_with_no_setting_it_shows_examples_and_touches_nothing_that_is_published(small, live):
    (small.folder / "scorecard.toml").unlink()
    published = [small.build().path, small.folder / ".scorecard/docs"]
    before = [files_of(folder) for folder in published]
    site, (built,) = live(small)
    assert built.is_preview
    assert words_in(site.folder(), ["zorblat"])
    assert [files_of(folder) for folder in published] == before
    for page in site.folder().rglob("index.html"):
        assert "Private preview" in page.read_text("utf-8")
    assert not words_in(published[0], ["private preview"])

    settings(small, '[site]\ntranscripts = "none"')
    assert site.folder() == published[0]
    assert not words_in(small.folder / ".scorecard", ["zorblat"])
    assert words_in(live(small, transcripts="all")[0].folder(), ["zorblat"])
    assert not words_in(published[0], ["zorblat"])


def test_a_rebuild_that_meets_a_lock_is_tried_again_and_nothing_is_served_meanwhile(
    small_built, live, monkeypatch
):
    monkeypatch.setattr(serving, "_FIRST_PAUSE", 0)
    site, reports = live(small_built)
    assert words_in(site.folder(), ["zorblat"])
    settings(small_built, '[site]\ntranscripts = "none"')

    def locked():
        raise ScorecardError("another program has the store open")

    with monkeypatch.context() as patch:
        patch.setattr(small_built._database, "reading", locked)
        assert site.folder() is None
        assert site.folder() is None
    assert [type(report).__name__ for report in reports] == ["Built", "ScorecardError"]
    site.keep_up()  # with no request, and no further change
    assert not words_in(small_built.folder / "site", ["zorblat"])
    assert site.folder() == small_built.folder / "site"
