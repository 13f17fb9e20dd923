"""What an ingest is asked to do, checked before any file is read."""

import datetime
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from dataclasses import replace as with_changes
from pathlib import Path
from typing import Any, Self

import polars as pl

from typer_app.errors import ScorecardError
from typer_app.intake.arguments import (
    as_date,
    as_inputs,
    check_choice,
    check_language_mode,
    check_name,
)
from typer_app.readers.schema import ReadOptions
from typer_app.settings_file import KeyPath, SettingsFile
from typer_app.store.test_sets import ABOUT

UNVERSIONED = "unversioned"  # the version of a table's system for which none is given


@dataclass(frozen=True)
class Listed:
    """Where an evaluation file asks for a run."""

    file: SettingsFile
    place: KeyPath

    @contextmanager
    def locating(self, *keys: str) -> Iterator[None]:
        """Add this place to any error."""
        try:
            yield
        except ScorecardError as error:
            cause = str(ScorecardError(error.cause, path=error.path, line=error.line))
            remedy = error.remedy
            if re.search(r"--(?!replace|revise)\w", remedy):
                remedy += (
                    '\nIn this file, options are keys, as in version = "2" or '
                    'columns = { hypothesis = "text" }.'
                )
            raise self.file.error((*self.place, *keys), cause, remedy) from None


@dataclass(frozen=True, kw_only=True)
class Request:
    """One run, or one table that holds the runs of several systems."""

    sources: Sequence[Path | pl.DataFrame]
    test_set: str
    system: str | None = None
    version: str | None = None
    wide: Sequence[str] = ()
    date: datetime.date | None = None
    reference: Sequence[Path | pl.DataFrame] = ()
    metadata: Sequence[Path | pl.DataFrame] = ()
    elements: Sequence[Path | pl.DataFrame] = ()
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
    is_human: bool = False
    listed_at: Listed | None = None
    notes: Sequence[str] = ()

    @classmethod
    def of(cls, **keywords: Any) -> Self:
        """From the keywords of `Workspace.ingest`. One that is None has its default."""
        given = {key: value for key, value in keywords.items() if value is not None}
        for key in given.keys() & {"sources", "reference", "metadata", "elements"}:
            given[key] = as_inputs(given[key])
        if isinstance(given.get("wide"), str):
            given["wide"] = [given["wide"]]
        given["date"] = as_date(given.get("date"))
        given["conditions"] = {k: str(value) for k, value in given.get("conditions", {}).items()}
        about = {key: given.pop(key) for key in ABOUT if key in given}
        return cls(**given, about_test_set=about)

    @classmethod
    def of_transcriber(cls, transcriber: str, **keywords: Any) -> Self:
        """From the keywords of `Workspace.agreement`."""
        check_name("transcriber", transcriber)
        return cls.of(
            system=transcriber, version="human", is_human=True, missing="skip", **keywords
        )

    def __post_init__(self) -> None:
        self._check_naming()
        check_name("test set", self.test_set)
        for what in ("system", "version", "custom_vocabulary"):
            if (name := getattr(self, what)) is not None:
                check_name(what.replace("_", " "), name)
        check_language_mode(self.language_mode)
        check_choice("choice for missing hypotheses", self.missing, ("empty", "skip", "error"))

    @property
    def mode(self) -> str:
        return self.language_mode or "forced"

    @property
    def day(self) -> datetime.date:
        return self.date or datetime.date.today()

    @property
    def is_of_any_day(self) -> bool:
        """An evaluation file's run without a date is the same run tomorrow."""
        return self.listed_at is not None and self.date is None

    @property
    def is_table(self) -> bool:
        return bool(self.wide) or self._has_column("system") or self._has_column("version")

    @property
    def read_options(self) -> ReadOptions:
        return ReadOptions(self.format, self.columns, self.encoding, self.wide, self.revise)

    def option(self, name: str, value: str | None = None) -> str:
        """Write an option as the user would: on the command line, or in an evaluation file."""
        if self.listed_at:
            return f'{name} = "{value}"' if value else name
        return f"--{name.replace('_', '-')} {value or ''}".rstrip()

    def named(self, system: str | None, version: str | None) -> Self:
        """For one of a table's runs. Without other word of a version, `name@version` gives it."""
        system, version = system or self.system, version or self.version
        if version is None and (parts := re.fullmatch(r"(.+)@(.+)", str(system))):
            system, version = parts.groups()
        version = version or UNVERSIONED
        return with_changes(self, system=system, version=version, wide=(), columns={})

    @contextmanager
    def located(self, run: str | None = None) -> Iterator[None]:
        """Say in any error which of several runs it is about."""
        with self.listed_at.locating() if self.listed_at else nullcontext():
            try:
                yield
            except ScorecardError as error:
                if run is None:
                    raise
                cause = f"{run}: {error.cause}"
                raise ScorecardError(
                    cause, error.remedy, path=error.path, line=error.line
                ) from None

    def _has_column(self, role: str) -> bool:
        return self.columns.get(role, "-") != "-"

    def _check_naming(self) -> None:
        names_systems = bool(self.wide) or self._has_column("system")
        if names_systems and self.system is not None:
            raise ScorecardError("The table names the systems.", "Leave out --system.")
        if self._has_column("version") and self.version is not None:
            raise ScorecardError("The table names the versions.", "Leave out --version.")
        if not names_systems and self.system is None:
            raise ScorecardError(
                "The system is not named.",
                "Add --system NAME. For a table of several systems, name their column with "
                "--column system=HEADER, or the column of each with --wide HEADER.",
            )
        if not self.is_table and self.version is None:
            raise ScorecardError(
                "The system's version is not named.",
                "Add --version V. If the vendor does not say, write --version undisclosed.",
            )
