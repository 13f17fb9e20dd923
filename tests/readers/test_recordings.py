"""Sides that are cut differently, several references, and what a stored test set keeps."""

import json
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from readers.reader_support import column, pair, refusal, said, table, write
from readers.samples import CTM, NLP, STM

from typer_app.readers import read_runs
from typer_app.readers.schema import ReadOptions, Transcripts

SEGMENTS = table(
    call=["a", "a", "b"], start=[0, 2, 0], end=[2, 4, 3], text=["one two", "three", "four"]
)


def stored(paired):
    frame = paired.source.frame.drop("hypothesis", "hypothesis_turns", strict=False)
    return Transcripts(frame, "the test set", "stored")


def whole(paired):
    return paired.recordings["recording", "hypothesis"].rows()


@pytest.mark.parametrize(
    "run",
    [
        table(id=["b.wav", "a.wav"], text=["for", "one to three"]),
        table(call=["a", "a", "b"], text=["one", "to three", "for"]),
        table(
            call=["a", "b", "a"], start=[1, 0, 0], end=[4, 3, 1], text=["to three", "for", "one"]
        ),
        table(file=["a.wav", "a.wav", "b.wav"], start=[0, 1, 0], text=["one", "to three", "for"]),
    ],
)
def test_rows_never_pair_by_position_when_both_sides_name_their_recordings(run):
    paired = pair(run, SEGMENTS)
    assert whole(paired) == [("a", "one to three")]
    assert column(paired.source, "hypothesis") == [None, None, "for"]


def test_rows_with_the_same_times_go_together_and_keep_both_speakers():
    run = SEGMENTS.with_columns(speaker=table(s=["0", "1", "0"])["s"])
    paired = pair(run, SEGMENTS.with_columns(speaker=table(s=["ann", "bo", "cy"])["s"]))
    assert (paired.recordings, column(paired.source, "speaker")) == (None, ["ann", "bo", "cy"])
    assert [turns[0]["speaker"] for turns in column(paired.source, "hypothesis_turns")] == [*"010"]


def test_segments_that_each_side_numbered_itself_do_not_pair_by_number():
    run = table(id=[1, 2], call=["a", "a"], start=[0, 1], end=[1, 4], text=["one", "two three"])
    paired = pair(run, SEGMENTS.with_row_index("id", 1))
    assert whole(paired) == [("a", "one two three")]


def test_a_recording_named_like_its_first_segment_is_still_whole(tmp_path):
    rows = [{"audio_filepath": "a.wav", "offset": at, "duration": 2, "text": "x"} for at in (0, 2)]
    manifest = write(tmp_path, "ref.jsonl", "\n".join(map(json.dumps, rows)))
    paired = pair(table(id=["a"], text=["x x"]), manifest)
    assert whole(paired) == [("a.wav", "x x")]
    assert paired.source.frame["audio", "start", "end"].rows() == [("a.wav", 0, 2), ("a.wav", 2, 4)]


def test_recordings_may_be_missing_or_extra_but_not_all():
    paired = pair(table(id=["a", "z"], text=["one", "more"], lang=["fr", "fr"]), SEGMENTS)
    assert (whole(paired), paired.extra) == ([("a", "one")], ["z"])
    assert column(paired.source, "language") == ["fr", "fr", None]
    run = table(call=["x", "x", "y"], text=["a", "b", "c"])
    assert "none of its recordings" in refusal(pair, run, SEGMENTS).cause


def test_a_segment_without_its_recording_is_refused():
    merged_cells = SEGMENTS.with_columns(table(call=["a", "", "b"]))
    assert refusal(pair, table(id=["a"], text=["x"]), merged_cells).line == 2


def test_small_files_without_ids_pair_by_their_names(tmp_path):
    for name in ("b", "c"):
        write(tmp_path, f"out/{name}.json", json.dumps({"hypothesis": name}))
    for name in ("a", "b"):
        write(tmp_path, f"ref/{name}.txt", name)
    paired = pair(tmp_path / "out", tmp_path / "ref")
    assert (paired.source.frame.rows(), paired.extra) == (
        [("a", "a", None), ("b", "b", "b")],
        ["c"],
    )


