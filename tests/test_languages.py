import pytest
from babel import Locale
from hypothesis import given
from hypothesis import strategies as st

from typer_app.languages import base_languages, canonical_language, language_name


@pytest.mark.parametrize(
    ("tag", "labels"),
    [
        ("fr", ["French", "fra", "fre", "FR", " fr ", "français", "Francais", "fr.", "ＦＲ"]),
        ("de", ["German", "Deutsch", "allemand", "deu", "ger"]),
        ("ary", ["Darija", "Moroccan Arabic", "ARY", "الدارجة"]),
        ("bm", ["Bambara", "bam", "Bamanankan"]),
        ("nqo", ["N'Ko", "N’Ko", "NQO", "ߒߞߏ"]),
        ("bm-Nkoo", ["bm_nkoo", "bam-Nkoo", "Bambara (N'Ko)"]),
        ("fr-CA", ["fr_CA", "fr-ca", "Canadian French", "French (Canada)", "French (CA)"]),
        ("zh-Hans-CN", ["cmn_hans_cn"]),
        ("hi", ["Hindi", "हिन्दी"]),
        ("ary+fr", ["fr+ary", "ary + fr", "French+Darija", "fr+ary+fra"]),
        ("und", ["", "UND"]),
    ],
)
def test_labels_of_one_language_meet(tag, labels):
    assert {canonical_language(label) for label in labels} == {tag}


@pytest.mark.parametrize(
    "labels",
    [
        ["ar", "ary", "arz", "ar-MA"],
        ["bm", "bm-Nkoo", "nqo", "dyu", "emk", "man"],
        ["zh", "yue"],
        ["tw", "ak"],
        ["tl", "fil"],
        ["no", "nb", "nn"],
        ["sr", "cnr", "hr", "bs"],
        ["Ga", "ga"],
    ],
)
def test_distinct_languages_stay_apart(labels):
    assert len({canonical_language(label) for label in labels}) == len(labels)


@pytest.mark.parametrize("label", ["Call centre B", "zh-en", "xx_YY", "French (formal)", "<b>"])
def test_an_unknown_label_stays_as_typed(label):
    assert canonical_language(label) == language_name(label) == label
    assert base_languages(label) == [label]


@pytest.mark.parametrize(
    ("tag", "name"),
    [
        ("fr", "French"),
        ("ary+fr", "Darija + French"),
        ("bm-Nkoo", "Bambara (N'Ko)"),
        ("pt-BR", "Portuguese (Brazil)"),
        ("und", "Not stated"),
    ],
)
def test_names(tag, name):
    assert language_name(tag) == name
    assert canonical_language(name) == tag


def test_base_languages_drop_script_and_region():
    assert base_languages("ary-Arab+fr-CA") == ["ary", "fr"]


def test_every_english_name_meets_its_code():
    for code, name in Locale("en").languages.items():
        assert canonical_language(name) == canonical_language(code), name


@given(st.text(max_size=12) | st.from_regex(r"[a-zA-Z]{2,3}([-_+][a-z]{2,4})?", fullmatch=True))
def test_a_tag_is_its_own_tag_and_has_a_name(label):
    tag = canonical_language(label)
    assert canonical_language(tag) == tag
    assert language_name(tag)
