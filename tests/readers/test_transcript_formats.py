import gzip
import json

import pytest
from readers.reader_support import column, pair, read_one, refusal, write
from readers.samples import CTM, NLP, STM, TRANSCRIPTS


def sample(folder, name, side="run"):
    return read_one(write(folder, "sample", TRANSCRIPTS[name]), side)


@pytest.mark.parametrize("name", TRANSCRIPTS)
def test_each_format_is_recognised_from_content_and_can_be_told(tmp_path, name):
    columns = {"hypothesis": "sentence"} if name == "common-voice" else {}
    path = write(tmp_path, "sample", TRANSCRIPTS[name])
    found = read_one(path, columns=columns)
    assert found.format == name
    assert read_one(path, format=name, columns=columns).frame.equals(found.frame)


def test_a_told_format_leaves_evident_references_alone(tmp_path):
    run = write(tmp_path, "run", "ann the kite\nbo flew\n")
    for content in ("ann red\nbo few\n", "id,ref\nann,red\nbo,few\n", "red (ann)\nfew (bo)\n"):
        paired = pair(run, write(tmp_path, "truth", content), format="kaldi")
        assert paired.source.frame.rows() == [("ann", "red", "the kite"), ("bo", "few", "flew")]


@pytest.mark.parametrize(
    ("content", "line", "cause"),
    [
        ("a (x-1)\nb (x-2)\nno id\n", 3, "id in brackets"),
        ("u1 a\nu2 b\n\nu1 c\n", 4, "already used"),
        (STM + "call8 A cy 5.0 4.0 back\n", 7, "ends before"),
        (CTM + "call9 a soon 0.2 word\n", 10, "not a timed word"),
        (CTM.replace("call7 a * * <ALT_END>\n", ""), 4, "no <ALT_END>"),
        (NLP + "a|b\n", 6, "2 cells"),
        ("a:\tref=['x']\na:\thyp=['x'\n", 2, "not a list"),
        ("a:\tref=['x']\nb:\tref=[]\nb:\thyp=[]\n", 1, "no hypothesis"),
        ("%WER = 50.00\nErrors: 1 insertions\n", None, "errs report"),
        ("1\n00:00:03,000 --> 00:00:02,000\nhello\n", 2, "ends before"),
        ("u1,hello there\nu2,bye\n", None, "no header"),
    ],
)
def test_an_error_names_line_and_cause(tmp_path, content, line, cause):
    error = refusal(read_one, write(tmp_path, "sample", content))
    assert (error.line, cause in error.cause) == (line, True)


def test_kaldi_text_is_cut_at_ascii_space_only(tmp_path):
    expected = [("ann-001", "the red\u00a0kite"), ("ann-002", ""), ("bo-001", ">hlA {b}")]
    assert sample(tmp_path, "kaldi").frame.rows() == expected


def test_a_kaldi_folder_as_reference_or_metadata(tmp_path):
    files = {
        "text": "a one\nb two\n",
        "utt2spk": "b bo\na ann\n",
        "utt2lang": "a English\nb fra\n",
        "segments": "a call7 10.20 12.55\nb call7 13 -1\n",
        "wav.scp": "call7 audio/call 7.wav\n",
        "spk2gender": "ann f\nbo m\n",
    }
    paths = [write(tmp_path, f"data/{name}", content) for name, content in files.items()]
    run = write(tmp_path, "run.csv", "id,ref,hyp\na,one,won\nb,two,to\n")
    expected = [
        ("a", "one", "won", "en", "ann", "call7", 2.35, "audio/call 7.wav", 10.2, 12.55, "f"),
        ("b", "two", "to", "fr", "bo", "call7", None, "audio/call 7.wav", 13, None, "m"),
    ]
    assert pair(run, tmp_path / "data").source.frame.rows() == expected
    assert pair(run, metadata=[tmp_path / "data"]).source.frame.rows() == expected
    assert pair(run, metadata=paths[1:]).source.frame.rows() == expected
    write(tmp_path, "data/utt2dur", "a 2\nb 3.5\n")
    assert column(pair(run, tmp_path / "data").source, "duration") == [2, 3.5]


def test_blank_lines_of_parallel_files_are_utterances(tmp_path):
    run = write(tmp_path, "run", TRANSCRIPTS["lines"])
    paired = pair(run, write(tmp_path, "truth", "a\nb\n\n"))
    expected = [("1", "a", "the red kite"), ("2", "b", ""), ("3", "", "flew\u2028home")]
    assert paired.source.frame.rows() == expected


def test_a_first_word_is_not_taken_for_an_id_on_one_side_only(tmp_path):
    run, truth = write(tmp_path, "run", "2 kites\n"), write(tmp_path, "truth", "two kites\n")
    assert "--format lines" in refusal(pair, run, truth).remedy
    assert column(pair(run, truth, format="lines").source, "hypothesis") == ["2 kites"]


def test_trn_follows_sclites_conventions(tmp_path):
    assert sample(tmp_path, "trn", "reference").frame.rows() == [
        ("ann-001", "the (uh) kite", "ann"),
        ("bo_x-4", "we { ok / okay / @ } and/or left", "bo_x"),
        ("cy_a_5", "", "cy"),
    ]


def test_one_prefix_for_all_trn_ids_is_no_speaker(tmp_path):
    assert "speaker" not in read_one(write(tmp_path, "a", "x (utt_1)\ny (utt_2)\n")).frame


