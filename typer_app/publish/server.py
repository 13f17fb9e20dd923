"""Serve a site to this machine only, and build it again when what it is made from changes."""

import io
import logging
import os
import re
import threading
from collections.abc import Callable
from contextlib import suppress
from http import HTTPStatus
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from socketserver import TCPServer
from typing import BinaryIO

from typer_app.errors import ScorecardError
from typer_app.publish import CUSTOM, Built
from typer_app.publish.history import stamp

_LOOPBACK = "127.0.0.1"
_WATCHED = ("scorecard.toml", "mkdocs.yml", "data/results.duckdb", "data/results.duckdb.wal")

Report = Callable[[Built | ScorecardError], None]


def log(outcome: Built | ScorecardError) -> None:
    """The report for callers who give none."""
    for line in outcome.notes if isinstance(outcome, Built) else [str(outcome)]:
        logging.getLogger("scorecard").warning(line)


class LiveSite:
    def __init__(self, workspace: Path, build: Callable[[], Built], report: Report) -> None:
        self._workspace, self._build, self._report = workspace, build, report
        self._building = threading.Lock()
        self._seen = self._inputs()
        self._built = build()
        self._seen["mkdocs.yml"] = self._inputs()["mkdocs.yml"]  # a first build writes it
        report(self._built)

    def folder(self) -> Path:
        """Up to date. If a build fails, the last site stands until the next change."""
        with self._building:
            if (inputs := self._inputs()) != self._seen:
                self._seen = inputs
                try:
                    self._built = self._build()
                    self._report(self._built)
                except ScorecardError as error:
                    self._report(error)
            return self._built.path

    def _inputs(self) -> dict[str, str | None]:
        """The store is not opened: closing it would drop this process's locks on it."""
        names = [*_WATCHED, *map(str, (self._workspace / CUSTOM).absolute().rglob("*"))]
        return {name: stamp("", self._workspace / name) for name in names}


class _Server(ThreadingHTTPServer):
    site: LiveSite

    def server_bind(self) -> None:
        """HTTPServer would look its own name up in DNS."""
        TCPServer.server_bind(self)

    def service_actions(self) -> None:
        self.site.folder()

    def handle_error(self, request: object, client_address: object) -> None:
        """A browser that stops listening halfway is no error."""


class _Handler(SimpleHTTPRequestHandler):
    server: _Server

    def send_head(self) -> io.BytesIO | BinaryIO | None:
        # A page elsewhere could otherwise read transcripts by pointing its own name at us.
        host = self.headers.get("Host", _LOOPBACK).split(":")[0].lower()
        if host not in (_LOOPBACK, "localhost"):
            self.send_error(HTTPStatus.FORBIDDEN, "Open this site as localhost")
            return None
        self.directory = str(self.server.site.folder())
        file = Path(self.translate_path(self.path))
        if not any(map(os.path.isfile, (file, file / "index.html"))):  # it never raises
            page = Path(self.directory, "404.html").read_bytes()
            return self._answer(HTTPStatus.NOT_FOUND, "text/html; charset=utf-8", page)
        if file.is_file() and (
            wanted := re.match(r"bytes=(\d+)-(\d*)$", self.headers["Range"] or "")
        ):
            return self._part(file, int(wanted[1]), int(wanted[2]) + 1 if wanted[2] else None)
        del self.headers["If-Modified-Since"]  # whole seconds cannot tell two builds apart
        return super().send_head()

    def _part(self, file: Path, start: int, end: int | None) -> io.BytesIO:
        """Safari plays audio only from a server that sends parts of files."""
        whole, kind = file.read_bytes(), self.guess_type(file)
        if not (part := whole[start:end]):
            return self._answer(HTTPStatus.OK, kind, whole)
        extent = f"bytes {start}-{start + len(part) - 1}/{len(whole)}"
        return self._answer(HTTPStatus.PARTIAL_CONTENT, kind, part, extent)

    def _answer(self, status: HTTPStatus, kind: str, body: bytes, extent: str = "") -> io.BytesIO:
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(body)))
        if extent:
            self.send_header("Content-Range", extent)
        self.end_headers()
        return io.BytesIO(body)

    def end_headers(self) -> None:
        self.send_header("Cache-Control", "no-store")
        super().end_headers()

    def log_message(self, format: str, *args: object) -> None:
        """The terminal stays quiet."""


def serve(site: LiveSite, port: int, ready: Callable[[str], None]) -> None:
    """Until interrupted. Port 0 takes any free one; `ready` is given the address."""
    try:
        server = _Server((_LOOPBACK, port), _Handler)
    except (OSError, OverflowError) as error:
        cause = f"Port {port} cannot be used: {getattr(error, 'strerror', None) or error}"
        raise ScorecardError(cause, "Choose another with --port.") from None
    server.site = site
    with server, suppress(KeyboardInterrupt):
        ready(f"http://{_LOOPBACK}:{server.server_address[1]}/")
        server.serve_forever()
