import json
import random
from pathlib import Path

import polars as pl
import pytest
from text.text_support import LENIENT, aligned
from unicode_rbnf import RbnfEngine

from typer_app.align.levenshtein import operations
from typer_app.alignment import Alignment
from typer_app.text.leniency import leniency_for, may_forgive
from typer_app.text.resolve import resolve_normalizer

LINES = Path(__file__).with_name("spelling.jsonl").read_text(encoding="utf-8").splitlines()
CASES = list(map(json.loads, LINES))


def kinds(language, one, other, rules=None):
    """Why the two are the same, or None if an error is left."""
    rules = rules or LENIENT.rules(language)
    ref, hyp = rules.tokens(f"xa {one} xb"), rules.tokens(f"xa {other} xb")
    parts = leniency_for(language, rules).in_alignment(Alignment(ref, hyp, operations(ref, hyp)))
    for part in reversed(parts):
        hyp[part.hyp_start : part.hyp_end] = ref[part.ref_start : part.ref_end]
    return {part.kind for part in parts} if ref == hyp else None


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_case(case):
    normalizer = resolve_normalizer(case["normalizer"], {}, Path())
    pair = (case["reference"], case["hypothesis"])
    row = aligned([pair], case["language"], normalizer).row(0, named=True)
    counts = {"ref_words": "words", "word_errors": "errors", "ref_chars": "chars"}
    for key, column in (counts | {"char_errors": "char_errors"}).items():
        assert row[column] == case.get(key, row[column])
    assert row["errors"] >= case.get("word_errors_at_least", 0)


SAME_NUMBERS = {
    "en": [
        ("125", "a hundred and twenty-five"),
        ("1962", "nineteen sixty-two"),
        ("2005", "two thousand and five"),
        ("2005", "twenty oh five"),
        ("1300", "thirteen hundred"),
        ("403", "four oh three"),
        ("150", "one fifty"),
        ("007", "zero zero seven"),
        ("1960s", "nineteen sixties"),
        ("13th", "thirteenth"),
        ("15 August 1940", "August the fifteenth nineteen forty"),
        ("May 4", "the 4th of May"),
        ("3.50", "3.5"),
        ("0.25", "point two five"),
        ("5.0", "five point zero"),
        ("-40°", "minus forty degrees"),
        ("44%", "44 per cent"),
        ("$7.1 million", "seven point one million dollars"),
        ("$7,100,000", "7.1 million dollars"),
        ("£5.50", "five pounds fifty"),
        ("$0.05", "five cents"),
        ("€20", "20 euros"),
        ("35mm", "35 mm"),
        ("70 km/h", "seventy kilometres per hour"),
        ("M16", "m sixteen"),
        ("11:05", "eleven oh five"),
        ("10:00", "ten o'clock"),
        ("0 " * 20, "zero " * 20),
        ("2, 22", "two twenty two"),
    ],
    "und": [("21", "twenty-one")],
    "de": [("100", "hundert"), ("21. Mai", "einundzwanzigsten Mai"), ("6,5 %", "6.5 Prozent")],
    "fr": [
        ("1er mai", "premier mai"),
        ("10ème", "10e"),
        ("97", "nonante-sept"),
        ("12,50 €", "douze euros cinquante"),
        ("3,05", "trois virgule zéro cinq"),
    ],
    "es": [("200", "doscientas"), ("1 de mayo", "primero de mayo"), ("6,5", "seis punto cinco")],
    "pt": [("330 mil", "330.000"), ("12h", "doze horas"), ("R$ 5", "cinco reais")],
    "ru": [
        ("1988", "тысяча девятьсот восемьдесят восьмого"),
        ("34", "тридцати четырёх"),
        ("2,5", "две целых пять десятых"),
        ("35 мм", "тридцать пять миллиметров"),
    ],
    "id": [("$5", "lima dolar"), ("ke-3", "ketiga"), ("800.000", "800 ribu")],
    "vi": [("2017", "hai nghìn lẻ mười bảy"), ("2002", "hai ngàn linh hai")],
    "tr": [("%20", "yüzde yirmi")],
    "ko": [("2011년", "이 천 십 일 년"), ("19명이", "열아홉 명이"), ("15m이며", "15미터이며")],
    "ja": [("3万", "30000"), ("20%", "二十パーセント"), ("3.5", "三点五")],
    "zh": [("2002年", "二零零二年"), ("200", "两百"), ("35mm", "三十五毫米"), ("30000", "三萬")],
    "th": [("120 กม.", "หนึ่งร้อยยี่สิบกิโลเมตร"), ("30%", "สามสิบเปอร์เซ็นต์")],
    "ary+fr": [("21", "vingt et un")],
    "hi": [("25", "पच्चीस"), ("26%", "छब्बीस प्रतिशत")],
    "ar": [("٢٥", "خمسة و عشرين"), ("300", "ثلاثمئة"), ("200", "مئتين")],
}
OTHER_NUMBERS = {
    "en": [
        ("15", "fifty"),
        ("48 21", "4821"),
        ("3.5", "3 5"),
        ("3.05", "three point five"),
        ("1.000", "1"),
        ("007", "seven"),
        ("-40", "forty"),
        ("20 1", "twenty-one"),
        ("2 100", "two hundred"),
        ("20", "twenty-one"),
        ("12", "one hundred twelve"),
        ("2", "second"),
        ("2nd", "two"),
        ("5%", "five"),
        ("$5", "five euros"),
        ("$5", "5%"),
        ("$5.50", "five dollars five"),
        ("5 km", "five miles"),
        ("5 hours", "five hour"),
        ("7 million", "seven billion"),
        ("May 4", "March fourth"),
        ("the 4th of May", "4th of May"),
        ("10 00", "ten"),
        ("nineteen ninety", "one thousand nine hundred ninety"),
    ],
    "de": [("8 10", "achtzehn")],
    "fr": [("4 20", "quatre-vingts"), ("60 12", "soixante-douze")],
    "zh": [("2002", "二二"), ("1000", "一"), ("2 10", "二十"), ("30%", "千分之三十")],
    "ary": [("3afak", "3 afak")],
    "bm": [("21", "twenty-one")],
}