def test_an_error_in_one_of_many_small_files_names_that_file(tmp_path):
    for number in range(5):
        record = {"id": number, "ref": "a", "hyp": "b", "duration": "soon" if number == 3 else 1}
        write(tmp_path, f"out/{number}.json", json.dumps(record))
    steps = []
    error = refusal(
        read_runs, [tmp_path / "out"], [], [], ReadOptions(), None, lambda *s: steps.append(s)
    )
    assert error.path == str(tmp_path / "out/3.json")
    assert steps == [("Reading", done, 5) for done in range(5)]


def test_a_later_ctm_needs_no_stm(tmp_path):
    run = write(tmp_path, "run.ctm", CTM)
    first = pair(run, write(tmp_path, "ref.stm", STM))
    assert pair(run, known=stored(first)).source.frame.equals(first.source.frame)
    from_format_1 = replace(
        stored(first), frame=stored(first).frame.drop("start", "end", "ignored")
    )
    assert "stm file" in refusal(pair, run, known=from_format_1).remedy


def test_labelled_lines_stay_lines_unless_they_were_stored_as_one(tmp_path):
    run = write(tmp_path, "a.json", '{"text": "yes no"}')
    truth = write(tmp_path, "truth.txt", "Ann: yes\n\nBo: no\n")
    assert column(pair(run, truth).source, "reference") == ["Ann: yes\n\nBo: no"]
    known = Transcripts(table(id=["a"], reference=["Ann: yes  Bo: no"]), "the test set", "stored")
    assert column(pair(run, truth, known=known).source, "reference") == ["Ann: yes  Bo: no"]


def test_words_in_ignored_time_are_dropped_then_and_later(tmp_path):
    stm = "c 1 a 0 2 red\nc 1 a 2 4 IGNORE_TIME_SEGMENT_IN_SCORING\nc 1 a 4 6 kite\n"
    parts = [
        {"start": 2 * n, "end": 2 * n + 2, "text": t} for n, t in enumerate(["red", "la", "kite"])
    ]
    run = write(tmp_path, "c.json", json.dumps({"segments": parts}))
    first = pair(run, write(tmp_path, "ref.stm", stm))
    assert whole(first) == whole(pair(run, known=stored(first))) == [("c", "red kite")]
    assert said(pair(table(id=["c"], text=["red la kite"]), known=stored(first)), "as insertions")


@settings(max_examples=25)
@given(st.lists(st.tuples(st.sampled_from("ab"), st.integers(0, 9)), min_size=1, max_size=6))
def test_every_word_of_a_run_is_scored_exactly_once(cuts):
    calls, starts = zip(*cuts, strict=True)
    words = [f"w{at}" for at in range(len(cuts))]
    paired = pair(table(call=calls, start=starts, text=words), SEGMENTS)
    texts = column(paired.source, "hypothesis")
    texts += [] if paired.recordings is None else paired.recordings["hypothesis"].to_list()
    assert sorted(" ".join(filter(None, texts)).split()) == words


def with_references(run, *references):
    return read_runs([run], references, [], ReadOptions())[0]


def test_files_with_the_same_ids_are_several_references_and_others_add_up():
    first, second = (
        table(id=["a", "b"], ref=["x", "y"]),
        table(id=["c", "b", "a"], ref=["z", "w", "x"]),
    )
    frame = with_references(table(id=["a"], hyp=["x"]), first, second).source.frame
    expected = [("a", "x", None), ("b", "y", ["w"]), ("c", "z", None)]
    assert frame["id", "reference", "other_references"].rows() == expected


def test_parallel_files_of_lines_are_several_references(tmp_path):
    files = [write(tmp_path, f"{name}.txt", f"{name}\nsame\n") for name in ("okey", "ok", "okay")]
    assert column(with_references(*files).source, "other_references") == [["okay"], None]


def test_one_recording_may_have_two_files_as_references(tmp_path):
    run = write(tmp_path, "call.json", '{"text": "ok"}')
    files = [write(tmp_path, f"{word}.txt", word) for word in ("okay", "ok")]
    assert column(with_references(run, *files).source, "other_references") == [["ok"]]
    write(tmp_path, "ok.txt", "part two\nof the call")
    assert "several files" in refusal(with_references, run, *files).cause


def test_files_that_only_number_their_rows_alike_are_not_several_references():
    files = [table(id=["1"], ref=["x"], lang=[tag]) for tag in ("fr", "bm")]
    assert "--column id=-" in refusal(with_references, table(id=["1"], hyp=["x"]), *files).remedy


