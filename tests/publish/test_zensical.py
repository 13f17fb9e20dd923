"""One setting moves the site to Zensical."""

import pytest
from publish.site_support import files_of, text_of, words_in

from typer_app.publish import discard_generated

pytestmark = pytest.mark.slow


def test_the_site_is_whole_and_can_still_be_discarded(small):
    own_files = small.folder / "site-custom/files"
    own_files.mkdir(parents=True)
    (own_files / ".htaccess").write_text("Require valid-user")
    site = small.build().path
    before = files_of(site)
    pages = [name.removesuffix("index.html") for name in before if name.endswith("index.html")]
    texts = {address: text_of(site, address) for address in pages}
    with (small.folder / "scorecard.toml").open("a") as settings:
        settings.write('builder = "zensical"\n')

    after = files_of(small.build().path)
    assert "search.json" in after
    for address, text in texts.items():
        assert text in text_of(site, address)
    ours = (".csv", "passages.js", "badge.svg", "feed.xml", "site.js", "site.css", ".htaccess")
    assert all(after[name] == before[name] for name in before if name.endswith(ours))
    assert after["404.html"].strip() == before["404.html"].strip()
    assert words_in(site, ["zorblat"])
    discard_generated(small.folder)
    assert not words_in(site, ["zorblat"]) | words_in(small.folder / ".scorecard", ["zorblat"])
    assert not (site / "search.json").exists()
