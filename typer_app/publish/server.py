"""Serve a site to this machine only, and build it again when what it is made from changes."""

import io
import logging
import os
import re
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from http import HTTPStatus
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from socketserver import TCPServer
from typing import BinaryIO

from typer_app.errors import ScorecardError
from typer_app.locales import USERS_FOLDER
from typer_app.publish import CUSTOM, Built

_LOOPBACK = "127.0.0.1"
_WATCHED = ("scorecard.toml", "mkdocs.yml", "data/results.duckdb", "data/results.duckdb.wal")
_FIRST_PAUSE, _LONGEST_PAUSE = 1.0, 30.0  # seconds before a failed build is tried again
_UNAVAILABLE = b"""<!doctype html><html lang="en"><meta http-equiv="refresh" content="3">
<title>Not up to date</title><p>The site is not up to date, so it is not shown. The terminal in
which <code>scorecard serve</code> runs says why. This page will try again by itself.</p>"""

BuildListener = Callable[[Built | ScorecardError], None]


def log(outcome: Built | ScorecardError) -> None:
    """Log a build's notes or its error, for callers who give no listener of their own."""
    for line in outcome.notes if isinstance(outcome, Built) else [str(outcome)]:
        logging.getLogger("scorecard").warning(line)


class LiveSite:
    """A site that is up to date or not served at all: an old one may quote what is now private."""

    def __init__(self, workspace: Path, build: Callable[[], Built], report: BuildListener) -> None:
        self._workspace, self._build, self._report = workspace, build, report
        self._building = threading.Lock()
        self._seen = self._inputs()
        built = build()
        self._folder: Path | None = built.path
        self._seen["mkdocs.yml"] = self._inputs()["mkdocs.yml"]  # a first build writes it
        self._last_error = ""
        self._pause, self._retry_at = _FIRST_PAUSE, 0.0
        report(built)

    def folder(self) -> Path | None:
        """Return the site, built again if need be, or None if that fails."""
        with self._building:
            if not self._is_current():
                self._rebuild()
            # The settings may have changed again while it was building.
            return self._folder if self._inputs() == self._seen else None

    def keep_up(self) -> None:
        """Build between requests too, with longer and longer pauses while builds fail."""
        if time.monotonic() >= self._retry_at or self._inputs() != self._seen:
            self.folder()

    def _is_current(self) -> bool:
        if self._folder is None or self._inputs() != self._seen:
            return False
        return (self._folder / "index.html").is_file()  # `forget` deletes the pages

    def _rebuild(self) -> None:
        self._seen, self._folder = self._inputs(), None
        try:
            built = self._build()
        except ScorecardError as error:
            self._retry_at = time.monotonic() + self._pause
            self._pause = min(2 * self._pause, _LONGEST_PAUSE)
            if str(error) != self._last_error:
                self._last_error = str(error)
                self._report(error)
        else:
            self._folder, self._last_error, self._pause = built.path, "", _FIRST_PAUSE
            self._report(built)

    def _inputs(self) -> dict[str, tuple[int, int] | None]:
        """Stamp the watched files. The store is not opened: closing it would drop our locks."""
        folders = [(self._workspace / name).absolute() for name in (CUSTOM, USERS_FOLDER)]
        names = [*_WATCHED, *(str(file) for folder in folders for file in folder.rglob("*"))]
        return {name: _stamp(self._workspace / name) for name in names}


def _stamp(file: Path) -> tuple[int, int] | None:
    """Give a file's size and time, which change when anything writes to it."""
    try:
        status = file.stat()
    except FileNotFoundError:
        return None
    return status.st_size, status.st_mtime_ns


class _Server(ThreadingHTTPServer):
    site: LiveSite

    def server_bind(self) -> None:
        """Bind as a plain server does, since HTTPServer would look its own name up in DNS."""
        TCPServer.server_bind(self)

    def service_actions(self) -> None:
        self.site.keep_up()

    def handle_error(self, request: object, client_address: object) -> None:
        """Ignore the error of a browser that stops listening halfway."""


class _Handler(SimpleHTTPRequestHandler):
    server: _Server

    def send_head(self) -> io.BytesIO | BinaryIO | None:
        # A page elsewhere could otherwise read transcripts by pointing its own name at us.
        host = self.headers.get("Host", _LOOPBACK).split(":")[0].lower()
        if host not in (_LOOPBACK, "localhost"):
            self.send_error(HTTPStatus.FORBIDDEN, "Open this site as localhost")
            return None
        if (folder := self.server.site.folder()) is None:
            return self._answer(HTTPStatus.SERVICE_UNAVAILABLE, "text/html", _UNAVAILABLE)
        self.directory = str(folder)
        file = Path(self.translate_path(self.path))
        if not any(map(os.path.isfile, (file, file / "index.html"))):  # it never raises
            edition = "".join(file.relative_to(folder).parts[:1])
            pages = (folder / edition / "404.html", folder / "404.html")
            page = next(filter(os.path.isfile, pages)).read_bytes()
            return self._answer(HTTPStatus.NOT_FOUND, "text/html; charset=utf-8", page)
        if file.is_file() and (
            wanted := re.match(r"bytes=(\d+)-(\d*)$", self.headers["Range"] or "")
        ):
            return self._part(file, int(wanted[1]), int(wanted[2]) + 1 if wanted[2] else None)
        del self.headers["If-Modified-Since"]  # whole seconds cannot tell two builds apart
        return super().send_head()

    def _part(self, file: Path, start: int, end: int | None) -> io.BytesIO:
        """Send part of a file. Safari plays audio only from a server that can."""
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
        """Keep requests out of the terminal."""


def serve(site: LiveSite, port: int, ready: Callable[[str], None]) -> None:
    """Serve until interrupted. Port 0 takes any free one; `ready` is given the address."""
    try:
        server = _Server((_LOOPBACK, port), _Handler)
    except (OSError, OverflowError) as error:
        cause = f"Port {port} cannot be used: {getattr(error, 'strerror', None) or error}"
        raise ScorecardError(cause, "Choose another with --port.") from None
    server.site = site
    with server, suppress(KeyboardInterrupt):
        ready(f"http://{_LOOPBACK}:{server.server_address[1]}/")
        server.serve_forever()
