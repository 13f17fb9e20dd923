"""The site in several locales, one of them a pseudo-locale that shows up any English left."""

import html
import io
import json
import re
import shutil

import pytest
from babel.messages.pofile import write_po
from publish.site_support import CARD, NOTICE, VERSION, files_of, source_of, tags_of, words_in

from typer_app import Workspace
from typer_app.errors import ScorecardError
from typer_app.locales import update
from typer_app.locales.po_files import forms_of
from typer_app.publish import discard_generated
from typer_app.store.connection import Store

pytestmark = pytest.mark.slow

# Names of metrics, formats and tools, which are the same in every language.
CODES = "wer cer mer per svg csv sql atom nfc"
# The tags that the normalizer removes, and the user's words that no column below holds.
LITERALS = "affirmative applause background noise glanvyr landline mobile example org dostrek"
# The columns of the store that hold what the user wrote.
THEIRS = {"system", "version", "name", "normalizer", "transcriber", "aligner", "attributes"}
THEIRS |= {"element_type"}
THEIRS |= {"utterance_id", "speaker", "recording", "reference", "hypothesis", "text", "language"}
QUOTED = ["zorblat", "spkid00", "clipid03"]


def in_greek_letters(english):
    """Respell each Latin letter, and leave the placeholders' names alone."""

    def respell(match):
        return match[0] if len(match[0]) > 1 else chr(0x3B1 + ord(match[0].lower()) % 17)

    return re.sub(r"\{\w+|[A-Za-z]", respell, english)


def with_locales(folder, *tags):
    settings = folder / "scorecard.toml"
    text = re.sub("locales = .*\n", "", settings.read_text())
    settings.write_text(text.replace("[site]\n", f"[site]\nlocales = {json.dumps(tags)}\n"))
    return Workspace(folder)


@pytest.fixture(scope="module")
def pseudo_locale():
    """A whole .po file, as a user would supply one."""
    catalog, written = update.extracted(), io.BytesIO()
    catalog.locale = "el"
    for entry in catalog:
        if entry.id:
            forms = tuple(map(in_greek_letters, forms_of(entry.id)))
            entry.string = forms if entry.pluralizable else forms[0]
    write_po(written, catalog)
    return written.getvalue()


def translated_copy(source, folder, pseudo_locale, *tags):
    shutil.copytree(source.folder, folder, dirs_exist_ok=True)
    (folder / "locales").mkdir()
    (folder / "locales/el.po").write_bytes(pseudo_locale)
    return with_locales(folder, *tags)


@pytest.fixture(scope="module")
def several(built, pseudo_locale, tmp_path_factory):
    """English was built and cached before, and is now the second locale."""
    folder = tmp_path_factory.mktemp("several")
    workspace = translated_copy(built[0], folder, pseudo_locale, "el", "en", "ar")
    return workspace, workspace.build().path


def latin_words(text):
    return set(re.findall(r"[a-z]{2,}", text.lower()))


def stored_words(workspace):
    """Give every word of the user's own: names, labels and transcripts."""
    with workspace._database.reading() as store:
        tables = store.values("select table_name from duckdb_tables() where schema_name = 'base'")
        rows = [row for table in tables for row in store.rows(f"from base.{table}")]
    return latin_words(" ".join(str(row[name]) for row in rows for name in row.keys() & THEIRS))


def readers_words(source):
    """Give what a reader sees or hears of a page, a feed or a badge, and what its scripts say."""
    scripts = [
        value for _, attributes in tags_of(source) if (value := attributes.get("data-words"))
    ]
    said = re.findall(r':\s*"([^"]*)"', " ".join(scripts))
    unread = r"<(pre|code|script|style|id|updated)\b.*?</\1>|<a [^>]*hreflang=.*?</a>"
    source = re.sub(unread, "", source, flags=re.DOTALL).replace(NOTICE, "")
    said += re.findall(
        r' (?:title|alt|aria-label|data-label|data-before|placeholder)="([^"]*)"', source
    )
    for text in map(html.unescape, [*said, *re.split(r"<[^>]*>", source)]):
        yield re.sub(r"\{\w+\}|scorecard \w+ .*|--[\w-]+|\w*\d\w*", "", text).strip()


def english_left(workspace, sources):
    allowed = stored_words(workspace) | latin_words(f"{CODES} {LITERALS}")
    assert {"the", "error", "rate", "words", "language", "better"}.isdisjoint(allowed)
    texts = {text for source in sources for text in readers_words(source)}
    return sorted(text for text in texts if latin_words(text) - allowed)


def pages_of(site):
    return {
        name: content.decode()
        for name, content in files_of(site).items()
        if re.search(r"(\.html|feed\.xml|badge\.svg)$", name) and name[:3] not in ("en/", "ar/")
    }


def test_no_kind_of_page_keeps_any_english(several):
    workspace, site = several
    pages = pages_of(site)
    kinds = {"404.html", "feed.xml", "systems/atlas/badge.svg", f"{VERSION}/brief.html"}
    assert kinds < pages.keys()
    assert english_left(workspace, pages.values()) == []
    assert len(english_left(workspace, [source_of(site / "en", CARD)])) > 100


