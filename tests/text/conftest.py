from pathlib import Path

import pytest

from typer_app.text.resolve import resolve_normalizer
from typer_app.text.settings import NormalizerSettings


@pytest.fixture(scope="session")
def normalizer():
    """Make a normalizer from the name of what it extends and some settings."""

    def make(extends="standard", folder=Path(), **settings):
        declared = {"house": NormalizerSettings(extends=extends, **settings)}
        return resolve_normalizer("house", declared, folder)

    return make


@pytest.fixture(scope="session")
def normalize(normalizer):
    def run(text, language="en", extends="standard", **settings):
        return " ".join(normalizer(extends, **settings).rules(language).tokens(text))

    return run
