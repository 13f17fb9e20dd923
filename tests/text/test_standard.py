import json
from pathlib import Path

import pytest
from rapidfuzz.distance import Levenshtein

from typer_app.text.words import INAUDIBLE

# Model-written pairs, with the counts that the standard preset must give.
CASES_FILE = Path(__file__).with_name("cases.jsonl")
CASES = [json.loads(line) for line in CASES_FILE.read_bytes().splitlines()]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_case(normalizer, case):
    rules = normalizer().rules(case["language"])
    reference, hypothesis = rules.tokens(case["reference"]), rules.tokens(case["hypothesis"])
    if INAUDIBLE in reference:  # stands for whatever lies between the words around it
        at = reference.index(INAUDIBLE)
        del reference[at]
        del hypothesis[at : at + len(hypothesis) - len(reference)]
    expected = case.get("ref_words"), case.get("word_errors")
    if "ref_chars" in case:
        reference, hypothesis = rules.characters(reference), rules.characters(hypothesis)
        expected = case["ref_chars"], case["char_errors"]
    assert (len(reference), Levenshtein.distance(reference, hypothesis)) == expected


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("en", "-40, −3.5, –7 and (-2) or +5", "-40 -3.5 -7 and -2 or +5"),
        ("en", "10-12, 10–12, 10 - 12, COVID-19", "10-12 10-12 10-12 covid 19"),
        ("en", "5%-10% of $5-$10 is -$5", "5% 10% of $5 $10 is -$5"),
        ("en", "at 10:30 on 12/05/2020.", "at 10:30 on 12 05 2020"),
        ("en", "50 % at 20 °C", "50% at 20°c"),
        ("en", "in 2020 $ 5 was 4 €", "in 2020 $5 was 4€"),
        ("en", "1,234,567.89 or 1,23,456", "1234567.89 or 123456"),
        ("en", "1.500 12,50 0,500 1234,567", "1.500 12,50 0,500 1234,567"),
        ("en", "press 1,2,3", "press 1 2 3"),
        ("en", "take .5 at the end.5 more", "take .5 at the end 5 more"),
        ("en", "chapter 1 200", "chapter 1 200"),
        ("en", "USD1.5bn RM3,500.50 802.11n", "usd1.5bn rm3500.50 802.11n"),
        ("und", "12,500", "12500"),
        ("fr", "12 500,50 € ou 1\u202f000\u00a0000", "12500,50€ ou 1000000"),
        ("fr", "5 € 10", "5€ 10"),
        ("fr", "en 2020 100 cas, 1.500", "en 2020 100 cas 1.500"),
        ("fr", "100-200", "100-200"),
        ("de", "1.234,56 oder 1,500 am 3. Mai", "1234,56 oder 1,500 am 3 mai"),
        ("de-CH", "1’234.50", "1234.50"),
        ("es-MX", "1,500 y 1.500", "1500 y 1.500"),
        ("tr", "% 50 veya %50", "%50 veya %50"),
        ("hi", "₹ १,२३,४५६", "₹123456"),
        ("ar", "١٢٬٥٠٠ و ٣٫٥ و ٥٠ ٪ و ١،٢", "12500 و 3.5 و 50% و 1 2"),
        ("nqo", "߁߂", "12"),
        ("ary", "-3afak sba7.3la 3,5kg, sba7,300 dh", "3afak sba7 3la 3,5kg sba7 300 dh"),
        ("ary+fr", "12 500 dh", "12500 dh"),
        ("zh", "2020年iPhone 12增长3.5%，气温-5度", "2020 年 iphone 12 增 长 3.5% 气 温 -5 度"),
        ("zh", "3年-5年，2020，300人", "3 年 5 年 2020 300 人"),
        ("ja", "１，０００円", "1000 円"),
    ],
)
def test_numbers(normalize, language, text, expected):
    assert normalize(text, language) == expected


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("en", "‘Rock’n’roll,’ the dogs' 1990`s", "rock'n'roll the dogs 1990's"),
        ("en", "wait--what—no… ♪ la ♪ 👍🏽", "wait what no la"),
        ("en", "ﬁne ＡＢＣ C++ m²", "fine abc c++ m²"),
        ("en", "İstanbul IS", "istanbul is"),
        ("en", "[Noise] a [ silence ] <foreign:fr> b<crosstalk>[background noise]", "a b"),
        ("en", "[John] <merci> (local)", "john merci local"),
        ("en", "<inaudible> a [Inaudible 00:01:02].", f"{INAUDIBLE} a {INAUDIBLE}"),
        ("tr-TR", "IŞIK İyi", "ışık iyi"),
        ("el", "ΟΔΟΣ, ΣΟΣ.", "οδος σος"),
        ("uz", "oʻzbek o‘zbek", "o'zbek o'zbek"),
        ("haw", "ʻOhana", "ʻohana"),
        ("hy", "Ինչո՞ւ", "ինչու"),
        ("ar", "\ufefb \ufedb\ufe98\ufe90", "لا كتب"),
        ("fa", "می\u200cروم \u200c", "می\u200cروم"),
        ("nqo", "ߞߴߊ ߞߵߊ ߓߺߊ", "ߞߴߊ ߞߵߊ ߓߊ"),
        ("zh", "他说‘你好’", "他 说 你 好"),
        ("ja", "ｶﾞｽ・コーヒー", "ガ ス コ ー ヒ ー"),
        ("th", "กินข้าว", "กิน ข้าว"),
        ("ko", "안녕 하세요.", "안녕 하세요"),
    ],
)
def test_words(normalize, language, text, expected):
    assert normalize(text, language) == expected


def test_cer_counts_spaces_between_latin_words_in_chinese(normalizer):
    rules = normalizer().rules("zh")
    assert rules.characters(rules.tokens("我用 New York 的")) == "我用new york的"
