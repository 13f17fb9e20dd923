import csv

import pytest
import xlsxwriter

from typer_app.errors import ScorecardError
from typer_app.readers.schema import ReadOptions
from typer_app.readers.sheets import read_spot_sheet, write_spot_sheet

EXPECTED = [
    ("007", "name", "Lina Amrani", ["Lina Amrany"], "fr", None),
    ("007", "order", "0482", [], "fr", True),
    ("008", "place", "Fès", [], None, False),
]
TYPED = [
    ["Spot check, March"],
    [],
    ["Call ID", "TYPE", "Element", "Variants", "Language", "Overrule", "Notes"],
    ["007", "", "", "", "French"],
    ["", "Name", " Lina Amrani ", "Lina Amrany", "", "", "spelled it"],
    ["", "order", "0482", "", "", "Oui"],
    [],
    ["008", "place", "Fès", "", "", "NO"],
    ["009"],
]


def rows(path):
    return read_spot_sheet(path, ReadOptions()).drop("line").rows()


def test_a_clean_sheet(tmp_path):
    (path := tmp_path / "sheet.csv").write_text(
        "call,type,element,variants,language,intact\n"
        "007,name,Lina Amrani,Lina Amrany,fr,\n007,order,0482,,,x\n008,place,Fès,,,no\n",
        encoding="utf-8",
    )
    assert rows(path) == EXPECTED
    assert read_spot_sheet(path, ReadOptions())["line"].to_list() == [2, 3, 4]


def test_a_sheet_as_typed_and_saved_with_semicolons(tmp_path):
    with (path := tmp_path / "sheet.csv").open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file, delimiter=";").writerows(row + [""] * (7 - len(row)) for row in TYPED)
    assert rows(path) == EXPECTED


def test_a_sheet_as_typed_and_saved_as_xlsx(tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "sheet.xlsx") as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(TYPED):
            sheet.write_row(number, 0, row)
    assert rows(path) == EXPECTED


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("call,type,element,intact\na,name,Lina,maybe\n", "line 2: 'maybe' says neither"),
        ("call,type,element,overule\na,name,Lina,no\n", "misspelt overrule"),
        ("call,type,element\n,name,Lina\n", "line 2: the row has no call"),
        ("call,type,element\na,name,Lina\na,,Omar\n", "line 3: .*'Omar' needs one type"),
        ("call,type,element\na,name,\n", "line 2: an element has no text"),
        ("call,type,element\na,,\n", "lists no elements"),
        ("call,type,element\n", "lists no elements"),
        ("type,element\nname,Lina\n", "no call column"),
        ("a,name,Lina\n", "The header needs call, type and element"),
    ],
)
def test_a_bad_sheet_names_the_cause(tmp_path, content, message):
    (path := tmp_path / "sheet.csv").write_text(content)
    with pytest.raises(ScorecardError, match=message):
        rows(path)


def test_the_empty_sheet_holds_no_formula_and_reads_back(tmp_path):
    calls = ["=1+1", "+212600", "@home", "-x", "'=quoted", "a,b", "مكالمة"]
    write_spot_sheet(path := tmp_path / "sheet.csv", calls)
    header, *empty = csv.reader(path.read_text(encoding="utf-8-sig").splitlines())
    assert not [row for row in empty if row[0].startswith(tuple("=+-@"))]
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header, *([row[0], "name", "Lina", *row[3:]] for row in empty)])
    assert [row[0] for row in rows(path)] == calls


def test_the_empty_sheet_overwrites_nothing(tmp_path):
    (path := tmp_path / "sheet.csv").write_text("an hour's work")
    with pytest.raises(ScorecardError, match="already exists"):
        write_spot_sheet(path, [])
    assert path.read_text() == "an hour's work"


@pytest.mark.parametrize("name", ["sheet.xlsx", "absent/sheet.csv"])
def test_an_empty_sheet_that_cannot_be_written_is_an_error(tmp_path, name):
    with pytest.raises(ScorecardError, match="written"):
        write_spot_sheet(tmp_path / name, [])
