"""Suspect references, the sheet, and the revision that is made from it."""

import csv
import json
import shutil

import polars as pl
import pytest
from support import add_all, base_tables, run_of, scorecard

from typer_app import ScorecardError, Workspace
from typer_app.cli.document import as_markdown
from typer_app.intake import stored_scoring
from typer_app.intake.apply_corrections import revised_utterances
from typer_app.intake.review_sheet import Decisions
from typer_app.readers.schema import SCHEMA
from typer_app.report.suspects import suspects_section

pytestmark = pytest.mark.slow

TWICE = "the bridge was closed for repairs until late october"
REFERENCES = {
    "007": "send the red parcel",
    "twice": TWICE,
    "own": "we open at noon",
    "formula": "=1+1 is tɔ; -two",
    "number": "0042",
    "fine": "good morning",
}
HEARD = {
    "007": ["send the blue parcel", "send the blue parcel", "sent the red parcel"],
    "twice": [f"{TWICE} {TWICE}", f"{TWICE} {TWICE[:-7]} november", TWICE],
    "own": ["we open at six", "we open at ten", "we close at noon"],
    "formula": ["=1+1 is tɔ; -three"] * 3,
    "number": ["43"] * 3,
    "fine": ["good morning"] * 3,
}


def transcripts(system):
    return [
        {"id": id_, "reference": text, "hypothesis": HEARD[id_][system], "language": "en"}
        | {"accent": "north" if at % 2 else "south", "speaker": f"s{at}"}
        for at, (id_, text) in enumerate(REFERENCES.items())
    ]


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    workspace = Workspace(tmp_path_factory.mktemp("review"))
    add_all(
        workspace,
        *(run_of(transcripts(at), system=name) for at, name in enumerate("abc")),
        # Versions of one system have one vote, or `own` would be suspect.
        *(run_of(transcripts(0), version, system="a") for version in "23"),
    )
    second = pl.DataFrame({"id": ["007", "fine"], "hypothesis": ["send the blue parcel", "good"]})
    workspace.agreement(second, test_set="calls", transcriber="second")
    workspace.rescore("b@1", normalizer="none", primary=True)
    workspace.review(test_set="calls", output=workspace.folder / "sheet.csv")
    return workspace


@pytest.fixture
def copy(original, tmp_path):
    shutil.copytree(original.folder, tmp_path, dirs_exist_ok=True)
    return Workspace(tmp_path)


def filled(workspace, edits, encoding="utf-8", **dialect):
    """The sheet as a spreadsheet saves it, which turns 007 into 7."""
    sheet = workspace.folder / "sheet.csv"
    with sheet.open(encoding="utf-8-sig", newline="") as file:
        rows = [row | edits.get(row["id"], {}) for row in csv.DictReader(file)]
    rows = [{k: str(int(v)) if v.isdecimal() else v for k, v in row.items()} for row in rows]
    with sheet.open("w", encoding=encoding, errors="replace", newline="") as file:
        writer = csv.DictWriter(file, rows[0], **dialect)
        writer.writeheader()
        writer.writerows(rows)
    return sheet


def test_a_reference_is_suspect_where_most_systems_make_the_same_error(original):
    found = {r["utterance_id"]: r for r in original.sql("from suspect_references").to_dicts()}
    assert set(found) == {"007", "twice", "formula", "number"}
    wanted = {"consensus": "send the blue parcel", "systems": 2, "of_systems": 3, "said": "red"}
    assert wanted.items() <= found["007"].items()
    assert (found["twice"]["cause"], found["twice"]["systems"]) == ("added_passage", 2)


def test_the_section_quotes_nothing_when_transcripts_are_private(original):
    with original._database.reading() as store:
        shown, private = (
            as_markdown([suspects_section(store, "calls", quotes=quotes)])
            for quotes in (True, False)
        )
    assert "In 4 utterances" in private and "blue" not in private and "007" not in private
    assert "| 007 | red | blue | 2 of 3 |" in shown


def test_a_sheet_is_never_overwritten_and_holds_no_formula(original):
    sheet = original.folder / "sheet.csv"
    with pytest.raises(ScorecardError, match="already exists"):
        original.review(test_set="calls", output=sheet)
    assert "'=1+1 is tɔ;' -two" in sheet.read_text("utf-8")


def test_an_untouched_sheet_changes_nothing(copy):
    before = base_tables(copy)
    result = copy.revise(filled(copy, {}, delimiter=";"), test_set="calls")
    assert (result.revision, result.corrected, result.excluded) == (1, [], [])
    assert ["'42' for the reference '0042'" in note for note in result.notes] == [True]
    assert base_tables(copy) == before


