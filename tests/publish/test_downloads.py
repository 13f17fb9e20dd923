"""A table's download holds the figures that the table shows."""

import csv
import io
import re
from contextlib import suppress

import pytest

TABLE = re.compile(r'<tbody>(.*?)</tbody>.*?<a href="([^"]+\.csv)" download>', re.S)
FIGURE = re.compile(r'<td class="n(?: main)?" data-v="([^"]+)"')


def figures_in(file):
    figures = set()
    for row in csv.reader(io.StringIO(file.read_text("utf-8-sig"))):
        for cell in row:
            with suppress(ValueError):
                figures.add(float(cell))
    return figures


def incomplete_downloads(site):
    """Name the downloads that lack a figure of their table. A page rounds to six places."""
    checked, incomplete = set(), set()
    for page in site.rglob("index.html"):
        for table, name in TABLE.findall(page.read_text("utf-8")):
            saved = figures_in(page.parent / name)
            for shown in map(float, set(FIGURE.findall(table))):
                checked.add(name)
                if not any(abs(shown - figure) < 1e-6 for figure in saved):
                    incomplete.add(name)
    assert {"languages.csv", "causes.csv", "scorecards.csv"} <= checked
    return incomplete


@pytest.mark.slow
def test_every_figure_of_a_table_is_in_its_download(site, call):
    assert incomplete_downloads(site) | incomplete_downloads(call[1].path) == set()
