"""Normalizers: the declared, versioned rules that turn a transcript into tokens."""

from typer_app.text.normalizer import Normalizer
from typer_app.text.resolve import resolve_normalizer
from typer_app.text.rules import Rules
from typer_app.text.words import INAUDIBLE

__all__ = ["INAUDIBLE", "Normalizer", "Rules", "resolve_normalizer"]
