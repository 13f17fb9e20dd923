import re
from pathlib import Path

import pytest
from text.text_support import aligned

from typer_app.settings import load_settings
from typer_app.text.presets import preset_versions
from typer_app.text.resolve import resolve_normalizer
from typer_app.text.settings import Layer

PAGE = (Path(__file__).parents[2] / "docs" / "normalizers.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("name", [*Layer.model_fields, *preset_versions()])
def test_every_setting_and_preset_is_documented(name):
    assert f"`{name}`" in PAGE


@pytest.mark.parametrize(
    ("language", "text", "expected"), re.findall(r"(?:`(\w+)` )?\| `([^`]+)` → `([^`]+)`", PAGE)
)
def test_examples_of_standard(normalize, language, text, expected):
    assert normalize(text, language or "en") == expected


@pytest.mark.parametrize("example", re.findall(r"```toml\n(.*?)```", PAGE, re.DOTALL))
def test_example_settings_declare_a_normalizer_of_their_own(example, tmp_path):
    (tmp_path / "scorecard.toml").write_text(example, encoding="utf-8")
    declared = load_settings(tmp_path).normalizers
    digests = {
        resolve_normalizer(name, declared, tmp_path).digest for name in [*declared, "standard"]
    }
    assert len(digests) == 2


@pytest.mark.parametrize(
    ("language", "reference", "forgiven", "error"),
    re.findall(r"\| `(\w\w)` \| `([^`]+)` \| `([^`]+)` \| `([^`]+)` \|", PAGE),
)
def test_examples_of_lenient(language, reference, forgiven, error):
    errors = aligned([(reference, forgiven), (reference, error)], language)["errors"]
    assert errors[0] == 0 < errors[1]
