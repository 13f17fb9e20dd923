"""A scorecard's fold on the change, and its length on paper."""

import csv
import io

import pytest
from publish.site_support import VERSION
from pypdf import PdfReader

pytestmark = pytest.mark.slow


def test_a_language_s_cause_opens_that_language_s_waterfall(visit, site):
    page = visit(site, VERSION)
    link = page.locator("section:has(#changed) a[href^='#why']")
    promise = link.inner_text()
    link.click()
    waterfall = page.locator(":target")
    assert waterfall.locator("figcaption b").inner_text() == promise
    assert waterfall.locator("svg").is_visible()

    def rows(file):
        return list(csv.DictReader(io.StringIO(file.read_text("utf-8-sig"))))

    (file,) = (site / VERSION).glob("cause-changes-*.csv")
    (worse,) = (row for row in rows(site / VERSION / "change.csv") if row["verdict"] == "worse")
    parts = [float(row["difference"]) for row in rows(file)]
    assert sum(parts) == pytest.approx(float(worse["difference"]), abs=1e-5)


def test_a_scorecard_prints_on_four_pages_with_its_method(visit, site):
    sheets = PdfReader(io.BytesIO(visit(site, VERSION).pdf(format="A4"))).pages
    assert len(sheets) <= 4
    assert any("How it was scored" in sheet.extract_text() for sheet in sheets)
