"""The publisher's own Markdown about a version, from files named system@version.md."""

import html
import posixpath
import re
from collections.abc import Iterator, Mapping
from difflib import get_close_matches
from functools import partial
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit, urlunsplit

import markdown
from markupsafe import Markup

from typer_app.errors import ScorecardError
from typer_app.publish.draft import Draft, files_in

_ATTACHMENTS = "assets/notes"
_TOP_LEVEL = ("systems", "test-sets", "archive", "guide", "feed.xml", "assets")
_LINK = re.compile(r"""(<[a-z][^<>]*?\s(href|src)=)(["'])(.*?)\3""", re.IGNORECASE)


class Notes:
    """Converts the notes to HTML, and publishes the files that they show or link to."""

    def __init__(self, custom: Path, pages: Mapping[str, str]) -> None:
        """Read the notes. `pages` gives the address of each system@version."""
        self._folder, self._pages = custom / "notes", pages
        self._beside = dict(files_in(self._folder))
        self._custom_files = dict(files_in(custom / "files"))
        self._attached: set[str] = set()
        self._links: list[tuple[str, str, str]] = []  # the note, the link, its path in the site
        self._remote: list[tuple[str, str]] = []
        self.html = {run: self._converted(run) for run in pages if f"{run}.md" in self._beside}

    def attach(self, draft: Draft) -> None:
        """Publish the files beside the notes, but only those that a note shows or links to."""
        for name in self._attached:
            draft.copy(f"{_ATTACHMENTS}/{name}", self._beside[name])

    def warnings(self, draft: Draft) -> Iterator[str]:
        """Warn of misnamed notes, broken links and files that come from another host."""
        for name, file in self._beside.items():
            if name not in self._attached and name not in (f"{run}.md" for run in self.html):
                nearest = get_close_matches(name, [f"{run}.md" for run in self._pages], 1)
                yield (
                    f"{file} was left out: it is not named system@version.md after a stored "
                    "version, and no note links to it."
                ) + "".join(f" Did you mean {similar}?" for similar in nearest)
        for run, link, path in self._links:
            if not {path, re.sub(r"\.html$", ".md", path)} & draft.files:
                yield (
                    f"The note {run}.md links to {link}, which is not on the site. "
                    "Put the file beside the note or in site-custom/files/."
                )
        for run, host in self._remote:
            yield f"The note {run}.md makes its page contact {host}. Put the file beside the note."

    def _converted(self, run: str) -> Markup:
        file = self._beside[f"{run}.md"]
        try:
            text = file.read_text("utf-8-sig")
        except UnicodeDecodeError:
            raise ScorecardError("it is not UTF-8", "Save it as UTF-8.", path=file) from None
        converted = markdown.markdown(text, extensions=["tables", "fenced_code"])
        return Markup(_LINK.sub(partial(self._relinked, run), converted).replace("\n", "&#10;"))

    def _relinked(self, run: str, match: re.Match[str]) -> str:
        link = html.unescape(match[4])
        try:
            address = urlsplit(link)
        except ValueError:
            return match[0]
        if address.netloc and match[2].lower() == "src":
            self._remote.append((run, address.netloc))
        if address.scheme or address.netloc or not address.path:
            return match[0]
        path = self._site_path(run, unquote(address.path))
        self._links.append((run, link, path))
        relative = posixpath.relpath(f"/{path}", f"/{self._pages[run]}")
        return f'{match[1]}"{html.escape(urlunsplit(address._replace(path=quote(relative))))}"'

    def _site_path(self, run: str, link: str) -> str:
        """Resolve a link from the note's file, the site's root or the note's page."""
        from_note = posixpath.normpath(posixpath.join(posixpath.dirname(run), link))
        from_root = posixpath.normpath(from_note.removeprefix("../files/")).lstrip("/")
        if from_note.removesuffix(".md") in self._pages:
            return f"{self._pages[from_note.removesuffix('.md')]}/index.html"
        if from_note in self._beside:
            self._attached.add(from_note)
            path = f"{_ATTACHMENTS}/{from_note}"
        elif link[0] == "/" or from_root in self._custom_files or from_root.startswith(_TOP_LEVEL):
            path = from_root
        else:
            path = posixpath.normpath(f"{self._pages[run]}/{link}")
        if link.endswith("/") or not (posixpath.splitext(path)[1][1:2].isalpha()):
            return posixpath.normpath(posixpath.join(path, "index.html"))
        return re.sub(r"\.md$", ".html", path)