def test_a_list_holds_several_references_unless_it_may_be_words():
    paired = pair(table(ref=[["i am", "i'm"], ["ok"]], hyp=["a", "b"]))
    assert paired.source.frame["reference", "other_references"].rows() == [
        ("i am", ["i'm"]),
        ("ok", None),
    ]
    assert "is a list" in refusal(pair, table(ref=[["red", "kite"]], hyp=["a"])).cause
    assert column(pair(table(references=[["ok", "okay"]], hyp=["a"])).source, "reference") == ["ok"]


def test_a_test_set_stored_without_revs_punctuation_takes_a_new_run(tmp_path):
    path = write(tmp_path, "call.nlp", NLP)
    bare = "Order 42 I'm <foreign>"
    known = replace(stored(pair(path, path)), frame=table(id=["call"], reference=[bare]))
    paired = pair(path, path, known=known)
    assert paired.source.frame["reference", "hypothesis"].rows() == [(bare, bare)]
    assert said(paired, "--revise")
    assert "42." in column(pair(path, path, known=known, revise=True).source, "reference")[0]


@pytest.mark.parametrize(
    ("given_as", "option"),
    [
        ({"run": table(ref_text_raw=["a b"], hyp=["a c"])}, "--column reference=ref_text_raw"),
        ({"run": table(ref=["a"], hypothesis_raw=["b"])}, "--column hypothesis=hypothesis_raw"),
        (
            {"run": table(text=["red kite"], hypothesis_raw=["red bite"])},
            "--column hypothesis=hypothesis_raw",
        ),
        (
            {"run": table(id=["a"], ref=["x"], hyp=["y"]), "reference": table(id=["a"], ref=["z"])},
            "--column reference=-",
        ),
        (
            {
                "run": table(id=["a", "b"], ref=["x", "y"], hyp=["x", "z"]),
                "metadata": [table(file_id=["b", "a"], sector=["oil", "gas"])],
            },
            "--column id=file_id",
        ),
    ],
)
def test_a_refusal_names_the_option_that_works(given_as, option):
    assert option in refusal(pair, **given_as).remedy
    role, header = option.split()[1].split("=")
    assert pair(**given_as, columns={role: header}).source.frame.height


def test_metadata_about_whole_recordings_reaches_their_segments():
    about = table(file=["b.wav", "a.wav"], sector=["oil", "gas"], duration=[60, 90])
    frame = pair(table(id=["a"], text=["x"]), SEGMENTS, [about]).source.frame
    assert frame["attribute:sector", "audio"].rows()[1:] == [("gas", "a.wav"), ("oil", "b.wav")]
    assert "duration" not in frame


def test_a_column_with_a_second_role_keeps_its_first():
    run = table(path=["a.wav"], ref=["x"], hyp=["y"], latency_ms=[250], channel=["mobile"])
    assert pair(run.with_columns(start=table(s=["Monday"])["s"])).source.frame.to_dicts() == [
        {"id": "a.wav", "reference": "x", "hypothesis": "y", "audio": "a.wav", "latency": 0.25}
        | {
            "attribute:latency_ms": "250",
            "attribute:channel": "mobile",
            "attribute:start": "Monday",
        }
    ]


def test_a_command_is_never_a_path(tmp_path):
    write(tmp_path, "data/text", "a x\nb y\nc z\n")
    write(tmp_path, "data/wav.scp", "a a.wav\nb sox b.sph -t wav - |\nc all.ark:120\n")
    run = table(id=["a"], hyp=["x"])
    assert column(pair(run, tmp_path / "data").source, "audio") == ["a.wav", None, None]
    cuts = [
        {"id": name, "start": 3, "duration": 2, "channel": 1, "supervisions": []}
        | {"recording": {"sources": [{"type": kind, "source": "a.wav"}]}}
        for name, kind in (("a", "file"), ("b", "command"))
    ]
    frame = pair(run, write(tmp_path, "cuts.jsonl", "\n".join(map(json.dumps, cuts)))).source.frame
    assert frame["audio", "start", "end", "channel"].rows() == [
        ("a.wav", 3, 5, "2"),
        (None, 3, 5, "2"),
    ]
