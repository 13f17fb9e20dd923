"""Names, dates and inputs as callers give them. Quick commands load this, so it stays light."""

from __future__ import annotations

import datetime
import re
from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from typer_app.errors import ScorecardError

if TYPE_CHECKING:
    import polars as pl

Location: TypeAlias = "str | PathLike[str]"
Inputs: TypeAlias = "Location | pl.DataFrame | Sequence[Location | pl.DataFrame]"
Day: TypeAlias = "datetime.date | str | None"

MAX_NAME = 200


def check_name(what: str, name: object) -> None:
    """Refuse a name that is not one short line of text. `what` says what it names."""
    if not isinstance(name, str):
        raise ScorecardError(f"The {what} {name!r} is not text.", "Put it in quotes.")
    if not name.strip() or len(name) > MAX_NAME or re.search(r"[\x00-\x1f\ud800-\udfff]", name):
        raise ScorecardError(
            f"The {what} {name[:MAX_NAME]!r} cannot be used.",
            f"Give 1 to {MAX_NAME} characters on one line.",
        )


def check_language_mode(mode: str | None) -> None:
    if mode and mode not in ("forced", "detected"):
        raise ScorecardError(f"{mode!r} is not a language mode.", "Use forced or detected.")


def as_inputs(given: Inputs) -> list[Path | pl.DataFrame]:
    """Turn a path, a data frame or a list of them into a list of paths and Polars frames."""
    items = given if isinstance(given, Sequence) and not isinstance(given, str) else [given]
    return [Path(item) if isinstance(item, str | PathLike) else _frame(item) for item in items]


def _frame(table: object) -> pl.DataFrame:
    from typer_app.intake.python_data import as_frame

    return as_frame(table)


def as_date(given: Day) -> datetime.date | None:
    """Read a date. It must be year first, since 03/04/2026 names two different days."""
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
