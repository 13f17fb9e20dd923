"""Take a run's date and language mode from its own columns, where the user gave neither."""

import polars as pl

from typer_app.errors import ScorecardError
from typer_app.intake import dates, duplicates
from typer_app.intake.request import Request
from typer_app.intake.stored_test_sets import StoredTestSets
from typer_app.readers import Paired
from typer_app.readers.headers import header_key
from typer_app.readers.schema import ATTRIBUTE_PREFIX
from typer_app.store.queries import language_id
from typer_app.wording import quoted

# The earliest wins. A name such as `call_date` is about the audio, and is not among them.
_DATE_HEADERS = """run_date run_at measured_on measured_at date_measured measurement_date eval_date
    evaluation_date evaluated_at test_date transcribed_on transcribed_at transcription_date date"""
_MODE_HEADERS = "language_mode lang_mode"
_MODES = {"forced", "detected"}
_LONGEST_RUN = 7  # days; dates that lie further apart are those of the recordings


def with_stated_facts(request: Request, paired: Paired, stored_sets: StoredTestSets) -> Request:
    """Complete the request for one run from the columns of its file."""
    if request.is_human:
        return request
    if any(run.language_mode_stated is None for run in duplicates.namesakes(stored_sets, request)):
        return request  # an earlier release stored it without these columns, and it stays that run
    request = _with_named_mode(request, paired, stored_sets)
    request = _with_inferred_mode(request, paired, stored_sets)
    return _with_date(request, paired)


def date_column(frame: pl.DataFrame) -> str | None:
    """Find the attribute that may say when the run was made."""
    return _attribute(frame, _DATE_HEADERS)


def _attribute(frame: pl.DataFrame, headers: str) -> str | None:
    columns = {
        header_key(name.removeprefix(ATTRIBUTE_PREFIX)): name
        for name in frame.columns
        if name.startswith(ATTRIBUTE_PREFIX)
    }
    keys = map(header_key, headers.split())
    return next((columns[key] for key in keys if key in columns), None)


def _cells(paired: Paired, column: str) -> pl.Series:
    """Give the filled cells of this run's own rows, in a table that may hold several runs."""
    names = {"system": paired.system, "version": paired.version}
    rows = paired.inputs[0].frame.filter(
        True, **{role: name for role, name in names.items() if name}
    )
    return rows[column].drop_nulls()


def _with_named_mode(request: Request, paired: Paired, stored_sets: StoredTestSets) -> Request:
    source = paired.inputs[0]
    if request.language_mode or not (column := _attribute(source.frame, _MODE_HEADERS)):
        return request
    modes = set(_cells(paired, column).str.strip_chars().str.to_lowercase()) - {""}
    header = quoted(column.removeprefix(ATTRIBUTE_PREFIX))
    if modes == _MODES:
        raise ScorecardError(
            f"the column {header} has both forced and detected, but a run has one language mode",
            "Put each mode's rows in a file of their own.",
            path=source.name,
        )
    if not modes or not modes < _MODES:
        return request
    (mode,) = modes
    name = column.removeprefix(ATTRIBUTE_PREFIX)
    if language_id.has_unread_mode(stored_sets.store, request.test_set, name):
        return _like_earlier_runs(request, name) if mode == "detected" else request
    note = f"The language mode is {mode}, going by the column {header}."
    return request.with_note(note, language_mode=mode)


def _with_inferred_mode(request: Request, paired: Paired, stored_sets: StoredTestSets) -> Request:
    # Only a table's column counts, since a service's response names a language in either mode.
    header = paired.inputs[0].mapping.get("detected_language")
    frame = paired.source.frame
    if request.language_mode or not header or not frame["detected_language"].count():
        return request
    stated = [run for run in duplicates.namesakes(stored_sets, request) if run.language_mode_stated]
    if any(language_id.reports_languages(stored_sets.store, run.run_id) for run in stated):
        return request  # the user has said that this run is forced, although it has the column
    if language_id.has_unstated_detection(stored_sets.store, request.test_set):
        return _like_earlier_runs(request, header)
    note = (
        f"The language mode is detected, going by the column {quoted(header)}. If the system was "
        f"told the language, run this again with {request.option('language_mode', 'forced')}."
    )
    return request.with_note(note, language_mode="detected", is_mode_inferred=True)


def _like_earlier_runs(request: Request, header: str) -> Request:
    return request.with_note(
        f"The column {quoted(header)} suggests that the system chose the language, but earlier "
        "runs that had it were stored without a language mode. So is this one, to stay comparable "
        "with them."
    )


def _with_date(request: Request, paired: Paired) -> Request:
    source = paired.inputs[0]
    if request.date or not (column := date_column(source.frame)):
        return request
    cells, header = _cells(paired, column), quoted(column.removeprefix(ATTRIBUTE_PREFIX))
    if cells.is_empty():
        return request
    readings = dates.readings(cells)
    # 03/04 and 04/04 are two days in a row, or two that are a month apart.
    last_days = [days[-1] for days in readings if (days[-1] - days[0]).days < _LONGEST_RUN]
    if len(set(last_days)) > 1:
        first, second = last_days
        raise ScorecardError(
            f"the date {quoted(cells[0])} in the column {header} may be {first} or {second}",
            f"Add {request.option('date', str(first))} or {request.option('date', str(second))}, "
            "or write the dates year first.",
            path=source.name,
        )
    if last_days:
        note = f"The run is dated {last_days[0]}, going by the column {header}."
        return request.with_note(note, date=last_days[0])
    note = f"The column {header} does not date the run, since not all its cells are dates."
    if readings:
        note = (
            f"The column {header} does not date the run, since it spans more than a week, as the "
            "dates of recordings do."
        )
    return request.with_note(note)
