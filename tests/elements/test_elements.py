import polars as pl
import pytest
from elements.element_support import NORMALIZERS, found, judged, outcomes
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import ValidationError

from typer_app.errors import ScorecardError
from typer_app.measures.base import AlignedRun
from typer_app.measures.element_settings import ElementSettings
from typer_app.measures.elements.judging import ELEMENT_RESULTS, ELEMENTS

pytestmark = pytest.mark.slow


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
    assert results.select("text", "occurrence", "outcome", "heard", "token").rows() == [
        ("Amrani", 0, "lost", "am rainy", 1),
        ("4821", 0, "lost", "4821 5", 3),
        ("4821", 1, "intact", "4821", 5),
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
    monkeypatch.setattr("typer_app.text.patterns.PATTERN_SECONDS", 0.05)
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


@pytest.mark.parametrize("first", ["12", "twelve"])
def test_a_number_is_found_in_a_reading_that_was_not_chosen(first):
    assert outcomes(f"take {{{first} / a dozen}} now", "take a dozen now") == "intact"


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


def test_an_imported_run_is_judged_on_the_normalizers_own_alignment():
    frame = pl.DataFrame(
        {"id": ["a", "b"], "reference": ["NO NUMBER", "TEN"], "hypothesis": ["NO", "10"]}
    ).with_columns(position=pl.int_range(2, dtype=pl.Int32), language=pl.lit("en"))
    unknown = pl.lit(None, pl.String)
    frame = frame.with_columns(speaker=unknown, recording=unknown, slice="language")
    results = ELEMENTS.compute(AlignedRun(frame, NORMALIZERS["standard"], imported="word"))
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


@pytest.mark.parametrize(
    ("reference", "hypothesis", "heard"),
    [
        ("buy the [Kalio Max](product) now", "buy calico max now", "calico max"),
        ("buy [Kalio](product) for us now", "buy kali o now", "kali o"),
        ("buy the [Kalio Max](product) now", "buy them max now", "max"),
        ("up [$112](money) million now", "up 112 million now", "112"),
        ("up [20](n) now", "up twenty one now", "twenty one"),
    ],
)
def test_the_phrase_that_came_out_is_shown_whole_and_alone(reference, hypothesis, heard):
    assert judged(reference, hypothesis).select("outcome", "heard").row(0) == ("lost", heard)


def test_a_thai_name_is_intact_however_the_dictionary_cuts_it():
    assert outcomes("พบ[สมชาย](name)ครับ", "พบสมชายทะเล", "th") == "intact"
