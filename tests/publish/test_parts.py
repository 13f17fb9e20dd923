"""Addresses, downloads, passages and charts, each alone."""

import csv
import io
import re
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from typer_app.messages import ENGLISH
from typer_app.publish import addresses, charts
from typer_app.publish.charts import PlottedRate
from typer_app.spreadsheet import as_csv, as_typed

ALIKE = [
    "a b",
    "a-b",
    "a_b",
    "A-b",
    "a/b",
    "a--b",
    "..",
    ".",
    "nul",
    "index.html",
    "é",
    "e",
    "ߒ",
    "ع",
]
ALIKE += [
    "ary+fr",
    "ary_and_fr",
    "ary-fr",
    "bm-Nkoo",
    "bm-nkoo",
    "bm_nkoo",
    "pt-BR",
    "pt+br",
    "a" * 200,
]


@given(st.lists(st.text(min_size=1)))
def test_different_names_never_share_an_address(names):
    names = {*names, *ALIKE, *map(addresses.slug, ALIKE)}
    for found in (
        {addresses.slug(n) for n in names},
        {addresses.of_language("", n)[1:] for n in names},
    ):
        assert len(found) == len(names)
        assert all(re.fullmatch(r"[a-z0-9][a-z0-9._-]{0,63}", name) for name in found)


def test_published_addresses_stay_as_they_are():
    # The digest is the start of `printf 'Atlas Pro' | sha256sum`.
    assert addresses.of_version("Atlas Pro", "3.0") == "systems/atlas-pro--7aeb1d75bf/3.0"
    assert addresses.of_language("card", "ary+fr") == "card/ary_and_fr"


@pytest.mark.parametrize("text", ["=1+1", "+1", "-x", "@SUM(A1)", "\t=1", " =1", "a;=1", 'a;"=1'])
def test_a_spreadsheet_finds_no_formula_in_a_download(text):
    written = as_csv(["text", "rate"], [[text, -0.5]])
    assert as_typed(list(csv.reader(io.StringIO(written)))[1][0]) == text
    for delimiter in ",;":
        _, cells = csv.reader(io.StringIO(written), delimiter=delimiter)
        assert not any(re.match(r"\s*[=+@-]", cell) for cell in cells if cell != "-0.5")
    assert written.endswith(",-0.5\r\n")


@pytest.mark.parametrize(
    "odd", [PlottedRate("wide", 0.12, 0.01, 900), PlottedRate("runaway", 40, 9, 99)]
)
def test_one_odd_estimate_does_not_flatten_a_chart(odd):
    usual = [
        PlottedRate("a", 0.1, 0.08, 0.12),
        PlottedRate("b", 0.2, 0.15, 0.25),
        PlottedRate("c", 0.1),
    ]
    assert 0.25 <= charts.reach([*usual, odd]) < 0.6


def test_an_axis_passes_100_percent_when_the_rates_do():
    assert charts.reach([PlottedRate("a", 1.4), PlottedRate("b", 1.1)]) >= 1.4


def test_a_chart_draws_to_scale_with_tips_and_a_text_alternative():
    label = 'constructor <b>"\x00\uffff'
    rows = [PlottedRate(label, 0.1), PlottedRate("fr", 0.3, 0.2, 0.4)]
    svg = ElementTree.fromstring(charts.intervals("Rates", rows, ENGLISH))
    assert "fr: 30.0% (20.0–40.0%)" in svg.get("aria-label")
    points = {
        mark.findtext("{*}title"): float(re.match(r"translate\(([\d.]+)", mark.get("transform"))[1])
        for mark in svg.findall(".//{*}path[{*}title]")
    }
    assert list(points) == ['constructor <b>"\ufffd\ufffd: 10.0%', "fr: 30.0% (20.0–40.0%)"]
    near, far = points.values()
    assert far == pytest.approx(3 * near, abs=0.1)
