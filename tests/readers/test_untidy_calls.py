"""Calls and their transcripts as scripts, meeting tools and editors save them."""

import json

import pytest
from readers.reader_support import column, pair, read_one, refusal, said, table, write

from typer_app.readers import read_runs
from typer_app.readers.schema import ReadOptions

FIRST, SECOND = "Good morning.", "Shall we start?"
CALL = json.dumps({"text": f"{FIRST} {SECOND}"})


def srt(*cues, pause=0):
    return "".join(
        f"{at + 1}\n00:00:0{at},{pause:03} --> 00:00:0{at + 1},000\n{cue}\n\n"
        for at, cue in enumerate(cues)
    )


def cues_of(folder, name, content):
    frame = read_one(write(folder, name, content)).frame
    speakers = frame["speaker"] if "speaker" in frame else [None] * frame.height
    return list(zip(speakers, frame["hypothesis"], strict=True))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.srt", srt("Good<br>morning.", "Shall\\Nwe\\hstart?")),
        ("a.srt", srt("{i}Good morning.{/i} [SPEAKER_TURN]", SECOND, "[BLANK_AUDIO]")),
        ("a.srt", srt(FIRST, SECOND) + "3\n"),
        ("a.txt", f"0:00:00,000 --> 0:00:02,000 {FIRST}\n0:00:02,000 --> 0:00:04,000 {SECOND}\n"),
        ("a.txt", f"[00:00:00 - 00:00:02] {FIRST}\n[00:00:02 - 00:00:04] {SECOND}\n"),
        ("a.txt", f"0.00s - 2.00s: {FIRST}\n2.00s - 4.00s: {SECOND}\n"),
        ("a.txt", f"(0.0-2.0) {FIRST}\n(2.0-4.0) {SECOND}\n"),
    ],
)
def test_only_the_words_of_timed_text_are_read(tmp_path, name, content):
    assert cues_of(tmp_path, name, content) == [(None, FIRST), (None, SECOND)]


def test_a_last_cue_may_be_a_number(tmp_path):
    spaced = srt("one", "3").replace("\n", "\n\n")
    assert cues_of(tmp_path, "a.srt", spaced) == [(None, "one"), (None, "3")]


def test_a_line_that_opens_with_times_of_day_is_speech(tmp_path):
    assert (
        read_one(write(tmp_path, "a.txt", "10:30 - 11:00: lunch\nthen we go\n")).format == "lines"
    )


@pytest.mark.parametrize(
    ("cues", "expected"),
    [
        (["(speaker 0) a", "(speaker 1) b"], [("speaker 0", "a"), ("speaker 1", "b")]),
        (["- Speaker 1: a\n- Speaker 2: b"], [("Speaker 1", "a -"), ("Speaker 2", "b")]),
        (["Lee, Ann (she/her): a", "Bo: b"], [("Lee, Ann (she/her)", "a"), ("Bo", "b")]),
        (
            ["Ann: a", "b", "Bo: c", "Ann: d"],
            [("Ann", "a"), ("Ann", "b"), ("Bo", "c"), ("Ann", "d")],
        ),
        (["Note: a", "b", "First: c"], [(None, "Note: a"), (None, "b"), (None, "First: c")]),
        (["two speakers: a and b"], [(None, "two speakers: a and b")]),
    ],
)
def test_labels_in_subtitles(tmp_path, cues, expected):
    assert cues_of(tmp_path, "a.srt", srt(*cues)) == expected


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", f"Loading the model\n{CALL}\n", "is JSON"),
        ("a.txt", json.dumps(CALL), "is JSON"),
        ("a.txt", '```json\n{\n "text": "hello"\n}\n```\n', "is JSON"),
        ("a.txt", 'results {\n  alternatives {\n    transcript: "a"\n', "a printed response"),
        ("a.txt", "{0}{50}hello\n{50}{99}there\n", "markup"),
        ("a.txt", "[(0.0, 2.0, 'hello')]", "a printed array"),
        ("a.txt", "array(['hello'], dtype=object)", "a printed array"),
        ("a.txt", "[50364, 2205, 2446, 13]", "a printed array"),
        ("a.yaml", "text: hello\nlanguage: en\n", "YAML"),
    ],
)
def test_a_programs_output_is_not_speech(tmp_path, name, content, cause):
    assert cause in refusal(read_one, write(tmp_path, name, content), format="text").cause


@pytest.mark.parametrize(
    "rows",
    [
        "tmin,tmax,text\n2,4,{1}\n0,2,{0}\n",
        "Begin Time - ss.msec,End Time - ss.msec,text\n2.0,4.0,{1}\n0.0,2.0,{0}\n",
        "Start Time,End Time,Text\n00:00:02:12,00:00:04:00,{1}\n00;00;00;00,00;00;02;12,{0}\n",
    ],
)
def test_times_as_praat_elan_and_video_editors_export_them(tmp_path, rows):
    segments = write(tmp_path, "ref.csv", rows.format(FIRST, SECOND))
    paired = pair(write(tmp_path, "call.json", CALL), segments)
    assert (column(paired.source, "start"), column(paired.source, "end")) == ([2, 0], [4, 2])