def flat(table):
    return [(language, *pair) for language, pairs in table.items() for pair in pairs]


@pytest.mark.parametrize(("language", "one", "other"), flat(SAME_NUMBERS))
def test_a_number_is_forgiven_in_either_direction(language, one, other):
    assert kinds(language, one, other) == kinds(language, other, one) == {"number_format"}


@pytest.mark.parametrize(("language", "one", "other"), flat(OTHER_NUMBERS))
def test_another_value_or_unit_stays_an_error(language, one, other):
    assert kinds(language, one, other) is kinds(language, other, one) is None


@pytest.mark.parametrize(
    ("language", "one", "other", "expected"),
    [
        ("de", "Hauptbahnhof", "Haupt Bahn Hof", {"word_boundary"}),
        ("ko", "할수 있다", "할 수있다", {"word_boundary"}),
        ("fa", "می‌روم", "می روم", {"word_boundary"}),
        ("ary", "sa7bi", "sa7 bi", {"word_boundary"}),
        ("en", "an ice", "a nice", None),
        ("en", "its", "it's", None),
        ("ru", "ещё", "еще", {"spelling_variant"}),
        ("be", "ён", "ен", None),
        ("zh", "天气乾燥", "天气干燥", {"spelling_variant"}),
        ("zh", "乾隆", "干隆", None),
        ("zh", "這裡", "這裏", {"spelling_variant"}),
        ("zh", "頭髮", "頭發", None),
        ("ja", "機", "机", None),
    ],
)
def test_boundaries_and_variants(language, one, other, expected):
    assert kinds(language, one, other) == kinds(language, other, one) == expected


PARTS = {
    "forgive_numbers": ("en", "35mm", "thirty five millimeters"),
    "forgive_word_boundaries": ("de", "Hauptbahnhof", "Haupt Bahnhof"),
    "forgive_chinese_script": ("zh", "問題", "问题"),
    "forgive_yo": ("ru", "ещё", "еще"),
}


@pytest.mark.parametrize("setting", PARTS)
def test_each_setting_forgives_its_own_part_and_no_other(normalizer, setting):
    house = normalizer("standard@1", **{setting: True})
    for part, (language, *pair) in PARTS.items():
        assert (aligned([pair], language, house)["errors"][0] == 0) == (part == setting)


@pytest.mark.parametrize(
    ("one", "other", "is_forgiven"),
    [
        ("30", "bi saba", True),
        ("132", "kɛmɛ ni bi saba ni fila", True),
        ("32", "fila ni bi saba", True),
        ("30%", "kɛmɛsarada la bi saba", True),
        ("102", "kɛmɛ fila", False),  # which is 200
        ("30", "bi saba ni fila", False),
    ],
)
def test_listed_number_words(normalizer, one, other, is_forgiven):
    words = {"2": "fila", "30": ["bi saba"], "100": "kɛmɛ", "%": "kɛmɛsarada la"}
    house = normalizer("bambara", forgive_numbers=True, number_words=words, number_joiners=["ni"])
    assert bool(kinds("bm", one, other, house.rules("bm"))) == is_forgiven


