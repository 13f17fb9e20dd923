"""What an ingest is asked to do, checked before any file is read."""

import datetime
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import polars as pl
from pydantic import ConfigDict, InstanceOf, StrictStr, ValidationError

from typer_app.errors import ScorecardError
from typer_app.intake.arguments import as_date, as_inputs, check_language_mode, check_name
from typer_app.intake.options import AboutTestSet, RunOptions
from typer_app.readers.schema import ReadOptions
from typer_app.settings_file import KeyPath, SettingsFile
from typer_app.store.catalog import UNVERSIONED

_FILES = ("sources", "reference", "metadata", "elements")
_NAMES = ("test_set", "system", "version", "custom_vocabulary")
_OPTIONS_ARE_KEYS = (
    'In this file, options are keys, as in version = "2" or columns = { hypothesis = "text" }.'
)


@dataclass(frozen=True)
class FileEntry:
    """The entry of an evaluation file that asks for a run."""

    file: SettingsFile
    place: KeyPath

    @contextmanager
    def locating(self, *keys: str) -> Iterator[None]:
        """Add to any error the line of this entry, or of one of its keys."""
        try:
            yield
        except ScorecardError as error:
            cause = str(ScorecardError(error.cause, path=error.path, line=error.line))
            remedy = error.remedy
            # A remedy for the run as a whole is written for the command line.
            if remedy and not keys:
                remedy = f"{remedy}\n{_OPTIONS_ARE_KEYS}"
            raise self.file.error((*self.place, *keys), cause, remedy) from None


class Request(AboutTestSet, RunOptions):
    """The files and options of one run, or of one table that holds the runs of several systems."""

    model_config = ConfigDict(arbitrary_types_allowed=True)

    test_set: StrictStr
    sources: Sequence[pl.DataFrame | Path]
    reference: Sequence[pl.DataFrame | Path] = ()
    metadata: Sequence[pl.DataFrame | Path] = ()
    elements: Sequence[pl.DataFrame | Path] = ()
    replace: bool = False
    revise: bool = False
    dry_run: bool = False
    is_human: bool = False
    is_kept: bool = True  # if not, its name, date and language mode do not matter
    is_mode_inferred: bool = False  # from the languages that the system reports
    is_order_checked: bool = False  # as that of lists is, before they become a request
    listed_at: InstanceOf[FileEntry] | None = None
    notes: Sequence[str] = ()

    @classmethod
    def of(cls, **keywords: Any) -> Self:
        """Check the keywords of `Workspace.ingest`. One that is None has its default."""
        if unknown := sorted(keywords.keys() - cls.model_fields.keys()):
            raise TypeError(f"unexpected keyword argument {unknown[0]!r}")
        given = {key: value for key, value in keywords.items() if value is not None}
        for key in given.keys() & _FILES:
            given[key] = as_inputs(given[key])
        for key in _NAMES:
            if key in given:
                check_name(key.replace("_", " "), given[key])
        check_language_mode(given.get("language_mode"))
        given["date"] = as_date(given.get("date"))
        try:
            request = cls(**given)
        except ValidationError as invalid:
            problem = invalid.errors()[0]
            cause = f"The option {problem['loc'][0]} cannot be {problem['input']!r}."
            raise ScorecardError(cause, f"{problem['msg']}.") from None
        request._check_naming()
        return request

    @classmethod
    def of_transcriber(cls, transcriber: str, **keywords: Any) -> Self:
        """Check the keywords of `Workspace.agreement`."""
        check_name("transcriber", transcriber)
        return cls.of(
            system=transcriber, version="human", is_human=True, missing="skip", **keywords
        )

    def with_note(self, note: str, **options: object) -> Self:
        """Add a note for the receipt, and set the options that it speaks of."""
        return self.model_copy(update={"notes": [*self.notes, note], **options})

    @property
    def about_test_set(self) -> dict[str, str]:
        """Give what the request states about its test set."""
        return self.model_dump(include=set(AboutTestSet.model_fields), exclude_none=True)

    @property
    def mode(self) -> str:
        return self.language_mode or "forced"

    @property
    def day(self) -> datetime.date:
        return self.date or datetime.date.today()

    @property
    def is_of_any_day(self) -> bool:
        """Tell whether this is an evaluation file's run without a date: the same run tomorrow."""
        return self.listed_at is not None and self.date is None

    @property
    def is_table(self) -> bool:
        """Tell whether the input names the systems or versions, and so may hold several runs."""
        return bool(self.wide) or self._has_column("system") or self._has_column("version")

    @property
    def read_options(self) -> ReadOptions:
        return ReadOptions(
            self.format,
            self.columns,
            self.encoding,
            self.wide,
            self.revise,
            failed_jobs_are_missing=self.missing != "empty",
            as_paired=self.as_paired,
            is_order_checked=self.is_order_checked,
        )

    def option(self, name: str, value: str | None = None) -> str:
        """Write an option as the user would: on the command line, or in an evaluation file."""
        if self.listed_at:
            return f'{name} = "{value}"' if value else name
        return f"--{name.replace('_', '-')} {value or ''}".rstrip()

    def for_system(self, system: str | None, version: str | None) -> Self:
        """Narrow the request to one of a table's runs. A name may be written `name@version`."""
        system, version = system or self.system, version or self.version
        if version is None and (parts := re.fullmatch(r"(.+)@(.+)", str(system))):
            system, version = parts.groups()
        version = version or UNVERSIONED
        check_name("system", system)
        check_name("version", version)
        return self.model_copy(
            update={"system": system, "version": version, "wide": [], "columns": {}}
        )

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
