"""The Atom feed. An entry's id does not depend on where the site is, so the site can move."""

import datetime
import uuid
from collections.abc import Mapping
from pathlib import Path
from xml.etree import ElementTree

from typer_app.publish import addresses, listing
from typer_app.publish.context import CachedPages, Source
from typer_app.publish.templating import rendered
from typer_app.verdicts.overtaken import current, measurement

FILE = "feed.xml"
_MOST_ENTRIES = 50


def published_ids(site: Path) -> dict[str, str]:
    """Read the ids of the site's last feed: each entry's by its address, and the feed's own."""
    try:
        feed = ElementTree.parse(site / FILE).getroot()
    except (OSError, ElementTree.ParseError):
        return {}
    base = _link(feed, "{*}link[@rel='self']").removesuffix(FILE)
    elements = {
        _link(entry, "{*}link").removeprefix(base).removesuffix("/index.html"): entry
        for entry in feed.iterfind("{*}entry")
    }
    elements[f"{FILE}#{feed.findtext('{*}title')}"] = feed
    return {name: urn for name, element in elements.items() if (urn := element.findtext("{*}id"))}


def _link(parent: ElementTree.Element, path: str) -> str:
    link = parent.find(path)
    return "" if link is None else link.get("href", "")


def part(
    source: Source, name: str, url: str | None, today: datetime.date, published: Mapping[str, str]
) -> CachedPages:
    """List each run once, on its newest revision. An entry keeps its published id."""
    tables = listing.lists(source, current(source.scorings), source.spot_checks)
    # A run keeps the id of its first revision, so that a reader replaces the entry that it has.
    firsts = {
        measurement(scoring): addresses.of_run(scoring)
        for scoring in sorted(source.scorings, key=lambda scoring: -scoring.revision)
    }
    first_addresses = {
        source.places[scoring.scoring_id]: firsts[measurement(scoring)]
        for scoring in source.scorings
    }
    kept = {first_addresses.get(address, address): urn for address, urn in published.items()}

    def urn(address: str) -> str:
        first = first_addresses.get(address, address)
        return kept.get(first) or uuid.uuid5(uuid.NAMESPACE_URL, first).urn

    entries = [row for table in tables.values() for row in table.rows]
    entries.sort(key=lambda row: row["date"], reverse=True)
    feed = rendered(
        source.templates,
        FILE,
        entries=entries[:_MOST_ENTRIES],
        site_name=name,
        base=url.rstrip("/") + "/" if url else "",
        updated=entries[0]["date"] if entries else today,
        urn=urn,
    )
    return CachedPages({FILE: feed})
