"""Names, places and quantities in Darija: the spot check and a full run must agree."""

import polars as pl
import pytest
from elements.element_support import NORMALIZERS, found, judged, outcomes

from typer_app.measures.elements.spot_check import check_spots


def spot(element, transcript, language="ary"):
    row = {"call": "a", "element_type": "x", "text": element, "variants": [], "overrule": None}
    sheet = pl.DataFrame([row | {"hypothesis": transcript, "language": language}])
    return check_spots(sheet, NORMALIZERS["fair"]).row(0, named=True)


@pytest.mark.parametrize(
    ("element", "written", "is_intact"),
    [
        ("Khadija El Alaoui", "خديجة العلوي", True),
        ("خديجة العلوي", "khadija el alaoui", True),
        ("خديجة العلوي", "لخديجه العلوي", True),
        ("خديجة العلوي", "khadija el alami", False),
        ("كازا", "فكازا", True),
        ("كازا", "lcasa", True),
        ("Casa", "وفكازا", True),
        ("Casa", "f'casa", True),
        ("الدار البيضاء", "للدار البيضاء", True),
        ("الرباط", "f rbat", True),
        ("فاس", "fas", True),
        ("فاس", "ناس", False),
        ("آسفي", "safi", False),
        ("برشيد", "رشيد", False),
        ("Orange فاس", "فأورونج fas", True),
        ("2", "جوج", True),
        ("2", "jouj", True),
        ("3", "ربعة", False),
        ("3", "b3", False),
        ("300", "ب300", True),
        ("3 كراطن", "tlata kraten", True),
        ("3 كراطن", "rb3a kraten", False),
        ("25 درهم", "b khmsa o 3chrin drhem", True),
        ("300 درهم", "بتلت مية درهم", True),
        ("20", "خمسة وعشرين", False),
    ],
)
def test_an_element_is_judged_alike_in_a_spot_check_and_a_full_run(element, written, is_intact):
    transcript = f"قلت ليك {written} عافاك"
    assert spot(element, transcript)["matched"] == is_intact
    outcome = outcomes(f"قلت ليك [{element}](x) عافاك", transcript, "ary", normalizer="fair")
    assert outcome == ("intact" if is_intact else "lost")


def test_a_listed_term_is_found_in_either_script_and_behind_a_preposition():
    options = {"normalizer": "fair", "terms": {"place": ["كازا", "Sidi Maarouf"]}}
    assert found("mn casa لسيدي معروف", "ary", **options) == ["place:كازا", "place:Sidi Maarouf"]
    assert outcomes("ساكن فكازا", "saken f casa", "ary", **options) == "intact"
    assert outcomes("ساكن فالدار", "saken fcasa", "ary", **options) == "unspoken"


def test_an_element_that_is_listed_in_one_script_is_placed_in_a_reference_in_the_other():
    results = judged("ساكن فكازا", "ساكن ففاس", "ary", listed="place:Casa", normalizer="fair")
    assert results.select("outcome", "token").rows() == [("lost", 1)]


def test_a_half_right_name_in_the_other_script_shows_where_it_was():
    filler = "wach momkin t3awed liya " * 3
    result = spot("خديجة العلوي", f"{filler}smiti khadija bennani {filler}")
    assert not result["matched"] and "khadija bennani" in result["nearest"]


def test_the_spot_check_knows_the_spellings_that_a_full_run_forgives():
    assert spot("عبد الله", "معاك عبدالله", "ar")["matched"]
    assert spot("أحمد", "معاك احمد", "ar")["matched"]
    assert spot("Harbour Road", "it is on Harbor Road", "en")["matched"]
    assert not spot("Harbour Road", "it is on Arbor Road", "en")["matched"]
