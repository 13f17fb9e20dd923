import polars as pl
import pytest
from readers.reader_support import column, pair, read_one, refusal, said, steps, table, write

from typer_app.readers import read, read_runs
from typer_app.readers.schema import ReadOptions, Transcripts

REFERENCES = pl.DataFrame({"id": ["a", "b", "c"], "text": ["one", "two", "three"]})
KNOWN = Transcripts(REFERENCES.rename({"text": "reference"}), "the test set", "stored")


@pytest.mark.parametrize(
    ("headers", "side", "mapping"),
    [
        (["text"], "run", {"hypothesis": "text"}),
        (["text"], "reference", {"reference": "text"}),
        (["text", "pred_text"], "run", {"reference": "text", "hypothesis": "pred_text"}),
        (["text", "pred_text_v2"], "run", {"reference": "text", "hypothesis": "pred_text_v2"}),
        (["ref", "transcript"], "run", {"reference": "ref", "hypothesis": "transcript"}),
        (["path", "id", "sentence"], "reference", {"id": "id", "reference": "sentence"}),
    ],
)
def test_roles_follow_the_headers_and_the_side(headers, side, mapping):
    assert read_one(pl.DataFrame(dict.fromkeys(headers, "x")), side).mapping == mapping


def test_several_systems_in_one_file_need_a_choice():
    frame = table(text=["a"], pred_text_x=["b"], pred_text_y=["c"])
    assert "several systems" in refusal(read_one, frame).cause
    assert column(read_one(frame, columns={"hypothesis": "PRED_TEXT_Y"}), "hypothesis") == ["c"]


def test_a_role_can_be_left_without_a_column():
    paired = pair(table(file=["f", "f"], ref=["a", "b"], hyp=["a", "c"]), columns={"id": "-"})
    assert column(paired.source, "id") == ["1", "2"]
    assert column(paired.source, "attribute:file") == ["f", "f"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"columns": {"speaker": "who"}}, "no input has that column"),
        ({"columns": {"talker": "id"}}, "no role called"),
        ({"format": "docx"}, "no format called"),
        ({"format": "pra:phones"}, "no format called"),
    ],
)
def test_unknown_options_are_refused(options, cause):
    assert cause in refusal(pair, table(id=["a"], hyp=["x"]), REFERENCES, **options).cause


def test_a_chosen_column_may_be_in_any_input():
    run, about = table(id=["a"], out=["x"]), table(id=["a"], who=["ann"])
    paired = pair(run, REFERENCES, [about], columns={"hypothesis": "out", "speaker": "who"})
    assert paired.source.frame.row(0) == ("a", "one", "x", "ann")


def test_one_header_can_name_both_texts():
    run, references = table(words=["won"]), table(words=["one"])
    paired = pair(run, references, columns={"hypothesis": "words", "reference": "words"})
    assert paired.source.frame.rows() == [("1", "one", "won")]


@pytest.mark.parametrize("given_as", [{"reference": REFERENCES}, {"known": KNOWN}])
def test_missing_empty_and_extra_hypotheses_are_told_apart(given_as):
    paired = pair(table(id=["z", "c", "a"], text=["more", "", "won"]), **given_as)
    assert paired.source.frame.rows() == [
        ("a", "one", "won"),
        ("b", "two", None),
        ("c", "three", ""),
    ]
    assert (paired.extra, paired.by_recording) == (["z"], False)


def test_a_reference_table_supplies_no_hypothesis():
    references = table(id=["a", "b"], ref=["one", "two"], hyp=["old", "old"])
    assert column(pair(table(id=["a"], hyp=["new"]), references).source, "hypothesis") == [
        "new",
        None,
    ]
    assert "no column holds the hypothesis" in refusal(pair, references.drop("hyp")).cause


def test_references_taken_for_hypotheses_are_pointed_out():
    assert said(pair(REFERENCES, known=KNOWN), "Every hypothesis equals its reference")


def test_references_given_twice_must_agree(tmp_path):
    run = write(tmp_path, "run.csv", "id,ref,hyp\nb,two,to\na,ONE,won\n")
    error = refusal(pair, run, REFERENCES)
    assert error.line == 3
    assert "'ONE'" in error.cause
    assert "'one'" in error.cause


