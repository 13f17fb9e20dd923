"""A run's date and language mode come from the user or the file, and a guess is not a fact."""

import datetime

import polars as pl
import pytest
from support import add, one, speakers

from typer_app.errors import ScorecardError
from typer_app.intake.dates import readings

pytestmark = pytest.mark.slow

DAY = datetime.date(2026, 3, 14)
FACTS = "select date, language_mode, language_mode_stated from scorings"


@pytest.mark.parametrize(
    "text",
    [
        *("2026-03-14", "2026/3/14", "20260314", "2026-03-14T23:10:05.120+01:00", "2026年3月14日"),
        *("14/03/2026", "3/14/26 9:05 PM", "14.03.2026", "14-Mar-26", "March 14th, 2026"),
        *("sam. 14 mars 2026 à 9h30", "Sat, 14 Mar 2026 09:30:00 GMT", "١٤ مارس ٢٠٢٦"),
        *("Sat Mar 14 09:30:00 2026", "46095", "1773480600"),
    ],
)
def test_a_date_is_read_as_people_write_it(text):
    assert readings(pl.Series([text])) == [[DAY]]


@pytest.mark.parametrize("text", ["31/02/2026", "March 2026", "yesterday", "17"])
def test_other_text_is_no_date(text):
    assert readings(pl.Series([text])) == []


def test_columns_give_the_date_and_the_mode(workspace):
    rows = speakers([1, 2, 3], detected_language="en", date="14/03/2026")
    rows[0]["date"] = "13/03/2026 23:59"
    add(workspace, rows, date=None)
    assert list(one(workspace, FACTS).values()) == [DAY, "detected", True]
    assert add(workspace, rows, date=None).status == "unchanged"


def test_an_ambiguous_date_is_refused_and_options_win_over_columns(workspace):
    rows = speakers([1, 2, 3], detected_language="en", date="03/04/2026")
    with pytest.raises(ScorecardError) as refusal:
        add(workspace, rows, date=None)
    assert "--date 2026-03-04 or --date 2026-04-03" in refusal.value.remedy
    add(workspace, rows, date="2026-04-03", language_mode="forced")
    assert list(one(workspace, FACTS).values()) == [datetime.date(2026, 4, 3), "forced", True]


def test_the_dates_of_recordings_do_not_date_the_run(workspace):
    rows = [row | {"date": f"2025-0{at}-01"} for at, row in enumerate(speakers([1, 2, 3]), 1)]
    assert add(workspace, rows, date=None).date == datetime.date.today()


def test_each_system_of_a_table_has_its_own_facts(workspace):
    first = speakers([1, 2, 3], model="a", date="2026-03-14", detected_language="en")
    second = speakers([1, 2, 3], model="b", date="2026-03-30", detected_language=None)
    result = add(
        workspace, pl.DataFrame(first + second), date=None, system=None, columns={"system": "model"}
    )
    facts = [(run.date.day, run.language_mode) for run in result.runs]
    assert facts == [(14, "detected"), (30, "forced")]


def test_a_mode_that_nobody_gave_is_not_stated_but_stays_comparable(workspace):
    add(workspace, speakers([1, 2, 3]))
    assert list(one(workspace, FACTS).values())[1:] == ["forced", False]
    add(workspace, speakers([1, 2, 4]), version="2", language_mode="forced")
    assert workspace.compare("asr@1", "asr@2").comparable
    assert add(workspace, speakers([1, 2, 3]), language_mode="forced").status == "unchanged"
    assert workspace.sql(FACTS)["language_mode_stated"].all()


@pytest.mark.parametrize("column", [{"detected_language": "en"}, {"language_mode": "detected"}])
def test_runs_that_an_earlier_release_stored_keep_their_name_and_their_successors(
    workspace, column
):
    rows = speakers([1, 2, 3], date="2026-03-14", **column)
    add(workspace, rows, date=datetime.date.today(), language_mode="forced")
    with workspace._database.exclusive(), workspace._database.writing() as store:
        store.execute("update base.runs set language_mode_stated = null")
    assert add(workspace, rows, date=None).status == "unchanged"
    add(workspace, rows, version="2", date=None)
    assert workspace.compare("asr@1", "asr@2").comparable
    assert not workspace.sql(FACTS)["language_mode_stated"].any()


def modes(workspace):
    return workspace.sql(
        "select language_mode, language_mode_stated from scorings order by 1"
    ).rows()


def test_stating_the_mode_corrects_one_that_a_column_suggested(workspace):
    rows = speakers([1, 2, 3], detected_language="en")
    add(workspace, rows)
    assert modes(workspace) == [("detected", True)]
    assert add(workspace, rows, language_mode="forced").status == "replaced"
    assert add(workspace, rows).status == "unchanged"
    assert modes(workspace) == [("forced", True)]


@pytest.mark.parametrize(
    ("replace", "stored"),
    [(True, [("detected", True)]), (False, [("detected", True), ("forced", False)])],
)
def test_the_same_text_in_the_other_mode_is_a_correction_only_if_asked(workspace, replace, stored):
    add(workspace, speakers([1, 2, 3]))
    add(workspace, speakers([1, 2, 3]), language_mode="detected", replace=replace)
    assert modes(workspace) == stored


def test_a_mode_that_the_user_gave_is_not_corrected_unasked(workspace):
    for mode in ("detected", "forced"):
        add(workspace, speakers([1, 2, 3], detected_language="en"), language_mode=mode)
    assert modes(workspace) == [("detected", True), ("forced", True)]


def test_a_column_can_name_the_mode(workspace):
    add(workspace, speakers([1, 2, 3], **{"Language Mode": "Detected "}))
    assert modes(workspace) == [("detected", True)]
    mixed = speakers([1, 2], language_mode="forced") + speakers([3], language_mode="detected")
    with pytest.raises(ScorecardError, match="both forced and detected"):
        add(workspace, mixed, test_set="other")
