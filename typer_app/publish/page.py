"""One page: a Jinja template rendered into a Markdown file that holds a single block of HTML."""

from __future__ import annotations

import json
import posixpath
import re
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from typer_app.publish import addresses, site_search
from typer_app.publish.html_text import plain, printable
from typer_app.publish.templating import rendered
from typer_app.spreadsheet import as_csv
from typer_app.store.query import QueryResult

if TYPE_CHECKING:
    from typer_app.publish.context import Source

OPENING = '<div class="sc">'
UNSEARCHED = re.compile("<sc-detail data-search-exclude>.*?</sc-detail>", re.DOTALL)


@dataclass
class Page:
    """What a template knows as `page`."""

    address: str
    title: str
    notice: str | None = None
    is_searched: bool = False
    keywords: list[str] = field(default_factory=list)  # more words by which search finds it
    files: dict[str, str] = field(default_factory=dict)  # by their paths in the site
    terms: set[str] = field(default_factory=set)  # those of the glossary that it uses

    def href(self, address: str, file: str = "index.html") -> str:
        """Link to an address by a relative path, which works from a folder and under a sub-path."""
        return posixpath.relpath(posixpath.join("/", address, file), f"/{self.address}")

    def download(self, result: QueryResult, suffix: str = "") -> str:
        """Publish rows as CSV and give the file's name.

        A row's own notice, else the page's, goes with it wherever the file is sent.
        """
        rows = [row | {"notice": row.get("notice", self.notice)} for row in result.rows]
        columns = list(result.fields)
        if "notice" not in columns and any(row["notice"] for row in rows):
            columns.append("notice")
        name = f"{result.name}-{addresses.slug(suffix)}.csv" if suffix else f"{result.name}.csv"
        cells = ([row[column] for column in columns] for row in rows)
        self.files[posixpath.join(self.address, name)] = as_csv(columns, cells)
        return name

    def explain(self, term: str) -> str:
        """Add a term's definition to the page, and give its id there."""
        self.terms.add(term)
        return f"term-{term}"

    def render(self, source: Source, template: str, **values: object) -> dict[str, str]:
        """Give the page and its downloads, by their paths in the site."""
        title = printable(plain(self.title, source.locale))
        front = [f"title: {_as_yaml(title)}", "hide: [navigation, toc, tags]"]
        if self.is_searched:
            front.append(f"search: {{boost: {site_search.boost(self.address, source.boosts)}}}")
            keywords = [plain(keyword, source.locale) for keyword in self.keywords]
            if keywords := keywords + site_search.plain_spellings(title):
                front.append(f"tags: {json.dumps(keywords, ensure_ascii=False)}")
        else:
            front.append("search: {exclude: true}")
        body = rendered(source.templates, template, page=self, site=source, **values)
        body = UNSEARCHED.sub(_hide_headings, body)
        text = "\n".join(["---", *front, "---", OPENING, body, "</div>", ""])
        return self.files | {posixpath.join(self.address, "index.md"): text}


def _as_yaml(title: str) -> str:
    """Quote a title. The theme writes it unescaped, so rarer marks become character references."""
    escaped = re.sub(
        r"[^\w .,:+’،\u00a0\u202f\u200e\u200f()-]", lambda mark: f"&#{ord(mark[0])};", title
    )
    return json.dumps(escaped, ensure_ascii=False)


def _hide_headings(detail: re.Match[str]) -> str:
    """Keep headings from search, which lists any with an id, even inside a block that it skips."""
    return re.sub(r"<(h\d) id=", r"<\1 data-search-exclude id=", detail[0])