def test_every_row_needs_a_reference(tmp_path):
    run = write(tmp_path, "run.jsonl", '{"ref": "", "hyp": "a"}\n{"ref": null, "hyp": "a"}\n')
    assert refusal(pair, run).line == 2
    assert "no references" in refusal(pair, table(hyp=["a"])).cause


def test_without_ids_rows_pair_by_position():
    paired = pair(table(hyp=["x", "y", "z"]), REFERENCES)
    assert paired.source.frame["id", "hypothesis"].rows() == [("a", "x"), ("b", "y"), ("c", "z")]
    assert said(paired, "row by row")
    assert "2 rows" in refusal(pair, table(hyp=["x", "y"]), REFERENCES).cause


def test_rows_without_ids_take_the_stored_ids_only_if_the_references_are_the_same():
    run = table(ref=["one", "two", "three"], hyp=["x", "y", "z"])
    assert column(pair(run, known=KNOWN).source, "id") == ["a", "b", "c"]
    assert column(pair(run.reverse(), known=KNOWN).source, "id") == ["1", "2", "3"]


def test_ids_may_differ_by_case_extension_or_folder():
    paired = pair(
        table(id=["C:\\clips\\c.WAV", "A", "wav/b.flac"], hyp=["z", "x", "y"]), REFERENCES
    )
    assert column(paired.source, "hypothesis") == ["x", "y", "z"]
    assert said(paired, "matched 3 ids")


def test_a_folder_tells_ids_apart_and_a_clash_is_refused():
    references = table(id=["fr/1.wav", "en/1.wav"], ref=["un", "one"])
    paired = pair(table(id=["en/1", "fr/1"], hyp=["won", "hein"]), references)
    assert column(paired.source, "hypothesis") == ["hein", "won"]
    assert "one to one" in refusal(pair, table(id=["1"], hyp=["x"]), references).cause


def test_numbers_after_a_dot_are_not_an_extension():
    assert "none of its ids" in refusal(pair, table(id=["a.190"], hyp=["x"]), REFERENCES).cause


def test_metadata_joins_by_id_or_speaker_and_says_what_it_changes():
    run = table(id=["a", "b", "c"], hyp=["x", "y", "z"], lang=["en", "en", "en"])
    clips = table(id=["b", "a"], speaker=["bo", "ann"], language=["French", "English"])
    people = table(speaker=["ann", "bo"], Accent=["north", "south"])
    paired = pair(run, REFERENCES, [clips, people])
    assert column(paired.source, "language") == ["en", "fr", "en"]
    assert column(paired.source, "attribute:accent") == ["north", "south", None]
    assert said(paired, "replaces another in 1 row")
    assert said(paired, "no row for 1 utterance")


@pytest.mark.parametrize(
    ("run", "about", "cause"),
    [
        (table(id=["a"], ref=["x"], hyp=["y"]), table(id=["q"], age=["7"]), "none of its ids"),
        (table(ref=["x"], hyp=["y"]), table(id=["q"], age=["7"]), "have none"),
        (table(ref=["x"], hyp=["y"], spk=["s"]), table(spk=["s", "s"]), "already used"),
    ],
)
def test_metadata_that_cannot_be_joined_is_refused(run, about, cause):
    assert cause in refusal(pair, run, metadata=[about]).cause


def test_speakers_that_are_only_ids_are_dropped():
    paired = pair(table(id=["a", "b"], ref=["x", "y"], hyp=["", ""], speaker=["a", "b"]))
    assert "speaker" not in paired.source.frame
    assert said(paired, "speakers count as unknown")


def test_several_files_make_one_run_with_unique_ids(tmp_path):
    french = write(tmp_path, "fr.csv", "id,ref,hyp,lang\nf,un,un,fra\n")
    darija = write(tmp_path, "ary.jsonl", '{"id": "d", "ref": "la", "hyp": "", "lang": "Darija"}')
    (paired,) = read_runs([french, darija], [], [], ReadOptions(), None)
    assert (paired.inputs[0].format, column(paired.source, "language")) == (
        "csv, jsonl",
        ["fr", "ary"],
    )
    again = write(tmp_path, "again.csv", "id,hyp\nx,a\nf,b\n")
    error = refusal(read, [french, again], "run", ReadOptions())
    assert (error.path, error.line) == (str(again), 3)
    assert "fr.csv, line 2" in error.cause