def test_a_calls_pages_keep_no_english(call, pseudo_locale, tmp_path):
    workspace = translated_copy(call[0], tmp_path, pseudo_locale, "el")
    pages = pages_of(workspace.build().path)
    assert any("/call_" in name for name in pages)
    assert english_left(workspace, pages.values()) == []


def test_no_kind_of_brief_keeps_any_english(several):
    workspace, _ = several
    briefs = [
        workspace.brief(test_set="calls"),
        workspace.brief("boreal@7"),
        workspace.brief("atlas@2.0", language_mode="forced"),
        workspace.brief(["atlas@1.0", "boreal@7"]),
        workspace.brief("atlas@2.0", spot_check=True),
    ]
    assert english_left(workspace, [brief.html for brief in briefs]) == []


def test_each_page_links_to_its_twins_and_says_who_translated_it(several):
    _, site = several
    for address in (name.removesuffix("index.html") for name in pages_of(site) if "index." in name):
        twins = {"el": site / address, "en": site / "en" / address, "ar": site / "ar" / address}
        for tag, folder in twins.items():
            source = source_of(folder, "")
            links = dict(re.findall(r'<a href="([^"]*)" hreflang="(\w+)"', source))
            assert {other: (folder / link).resolve() for link, other in links.items()} == {
                other: place / "index.html" for other, place in twins.items() if other != tag
            }
            assert f'<html lang="{tag}"' in source
            assert ('<body dir="rtl"' in source) == ("sc-translated" in source) == (tag == "ar")


def test_downloads_and_sql_are_the_same_in_every_locale(several, site):
    def unworded(folder):
        files = {
            name: text for name, text in files_of(folder).items() if name[:3] not in ("en/", "ar/")
        }
        sql = {
            name: re.findall(rb"<pre>.*?</pre>", text, re.DOTALL) for name, text in files.items()
        }
        return {name: text for name, text in files.items() if name.endswith(".csv")} | {
            name: queries for name, queries in sql.items() if queries
        }

    assert len(unworded(site)) > 50
    assert unworded(several[1]) == unworded(several[1] / "ar") == unworded(site)


LEFT_EDGES = """([selector, letters]) => {
    const texts = document.createTreeWalker(document.querySelector(selector), NodeFilter.SHOW_TEXT);
    const nodes = [], range = new Range();
    while (texts.nextNode()) nodes.push(texts.currentNode);
    return letters.map((letter) => {
        const node = nodes.find((text) => text.data.includes(letter));
        range.setStart(node, node.data.indexOf(letter));
        range.setEnd(node, node.data.indexOf(letter) + 1);
        return range.getBoundingClientRect().left;
    });
}"""


def test_arabic_runs_from_the_right_and_names_and_figures_keep_their_order(several, visit):
    page = visit(several[1], f"ar/{VERSION}", width=390)
    for selector, letters in [(".sc h1", "a2"), (".sc-lead", "a2"), (".sc-figure b", ".%")]:
        first, second = page.evaluate(LEFT_EDGES, [selector, list(letters)])
        assert first < second, selector
    ticks = page.locator(".sc-chart").first.locator("text", has_text="%")
    assert ticks.nth(0).bounding_box()["x"] > ticks.nth(1).bounding_box()["x"]
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


@pytest.mark.parametrize("typed", ["boreal", "الفرنسية"])
def test_search_finds_names_and_arabic_words(several, visit, typed):
    page = visit(several[1], "ar")
    page.locator(".md-search__input").fill(typed)
    page.keyboard.press("End")
    page.locator(".md-search-result__item h1", has_text=typed).first.wait_for()


def test_a_further_locale_asks_the_store_nothing_more(small, monkeypatch):
    asked, rows = [], Store.rows
    monkeypatch.setattr(Store, "rows", lambda *given: asked.append(given[1]) or rows(*given))
    small.build()
    for_one = len(asked)
    asked.clear()
    with_locales(small.folder, "en", "fr").build()
    assert 10 < len(asked) <= for_one


def test_forgetting_leaves_no_quote_in_any_locale(several, tmp_path):
    folder = shutil.copytree(several[0].folder, tmp_path / "copy")
    assert words_in(folder / "site/ar", QUOTED) == set(QUOTED)
    discard_generated(folder)
    assert words_in(folder / "site", QUOTED) == words_in(folder / ".scorecard", QUOTED) == set()
    assert not list(folder.glob("site/**/brief.html"))


def test_a_locale_that_is_dropped_leaves_nothing_behind(small):
    with_locales(small.folder, "en", "fr").build()
    assert (small.folder / ".scorecard/docs/fr/index.html").is_file()  # for plain mkdocs
    with_locales(small.folder, "en").build(transcripts="none")
    assert words_in(small.folder / "site", QUOTED) == set()
    assert words_in(small.folder / ".scorecard", QUOTED) == set()


def test_a_users_folder_is_not_overwritten_by_a_locales(small):
    (small.folder / "site-custom/files/fr").mkdir(parents=True)
    with pytest.raises(ScorecardError, match="need this name"):
        with_locales(small.folder, "en", "fr").build()
