import pytest
from elements.element_support import found, outcomes


@pytest.mark.parametrize(
    ("language", "one", "other"),
    [
        ("en", "4821", "48 21"),
        ("en", "4821", "٤٨٢١"),
        ("en", "4821", "four eight two one"),
        ("en", "4821", "forty-eight twenty-one"),
        ("en", "4,821", "four thousand, eight hundred and twenty-one"),
        ("en", "405", "four oh five"),
        ("en", "21", "twenty-one"),
        ("en", "3.5", "three point five"),
        ("en", "3.5", "3.50"),
        ("en", "3.5 million", "3,500,000"),
        ("en", "3.5 million", "three point five million"),
        ("en", "555-1234", "5551234"),
        ("fr", "97", "quatre-vingt-dix-sept"),
        ("fr", "06 12 34", "zéro six douze trente-quatre"),
        ("fr", "12 500", "douze mille cinq cents"),
        ("fr", "3,5", "trois virgule cinq"),
        ("ary+fr", "21", "vingt et un"),
        ("de", "21", "einundzwanzig"),
        ("ru", "21", "двадцать одна"),
        ("ru", "48 21", "сорок восемь двадцать один"),
        ("ru", "330000", "330 тысяч"),
        ("ja", "30000", "3万"),
        ("und", "21", "twenty-one"),
        ("ar", "٢١", "واحد وعشرون"),
        ("zh", "4821", "四千八百二十一"),
        ("zh", "4821", "四八二一"),
        ("th", "21", "ยี่สิบเอ็ด"),
        ("sw", "21", "ishirini na moja"),
        ("nqo", "߂߁", "21"),
    ],
)
def test_numbers_match_by_value_in_either_direction(language, one, other):
    assert outcomes(f"xa [{one}](n) xb", f"xa {other} xb", language) == "intact"
    assert outcomes(f"xa [{other}](n) xb", f"xa {one} xb", language) == "intact"


@pytest.mark.parametrize(
    ("language", "one", "other"),
    [
        ("en", "12", "120"),
        ("en", "3.5", "35"),
        ("en", "3.5", "3 5"),
        ("en", "-40", "40"),
        ("en", "007", "7"),
        ("en", "5%", "5"),
        ("en", "4821", "4821 5"),
        ("en", "4821", "5 4821"),
        ("en", "4821", "4821 five"),
        ("en", "twenty", "twenty one"),
        ("en", "20", "twenty-one"),
        ("en", "20 1", "twenty-one"),
        ("en", "12", "one hundred twelve"),
        ("en", "3", "3 million"),
        ("en", "31000000", "3 million"),
        ("en", "1.000", "1"),
        ("fr", "20", "vingt et un"),
        ("ru", "20", "двадцать один"),
        ("ru", "двадцать", "двадцать один"),
        ("zh", "20", "二十一"),
        ("bm", "21", "twenty-one"),
    ],
)
def test_other_values_are_lost_in_either_direction(language, one, other):
    assert outcomes(f"xa [{one}](n) xb", f"xa {other} xb", language) == "lost"
    assert outcomes(f"xa [{other}](n) xb", f"xa {one} xb", language) == "lost"


@pytest.mark.parametrize(
    ("language", "reference", "hypothesis", "expected"),
    [
        ("en", "12, 35", "12 thirty five", "intact intact"),
        ("en", "12, 15", "12 16", "intact lost"),
        ("en", "2, 22", "two twenty two", "intact intact"),
        ("en", "4821 one moment", "four eight two one one moment", "intact"),
        ("en", "4821 for you", "4821 4 you", "lost"),
        ("en", "june 28th 2019", "june 28 2019", "intact"),
        ("en", "in 2019 for $5", "in 2019 $5", "intact intact"),
        ("en", "[250](n) [million](n)", "250,000,000", "intact intact"),
        ("fr", "le 21 mars", "un 21 mars", "intact"),
        ("en", "4821 [inaudible] thanks", "4821 5 thanks", "intact"),
    ],
)
def test_only_a_digit_that_was_added_spoils_a_number(language, reference, hypothesis, expected):
    assert outcomes(reference, hypothesis, language) == expected