@pytest.mark.parametrize(
    ("rows", "role", "header", "option"),
    [
        ("id,recording,text\n1,a,x\n1,b,y\n", "id", "-", "--column id=-"),
        ("file,text\na.wav,x\na.wav,y\nb.wav,z\n", "recording", "file", "recording=HEADER"),
        ("tape,text\na,x\na,y\nb,z\n", "recording", "tape", "recording=HEADER"),
    ],
)
def test_the_refusal_of_a_table_of_segments_names_what_works(tmp_path, rows, role, header, option):
    write(tmp_path, "out/a.json", CALL)
    calls, segments = write(tmp_path, "out/b.json", CALL).parent, write(tmp_path, "r.csv", rows)
    assert option in refusal(pair, calls, segments).remedy
    assert pair(calls, segments, columns={role: header}).by_recording


def test_a_table_without_a_known_header_is_told_the_likely_ones(tmp_path):
    run = table(id=["u"], reference=["a"], hypothesis=["a"])
    ages = write(tmp_path, "m.csv", "file_id,age\nu,3\n")
    assert "--column id=file_id " in refusal(pair, run, metadata=[ages]).remedy
    texts = write(tmp_path, "t.csv", "ref_text_raw,asr_status,hypothesis_raw\na,ok,a\n")
    options = "--column reference=ref_text_raw --column hypothesis=hypothesis_raw"
    assert options in refusal(pair, texts).remedy


def test_times_that_lost_their_hours_are_refused(tmp_path):
    segments = write(tmp_path, "r.csv", "start,text\n00:01.0,a\n59:58.0,b\n00:01.5,c\n")
    assert "after an hour" in refusal(pair, write(tmp_path, "a.json", CALL), segments).cause


def test_a_table_without_times_for_each_call_pairs_by_its_name(tmp_path):
    for name, text in {"a": "x\ny", "b": "z"}.items():
        write(tmp_path, f"out/{name}.srt", srt(*{"a": ["x y"], "b": ["z", "w"]}[name]))
        write(tmp_path, f"ref/{name}.csv", f"text\n{text}\n")
    paired = pair(tmp_path / "out", tmp_path / "ref")
    assert column(paired.source, "hypothesis") == [None, None, "z w"]
    assert paired.recordings.select("recording", "hypothesis").rows() == [("a", "x y")]
    assert pair(write(tmp_path, "call.json", CALL), tmp_path / "ref/a.csv").by_recording


def test_two_systems_transcripts_of_one_call_are_not_joined(tmp_path):
    cuts = [write(tmp_path, f"{at}/a.srt", srt(FIRST, SECOND, pause=at)) for at in (0, 100)]
    assert "different runs" in refusal(read_runs, cuts, cuts[:1], [], ReadOptions()).remedy
    rows = table(recording=[*"aab"], model=[*"mnm"], text=[*"xyz"])
    assert "--column system=model" in refusal(pair, rows, cuts[0]).remedy


def test_two_transcribers_cuts_of_one_call_do_not_add_up(tmp_path):
    call = write(tmp_path, "a.json", CALL)
    cuts = [write(tmp_path, f"{at}/a.srt", srt(FIRST, SECOND, pause=at)) for at in (0, 100)]
    assert "different segments" in refusal(read_runs, [call], cuts, [], ReadOptions()).cause


@pytest.mark.parametrize(
    ("second", "references", "others"),
    [
        ("a,0,2,ann,y", ["x"], [["y"]]),
        ("a,2,4,ann,y", ["x", "y"], None),
        ("a,0,3,bo,y", ["x", "y"], None),
    ],
)
def test_two_tables_of_one_call_are_references_parts_or_speakers(
    tmp_path, second, references, others
):
    files = [
        write(tmp_path, f"{at}.csv", f"recording,start,end,speaker,text\n{row}\n")
        for at, row in enumerate(["a,0,2,ann,x", second])
    ]
    (paired,) = read_runs([write(tmp_path, "a.json", CALL)], files, [], ReadOptions())
    found = paired.source.frame.to_dict(as_series=False)
    assert (found["reference"], found.get("other_references")) == (references, others)


def test_a_second_column_of_references_is_pointed_out():
    paired = pair(table(reference=["a x"], reference_2=["a b"], hypothesis=["a b"]))
    assert said(paired, "nothing is scored against 'reference_2'")


def test_another_systems_raw_text_is_no_attribute():
    texts = {name: ["the red kite"] for name in ("reference", "one_raw", "two_raw", "one_norm")}
    paired = pair(table(**texts), columns={"hypothesis": "one_raw"})
    assert said(paired, "use --wide one_raw --wide two_raw.")


def test_a_long_table_is_known_however_little_each_system_covers():
    rows = table(id=[*"12121"], model=[*"aabbc"], reference=[*"xyxyx"], hypothesis=[*"xyxyx"])
    assert "--column system=model" in refusal(pair, rows).remedy
    assert "--column system=model" in refusal(pair, rows.drop("id")).remedy


def test_systems_that_differ_only_by_case_are_pointed_out():
    rows = table(id=[*"12"], model=[*"aA"], reference=[*"xy"], hypothesis=[*"xy"])
    first, _ = read_runs([rows], [], [], ReadOptions(columns={"system": "model"}))
    assert said(first, "differ only by case")
