"""What differs most between browsers: writing direction and printing."""

import io
import json

import pytest
from publish.browser_support import FROM_THE_LEFT, LEFT_EDGES
from publish.site_support import CARD, VERSION
from pypdf import PdfReader

pytestmark = pytest.mark.slow


def test_darija_runs_right_to_left_with_its_french_left_to_right(firefox, site):
    firefox.open(site / CARD / "ary_and_fr/index.html")
    lines = firefox.evaluate(
        f"""[...document.querySelectorAll(".sc-found td .sc-line")].map(line => {{
            line.style.whiteSpace = "nowrap";
            return ({LEFT_EDGES})(line, {json.dumps(FROM_THE_LEFT)});
        }})"""
    )
    assert len(lines) > 10
    assert all(edges == sorted(set(edges)) for edges in lines)


def test_on_paper_the_folds_are_open_and_the_controls_are_gone(firefox, site):
    firefox.open(site / VERSION / "index.html")
    assert not firefox.evaluate('document.querySelector("#gate td").checkVisibility()')
    sheets = PdfReader(io.BytesIO(firefox.printed())).pages
    text = "".join("".join(sheet.extract_text() for sheet in sheets).split())
    assert "Largestregression" in text
    assert "DownloadCSV" not in text
