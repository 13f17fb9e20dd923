"""Decide whether a run has an overall rate.

A run that lacks some languages has none, as in a ranking. Counting their words as dropped would say
how many languages it lacks and not how well it hears, and leaving them out would reward dropping a
hard one. The views keep the first figure. A run that wrote nothing at all is simply all wrong.
"""

from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

from typer_app.store import Row, Store
from typer_app.store.queries.coverage import languages_without_output

Language = TypeVar("Language", bound=Mapping[str, Any])


def is_partial(languages: int, without_output: int) -> bool:
    return 0 < without_output < languages


def covered_part(languages: Sequence[Language]) -> list[Language]:
    """Pick the languages with output, but only of a run that lacks the others."""
    covered = [row for row in languages if row["has_output"]]
    return covered if is_partial(len(languages), len(languages) - len(covered)) else []


def mark(store: Store, scoring_id: int, total: Row, languages: Sequence[Row]) -> None:
    """Add to a scoring's rows in which languages the system wrote nothing."""
    has_only_deletions = any(0 < row["deletions"] == row["errors"] for row in languages)
    silent = languages_without_output(store, [scoring_id] if has_only_deletions else [])[scoring_id]
    total["languages_without_output"] = silent
    for row in languages:
        row["has_output"] = row["language"] not in silent