def test_part_of_a_number_is_not_forgiven():
    assert leniency_for("en").in_stretch(["20"], ["twenty", "one"]) == []
    assert leniency_for("en").in_stretch(["cuomo", "53"], ["qomo", "fifty", "three"]) == [
        (1, 2, 1, 3, "number_format")
    ]


def test_the_references_form_is_counted_around_markup():
    pair = ("{ the / a } 21 met at [inaudible] the sun set", "a twenty one met at uh the sunset")
    row = aligned([pair], "en").row(0, named=True)
    assert (row["words"], row["char_errors"], row["ref_tokens"]) == (
        7,
        0,
        "a 21 met at the sun set",
    )
    assert row["errors"] == 0


def confusable(draw):
    """A number, and others that differ from it by a digit, a zero or the order of digits."""
    digits = str(draw.randrange(1, 10 ** draw.choice([1, 2, 2, 3, 4, 4, 5, 7])))
    at = draw.randrange(len(digits))
    near = [digits[:at] + new + digits[at + 1 :] for new in ("", "0", "1", digits[at] + "0")]
    return {int(text) for text in (digits, digits[::-1], digits + "000", *near) if text}


LANGUAGES = sorted({name.split("_")[0] for name in RbnfEngine.get_supported_languages()})


@pytest.mark.parametrize("language", LANGUAGES)
def test_no_reading_belongs_to_two_numbers(language):
    draw = random.Random(language)
    numbers = {*range(32), 100, 101, 110, 1000, 1001, 1100, 2002}.union(
        *(confusable(draw) for _ in range(4))
    )
    speech = leniency_for(language).amounts[0].speech
    owners = {}
    for number in sorted(numbers):
        for reading in speech.readings(str(number)):
            assert owners.setdefault(reading, number) == number, reading


@pytest.mark.parametrize("language", ["en", "fr", "de", "es", "pt", "id", "vi", "zh", "ko", "th"])
def test_two_numbers_are_forgiven_only_if_they_are_equal(language):
    """The words come from another library than the one that `lenient` uses."""
    draw, engine = random.Random(language), RbnfEngine.for_language(language)
    pairs, equal = [], []
    for numbers in (sorted(confusable(draw)) for _ in range(8)):
        for ref in numbers:
            for hyp in numbers:
                words = engine.format_number(hyp).text
                pairs += [(f"xa {ref} xb", f"xa {words} xb"), (words, str(ref))]
                equal += [ref == hyp] * 2
    is_forgiven = (aligned(pairs, language)["errors"] == 0).to_list()
    assert [pair for pair, a, b in zip(pairs, equal, is_forgiven, strict=True) if a != b] == []


def test_forgiving_never_adds_an_error_and_the_quick_filter_misses_nothing():
    draw = random.Random(3)
    words = [
        "a",
        "b",
        "ab",
        "ba",
        "2",
        "20",
        "22",
        "two",
        "twenty",
        "$2",
        "dollars",
        "2%",
        "percent",
        "問",
        "问",
        "ещё",
        "еще",
        "a\u200cb",
    ]
    pairs = [[" ".join(draw.choices(words, k=draw.randrange(6))) for _ in "ab"] for _ in range(600)]
    strict = aligned(pairs, "und", resolve_normalizer("standard", {}, Path()))
    lenient = aligned(pairs, "und")
    assert (lenient["errors"] <= strict["errors"]).all()
    assert (lenient["errors"] < strict["errors"]).sum() > 30
    assert lenient.select("ref_tokens", "words").equals(strict.select("ref_tokens", "words"))
    columns = ("ref_tokens", "hyp_tokens", "ops")
    passed_over = strict.filter(~may_forgive(*map(pl.col, columns))).select(columns)
    for ref, hyp, ops in passed_over.iter_rows():
        assert leniency_for("und").in_alignment(Alignment.of_text(ref, hyp, ops)) == []


@pytest.mark.parametrize(
    ("language", "errors", "size", "ours", "authors"),
    [
        ("en", "errors", "words", 4.5, 4.7),
        ("pt", "errors", "words", 3.9, 5.5),  # theirs forgives no units and no fused words
        ("th", "char_errors", "chars", 8.8, 8.4),
    ],
)
def test_deepgram_comes_near_the_authors_figures(
    public_data, language, errors, size, ours, authors
):
    outputs = pl.read_parquet(public_data / "bake-off" / "outputs.parquet")
    own = outputs.filter(model="deepgram", language=language).fill_null("")
    first_version = resolve_normalizer("lenient@1", {}, Path())
    rows = aligned(own.select("reference", "hypothesis").rows(), language, first_version)
    rate = 100 * rows[errors].sum() / rows[size].sum()
    assert round(rate, 1) == ours
    assert rate < authors + 0.7
