import signal
import socket
import subprocess
import sys
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest

from typer_app.errors import ScorecardError
from typer_app.publish.server import serve

SERVE = """
import signal, sys
from typer_app.publish.server import serve
signal.signal(signal.SIGINT, signal.default_int_handler)
serve(sys.argv[1], 0, lambda address: print(address, flush=True))
"""


def test_it_serves_this_machine_until_interrupted(tmp_path):
    (tmp_path / "index.html").write_text("home")
    with subprocess.Popen(
        [sys.executable, "-c", SERVE, tmp_path], stdout=subprocess.PIPE
    ) as server:
        try:
            address = urlsplit(server.stdout.readline().decode())
            assert address.hostname == "127.0.0.1"
            for host, status in (("localhost", 200), ("example.org", 403)):
                with closing(HTTPConnection(address.hostname, address.port)) as connection:
                    connection.request("GET", "/", headers={"Host": host})
                    response = connection.getresponse()
                    assert (response.status, response.read() == b"home") == (status, status == 200)
        finally:
            server.send_signal(signal.SIGINT)
    assert server.returncode == 0


def test_a_busy_port_is_named(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = busy.getsockname()[1]
        with pytest.raises(ScorecardError, match=f"Port {port} cannot be used"):
            serve(tmp_path, port, print)
