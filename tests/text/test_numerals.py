import random

import polars as pl
import pytest
from text.number_support import are_the_same, rules_of

from typer_app.text.numbers.parse_words import NumberReader

pytestmark = pytest.mark.slow


def reader(language):
    return NumberReader(language, rules_of(language).choices.numerals)


def values(language, text):
    return [unit.value for unit in reader(language).units(rules_of(language).tokens(text))]


@pytest.mark.parametrize(
    ("language", "words", "value"),
    [
        ("ary", "جوج", 2),
        ("ary", "jouj", 2),
        ("ary", "ثلاثة", 3),
        ("ary", "5amsa ou 3achrine", 25),
        ("ary", "خمسة وعشرين", 25),
        ("ary", "بعشرين", 20),
        ("ary", "تلتمية", 300),
        ("ary", "mya w khamsin alf", 150_000),
        ("ary", "ألفين وتلت مية وستة وربعين", 2346),
        ("ary", "3 alaf", 3000),
        ("ary", "quatre-vingt-dix", 90),
        ("bm", "bisaba ni duuru", 35),
        ("bm", "kɛ̀mɛ fìla", 200),
        ("bm", "waa mugan ni duuru", 25_000),
        ("bm", "ba kɛmɛ saba ni bi duuru ani kɛmɛ wɔɔrɔ", 350_600),
        ("bm", "miliyɔn fila ni waa kɛmɛ", 2_100_000),
        ("nqo", "ߓߌ߬ ߛߊ߬ߓߊ ߣߌ߫ ߟߏ߯ߟߎ߫", 35),
        ("bm-Nkoo", "ߥߊ߫ ߞߋߟߋ߲߫ ߣߌ߫ ߞߍ߬ߡߍ߬ ߣߊ߯ߣߌ߲߫", 1400),
    ],
)
def test_number_words_are_worked_out(language, words, value):
    assert values(language, words) == [str(value)]


@pytest.mark.parametrize(
    ("language", "one", "other", "is_same"),
    [
        ("ary", "25dh", "khmsa o 3chrin drhem", True),
        ("ary", "25 DH", "25 درهم", True),
        ("ary", "25 DH", "vingt-cinq dirhams", True),
        ("ary", "ب 20", "بعشرين", True),
        ("ary", "2 مليون", "جوج مليون", True),
        ("ary", "20%", "عشرين فالمية", True),
        ("ary", "4821", "rb3a tmnya jouj wa7ed", True),
        ("ary", "0612345678", "صفر ستة طناش ربعة وتلاتين ستة وخمسين تمنية وسبعين", True),
        ("ary", "25 DH", "خمسة وعشرين ريال", False),
        ("ary", "4", "ربع", False),  # a quarter
        ("ary", "8", "tmn", False),  # a price
        ("ary", "20", "بعشرين", False),
        ("ary", "-5", "خمسة", False),
        ("ary", "deux", "جوج", False),  # another word was said
        ("bm", "waa 5", "waa duuru", True),
        ("bm", "100 3", "kɛmɛ saba", False),
        ("bm", "20 ni 5", "mugan ni duuru", False),
        ("bm", "10", "bi", False),  # today
        ("nqo", "߃߅", "ߓߌ߬ ߛߊ߬ߓߊ ߣߌ߫ ߟߏ߯ߟߎ߫", True),
    ],
)
def test_a_figure_matches_its_words(language, one, other, is_same):
    assert are_the_same(language, one, other) == is_same


@pytest.mark.parametrize(
    ("language", "text", "count"),
    [
        ("ary", "بغيت جوج كارطات", 1),
        ("ary", "3afak wa7ed lmochkil", 0),
        ("ary", "الزوج ديالي", 0),
        ("bm", "u bɛ ba kelen na bi", 0),
        ("bm", "san tan ni naani", 1),
    ],
)
def test_a_word_that_is_more_often_something_else_is_no_number(language, text, count):
    tokens = rules_of(language).tokens(text)
    assert len(reader(language).runs(tokens)) == count
    texts = pl.DataFrame({"text": [" ".join(tokens), "xq"]})
    flags = texts.select(reader(language).may_hold_words(pl.col("text"))).to_series().to_list()
    assert flags[0] >= count and not flags[1]


BAMBARA_UNITS = "- kelen fila saba naani duuru wɔɔrɔ wolonwula seegin kɔnɔntɔn"
DARIJA_UNITS = """- wa7ed jouj tlata reb3a khamsa setta seb3a tmenya tes3oud 3achra
7dach tnach tlettach rbe3tach khmestach settach sbe3tach tmentach tse3tach"""
DARIJA_COUNTS = "- - - telt rbe3 khems set sbe3 temn tse3"
DARIJA_TENS = "- - 3echrin tlatin reb3in khamsin settin seb3in tmanin tes3in"


def bambara(number):
    units = BAMBARA_UNITS.split()
    thousands, hundreds, tens, ones = number // 1000, *map(int, f"{number % 1000:03}")
    parts = [
        thousands and f"waa {bambara(thousands)}",
        hundreds and ("kɛmɛ" if hundreds == 1 else f"kɛmɛ {units[hundreds]}"),
        tens and {1: "tan", 2: "mugan"}.get(tens, f"bi {units[tens]}"),
        ones and units[ones],
    ]
    return " ni ".join(filter(None, parts))


def darija(number):
    units, counts, tens = (words.split() for words in (DARIJA_UNITS, DARIJA_COUNTS, DARIJA_TENS))
    thousands, hundreds, rest = number // 1000, number // 100 % 10, number % 100
    ones = rest if rest < 20 else rest % 10
    parts = [
        thousands and {1: "alf", 2: "alfayn"}.get(thousands, f"{darija(thousands)} alf"),
        hundreds and {1: "mya", 2: "mitin"}.get(hundreds, f"{counts[hundreds]} mya"),
        ones and units[ones],
        rest >= 20 and tens[rest // 10],
    ]
    return " o ".join(filter(None, parts))


@pytest.mark.parametrize(("language", "spell"), [("bm", bambara), ("ary", darija)])
def test_words_match_their_own_value_and_no_other(language, spell):
    rng = random.Random(25)
    for _ in range(200):
        # With hundreds in it, since Bambara says 20,005 as it says 25,000.
        number = rng.choice(
            [rng.randrange(1, 1000), rng.randrange(1, 999) * 1000 + rng.randrange(100, 1000)]
        )
        words = spell(number)
        assert are_the_same(language, str(number), words), (number, words)
        reversed_digits = int(str(number)[::-1])
        for other in {number + 1, number + 10, number * 10, number // 10, -number, reversed_digits}:
            assert are_the_same(language, str(other), words) == (other == number), (other, words)
