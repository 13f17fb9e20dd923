from pathlib import Path

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import ValidationError

from typer_app.errors import ScorecardError
from typer_app.readers.elements import mark_elements, parse_elements
from typer_app.readers.shape import TURN, ReadOptions, Source
from typer_app.scoring import element_patterns
from typer_app.scoring.element_settings import ElementSettings
from typer_app.scoring.elements import judge_elements
from typer_app.scoring.scorer import score
from typer_app.scoring.shape import ELEMENT_RESULTS
from typer_app.text.resolve import resolve_normalizer
from typer_app.text.settings import NormalizerSettings

DECLARED = {
    "spelled": NormalizerSettings(extends="standard", digits="spell"),
    "house": NormalizerSettings(extends="standard", variants=[["okay", "o k"]]),
}
NORMALIZERS = {
    name: resolve_normalizer(name, DECLARED, Path()) for name in ("standard", "none", *DECLARED)
}


def judged(
    reference, hypothesis, language="en", listed=None, turns=None, normalizer="standard", **chosen
):
    frame = pl.DataFrame(
        {"id": ["u1"], "reference": reference, "hypothesis": hypothesis, "language": language}
    ).with_columns(position=pl.lit(0, pl.Int32))
    if listed:
        frame = frame.with_columns(elements=parse_elements(pl.Series([listed])))
    if turns:
        frame = frame.with_columns(turns=pl.Series([turns], dtype=pl.List(TURN)))
    frame = mark_elements(Source(frame, "test", "frame"), [], ReadOptions()).frame
    aligned = score(frame, NORMALIZERS[normalizer]).aligned
    return judge_elements(frame, aligned, NORMALIZERS[normalizer], ElementSettings(**chosen))


def outcomes(*args, **options):
    return " ".join(judged(*args, **options)["outcome"])


def found(reference, language="en", **options):
    results = judged(reference, "", language, **options)
    return [f"{kind}:{text}" for kind, text in results.select("element_type", "text").rows()]


@pytest.mark.parametrize(
    ("reference", "hypothesis", "expected"),
    [
        ("call [Lina Amrani](name) now", "Call Lina, Amrani. Now", "intact"),
        ("call [Lina Amrani](name) now", "all uh lina amrani uh how", "intact"),
        ("call [Lina Amrani](name) now", "call lena amrani now", "lost"),
        ("call [Lina Amrani](name) now", "call lina uh amrani now", "lost"),
        ("call [Lina Amrani](name) now", "call amrani now", "lost"),
        ("call [Lina Amrani](name) now", "", "lost"),
        ("[Lina](name) will call you back", "she will call you back lina", "lost"),
        ("from [Paris](place) to [Rome](place)", "from rome to paris", "lost lost"),
        ("the [[Atlas](brand) Hotel](place)", "the atlas motel", "intact lost"),
        # Ties, which the aligner may break either way.
        ("call [Lina Amrani](name)", "call lina lina amrani", "intact"),
        ("call [Lina Amrani](name)", "call lina amrani amrani", "intact"),
        ("to [Paris](place)", "paris now", "intact"),
        ("[Paris](place) now", "to paris", "intact"),
        ("ask Lina [Lina](name)", "ask lina", "intact"),
        ("ask [Lina](name) Lina", "ask lina", "intact"),
    ],
)
def test_an_element_is_intact_when_correct_and_in_place(reference, hypothesis, expected):
    assert outcomes(reference, hypothesis) == expected


@pytest.mark.parametrize(
    ("reference", "hypothesis"),
    [("[Lina](name) [Lina](name)", "lina"), ("[Paris](a) [Rome](b)", "rome paris")],
)
def test_a_tie_saves_only_one_of_two_rivals(reference, hypothesis):
    assert sorted(outcomes(reference, hypothesis).split()) == ["intact", "lost"]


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


def test_a_span_counts_once_per_type_and_hides_its_numbers():
    assert found(
        "[AB-4821](Order) 3 [Atlas 5](product) phones",
        listed="order: AB-4821; code: 4821",
        terms={"product": ["atlas 5"], "brand": ["Atlas"]},
        patterns={"order": r"[A-Z]{2}-\d{4}"},
    ) == ["order:AB-4821", "code:4821", "number:3", "brand:Atlas", "product:Atlas 5"]


