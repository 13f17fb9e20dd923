"""`forget` takes all of one person's words, and nobody else's."""

import pytest
from support import add_all, base_tables, run_of, table

from typer_app import ScorecardError
from typer_app.intake.forgotten import is_forgotten
from typer_app.store.forgetting import digest

THEIRS = {"id": "1", "speaker": "gone", "reference": "I am Xiomara", "hypothesis": "I am Siomara"}
OTHER = {"id": "2", "speaker": "stays", "reference": "good morning", "hypothesis": "good morning"}
NEWCOMER = {"id": "1", "speaker": "new", "reference": "hello there", "hypothesis": "hello"}


def references(workspace):
    return [row["reference"] for row in base_tables(workspace)["utterances"]]


def test_a_spot_check_loses_their_call_and_not_a_call_of_the_same_name(workspace):
    add_all(workspace, run_of([THEIRS, OTHER]))
    sheet = workspace.folder / "heard.csv"
    for system, name, heard in (
        ("related", "Xiomara", "I am Siomara"),
        ("other", "Bob", "call Rob"),
    ):
        sheet.write_text(f"call,type,element\n1,name,{name}\n1,number,77\n2,word,morning\n")
        calls = table([{"id": "1", "hypothesis": heard}, {"id": "2", "hypothesis": "good morning"}])
        workspace.spot_check(sheet, calls, system=system, version="1", date="2026-03-01")
    gone = workspace.forget("gone")
    assert (gone.spot_check_items, gone.kept_spot_checks) == (2, ["other@1 of 2026-03-01"])
    assert {row["system"]: row["elements"] for row in workspace.list().spot_checks} == {
        "related": 1,
        "other": 3,
    }


def test_a_row_number_that_another_person_has_too_is_left_alone(workspace):
    add_all(workspace, run_of([THEIRS, OTHER]), run_of([NEWCOMER, OTHER], "2", revise=True))
    assert workspace.forget("gone").utterances == 1
    assert references(workspace) == ["good morning", "hello there", "good morning"]

    def unlabelled(*rows):
        return table(rows).drop("speaker")

    later, old = add_all(
        workspace, run_of(unlabelled(NEWCOMER, OTHER), "3"), run_of(unlabelled(THEIRS, OTHER), "4")
    )
    assert (later.missing, old.missing) == (0, 1)
    assert "I am Xiomara" not in references(workspace)


def test_the_ids_that_format_1_kept_bar_only_rows_that_may_be_theirs():
    digests = {("utterance", digest(each)) for each in ("1", "call-7", "call-8")}
    rows = table(
        {"id": each, "reference": "yes", "speaker": speaker}
        for each, speaker in (("1", None), ("call-7", None), ("call-8", "new"))
    )
    assert is_forgotten(rows, digests).to_list() == [False, True, False]


def test_a_whole_recording_does_not_bring_their_words_back(workspace):
    segments = table([row | {"recording": "call"} for row in (THEIRS, OTHER)]).drop("hypothesis")
    whole = table([{"id": "call", "hypothesis": "I am Siomara good morning"}])
    add_all(workspace, run_of(whole, reference=segments))
    heard = [row["hypothesis"].strip() for row in base_tables(workspace)["hypotheses"]]
    assert heard == ["I am Siomara", "good morning"]
    workspace.forget("gone")
    with pytest.raises(ScorecardError, match=r"(?s)forgotten speaker.*--reference"):
        add_all(workspace, run_of(whole, "2"))
    again, _ = add_all(
        workspace, run_of(whole, reference=segments), run_of(whole, "2", reference=segments)
    )
    assert again.status == "unchanged"
    assert "Siomara" not in str(base_tables(workspace))
