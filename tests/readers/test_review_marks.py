"""What a reviewer types beside a reference is not always its correction."""

import polars as pl
import pytest

from typer_app import ScorecardError
from typer_app.intake.review_sheet import decisions
from typer_app.store import test_sets

REFERENCES = {"long": "send the red parcel", "short": "okey dokey"}
TEST_SET = test_sets.TestSet(
    1, "calls", 1, pl.DataFrame({"id": [*REFERENCES], "reference": [*REFERENCES.values()]}), None
)


@pytest.fixture
def decide(tmp_path):
    def decide(id_, **cells):
        pl.DataFrame([{"id": id_} | cells]).write_csv(tmp_path / "sheet.csv")
        return decisions(tmp_path / "sheet.csv", TEST_SET, None)

    return decide


@pytest.mark.parametrize("column", ["corrected", "reference"])
@pytest.mark.parametrize(
    "mark",
    [
        *("ok", "OK.", "(ok)", "O.K.", "-", "—", "'-", "n/a", "N/A", "#N/A", "✓", "✔️", "👍", "?"),
        *("same", "Ok, no change", "RAS", "R.A.S.", "c’est bon", "inchange", "idem", "s/o"),
        *("صحيح", "صَحِيح", "\u200fتمام", "لا يوجد", "بدون تغيير", "اوكي", "مزيان"),
    ],
)
def test_a_mark_changes_nothing(decide, column, mark):
    assert decide("long", **{column: mark}).corrected == {}


@pytest.mark.parametrize(
    ("id_", "cell"),
    [
        *(
            ("long", cell)
            for cell in ("x", "yes", "no", "delete", "not ok", "❌", "#NAME?", "TRUE")
        ),
        *(("long", cell) for cell in ("à supprimer", "FAUX", "خطأ", "غير واضح")),
        ("long", "???? ??"),
        ("short", "ok"),
    ],
)
def test_a_cell_that_may_be_a_remark_is_refused(decide, id_, cell):
    with pytest.raises(ScorecardError, match="line 2"):
        decide(id_, corrected=cell)


@pytest.mark.parametrize(
    ("cells", "text"),
    [
        ({"corrected": "said: ok"}, "ok"),
        ({"corrected": "Yes.", "consensus": "yes"}, "Yes."),
        ({"corrected": "ok send it"}, "ok send it"),
        ({"corrected": "[inaudible]"}, "[inaudible]"),
        ({"corrected": "ߒߞߏ"}, "ߒߞߏ"),
        ({"corrected": "ok", "reference": "send the blue parcel"}, "send the blue parcel"),
    ],
)
def test_speech_is_still_a_correction(decide, cells, text):
    assert decide("long", **cells).corrected == {"long": text}


@pytest.mark.parametrize(("cell", "excluded"), [("-", []), ("n/a", []), ("✓", ["long"])])
def test_a_dash_excludes_nothing(decide, cell, excluded):
    assert decide("long", exclude=cell).excluded == excluded
