from pathlib import Path

import polars as pl
import pytest

from typer_app.errors import ScorecardError
from typer_app.intake.spot_check import with_transcripts
from typer_app.measures.elements.spot_check import SPOTS, check_spots
from typer_app.readers.schema import ReadOptions
from typer_app.readers.sheets import read_spot_sheet
from typer_app.text.resolve import resolve_normalizer

STANDARD = resolve_normalizer("standard", {}, Path())


@pytest.fixture
def check(tmp_path):
    def checked(rows, default="en", **transcripts):
        path = tmp_path / "sheet.tsv"
        lines = [("call", "type", "element", "intact"), *((*row, "")[:4] for row in rows)]
        path.write_text("\n".join(map("\t".join, lines)), encoding="utf-8")
        sheet = read_spot_sheet(path, ReadOptions())
        return check_spots(with_transcripts(sheet, pl.DataFrame(transcripts), default), STANDARD)

    return checked


@pytest.mark.parametrize(
    ("language", "elements", "transcript", "matched"),
    [
        ("en", ["lina amrani", "Lin"], "Hello, Lina Amrani.", [True, False]),
        ("en", ["Lina Amrani", "Lina"], "Hello, Lina Amrani.", [True, True]),
        ("en", ["Amrani | Amrany"], "Hello, Lina Amrany.", [True]),
        ("en", ["12", "35", "20"], "120 or 3.5 or twenty-one", [False, False, False]),
        ("en", ["4821", "twenty-one"], "order 48 21 on day 21", [True, True]),
        ("en", ["12", "12", "twelve"], "12 here and twelve there", [True, True, False]),
        ("en", ["4821"], "order 4821 5 please", [False]),
        ("en", ["4821"], "order 4821, 5 boxes", [True]),
        ("en", ["4821", "77"], "Speaker 1: 4821 and [00:12] 77", [True, True]),
        ("en", ["4821", "5"], "order 4821 5 boxes", [True, True]),
        ("en", ["Lina", "..."], "", [False, False]),
        ("fr", ["Orange", "97"], "un client d'Orange, quatre-vingt-dix-sept", [True, True]),
        ("ary", ["4821", "الرباط"], "الطلب ٤٨٢١ فالرباط", [True, True]),
        ("zh", ["北京", "21", "20"], "我在北京买了二十一个", [True, True, False]),
        ("th", ["21", "20"], "มียี่สิบเอ็ดคน", [True, False]),
        ("sw", ["20", "30"], "ishirini na watu thelathini na tano", [True, False]),
    ],
)
def test_what_matches(check, language, elements, transcript, matched):
    spots = check(
        [("a", "x", text) for text in elements], language, id=["a"], hypothesis=transcript
    )
    assert spots["matched"].to_list() == matched


def test_each_miss_has_its_nearest_passage_and_keeps_the_overrule(check):
    filler = "thank you for calling today and "
    text = f"{filler * 3}it is Lena Amrany here, {filler * 3}order four eight two seven. Bye."
    rows = [("a", "name", "Lina Amrani", "yes"), ("b", "name", "Omar"), ("a", "order", "4821")]
    spots = check(rows, id=["a", "b"], hypothesis=[text, "Omar"])
    assert spots.schema == SPOTS
    assert spots.select("call", "matched", "overrule", "nearest").rows() == [
        ("a", False, True, "today and it is Lena Amrany here, thank you"),
        ("b", True, None, "Omar"),
        ("a", False, None, "calling today and order four eight two seven. Bye."),
    ]


def test_a_call_may_differ_by_case_folder_or_extension(check):
    rows = [("Call-1.WAV", "n", "12"), ("call-1", "n", "12"), ("audio/call-2", "n", "7")]
    spots = check(rows, id=["out/call-1.txt", "call-2"], hypothesis=["12", "7"])
    assert spots.select("call", "matched").rows() == [
        ("out/call-1.txt", True),
        ("out/call-1.txt", False),
        ("call-2", True),
    ]


def test_a_call_may_be_a_recording_with_a_language_of_its_own(check):
    spots = check(
        [("a", "n", "21"), ("a", "name", "Lina")],
        "und",
        recording=["a", "b", "a"],
        hypothesis=["vingt et un", "Omar", "Lina"],
        language=["fr", "en", "fr"],
    )
    assert spots["matched"].to_list() == [True, True]


@pytest.mark.parametrize(
    ("ids", "hypotheses", "message"),
    [
        (["a", "c"], ["Lina", "Lina"], r"no transcript for 'b' \(line 3"),
        (["a", "b"], ["Lina", None], "no transcript for 'b'"),
        (["a", "x/b", "y/b"], ["Lina"] * 3, "differ only by"),
    ],
)
def test_a_call_without_one_transcript_is_an_error(check, ids, hypotheses, message):
    with pytest.raises(ScorecardError, match=message):
        check([("a", "name", "Lina"), ("b", "name", "Lina")], id=ids, hypothesis=hypotheses)


def test_an_amount_matches_its_words(check):
    rows = [("a", "sum", text) for text in ("$7.1 million", "44%", "$9")]
    spots = check(rows, id=["a"], hypothesis=["7.1 million dollars, or 44 percent of 9 euros"])
    assert spots["matched"].to_list() == [True, True, False]
