"""A workspace, with one method for each command. Heavy libraries load in the methods that need them."""

from __future__ import annotations

import datetime
from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from typer_app.errors import ScorecardError
from typer_app.intake.request import Request, as_date, check_choice, check_name
from typer_app.store import Database, Row, catalog, removal
from typer_app.verdicts import selection
from typer_app.verdicts.selection import Selector

if TYPE_CHECKING:
    import polars as pl

    from typer_app.intake.ingest import Receipt
    from typer_app.publish import Built
    from typer_app.settings import Settings
    from typer_app.verdicts.compare import Comparison
    from typer_app.verdicts.gate import Decision
    from typer_app.verdicts.report import Report
    from typer_app.verdicts.spot_checks import SpotCheck

Location: TypeAlias = "str | PathLike[str]"
Inputs: TypeAlias = "Location | pl.DataFrame | Sequence[Location | pl.DataFrame]"
Day: TypeAlias = "datetime.date | str | None"