@pytest.mark.parametrize(
    ("language", "reference", "hypothesis", "expected"),
    [
        ("en", "35 mm", "35mm", "intact"),
        ("en", "35 mm", "36mm", "lost"),
        ("en", "12", "12b", "lost"),
        ("en", "3-2", "3 to 2", "intact"),
        ("en", "3-2", "2 to 3", "lost"),
        ("en", "in 1976, thirty percent", "in 1976, 30%", "intact intact"),
        ("en", "12, 15", "15, 12", "lost lost"),
        ("en", "20 percent", "20%", "intact"),
        ("en", "20%", "twenty percent", "intact"),
        ("en", "20%", "20", "lost"),
        ("en", "20%", "twenty", "lost"),
        ("en", "20", "20%", "lost"),
        ("en", "$20 up", "20% off", "lost"),
        ("en", "-40 degrees", "40 decrees", "lost"),
        ("en", "3.5 kg", "35kg", "lost"),
        ("en", "3.5", "3 5", "lost"),
        ("en", "007", "7", "lost"),
        ("en", "06 12", "6 12", "lost"),
        ("en", "29¾", "29 3/4", "intact"),
        ("en", "29¾", "29 ½", "lost"),
        ("fr", "06:30", "6h30", "intact"),
        ("fr", "06:30", "6h35", "lost"),
        ("fr", "06:30", "6 heures", "lost"),
        ("ru", "10:00", "10 часов", "intact"),
        ("ru", "23:35", "23.35", "intact"),
        ("ja", "3万", "30000", "intact"),
        ("ja", "3万", "3000", "lost"),
        ("ary", "3 dyal", "3afak", "lost"),
    ],
)
def test_an_unmarked_number_is_judged_on_its_value(language, reference, hypothesis, expected):
    assert outcomes(f"xa {reference} xb", f"xa {hypothesis} xb", language) == expected


@pytest.mark.parametrize(
    ("language", "reference", "numbers"),
    [
        ("en", "order 48 21, then 3.5 kg at 5% or $12", ["48 21", "3.5", "5%", "$12"]),
        ("en", "rooms 12, 15. 20 people", ["12", "15", "20"]),
        ("en", "Twenty-one chairs, no one came, wait a second", ["twenty one"]),
        ("en", "it is four, one, two", ["four one two"]),
        ("en", "hundreds of B12 pills on the 3rd", []),
        ("fr", "un vélo neuf à dix pour cent", ["dix"]),
        ("de", "ein Hund und einundzwanzig Katzen", ["einundzwanzig"]),
        ("ary-Latn", "3afak bghit 2 dyal l7lib", ["2"]),
        ("ary", "الطلب رقم ٤٨٢١", ["4821"]),
        ("zh", "我要12、15号的3个", ["12", "15", "3"]),
    ],
)
def test_numbers_are_found_without_set_up(language, reference, numbers):
    assert found(reference, language) == [f"number:{number}" for number in numbers]
    assert found(reference, language, numbers=False) == []


@pytest.mark.parametrize(
    ("language", "reference", "hypothesis", "expected"),
    [
        ("en", "44%", "44 percent", "intact"),
        ("en", "44%", "44 people", "lost"),
        ("en", "$7.1 million", "7.1 million dollars", "intact"),
        ("en", "$7.1 million", "seven point one million dollars", "intact"),
        ("en", "$7.1 million", "7.1 billion dollars", "lost"),
        ("en", "$7.1 million", "7.1 million euros", "lost"),
        ("en", "-40", "minus forty", "intact"),
        ("fr", "06:30", "6h30", "intact"),
        ("ru", "20%", "20 процентах", "intact"),
        ("zh", "30%", "百分之三十", "intact"),
        ("ary", "20%", "20 فالمية", "intact"),
    ],
)
def test_a_number_is_judged_alike_marked_or_not(language, reference, hypothesis, expected):
    for text in (reference, f"[{reference}](n)"):
        assert outcomes(f"xa {text} xb", f"xa {hypothesis} xb", language) == expected


def test_a_marked_amount_is_intact_within_the_whole_phrase():
    assert outcomes("up [$112](money) million", "up 112 million dollars", numbers=False) == "intact"


@pytest.mark.parametrize(
    ("language", "reference", "hypothesis", "expected"),
    [
        ("en", "[44%](n)", "44 percent", "lost"),
        ("en", "44%", "44 people", "intact"),
        ("ru", "[21](n)", "двадцать одна", "intact"),
        ("zh", "[30%](n)", "百分之三十", "lost"),
    ],
)
def test_version_one_judges_as_its_stored_runs_were(language, reference, hypothesis, expected):
    assert outcomes(reference, hypothesis, language, normalizer="standard@1") == expected
