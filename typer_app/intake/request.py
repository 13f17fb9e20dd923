"""What an ingest is asked to do, checked before any file is read."""

from __future__ import annotations

import datetime
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from typer_app.errors import ScorecardError

if TYPE_CHECKING:
    import polars as pl

MAX_NAME = 200


def check_name(what: str, name: object) -> None:
    if not isinstance(name, str):
        raise ScorecardError(f"The {what} {name!r} is not text.", "Put it in quotes.")
    if not name.strip() or len(name) > MAX_NAME or re.search(r"[\x00-\x1f\ud800-\udfff]", name):
        raise ScorecardError(
            f"The {what} {name[:MAX_NAME]!r} cannot be used.",
            f"Give 1 to {MAX_NAME} characters on one line.",
        )


def check_choice(what: str, value: str, choices: Sequence[str]) -> None:
    if value not in choices:
        raise ScorecardError(f"{value!r} is not a {what}.", f"Use {' or '.join(choices)}.")


@dataclass(frozen=True, kw_only=True)
class Request:
    sources: Sequence[Path | pl.DataFrame]
    system: str
    version: str
    test_set: str
    date: datetime.date | None = None
    is_human: bool = False
    reference: Sequence[Path | pl.DataFrame] = ()
    metadata: Sequence[Path | pl.DataFrame] = ()
    elements: Sequence[Path] = ()
    format: str | None = None
    columns: Mapping[str, str] = field(default_factory=dict)
    encoding: str | None = None
    language: str | None = None
    language_mode: str | None = None
    normalizer: str | None = None
    aligner: str = "levenshtein"
    optional_words: bool = False
    custom_vocabulary: str | None = None
    conditions: Mapping[str, str] = field(default_factory=dict)
    missing: str = "empty"
    about_test_set: Mapping[str, str] = field(default_factory=dict)
    replace: bool = False
    revise: bool = False
    dry_run: bool = False

    def __post_init__(self) -> None:
        check_name("transcriber" if self.is_human else "system", self.system)
        check_name("version", self.version)
        check_name("test set", self.test_set)
        if self.custom_vocabulary is not None:
            check_name("custom vocabulary", self.custom_vocabulary)
        check_choice("language mode", self.language_mode or "forced", ("forced", "detected"))
        check_choice("choice for missing hypotheses", self.missing, ("empty", "skip", "error"))


def as_date(given: datetime.date | str | None) -> datetime.date | None:
    """Only year-first dates, since 03/04/2026 names two different days."""
    if isinstance(given, datetime.datetime):
        return given.date()
    if not isinstance(given, str):
        return given
    try:
        parts = re.fullmatch(
            r"(\d{4})[-/.]?(\d\d|(?<=\D)\d(?=\D))[-/.]?(\d\d|(?<=\D)\d)", given.strip()
        )
        if parts:
            return datetime.date(*map(int, parts.groups()))
    except ValueError:
        pass
    raise ScorecardError(f"{given!r} is not a date.", "Write it year first, as in 2026-03-31.")
