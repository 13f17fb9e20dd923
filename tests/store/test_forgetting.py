"""`forget` takes all of one person's words, and nobody else's."""

import resource

import pytest
from support import add_all, base_tables, run_of, scorecard, settings, table

from typer_app import ScorecardError
from typer_app.intake.forgotten import is_forgotten
from typer_app.store.forgetting import digest

pytestmark = pytest.mark.slow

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


def said(speaker, text, **columns):
    return {"speaker": speaker, "reference": text, "hypothesis": text, **columns}


def store_bytes(workspace):
    return b"".join(path.read_bytes() for path in (workspace.folder / "data").iterdir())


def numbered(test_set, version="1"):
    rows = [said("1", f"first of {test_set}"), said("2", f"second of {test_set}")]
    return run_of(rows, version, test_set=test_set)


def test_a_label_in_several_test_sets_is_refused_until_one_is_named(workspace):
    add_all(workspace, numbered("bank"), numbered("clinic"))
    with pytest.raises(ScorecardError, match=r"(?s)'bank', 'clinic'.*--everywhere"):
        workspace.forget("1")
    assert len(references(workspace)) == 4
    assert workspace.forget("1", test_set="bank").test_sets == ["bank"]
    assert references(workspace) == ["second of bank", "first of clinic", "second of clinic"]


@pytest.mark.parametrize(("everywhere", "kept"), [(False, 2), (True, 1)])
def test_a_later_test_set_loses_the_label_only_when_told_everywhere(workspace, everywhere, kept):
    add_all(workspace, numbered("bank"))
    workspace.forget("1", everywhere=everywhere)
    later, again = add_all(workspace, numbered("shop"), numbered("bank", "2"))
    assert (later.utterances, again.utterances, again.missing) == (kept, 1, 0)


def test_a_label_goes_in_every_spelling_and_stays_out_in_a_new_one(workspace):
    spellings = [said(name, f"secret {at}") for at, name in enumerate(["Ann", "ann", "ANN"])]
    add_all(workspace, run_of([said("Anna", "hello"), *spellings]))
    assert workspace.forget("Ann").utterances == 3
    add_all(workspace, run_of([said("Anna", "hello"), said("aNN", "new secret")], "2"))
    assert references(workspace) == ["hello"]


CALLS = [
    said("customer", "this is Xiomara", call_id="c1", customer_name="Xiomara Paz"),
    said("agent", "thank you Xiomara", call_id="c1", customer_name="XIOMARA  PAZ"),
    said("agent", "good morning", call_id="c2", customer_name="Bo"),
]


@pytest.mark.parametrize(
    "whom",
    [
        {"recording": "c1"},
        {"where": "call_id=c1"},
        {"where": "Customer Name = xiomara paz"},
        {"where": {"customer_name": "Xiomara Paz"}},
    ],
    ids=str,
)
def test_a_name_in_the_agents_rows_goes_with_the_call(workspace, whom):
    add_all(workspace, run_of(CALLS))
    assert b"Xiomara" in store_bytes(workspace)
    assert workspace.forget(**whom).utterances == 2
    reworded = [CALLS[0] | {"reference": "it is Xiomara"}, *CALLS[1:]]
    assert add_all(workspace, run_of(reworded, "2"))[0].missing == 0
    assert references(workspace) == ["good morning"]
    assert b"xiomara" not in store_bytes(workspace).lower()
    assert workspace.forget(**whom).utterances == 0


def test_forgetting_a_speaker_names_the_recordings_that_others_still_speak_in(workspace):
    add_all(workspace, run_of(CALLS))
    assert workspace.forget("customer").shared_recordings == {"c1": 1}


def test_a_column_that_only_a_later_run_brought_finds_the_rows_of_every_run(workspace):
    bare = table(CALLS).drop("customer_name")
    add_all(workspace, run_of(bare), run_of(CALLS, "2"))
    assert workspace.forget(where="customer_name=Xiomara Paz").utterances == 2
    assert b"xiomara" not in store_bytes(workspace).lower()


def test_corrections_that_outlived_their_runs_are_forgotten_too(workspace):
    add_all(workspace, run_of([THEIRS, OTHER]))
    (sheet := workspace.folder / "sheet.csv").write_text(
        "id,reference,corrected_reference\n1,I am Xiomara,I am Xiomara Paz\n"
    )
    assert workspace.revise(sheet, test_set="calls").revision == 2
    workspace.remove("asr@1")
    assert workspace.forget("gone").utterances == 1
    assert b"Xiomara" not in store_bytes(workspace)


