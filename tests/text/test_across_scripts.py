"""Darija in Latin letters against Darija in Arabic letters. The pairs here are model-written."""

import csv
import random
import zlib
from pathlib import Path

import pytest
from align.scoring_support import frame_of
from pydantic import ValidationError

from typer_app.align.run import align
from typer_app.text.resolve import resolve_normalizer
from typer_app.text.settings import Choices

FAIR = resolve_normalizer("fair", {}, Path())


def pairs(text):
    return [tuple(pair.replace("_", " ").split(":")) for pair in text.split()]


ARABIZI = pairs("""
    bghit:بغيت n3ref:نعرف l7sab:الحساب dyali:ديالي dyalo:ديالو t9der:تقدر 5oya:خويا chokran:شكرا
    ssou9:السوق mosellsal:مسلسل Tomobil:طوموبيل 3la:على ana:أنا hiya:هي lah:الله w:و f:ف
    gal:ڭال gal:گال kteb:كَتَبْ Khadija:خديجة El_Alaoui:العلوي f_casa:فكازا wach:و_اش
    inchallah:إن_شاء_الله Abdellah:عبد_الله Aicha:عائشة Rabat:الرباط Marrakech:مراكش
    m3a:مع nta:أنت fddar:فالدار felmdina:فالمدينة wallah:والله Fes:فاس ahlan:أهلا
""")
FRENCH = pairs("""
    sauvage:سوفاج facture:فاكتور la:لا le:لو les:لي commande:كوموند numéro:نيميرو bientôt:بيانطو
    rendez-vous:رونديفو d'accord:داكور problème:بروبليم abonnement:أبونمون connexion:كونيكسيون
    réclamation:ريكلاماسيون compte:كونط crédit:كريدي contrat:كونطرا client:كليون c'est:سي
    réseau:ريزو guichet:ڭيشي l'hôtel:لوطيل famille:فامي travail:طرافاي prix:بري train:تران
""")
OTHER_WORDS = pairs("""
    voiture:فاكتور dyalo:ديالي dyali:ديالك dyal:ديالي dyalo:ديال klit:كلي chrit:شري mchat:مشا
    jat:جا kan:كا le:لا la:لي 3:ع 7:ح bghit:بغات bghat:بغيت kelba:كلب dart:دار 3ndi:عندو 7mar:خمار
""")


def aligned(rows, language="ary", normalizer=FAIR):
    return align(frame_of(rows, language), normalizer)


def are_right(rows, **options):
    return [set(ops) == {"C"} for ops in aligned(rows, **options)["ops"]]


def both_ways(rows):
    return [*rows, *(row[::-1] for row in rows)]


@pytest.mark.parametrize("language", ["ary", "ary+fr"])
def test_the_same_sounds_match_both_ways_and_other_words_do_not(language):
    rows = both_ways(ARABIZI + FRENCH + OTHER_WORDS)
    wrong = {
        row for row, ok in zip(rows, are_right(rows, language=language), strict=True) if not ok
    }
    assert wrong == set(both_ways(OTHER_WORDS))


def test_only_fair_and_only_darija_match_across_scripts():
    standard = resolve_normalizer("standard", {}, Path())
    assert not any(are_right(ARABIZI, normalizer=standard) + are_right(ARABIZI, language="ar"))


def test_a_small_word_is_not_swallowed_by_its_neighbour():
    assert aligned([("خويا", "o khoya"), ("a khoya", "خويا")])["ops"].to_list() == ["IC", "DC"]


def test_a_long_call_in_the_other_script_loses_only_the_words_that_were_dropped():
    rng = random.Random(1)
    words = [pair for pair in ARABIZI if " " not in "".join(pair) and len(pair[0]) > 3]
    said = rng.choices(words, k=900)
    heard = said[:100] + said[190:]
    row = aligned([(" ".join(w[1] for w in said), " ".join(w[0] for w in heard))]).row(
        0, named=True
    )
    assert sorted(row["ops"]) == ["C"] * 810 + ["D"] * 90
    # As written all 900 words are wrong, and the stretches account for the difference.
    assert sum(stretch["errors"] for stretch in row["forgiven"]) == 810
    assert {stretch["kind"] for stretch in row["forgiven"]} == {"script"}


def test_hesitations_and_unclear_speech_are_no_errors_but_yes_is_a_word():
    rows = [
        ("بغيت ااا نمشي", "bghit nmchi"),
        ("بغيت نمشي", "bghit euh nmchi"),
        ("بغيت [غير واضح] نمشي", "bghit daba nmchi"),
        ("bghit (غير مفهوم) nmchi", "بغيت نمشي"),
        ("آه بغيت", "bghit"),
    ]
    errors = aligned(rows)["ops"].str.count_matches("[SDI]")
    assert errors.to_list() == [0, 0, 0, 0, 1]


def test_a_rule_that_is_no_pattern_is_refused():
    with pytest.raises(ValidationError, match="not a regular expression"):
        Choices(latin_spellings={"mine": {"rules": [["(a", ["ا"]]]}})


@pytest.mark.slow
def test_the_rates_of_right_and_wrong_matches_on_real_spellings(public_data):
    with (public_data / "darija-spellings" / "pairs.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    shares = {}
    for label in ("yes", "no"):
        chosen = [(row["arabic"], row["arabizi"]) for row in rows if row["same"] == label]
        matched = are_right(chosen)
        assert matched == are_right([pair[::-1] for pair in chosen])
        shares[label] = sum(matched) / len(matched)
        for half in (0, 1):  # all spellings of a word are in one half
            part = [
                ok
                for ok, pair in zip(matched, chosen, strict=True)
                if zlib.crc32(pair[0].encode()) % 2 == half
            ]
            print(f"same = {label}, half {half + 1}: {sum(part)} of {len(part)}")
    assert shares["yes"] >= 0.93 and shares["no"] <= 0.05