def test_revise_scores_every_run_as_an_ingest_of_the_corrected_files_would(copy, tmp_path_factory):
    edits = {
        "007": {"corrected": "send the blue parcel"},
        "twice": {"exclude": "Yes"},
        "formula": {"reference": "'=1+1 is tɔ;' -three"},
    }
    old = copy.sql("from language_scores order by scoring_id")
    sheet = filled(copy, edits)
    done = scorecard(copy.folder, "revise", sheet, "--test-set", "calls", "--json")
    result = json.loads(done.stdout)
    assert (result["revision"], result["excluded"]) == (2, ["twice"])
    assert sorted(result["corrected"]) == ["007", "formula"]
    assert (len(result["runs"]), result["transcribers"]) == (5, ["second"])
    assert copy.sql("from language_scores order by scoring_id").head(old.height).equals(old)

    fresh = Workspace(tmp_path_factory.mktemp("fresh"))
    texts = REFERENCES | {"007": "send the blue parcel", "formula": "=1+1 is tɔ; -three"}
    rows = [row | {"reference": texts[row["id"]]} for row in transcripts(2) if row["id"] != "twice"]
    add_all(fresh, run_of(rows, system="c"))
    ours, theirs = (each.show("c@1", by=["accent"]) for each in (copy, fresh))
    assert ours.scoring.revision == 2 and ours.scoring.fingerprint == theirs.scoring.fingerprint
    figures = [[(r["value"], r["errors"], r["words"]) for r in e.slices] for e in (ours, theirs)]
    assert figures[0] == figures[1]
    # The second transcriber now differs in one word of six, and b keeps its primary normalizer.
    assert ours.languages[0]["floor"] == pytest.approx(1 / 6)
    assert copy.show("b@1").scoring.normalizer == "none"
    assert copy.compare("a@1", "c@1").comparable
    assert add_all(copy, run_of(rows, system="c"))[0].status == "unchanged"

    again = copy.revise(sheet, test_set="calls")
    assert (again.revision, again.runs) == (2, [])
    sheet.write_text(sheet.read_text("utf-8").replace("blue parcel,,", "green parcel,,"), "utf-8")
    with pytest.raises(ScorecardError, match="written for another reference"):
        copy.revise(sheet, test_set="calls")


def test_a_failure_half_way_leaves_the_store_as_it_was(copy, monkeypatch):
    before, score, calls = base_tables(copy), stored_scoring.score_run, []

    def failing(*arguments, **options):
        calls.append(1)
        if len(calls) == 2:
            raise ScorecardError("The disk is full.")
        return score(*arguments, **options)

    monkeypatch.setattr(stored_scoring, "score_run", failing)
    with pytest.raises(ScorecardError, match="disk"):
        copy.revise(filled(copy, {"twice": {"exclude": "x"}}), test_set="calls")
    assert base_tables(copy) == before


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,corrected\nnone,hello", "line 2: revision 1 of 'calls' has no utterance 'none'"),
        ("id,exclude\nfine,maybe", "line 2: under exclude, 'maybe' says neither yes nor no"),
        ("id,corrected\nfine,a\nfine,b", "line 3: line 2 already decides about 'fine'"),
        ("id,corrected\nfine,1.2E+15", "shortened the correction"),
        ("id,exclude\n" + "".join(f"{id_},x\n" for id_ in REFERENCES), "excludes every utterance"),
        ("id,comment\nfine,a", "it has no corrected column"),
        ("id,reference,corected,exclude,key\nfine,a,b,,k1", "it has no corrected column"),
        ("id,reference\nformula,=1+1 is t?; -two", "line 2: the reference has lost letters"),
    ],
)
def test_a_bad_sheet_is_refused(original, tmp_path, text, message):
    (tmp_path / "bad.csv").write_text(text, "utf-8")
    with pytest.raises(ScorecardError, match=message):
        original.revise(tmp_path / "bad.csv", test_set="calls")


def utterances(*rows):
    names = (
        "id",
        "reference",
        "turns",
        "elements",
        "recording",
        "channel",
        "start",
        "end",
        "ignored",
    )
    return pl.DataFrame(list(rows), {name: SCHEMA[name] for name in names})


def test_turns_and_elements_follow_a_correction():
    def element(text, start=None):
        end = start and start + len(text)
        return {"type": "name", "text": text, "variants": [], "start": start, "end": end}

    row = {
        "id": "call",
        "reference": "hi Jon here Mary and Bob",
        "turns": [{"speaker": "a", "start": 0}, {"speaker": "b", "start": 12}],
        "elements": [element("Jon", 3), element("Mary", 12), element("Bob")],
    }
    decided = Decisions({"call": "well hi John here Mary in [Rabat](place)"})
    (found,) = revised_utterances(utterances(row), decided).to_dicts()
    text = found["reference"]
    assert text == "well hi John here Mary in Rabat"
    assert [turn["start"] for turn in found["turns"]] == [0, text.index("Mary")]
    marked = [(each["text"], text[each["start"] : each["end"]]) for each in found["elements"]]
    assert sorted(marked) == [(name, name) for name in ("John", "Mary", "Rabat")]
    assert len(decided.notes) == 2
    rewritten = revised_utterances(utterances(row), Decisions({"call": "wrong-number"}))
    assert rewritten["elements"].to_list() == [None]


def test_the_time_of_an_excluded_segment_is_no_longer_scored():
    rows = [
        {"id": str(at), "reference": "a", "recording": "r", "start": start, "end": start + 2.0}
        for at, start in enumerate([0.0, 10.0, 13.0])
    ]
    found = revised_utterances(utterances(*rows), Decisions(excluded=["1"]))
    assert found["ignored"].to_list() == [None, [{"start_time": 10.0, "end_time": 12.0}]]