def test_timed_words_go_to_segments_by_their_midpoints(tmp_path):
    paired = pair(write(tmp_path, "run", CTM), write(tmp_path, "truth", STM))
    assert paired.source.frame["id", "speaker", "hypothesis"].rows() == [
        ("call7_A_1.00_2.00", "ann", "red"),
        ("call7_A_7.00_8.00", "bo", "early { ok / @ }"),
        ("call7_A_9.00_10.00", "bo", "after"),
        ("call8_A_0.00_1.00", "cy", None),
    ]
    assert paired.extra == ["call9"]


def test_a_ctm_without_an_stm_is_one_utterance_a_recording(tmp_path):
    assert column(sample(tmp_path, "ctm"), "id") == ["call7", "call9"]


def test_icefall_lists_become_texts(tmp_path):
    assert sample(tmp_path, "icefall").frame.rows() == [("a:1", "THE KITE'S", "")]
    source = read_one(write(tmp_path, "zh", "c:\tref=['你', '好']\nc:\thyp=['你']\n"))
    assert (source.frame.rows(), "CER" in source.notes[0]) == ([("c", "你好", "你")], True)


def test_nemo_keys_on_path_and_offset(tmp_path):
    expected = [
        ("a.wav", "x", "y", "a.wav", "a.wav", 0),
        ("a.wav@10.5", "z", "z", "a.wav", "a.wav", 10.5),
    ]
    assert sample(tmp_path, "nemo").frame.rows() == expected


def test_leaderboard_pieces_are_scored_once(tmp_path):
    common = {"audio_filepath": "x", "text": "a b c", "parent_id": "p", "duration": 1.5}
    pieces = [
        common | {"chunk_index": n, "pred_text": t} for n, t in [(10, "c"), (2, "a"), (3, None)]
    ]
    path = write(tmp_path, "run.jsonl", "\n".join(map(json.dumps, pieces)))
    assert read_one(path).frame.rows() == [("p", "a b c", "a c", 4.5)]
    write(tmp_path, "run.jsonl", "\n".join(map(json.dumps, pieces + pieces[:1])))
    assert refusal(read_one, path).line == 4


def test_common_voice_takes_the_durations_beside_it(tmp_path):
    write(tmp_path, "clip_durations.tsv", "clip\tduration[ms]\nc0.mp3\t900\nc1.mp3\t2500\n")
    expected = [("c1.mp3", '"Wait, she said', "en", "9f", 2.5, "c1.mp3", None)]
    assert sample(tmp_path, "common-voice", "reference").frame.rows() == expected


def test_lhotse_supervisions_and_cuts(tmp_path):
    path = write(tmp_path, "cuts.jsonl.gz", gzip.compress(TRANSCRIPTS["lhotse"].encode()))
    untimed = {"start_time": None, "end_time": None}
    turns = [{"speaker": "ann", "start": 0} | untimed, {"speaker": "bo", "start": 6} | untimed]
    assert read_one(path, "reference").frame.rows() == [
        ("s1", "red kite", "en", "ann", "call7", 2.35, None, 10.2, 12.55, "1", "north"),
        ("c1", "go on oui", "en+fr", None, None, 5, turns, None, None, None, None),
    ]


def test_folders_of_whisper_output_and_of_texts(tmp_path):
    for name in ("out/zh/a.json", "out/b.json"):
        write(tmp_path, name, TRANSCRIPTS["whisper"])
    for name, content in [("out/b.txt", "x"), ("truth/a.txt", "call"), ("truth/b.txt", "1\n2 (x)")]:
        write(tmp_path, name, content)
    paired = pair(tmp_path / "out", tmp_path / "truth")
    expected = [("a", "call", "你好世界", "zh"), ("b", "1\n2 (x)", "你好世界", "zh")]
    assert paired.source.frame.rows() == expected
    assert "left the .txt files" in paired.source.notes[0]
    assert read_one(tmp_path / "out", format="text").frame.rows() == [("b", "x")]


@pytest.mark.parametrize(("content", "text"), [("one\ntwo\n", "one two"), (NLP, "Order 42")])
def test_one_recording_goes_with_one_reference_whatever_their_names(tmp_path, content, text):
    paired = pair(write(tmp_path, "out", TRANSCRIPTS["whisper"]), write(tmp_path, "truth", content))
    assert paired.source.frame.height == 1
    assert column(paired.source, "reference")[0].startswith(text)


def test_an_nlp_reference_has_readings_turns_and_elements(tmp_path):
    readings = {"3": {"candidates": [{"verbalization": ["forty", "two"]}, {"verbalization": []}]}}
    types = {"3": "CARDINAL", "4": "CONTRACTION", "8": "ORDER"}
    write(tmp_path, "call.nlp", NLP)
    write(tmp_path, "call.norm.json", json.dumps(readings))
    write(
        tmp_path, "call.wer_tag.json", json.dumps({n: {"entity_type": t} for n, t in types.items()})
    )
    call = read_one(tmp_path, "reference").frame.row(0, named=True)
    text, group = call["reference"], "{ 42. / forty two. / @ }"
    assert text == f"Order {group} I'm <foreign>"
    turns = [(turn["speaker"], text[turn["start"] :][:3]) for turn in call["turns"]]
    assert turns == [("call-1", "Ord"), ("call-2", "I'm")]
    assert [(e["type"], e["text"], text[e["start"] : e["end"]]) for e in call["elements"]] == [
        ("order", "Order 42", f"Order {group}"),
        ("cardinal", "42", group),
    ]
    assert column(read_one(tmp_path), "hypothesis") == ["Order 42. I'm <foreign>"]


def test_without_sidecars_the_tags_column_gives_the_elements(tmp_path):
    (elements,) = column(sample(tmp_path, "nlp", "reference"), "elements")
    assert [(e["type"], e["start"], e["end"]) for e in elements] == [("cardinal", 6, 8)]
