from pathlib import Path

import polars as pl
import pytest

from typer_app.errors import ScorecardError
from typer_app.text.describe import trace
from typer_app.text.resolve import resolve_normalizer
from typer_app.text.settings import NormalizerSettings

DECLARED = {
    "house": NormalizerSettings(fillers=["euh"], languages={"ary": "darija"}),
    "fixed": NormalizerSettings(extends="standard@3"),
}


def resolved(name, *in_use):
    return resolve_normalizer(name, DECLARED, Path(), [other.to_json() for other in in_use])


def house_of_version_one():
    settings = NormalizerSettings(
        extends="standard@1", fillers=["euh"], languages={"ary": "darija@1"}
    )
    return resolve_normalizer("house", {"house": settings}, Path())


def test_version_one_has_the_digests_that_were_released():
    assert resolved("standard@1").digest == "fbddf2ec"
    assert house_of_version_one().digest == "3054a509"


def test_a_test_set_keeps_its_version_of_a_preset_and_of_what_extends_it():
    for name, old in [("standard", resolved("standard@1")), ("house", house_of_version_one())]:
        kept = resolved(name, resolved("none"), old)
        assert (kept.name, kept.digest) == (name, old.digest)


@pytest.mark.parametrize(
    ("name", "in_use"),
    [
        ("standard", []),
        ("standard", ["standard@3", "standard@1"]),
        ("standard@3", ["standard@1"]),
        ("fixed", ["standard@1"]),
        ("darija", ["standard@1"]),
        ("lenient", ["standard@1"]),
    ],
)
def test_otherwise_the_newest_is_taken(name, in_use):
    normalizer = resolved(name, *map(resolved, in_use))
    assert normalizer.versions["standard"] == 3


@pytest.mark.parametrize("old", ["standard@2", "darija@2", "lenient@1", "nko-toneless@2"])
def test_a_test_set_keeps_the_presets_of_version_two(old):
    assert resolved(old.split("@")[0], resolved(old)).digest == resolved(old).digest


def test_a_workspace_keeps_a_normalizer_that_it_called_lenient():
    own = resolve_normalizer("lenient", {"lenient": NormalizerSettings(fillers=["uh"])}, Path())
    assert (own.choices.fillers, own.choices.forgive_numbers) == (["uh"], False)


def test_an_unknown_version_is_refused_with_those_that_exist():
    with pytest.raises(ScorecardError, match="standard@1, standard@2"):
        resolved("standard@9")


@pytest.mark.parametrize(
    ("language", "one", "other"),
    [
        ("th", "น้ำ แมว", "น\u0e4d\u0e49า เเมว"),
        ("lo", "ນ້ຳ", "ນ\u0ec9\u0ecdາ"),
        ("ml", "അവൻ എന്റെ", "അവന്\u200d എൻ്റെ"),
        ("bn", "উৎসব", "উত্\u200dসব"),
        ("hi", "क्षमा", "क्\u200cषमा"),
        ("ro", "Șase", "Şase"),
        ("vi", "Hòa thủy", "Hoà thuỷ"),
        ("tr", "İzmir", "İzmir".lower()),
        ("he", "צה״ל ח״כים", "צה\"ל ח''כים"),
        ("hy", "Երևան", "ԵՐԵՎԱՆ"),
        ("en", "yes", "<s>language Chinese,English<asr_text>yes <QUESTIONMARK></s>"),
    ],
)
def test_version_two_folds_what_version_one_did_not(normalize, language, one, other):
    assert normalize(one, language) == normalize(other, language)
    if language != "he":  # version 1 cut each acronym in two
        assert normalize(one, language, "standard@1") != normalize(other, language, "standard@1")


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("tr", "şu", "şu"),
        ("vi", "quý hoàn", "quý hoàn"),
        ("fa", "می\u200cروم", "می\u200cروم"),
        ("he", 'ה"מלך" ד"ר', "ה מלך ד״ר"),
        ("en", "language is hard", "language is hard"),
        ("th", "ฉัน ทำ งานที่ Google 2ปี", "ฉัน ทำงาน ที่ google 2 ปี"),
        ("lo", "ຂ້ອຍຮັກເຈົ້າ", "ຂ້ອຍ ຮັກ ເຈົ້າ"),
        ("km", "ខ្ញុំស្រលាញ់អ្នក", "ខ្ញុំ ស្រលាញ់ អ្នក"),
        ("my", "ကျွန်တော်ကျောင်းသွားမယ်", "ကျွန်တော် ကျောင်း သွား မယ်"),
    ],
)
def test_tokens_of_version_two(normalize, language, text, expected):
    assert normalize(text, language) == expected


def test_patterns_are_removed_from_each_line_and_offsets_hold(normalizer):
    house = normalizer(remove_patterns=[r"^\w+:"], languages={"fr": {"remove_patterns": [r"\d+$"]}})
    text = "Agent: say this: 1\r\nCaller: 2\n"
    rows = pl.DataFrame({"language": ["en", "fr"], "reference": text, "hypothesis": [None, "A: b"]})
    assert house.without_patterns(rows).drop("language").rows() == [
        ("       say this: 1\r\n        2\n", None),
        ("       say this:  \r\n         \n", "   b"),
    ]
    assert trace(house.rules("en"), text)[-1][1] == "say this 1 2"


def test_a_runaway_pattern_is_stopped(normalizer, monkeypatch):
    monkeypatch.setattr("typer_app.text.patterns.PATTERN_SECONDS", 0.05)
    rules = normalizer(remove_patterns=["(?=a)(a|aa)+$"]).rules("en")
    with pytest.raises(ScorecardError, match="remove_patterns takes too long"):
        rules.without_patterns("a" * 90 + "b")


@pytest.mark.parametrize("tag", ["Speaker *:", "*:", "<.*>", r"\[\w+\]", "[a-z]+", "（笑）"])
def test_a_tag_that_would_never_match_is_refused(normalizer, tag):
    with pytest.raises(ScorecardError, match="would never match"):
        normalizer(extra_tags=[tag])


@pytest.mark.parametrize("tag", ["*laughs*", "***", "[Speaker *]", "++noise++", "(笑)"])
def test_other_tags_are_removed(normalize, tag):
    assert normalize(f"a {tag} b", punctuation="keep", extra_tags=[tag]) == "a b"
