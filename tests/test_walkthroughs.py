"""What the manual tells a user to do with normalizers, elements and toolkit files, end to end."""

import polars as pl
import pytest
from readers.reader_support import write
from readers.samples import SCORED
from support import add, one, scorecard, settings

from typer_app import ScorecardError

pytestmark = pytest.mark.slow

HOUSE = """
[normalizers.house.languages]
bm = { extends = "bambara", phoneme_map = { ny = "ɲ", "ɲ" = "ɲ", a = "a" } }
bm-Nkoo = { extends = "nko", diacritics = "separate" }
"""
MANDING = [
    {"language": "bm", "reference": "nya ba", "hypothesis": "ɲa da"},
    {"language": "bm-Nkoo", "reference": "ߊ߬ ߓߊ߫", "hypothesis": "ߊ߫ ߓߊ߫"},
]


def test_rescoring_gives_tones_and_phonemes_and_keeps_the_first_scoring(workspace):
    add(workspace, MANDING, normalizer="standard")
    settings(workspace, HOUSE)
    scorings = workspace.rescore(normalizer="house")
    assert [(row["is_primary"], row["micro_wer"]) for row in scorings] == [
        (True, 0.75),
        (False, 0.5),
    ]
    sounds = "select language, tone_accuracy, per from sound_scores order by language"
    # N'Ko inherits the Latin map, which reads none of it.
    assert workspace.sql(sounds).rows() == [("bm", None, 0.25), ("bm-Nkoo", 0.5, None)]


def test_two_scorings_of_one_name_are_told_apart(workspace):
    settings(workspace, HOUSE)
    first = add(workspace, MANDING, normalizer="house").scorecard.total["signature"]
    settings(workspace, HOUSE.replace('a = "a"', 'b = "b"'))
    assert (
        f"house {first}" in scorecard(workspace.folder, "rescore", "--normalizer", "house").stdout
    )


def test_references_that_only_look_alike_are_explained(workspace):
    add(workspace, [{"reference": "Fès", "hypothesis": "fez"}])
    with pytest.raises(ScorecardError, match="accents as separate characters"):
        add(workspace, [{"reference": "Fe\u0300s", "hypothesis": "fez"}], version="2")


def test_every_way_of_marking_elements_adds_up(workspace):
    settings(workspace, "[elements]\nterms.place = ['Fès', 'Rabat']\npatterns.order = 'AB-\\d+'")
    row = {
        "reference": "[Lina](name) in Fès wants 12 blue tins for AB-48",
        "hypothesis": "Lena in Rabat wants twelve blue pins for AB 48",
        "elements": "colour: blue",
    }
    add(workspace, [row], elements=write(workspace.folder, "e.csv", "id,type,text\nu0,item,tins"))
    assert dict(workspace.sql("select text, outcome from elements").rows()) == {
        **dict.fromkeys(["12", "blue", "AB-48"], "intact"),
        **dict.fromkeys(["Lina", "Fès", "tins"], "lost"),
        "Rabat": "unspoken",
    }
    assert one(workspace, "select words from run_scores") == {"words": 10}


def test_the_spot_check_from_an_empty_folder(workspace):
    folder = workspace.folder
    write(folder, "transcripts/call-01.txt", "Hello, this is Lena Amrani, about order 48 21.")
    write(folder, "transcripts/call-02.txt", "I would like 120 boxes sent to Hamdallaye.")
    sheet, transcripts = folder / "sheet.csv", folder / "transcripts"
    workspace.spot_check_template(sheet, transcripts)
    with sheet.open("a") as file:
        file.write("call-01,name,Lina Amrani,,,\n,order,4821,,,\ncall-02,quantity,12,,,\n")
    check = workspace.spot_check(sheet, transcripts, system="atlas", version="2")
    assert [miss["text"] for miss in check.misses] == ["Lina Amrani", "12"]
    sheet.write_bytes(sheet.read_bytes().replace(b"Amrani,,,", b"Amrani,,,yes"))
    check = workspace.spot_check(sheet, transcripts, system="atlas", version="2", replace=True)
    assert check.calls_to_measure == ["call-02"]


def test_the_empty_sheet_lists_calls_and_not_their_utterances(workspace):
    rows = pl.DataFrame({"id": ["a", "b", "c"], "call": ["c1", "c1", "c2"], "text": "hello"})
    workspace.spot_check_template(workspace.folder / "sheet.csv", rows)
    assert pl.read_csv(workspace.folder / "sheet.csv")["call"].to_list() == ["c1", "c2"]


@pytest.mark.parametrize("name", SCORED)
def test_a_scored_report_keeps_its_operations_and_can_be_scored_afresh(workspace, name):
    result = add(
        workspace, write(workspace.folder, "report.txt", SCORED[name]), normalizer="theirs"
    )
    total = result.scorecard.total
    assert (result.inputs[0]["format"], result.scorecard.scoring.normalizer) == (name, "theirs")
    assert [total[kind] for kind in ("substitutions", "deletions", "insertions")] == [1, 1, 1]
    assert [row["micro_wer"] for row in workspace.rescore(normalizer="none")] == [0.75, 0.75]


def test_languages_without_a_reference_word_have_no_rate(workspace):
    rows = [{"reference": "", "hypothesis": "so", "language": tag} for tag in ("fr", "bm")]
    assert add(workspace, rows).scorecard.total["micro_wer"] is None
