from pathlib import Path

import pytest

from typer_app.errors import ScorecardError
from typer_app.text.normalizer import Normalizer
from typer_app.text.resolve import resolve_normalizer
from typer_app.text.settings import NormalizerSettings

BY_LANGUAGE = {
    "Darija": "darija",
    "bm": "bambara",
    "bm-Nkoo": "nko",
    "fr": {"apostrophes": "split"},
}


@pytest.mark.parametrize(
    ("language", "expected"),
    [
        ("en", "أنا l'à ߊ߬"),
        ("ary", "انا l'à ߊ߬"),
        ("ary-Arab-MA", "انا l'à ߊ߬"),
        ("fr-CA", "أنا l à ߊ߬"),
        ("ary+fr", "انا l à ߊ߬"),
        ("ary+en", "انا l'à ߊ߬"),
        ("bm-Latn", "أنا l'a ߊ߬"),
        ("bm-Nkoo", "أنا l'à ߊ߬"),
    ],
)
def test_a_tag_gets_the_overrides_that_cover_it(normalize, language, expected):
    assert normalize("أنا L'à ߊ߬", language, languages=BY_LANGUAGE) == expected


def test_a_code_switched_entry_wins_in_either_order(normalize):
    languages = BY_LANGUAGE | {"fr+ary": {"extends": "none", "apostrophes": "keep"}}
    assert normalize("أنا L'à", "ary+fr", languages=languages) == "أنا L'à"


def test_own_settings_lie_over_the_preset_of_a_language(normalize):
    settings = {"fillers": ["euh"], "character_map": {"ڤ": "ف"}, "languages": BY_LANGUAGE}
    assert normalize("euh أنا ڤ", "ary", **settings) == "انا ف"


def test_overrides_are_inherited():
    declared = {
        "house": NormalizerSettings(languages=BY_LANGUAGE, variants=[["a", "b"]]),
        "loose": NormalizerSettings(extends="house", fillers=["euh"], variants=[["c", "d"]]),
    }
    rules = resolve_normalizer("loose", declared, Path()).rules("ary")
    assert rules.tokens("euh أنا") == ["انا"]
    assert len(rules.variants) == 4


def test_the_digest_follows_behaviour_and_not_the_name(normalizer):
    standard = resolve_normalizer("standard", {}, Path()).digest
    assert normalizer().digest == normalizer(case="lower").digest == standard
    others = [normalizer(case="keep"), normalizer(languages={"fr": "none"}), normalizer("nko")]
    assert len({standard, *(other.digest for other in others)}) == 4


def test_stored_form_holds_the_contents_of_files(normalizer, tmp_path):
    file = tmp_path / "map.tsv"
    settings = {"languages": {"bm": {"character_map_file": "map.tsv"}}, "folder": tmp_path}
    file.write_text("ny\tɲ\n", encoding="utf-8")
    first = normalizer(**settings)
    file.write_text("ny\tn\n", encoding="utf-8")
    assert normalizer(**settings).digest != first.digest
    file.unlink()
    restored = Normalizer.from_json(first.to_json())
    assert (restored.name, restored.digest) == ("house", first.digest)
    assert restored.rules("bm").tokens("Nyɔ") == ["ɲɔ"]


def test_an_unknown_name_is_refused_with_the_nearest():
    with pytest.raises(ScorecardError, match='Did you mean "darija"'):
        resolve_normalizer("Darja", {}, Path())
