"""Darija from files to verdict, with no settings."""

import json
from pathlib import Path

import pytest

from typer_app import Workspace

CASES = Path(__file__).with_name("darija_cases")


@pytest.mark.parametrize("name", ["arabizi", "french-in-arabic-letters"])
def test_a_case_has_its_errors(tmp_path, name):
    case = json.loads((CASES / name / "case.json").read_text("utf-8"))
    file, _, language = case["args"]
    workspace = Workspace(tmp_path)
    receipt = workspace.ingest(
        CASES / name / file, system="a", version="1", test_set="t", language=language
    )
    assert not receipt.warnings
    counts = workspace.sql("select errors, words from run_scores").row(0)
    assert counts == (case["errors"], case["words"])


def test_a_spot_check_finds_every_element_in_either_script(tmp_path):
    sheet, transcripts = (CASES / "spot-check" / name for name in ("sheet.csv", "transcripts"))
    workspace = Workspace(tmp_path)
    workspace.spot_check(sheet, transcripts, system="a", version="1", language="ary")
    assert workspace.sql("select max(intact), max(elements) from spot_check_scores").row(0) == (
        6,
        6,
    )


def test_a_perfect_vendor_in_arabizi_beats_one_that_changes_the_meaning(tmp_path):
    workspace = Workspace(tmp_path)
    systems = ["arabizi_perfect", "arabic_wrong"]
    workspace.ingest(CASES / "two-vendors/results.csv", wide=systems, test_set="t", language="ary")
    errors = dict(workspace.sql("select system, errors from run_scores").rows())
    assert errors == {"arabizi_perfect": 0, "arabic_wrong": 18}
    comparison = workspace.compare("arabic_wrong@unversioned", "arabizi_perfect@unversioned")
    assert comparison.overall.verdict == "better"