@pytest.mark.parametrize(
    ("language", "reference", "hypothesis", "expected"),
    [
        ("fr", "à l'[hôtel Ibis](place) ce soir", "à l'hôtel Ibis ce soir", "intact"),
        ("fr", "à l'[hôtel Ibis](place) ce soir", "un hôtel Ibis ce soir", "intact"),
        ("fr", "à l'[hôtel Ibis](place) ce soir", "à d'hôtel Ibis ce soir", "intact"),
        ("fr", "à l'[hôtel Ibis](place) ce soir", "à l'autel Ibis ce soir", "lost"),
        ("ary", "ساكن ف[الرباط](place) دابا", "ساكن في الرباط دابا", "intact"),
        ("ary", "ساكن ف[الرباط](place) دابا", "ساكن فالرياض دابا", "lost"),
        ("zh", "我叫[王小明](name)住在[北京](place)", "他叫王小明住在南京", "intact lost"),
        (
            "zh",
            "[inaudible]我叫[王小明](name)住在[北京](place)",
            "嗯他叫王小明住在南京",
            "intact lost",
        ),
        ("th", "ไป[เชียงใหม่](place)ครับ", "มาเชียงใหม่ค่ะ", "intact"),
    ],
)
def test_elements_inside_words_and_unspaced_text(language, reference, hypothesis, expected):
    assert outcomes(reference, hypothesis, language) == expected


def test_a_variant_counts_only_in_place():
    listed = "name: Lina Amrani | Lina El Amrany"
    assert (
        outcomes("ask Lina Amrani to call", "ask lina el amrany to call", listed=listed) == "intact"
    )
    assert (
        outcomes("Lina Amrani is to call", "he is to call lina el amrany", listed=listed) == "lost"
    )


def test_a_lost_element_shows_what_came_instead():
    results = judged("ask [Amrani](name) about 4821 or 4821", "ask am rainy about 4821 5 or 4821")
    assert results.schema == ELEMENT_RESULTS
    assert results.select("text", "occurrence", "outcome", "heard").rows() == [
        ("Amrani", 0, "lost", "am rainy"),
        ("4821", 0, "lost", "4821 5"),
        ("4821", 1, "intact", "4821"),
    ]


@pytest.mark.parametrize(
    ("listed", "cause"),
    [("n: 12", "is not in"), ("name: Lin", "is not in"), ("n: 120; n: 120", "more often")],
)
def test_an_element_that_is_not_in_its_reference_is_an_error(listed, cause):
    with pytest.raises(ScorecardError, match=f"{cause}.* utterance .u1"):
        judged("Lina wants 120", "Lina wants 12", listed=listed)


def test_a_listed_element_is_found_by_value_or_behind_a_clitic():
    listed = "order: 4821; place: hôtel Ibis"
    assert found("le 48 21 à l'hôtel Ibis", "fr", listed=listed) == [
        "order:4821",
        "place:hôtel Ibis",
    ]


def test_listed_elements_take_separate_occurrences_where_there_are_enough():
    assert (
        outcomes("12 at house 12", "12 at house 13", listed="count: 12; house: 12") == "intact lost"
    )
    assert outcomes("house 12", "house 12", listed="count: 12; house: 12") == "intact intact"


def test_a_term_with_a_shorter_spelling_counts_once():
    assert found("ask El Amrani", terms={"name": ["El Amrani | Amrani"]}) == ["name:El Amrani"]


def test_terms_that_nobody_said():
    results = judged(
        "Orange Money or a range of money",
        "orange monnaie or orange money",
        terms={"product": ["Orange Money | Orange Monnaie"]},
    )
    assert results.select("text", "occurrence", "outcome", "heard").rows() == [
        ("Orange Money", 0, "intact", "orange monnaie"),
        ("Orange Money", 1, "unspoken", "a range of money"),
    ]
    assert outcomes("a range", "orange", terms={"product": ["Orange"]}) == "unspoken"
    assert outcomes("oranges", "oranges", terms={"product": ["Orange"]}) == ""


@pytest.mark.parametrize("pattern", [r"\d{4}", r"(?<=order )\d{4}"])
def test_patterns_match_whole_words(pattern):
    options = {"patterns": {"order": pattern}, "numbers": False}
    assert found("order 4821, order 48215, order 4821.5", **options) == ["order:4821"]


@pytest.mark.parametrize("pattern", ["(", "", "\b4", "(" * 900 + ")" * 900, "((a{999}){999}){999}"])
def test_a_bad_pattern_is_refused(pattern):
    with pytest.raises(ValidationError):
        ElementSettings(patterns={"order": pattern})


