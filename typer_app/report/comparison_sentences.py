"""A comparison in words that claim no more than was measured."""

from typer_app.verdicts.compare import Comparison
from typer_app.verdicts.sentences import names

__all__ = ["answer", "exceptions", "failures", "names"]


def answer(comparison: Comparison) -> str:
    return comparison.sentence


def exceptions(comparison: Comparison) -> str | None:
    return comparison.exceptions


def failures(comparison: Comparison) -> str | None:
    return comparison.failures
