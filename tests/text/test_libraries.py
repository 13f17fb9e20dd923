"""No upgrade of a library changes a count under the same signature."""

import tomllib
from pathlib import Path

import pytest

from typer_app.text import libraries
from typer_app.text.normalizer import Normalizer
from typer_app.text.resolve import resolve_normalizer
from typer_app.text.settings import NormalizerSettings

DECLARED = {"spelled": NormalizerSettings(extends="standard@1", digits="spell")}


def resolved(name, *in_use):
    return resolve_normalizer(name, DECLARED, Path(), [other.to_json() for other in in_use])


@pytest.fixture
def upgrade(monkeypatch):
    def install(library):
        versions = libraries.EXPECTED_VERSIONS | {library: "99.0"}
        monkeypatch.setattr(libraries, "_installed_version", versions.__getitem__)

    return install


def test_the_package_asks_for_the_expected_versions():
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text("utf-8"))
    pins = {f"{name}=={version}" for name, version in libraries.EXPECTED_VERSIONS.items()}
    assert pins <= set(project["project"]["dependencies"])


def test_the_expected_versions_leave_released_digests_as_they_were():
    assert resolved("standard@2").digest == "532699f0"
    assert resolved("lenient@1").digest == "768f0a99"


@pytest.mark.parametrize(
    ("library", "uses_it", "does_not"),
    [
        ("babel", "lenient", "standard@1"),
        ("icu4py", "standard", "standard@1"),
        ("opencc", "lenient", "standard"),
        ("text2num", "lenient", "none"),
        ("unicode-rbnf", "spelled", "standard@1"),
    ],
)
def test_another_version_changes_the_digest_of_what_uses_it(upgrade, library, uses_it, does_not):
    user, other = resolved(uses_it), resolved(does_not)
    upgrade(library)
    assert resolved(uses_it).digest != user.digest
    assert resolved(does_not).digest == other.digest
    stored = Normalizer.from_json(user.to_json())
    assert stored.with_installed_libraries().digest == resolved(uses_it).digest


def test_a_test_set_keeps_its_preset_through_a_library_upgrade(upgrade):
    stored = resolved("standard@2")
    upgrade("babel")
    assert resolved("standard", stored).versions == {"standard": 2, "none": 1, "babel": "99.0"}


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [("en-ZA", "12 500,5", "12500,5"), ("gl", "12 500", "12500"), ("fr-CH", "12'500", "12500")],
)
def test_separators_that_the_cldr_has_changed_stay(normalize, language, text, expected):
    assert normalize(text, language) == expected
