"""A chart that a reader saves must stand alone."""

from xml.etree import ElementTree

import pytest
from publish.site_support import CARD, NOTICE


@pytest.mark.slow
def test_a_saved_chart_has_its_title_figures_colours_and_notice(visit, site):
    figure = visit(site, CARD).locator("figure.sc-plot:visible").first
    with figure.page.expect_download() as started:
        figure.locator("button.sc-save").click()
    saved = started.value.path().read_text("utf-8")
    texts = [text.text for text in ElementTree.fromstring(saved).findall(".//{*}text")]
    on_page = figure.locator("figcaption b, svg text").all_text_contents()
    assert {*on_page, NOTICE} <= set(texts)
    assert "var(" not in saved