def test_a_test_set_of_one_forgotten_call_goes_and_the_site_still_builds(workspace):
    add_all(workspace, run_of(CALLS[:2], test_set="one call"), numbered("bank"))
    workspace.forget(recording="c1")
    assert [row["name"] for row in base_tables(workspace)["test_sets"]] == ["bank"]
    assert workspace.build().pages > 0


def spot_check(workspace, call, element, heard, system="other"):
    (sheet := workspace.folder / "heard.csv").write_text(
        f"call,type,element\n{call},name,{element}\nlast,word,morning\n", "utf-8"
    )
    calls = table([{"id": call, "hypothesis": heard}, {"id": "last", "hypothesis": "morning"}])
    workspace.spot_check(sheet, calls, system=system, version="1", date="2026-03-01")


@pytest.mark.parametrize(
    ("spoken", "element", "heard", "withdrawn"),
    [
        ("السلام عليكم يا اخي", "علي", "كلمني علي البارح", 0),
        ("السلام يا علي", "علي", "السلام يا علي", 1),
        ("ߊߟߎ ߣߌ߫ ߛߐ߰ߡߊ", "ߊߟ", "ߊߟ ߞߊ", 0),
        ("रामायण सुनो", "राम", "राम आया", 0),
        ("我叫王小明啊", "王小明", "我叫王小明啊", 1),
    ],
)
def test_a_name_inside_a_longer_word_is_not_theirs(workspace, spoken, element, heard, withdrawn):
    add_all(workspace, run_of([said("p", spoken, id="call1"), OTHER]))
    spot_check(workspace, "call1", element, heard)
    assert workspace.forget("p").spot_check_items == withdrawn


def test_a_recording_that_only_a_spot_check_has_goes_and_stays_out(workspace):
    spot_check(workspace, "c9", "Xiomara", "I am Xiomara")
    assert workspace.forget(recording="c9").spot_check_items == 1
    spot_check(workspace, "c9", "Xiomara", "I am Siomara", system="later")
    assert [row["elements"] for row in workspace.list().spot_checks] == [1, 1]
    assert b"iomara" not in store_bytes(workspace)


def test_the_words_leave_a_built_site_without_another_build(workspace):
    add_all(workspace, run_of([THEIRS, OTHER]))
    settings(workspace, "[site]\ntranscripts = 'all'")

    def holders():
        files = (path for path in workspace.folder.rglob("*") if path.is_file())
        return [path for path in files if b"xiomara" in path.read_bytes().lower()]

    site = workspace.build().path
    assert any(site in path.parents for path in holders())
    assert workspace.forget("gone").cleared_sites == [site]
    assert holders() == []


def test_a_full_disk_says_that_the_words_are_still_there(workspace):
    add_all(workspace, run_of([THEIRS, OTHER]))
    before, limit = store_bytes(workspace), (resource.RLIMIT_FSIZE, (200_000, 200_000))
    arguments = workspace.folder, "forget", "--speaker", "gone"
    done = scorecard(*arguments, preexec_fn=lambda: resource.setrlimit(*limit))
    assert (done.returncode, "still hold their words" in done.stderr) == (2, True)
    assert store_bytes(workspace) == before
    assert scorecard(*arguments).returncode == 0
    assert b"Xiomara" not in store_bytes(workspace)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({}, "Name one thing"),
        ({"speaker": "agent", "recording": "c1"}, "Name one thing"),
        ({"where": "customer_name="}, "Name one thing"),
        ({"where": "Bo"}, "not a pair"),
        ({"where": "custmer=Bo"}, "customer_name"),
        ({"recording": "c3"}, "No recording"),
        ({"speaker": "agent", "test_set": "other"}, "No speaker"),
        ({"speaker": "agent", "test_set": "calls", "everywhere": True}, "exclude each other"),
    ],
)
def test_an_unclear_request_forgets_nothing(workspace, arguments, message):
    add_all(workspace, run_of(CALLS))
    with pytest.raises(ScorecardError, match=message):
        workspace.forget(**arguments)
    assert len(references(workspace)) == 3
