"""The search box finds names as people type them, and the newest version first."""

import re

import pytest
from playwright.sync_api import expect

from typer_app.publish.site_search import plain_spellings


@pytest.mark.parametrize(
    ("title", "spellings"),
    [
        ("Bambara (N'Ko): atlas 3.0", ["NKo"]),
        ("N’Ko", ["NKo", "N'Ko"]),
        ("Norwegian Bokmål", ["Bokmal"]),
        ("French 한국어 <b>", []),
    ],
)
def test_a_name_is_also_spelled_without_its_marks(title, spellings):
    assert plain_spellings(title) == spellings


@pytest.mark.slow
def test_the_first_result_is_the_page_that_was_meant(visit, site):
    page = visit(site)
    field = page.get_by_role("textbox", name="Search")
    first = page.locator(".md-search-result__link").first
    for typed, address in (
        ("atlas@1.0", r"atlas/1\.0/index"),
        ("atlas", r"atlas/2\.0/index"),
        ("Nko", r"atlas/2\.0/2026-02-01_calls/nqo/"),
        ("speed", r"site/index"),
        ("Darija boreal", r"boreal/7/2026-02-02_calls/ary_and_fr/"),
    ):
        field.clear()
        field.press_sequentially(typed)
        expect(first).to_have_attribute("href", re.compile(address))
