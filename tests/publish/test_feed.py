"""The feed's ids stay the same when the site moves."""

import uuid
from xml.etree import ElementTree

import pytest
from publish.site_support import ingest, utterances

pytestmark = pytest.mark.slow


def ids_at(workspace, url):
    config = workspace.folder / "mkdocs.yml"
    lines = [line for line in config.read_text().splitlines() if not line.startswith("site_url")]
    config.write_text("\n".join([*lines, f"site_url: {url}"]))
    return ids_in(workspace.build().path)


def ids_in(site):
    return [element.text for element in ElementTree.parse(site / "feed.xml").iterfind(".//{*}id")]


def test_a_fresh_build_at_another_address_gives_the_same_ids(small_built):
    site = small_built.folder / "site"
    before = ids_in(site)
    (site / "feed.xml").unlink()
    assert ids_at(small_built, "https://example.org/asr/") == before
    assert len(set(before)) == 2


def test_ids_that_were_made_from_the_sites_address_are_kept(small_built):
    old, run = "https://example.org/old/", "systems/atlas/1.0/2026-01-01_calls"
    title = "Speech recognition scorecards"
    published = [
        uuid.uuid5(uuid.NAMESPACE_URL, old + name).urn for name in (f"feed.xml#{title}", run)
    ]
    (small_built.folder / "site/feed.xml").write_text(
        f'<feed xmlns="http://www.w3.org/2005/Atom"><id>{published[0]}</id><title>{title}</title>'
        f'<link rel="self" href="{old}feed.xml"/><link href="{old}index.html"/>'
        f'<entry><id>{published[1]}</id><link href="{old}{run}/index.html"/></entry></feed>'
    )
    ingest(small_built, utterances(1).head(12), "2.0", "2026-02-01")
    of_feed, new, of_run = ids_at(small_built, "https://example.com/new/")
    assert [of_feed, of_run] == published
    assert new not in published
