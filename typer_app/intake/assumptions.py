"""What an ingest took for granted, and the option that says otherwise."""

import datetime
from collections.abc import Iterator

import polars as pl

from typer_app.intake.request import Request
from typer_app.store.catalog import UNVERSIONED
from typer_app.store.runs import RunFacts
from typer_app.store.test_sets import TestSet
from typer_app.wording import counted, listed


def assumptions(
    request: Request, run: RunFacts, test_set: TestSet, rows: pl.DataFrame
) -> Iterator[str]:
    """Give a note for each thing that the user left open or may not have meant."""
    if not request.is_kept:
        return
    option = request.option
    if not run.skips_missing and (silent := _languages_without_output(rows)):
        yield (
            f"There is no hypothesis in {counted(len(silent), 'language')} ({listed(silent, 4)}), "
            "so the run has no overall rate. The views and the gate count those words as deleted."
        )
    if run.version == UNVERSIONED:
        yield f"No {option('version')} was given, so the version is {UNVERSIONED!r}."
    if request.date is None and run.date == request.day:
        yield f"No {option('date')} was given, so the run is dated today, {run.date}."
    if run.date > datetime.date.today():
        yield f"The date {run.date} is in the future, so this will stay the latest run."
    if request.language_mode is None:
        yield (
            "The language mode is not stated, so this run is compared with forced ones. Run this "
            f"again with {option('language_mode', 'forced')} if the system was told the language, "
            f"or with {option('language_mode', 'detected')} --replace if it chose."
        )
    if test_set.test_set_id is None and (count := (test_set.utterances["language"] == "und").sum()):
        yield (
            f"{counted(int(count), 'utterance has', 'utterances have')} no language. To give one, "
            f"add {option('language', 'TAG')} and run this again with --revise --replace."
        )


def _languages_without_output(rows: pl.DataFrame) -> list[str]:
    if not rows["hypothesis"].has_nulls():
        return []
    counts = rows.group_by("language").agg(pl.col("hypothesis").count())
    return counts.filter(hypothesis=0)["language"].sort().to_list()
