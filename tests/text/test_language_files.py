from pathlib import Path

import pytest
from text.text_support import aligned

from typer_app.errors import ScorecardError
from typer_app.languages import canonical_language
from typer_app.text.language_files import built_in_languages
from typer_app.text.normalizer import Normalizer
from typer_app.text.resolve import resolve_normalizer

FAIR, STANDARD = (resolve_normalizer(name, {}, Path()) for name in ("fair", "standard"))


@pytest.mark.parametrize("tag", built_in_languages())
def test_a_file_is_named_by_its_tag_and_changes_no_token(tag):
    assert canonical_language(tag) == tag
    fair, standard = FAIR.rules(tag), STANDARD.rules(tag)
    for setting in ("character_map", "diacritics", "apostrophes", "hyphens", "fillers", "variants"):
        assert getattr(fair.choices, setting) == getattr(standard.choices, setting)


def test_the_lists_are_stored_with_the_normalizer():
    stored = Normalizer.from_json(FAIR.to_json())
    assert stored.digest == FAIR.digest
    assert "euh" in stored.rules("fr").choices.hesitations


def test_files_of_the_workspace_add_to_the_built_in_ones(normalizer, tmp_path):
    def house():
        return normalizer("fair", tmp_path, languages_folder=".")

    (tmp_path / "English.toml").write_text('\ufeffspellings = [["Solfan", "Solphan"]]\r\n', "utf-8")
    before = house().digest
    (tmp_path / "wo.toml").write_text('include = ["fr"]\nhesitations = ["eeh"]', "utf-8")
    assert aligned([("um Solfan", "Solphan")], "en", house())["errors"][0] == 0
    assert aligned([("euh eeh waaw", "waaw")], "wo", house())["errors"][0] == 0
    assert house().digest != before


@pytest.mark.parametrize(
    "line",
    [
        'hesitation = ["um"]',
        'include = ["klingon"]',
        'spellings = [["colour*", "color"]]',
        'spellings = [["ok"]]',
        "hesitations = [um]",
    ],
)
def test_a_mistake_is_refused_at_its_line(normalizer, tmp_path, line):
    (tmp_path / "en.toml").write_text(f"# Mine\n{line}\n", "utf-8")
    with pytest.raises(ScorecardError) as refusal:
        normalizer("fair", tmp_path, languages_folder=".")
    assert (Path(refusal.value.path).name, refusal.value.line) == ("en.toml", 2)


def test_a_missing_folder_and_a_language_in_two_places_are_refused(normalizer, tmp_path):
    with pytest.raises(ScorecardError, match="no folder"):
        normalizer("fair", tmp_path, languages_folder="absent")
    (tmp_path / "eng.toml").write_text("", "utf-8")
    with pytest.raises(ScorecardError, match="two places"):
        normalizer("fair", tmp_path, languages_folder=".", languages={"en": {}})
