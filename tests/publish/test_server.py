import signal
import socket
import subprocess
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
from publish.site_support import ingest, utterances
from support import COMMAND

from typer_app.errors import ScorecardError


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
            assert fetched(port, language)[0] == 200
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
