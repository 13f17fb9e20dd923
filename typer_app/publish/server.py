"""Serve a built site to this machine only."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from socketserver import TCPServer

from typer_app.errors import ScorecardError

_LOOPBACK = "127.0.0.1"


class _Handler(SimpleHTTPRequestHandler):
    def parse_request(self) -> bool:
        """A page elsewhere could otherwise read transcripts by pointing its own name at us."""
        if not super().parse_request():
            return False
        if self.headers.get("Host", _LOOPBACK).split(":")[0].lower() in (_LOOPBACK, "localhost"):
            return True
        self.send_error(403, "Open this site as localhost")
        return False

    def log_message(self, format: str, *args: object) -> None:
        """The terminal stays quiet."""


class _Server(ThreadingHTTPServer):
    def server_bind(self) -> None:
        """HTTPServer would look its own name up in DNS."""
        TCPServer.server_bind(self)


def serve(site: Path, port: int, ready: Callable[[str], None]) -> None:
    """Until interrupted. Port 0 takes any free one; `ready` is given the address."""
    try:
        server = _Server((_LOOPBACK, port), partial(_Handler, directory=str(site)))
    except (OSError, OverflowError) as error:
        cause = f"Port {port} cannot be used: {getattr(error, 'strerror', None) or error}"
        raise ScorecardError(cause, "Choose another with --port.") from None
    with server, suppress(KeyboardInterrupt):
        ready(f"http://{_LOOPBACK}:{server.server_address[1]}/")
        server.serve_forever()