def test_a_runaway_pattern_is_stopped(monkeypatch):
    monkeypatch.setattr(element_patterns, "PATTERN_SECONDS", 0.05)
    with pytest.raises(ScorecardError, match=r'"order".*too long'):
        judged("a" * 90 + "b", "a", patterns={"order": "(?=a)(a|aa)+$"})


@pytest.mark.parametrize(
    ("hypothesis", "expected"),
    [
        ("up 5% in 2020 for acme", "intact intact intact"),
        ("up five percent in twenty twenty for acme", "intact intact intact"),
        ("up nine percent in two thousand twenty for acme", "lost intact intact"),
        ("up five percent in twenty twelve for acne", "intact lost lost"),
    ],
)
def test_readings_change_the_outcome_but_not_the_elements(hypothesis, expected):
    reference = "up { 5% / five percent } in [{ 2020 / twenty twenty }](year) for [Acme](org)"
    results = judged(reference, hypothesis)
    assert results["text"].to_list() == ["5%", "2020", "Acme"]
    assert " ".join(results["outcome"]) == expected


def test_an_element_that_may_be_left_out_is_lost_only_to_something_else():
    assert outcomes("take { 5 / @ } now", "take now") == "intact"
    assert outcomes("take { 5 / @ } now", "take 7 now") == "lost"


def test_elements_go_to_the_speaker_of_their_turn():
    reference = "it is [Lina](name) at 12 15 boxes please"
    turns = [{"speaker": "A", "start": 0}, {"speaker": "B", "start": reference.index("15")}]
    results = judged(
        reference, "it is lina at 12 15 boxes atlas", turns=turns, terms={"t": ["Atlas"]}
    )
    assert results.select("text", "speaker").rows() == [
        ("Lina", "A"),
        ("12", "A"),
        ("15", "B"),
        ("Atlas", "B"),
    ]


def test_elements_follow_the_normalizer():
    assert outcomes("ask [Lina](name)", "ask lina", normalizer="none") == "lost"
    assert (
        outcomes("ask Lina, now", "ask Lina now", listed="name: Lina", normalizer="none")
        == "intact"
    )
    assert outcomes("дом 21", "дом двадцать один", "ru", normalizer="spelled") == "intact"
    assert outcomes("okay [Lina](name)", "o k lina", normalizer="house") == "intact"
    assert outcomes("the [Okay Cafe](place)", "the o k cafe", normalizer="house") == "intact"


def test_without_an_alignment_it_makes_its_own():
    frame = pl.DataFrame(
        {"id": ["a", "b"], "reference": ["NO NUMBER", "TEN"], "hypothesis": ["NO", "10"]}
    ).with_columns(position=pl.int_range(2, dtype=pl.Int32), language=pl.lit("en"))
    results = judge_elements(frame, None, NORMALIZERS["standard"], ElementSettings())
    assert results.select("position", "text", "outcome").rows() == [(1, "ten", "intact")]


WORDS = ["lina", "to", "4", "21", "twenty", "one", "12,", "3.5", "[noise]", "[inaudible]", "北京"]
MARKED = ["[lina](name)", "l'[to 4](x)", "{ 21 / twenty one }", "{ [4](x) / @ }", "[{ to / 4 }](y)"]
hypotheses = st.lists(st.sampled_from(WORDS), max_size=8).map(" ".join)
references = st.lists(st.sampled_from(WORDS + MARKED), max_size=8).map(" ".join)


@settings(max_examples=40)
@given(references, hypotheses, hypotheses)
def test_any_two_systems_are_judged_on_the_same_elements(reference, one, other):
    def elements(hypothesis):
        results = judged(reference, hypothesis, terms={"name": ["lina"]})
        spoken = results.filter(pl.col("outcome") != "unspoken")
        return spoken.select("element_type", "text", "occurrence").rows()

    assert elements(one) == elements(other)


@settings(max_examples=40)
@given(hypotheses)
def test_a_perfect_system_loses_nothing_and_a_silent_one_everything(text):
    assert set(outcomes(text, text, terms={"name": ["lina"]}).split()) <= {"intact"}
    assert set(outcomes(text, "", terms={"name": ["lina"]}).split()) <= {"lost"}


@settings(max_examples=40)
@given(hypotheses, hypotheses, st.sampled_from(["7", "-3.5", "7%"]))
def test_the_fast_path_agrees_with_the_slow_one(reference, hypothesis, figure):
    texts = [f"{text[:7]} {figure} {text[-4:]}" for text in (reference, hypothesis)]
    # A pattern that matches everywhere, yet finds no element, sends the row down the slow path.
    assert judged(*texts).equals(judged(*texts, patterns={"x": "^"}))