def test_an_alignment_column_fills_the_texts():
    pairs = [("C", "red", "red"), ("d", "kite", "***"), ("I", None, "now"), ("S", "go", "no")]
    alignment = [dict(zip(("op", "ref", "hyp"), step, strict=True)) for step in pairs]
    source = pair(table(alignment=[alignment, []])).source
    assert source.frame["reference", "hypothesis"].rows() == [
        ("red kite go", "red now no"),
        ("", ""),
    ]
    assert steps(source)[1] == ("D", "kite", None)
    assert (source.scored_by, source.scored_unit) == ("another tool", "word")


@pytest.mark.parametrize(
    "bad",
    ['[{"op": "X", "ref": "a", "hyp": "b"}]', '[{"op": "S", "ref": "a"}]', "[[1]]", "C S", ""],
)
def test_a_bad_alignment_is_refused_at_its_row(bad):
    frame = table(alignment=["[]", "[]", bad, "[]"], ref=["a"] * 4, hyp=["a"] * 4)
    assert refusal(pair, frame).line == 3


def test_the_elements_column_is_parsed():
    source = read_one(table(ref=["for Lina"], hyp=[""], elements=["name: Lina"]))
    assert [(e["type"], e["text"]) for e in column(source, "elements")[0]] == [("name", "Lina")]


@pytest.mark.parametrize(("ours", "theirs"), [("7", "007"), ("7.0", "7"), ("e\u0301.wav", "é")])
def test_ids_that_another_program_respelled(ours, theirs):
    paired = pair(table(id=[ours, "70"], hyp=["x", "y"]), table(id=["70", theirs], ref=["b", "a"]))
    assert column(paired.source, "hypothesis") == ["y", "x"]


def test_rows_in_another_order_are_not_paired_by_position():
    run = table(name=["b", "a", "c"], hyp=["y", "x", "z"])
    assert "--column id=name" in refusal(pair, run, REFERENCES).remedy
    assert "--column id=name" in refusal(pair, run, REFERENCES.rename({"id": "name"})).remedy
    paired = pair(run, REFERENCES, columns={"id": "name"})
    assert column(paired.source, "hypothesis") == ["x", "y", "z"]


def test_only_blank_lines_past_the_other_file_are_dropped(tmp_path):
    short, long = write(tmp_path, "a.txt", "one\n\n"), write(tmp_path, "b.txt", "won\n\n\n \n")
    assert column(pair(long, short).source, "hypothesis") == ["won", ""]
    assert column(pair(short, long).source, "reference") == ["won", ""]
    assert "3 rows" in refusal(pair, write(tmp_path, "c.txt", "a\n\nb\n"), short).cause


def test_a_label_is_one_however_its_accents_are_stored():
    paired = pair(table(ref=["a", "b"], hyp=["x", "y"], city=["Fès", "Fe\u0300s"]))
    assert column(paired.source, "attribute:city") == ["Fès", "Fès"]


@pytest.mark.parametrize(
    ("columns", "note"),
    [
        ({"ref": ["", "b"]}, "empty for 1 utterance"),
        ({"duration": [2500, 1800]}, "milliseconds"),
        ({"speaker": ["ann", ""]}, "No speaker is given for 1 utterance"),
        ({"speaker": ["agent", "agent"], "call": ["c1", "c2"]}, "one person in every recording"),
        ({"accent": ["North", "north"]}, "differ only by case"),
    ],
)
def test_what_may_not_be_meant_is_pointed_out(columns, note):
    clean = {"ref": ["a", "b"], "hyp": ["x", "y"], "duration": [2.5, 9], "speaker": ["ann", "bo"]}
    assert not pair(table(**clean)).source.notes
    assert said(pair(table(**clean | columns)), note)


def test_ids_that_are_plain_words_are_pointed_out(tmp_path):
    lines = "ann {0}\nbo {0}\ncy {0}\ndi {0}\ned {0}\n"
    files = [write(tmp_path, f"{word}.txt", lines.format(word)) for word in ("won", "one")]
    assert said(pair(*files), "--format kaldi")
