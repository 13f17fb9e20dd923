"""The rules behind the real-world cases: how far each reaches, and where it stops."""

import json

import pytest
from readers.reader_support import column, pair, read_one, refusal, table, write
from readers.test_timed import textgrid
from readers.test_untidy_calls import cues_of, srt

from typer_app.readers.error_text import FAILED_RESPONSE

SAID = "please send the parcel to my office today"


def saved(folder, value, name="call.json"):
    return write(folder, name, value if isinstance(value, str) else json.dumps(value))


def heard(folder, value, name="call.json", **options):
    return column(read_one(saved(folder, value, name), **options), "hypothesis")


def azure(*phrases):
    times = {"durationInTicks": 2e7}
    return {
        "recognizedPhrases": [
            times | {"channel": channel, "offsetInTicks": start * 1e7, "nBest": [{"display": text}]}
            for channel, start, text in phrases
        ]
    }


@pytest.mark.parametrize(
    ("start", "second", "expected"),
    [
        (0.1, SAID.replace("parcel", "partial"), [SAID]),
        (2, SAID, [SAID, SAID]),
        (0, "of course madam", [SAID, "of course madam"]),
    ],
    ids=["one sound", "read back", "two people at once"],
)
def test_channels_count_once_only_for_the_same_words_at_the_same_time(
    tmp_path, start, second, expected
):
    assert heard(tmp_path, azure((0, 0, SAID), (1, start, second))) == expected


@pytest.mark.parametrize(
    "response",
    [
        {"results": [{"channelTag": 2, "alternatives": [{"transcript": "yes"}]}]},
        {"id": 1, "status": "completed", "text": "yes", "words": [{"text": "yes", "channel": "2"}]},
        {"RecognitionStatus": "Success", "DisplayText": "yes", "Channel": 1},
    ],
)
def test_the_second_channel_stays_second_when_the_first_is_silent(tmp_path, response):
    assert heard(tmp_path, response) == ["", "yes"]


def test_a_silent_second_channel_can_be_chosen(tmp_path):
    assert heard(tmp_path, azure((0, 0, SAID)), columns={"hypothesis": "2"}) == [""]


def test_a_channel_pairs_and_is_chosen_by_its_name(tmp_path):
    names = ["Caller", "Agent"]
    response = {
        "metadata": {"transcription_config": {"channel_diarization_labels": names}},
        "results": [
            {"channel": name, "start_time": 0, "end_time": 1, "alternatives": [{"content": name}]}
            for name in names
        ],
    }
    stm = write(tmp_path, "ref.stm", "call agent a 0 1 x\ncall caller b 0 1 y\n")
    assert column(pair(saved(tmp_path, response), stm).source, "hypothesis") == ["Agent", "Caller"]
    assert heard(tmp_path, response, columns={"hypothesis": "Agent"}) == ["Agent"]


@pytest.mark.parametrize(
    "failure",
    [
        {"id": "j", "status": "failed", "failure": "download_failure"},
        {"id": "j", "status": "error", "error_code": 500, "request_params": {"text": "a"}},
        {"id": "j", "result_url": "https://example.org/j"},
        {"TranscriptionJob": {"TranscriptionJobStatus": "IN_PROGRESS"}},
        {"status": "Failed", "properties": {"error": {"code": "InvalidData"}}},
        {"results": {"gs://b/b.wav": {"error": {"code": 3}}}, "totalBilledDuration": "0s"},
        {"detail": {"status": "quota_exceeded", "message": "No credits"}},
        {"code": 401, "message": "Unauthorized"},
        {"RecognitionStatus": "Error"},
        "<html><body>502 Bad Gateway</body></html>",
        "",
    ],
)
def test_a_failed_job_is_not_silence_and_does_not_stop_the_folder(tmp_path, failure):
    saved(tmp_path, [{"speaker": 0, "start": 0, "content": "x"}], "out/a.json")
    saved(tmp_path, failure, "out/b.json")
    paired = pair(tmp_path / "out", table(id=["a", "b"], reference=["x", "y"]))
    assert column(paired.source, "hypothesis") == ["x", FAILED_RESPONSE]


def test_phrases_that_all_failed_are_a_failed_job(tmp_path):
    response = {"recognizedPhrases": [{"recognitionStatus": "Failure"}]}
    assert heard(tmp_path, response) == [FAILED_RESPONSE]


@pytest.mark.parametrize(
    "silence",
    [
        {"RecognitionStatus": "InitialSilenceTimeout", "Offset": 0, "Duration": 0},
        {"result_index": 0, "results": []},
        {"monologues": []},
        {"id": "j", "status": "completed", "error": None, "text": "", "words": []},
        {"status": "done", "result": {"transcription": {"full_transcript": "", "utterances": []}}},
    ],
)
def test_silence_is_no_failure(tmp_path, silence):
    assert heard(tmp_path, silence) == [""]


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ({"u1": "a b", "u2": {"error": "timeout"}}, ["a b", None]),
        ({"model": "m", "predictions": {"u1": "a b", "u2": "c"}}, ["a b", "c"]),
        ({"transcript": [{"speaker": "A", "text": "a b"}]}, ["a b"]),
        ('```json\n[{"Speaker ID": 0, "Content": "a b"}]\n```\n', ["a b"]),
        ([{"nbest": [["a b", -1], ["a c", -2]]}, {"nbest": []}], ["a b", ""]),
        ([{"hypotheses": [{"rank": 2, "text": "b"}, {"rank": 1, "text": "a"}]}], ["a"]),
        ([{"text": "a b", "alternatives": ["a c"]}], ["a b"]),
    ],
)
def test_json_in_wrappers_and_lists(tmp_path, value, expected):
    assert heard(tmp_path, value) == expected


def test_a_list_of_sentences_is_not_taken_for_a_ranked_list(tmp_path):
    assert "a list" in refusal(heard, tmp_path, [{"hypothesis": ["a b", "c d"]}]).cause


def test_ibm_gives_speakers_and_no_hesitation_mark(tmp_path):
    times = [["so", 0, 1], ["%HESITATION", 1, 2], ["yes", 2, 3]]
    best = {"transcript": "so %HESITATION yes ", "timestamps": times}
    response = {
        "result_index": 0,
        "results": [{"final": True, "alternatives": [best]}],
        "speaker_labels": [{"from": 0, "speaker": 0}, {"from": 2, "speaker": 1}],
    }
    (row,) = read_one(saved(tmp_path, response)).frame.to_dicts()
    speakers = [turn["speaker"] for turn in row["hypothesis_turns"]]
    assert (row["hypothesis"], speakers) == ("so yes", ["0", "1"])


def test_a_partial_result_counts_only_if_nothing_replaces_it(tmp_path):
    rows = table(id=[*"aabb"], text=["x", "x y", "z", "z w"], is_final=[False, True, False, False])
    assert column(read_one(rows), "hypothesis") == ["x y", "z w"]
    lines = [
        {"Text": "x", "Offset": 0, "Duration": 1},
        {"RecognitionStatus": "Success", "DisplayText": "X y.", "Offset": 0, "Duration": 2},
    ]
    assert heard(tmp_path, "\n".join(map(json.dumps, lines)), "call.jsonl") == ["X y."]


@pytest.mark.parametrize(
    ("end", "text", "seconds"), [(2480, SAID, 2.48), (30, "no", 30), (900, SAID * 20, 900)]
)
def test_times_are_milliseconds_only_if_seconds_are_far_too_long(end, text, seconds):
    assert column(read_one(table(start=[0], end=[end], text=[text])), "end") == [seconds]


@pytest.mark.parametrize(
    ("cues", "expected"),
    [
        (["a", "a\nb", "a\nb\nc", "b\nc\nd"], "a b c d"),
        (["no", "no", "no"], "no no no"),
        (["a\nb", "a\nb", "a\nb"], "a b a b a b"),
        (["<u>a</u> b", "a b", "a <u>b</u>", "<u>a</u> b", "a <u>b</u>"], "a b a b"),
        (["Ann: a", "Here is the thing: b", "Ann: c", "Bo: d"], "a Here is the thing: b c d"),
        (["Ann: A", "Bo: B", "Ann: C", "Paris: a city"], "A B C Paris: a city"),
        (["Zoe\u0308: a", "ߊ߬ߡߌ: b"], "a b"),
        (["a >> DR. LEE: b", ">> I said this: c"], "a b >> I said this: c"),
    ],
)
def test_subtitles_give_what_was_said(tmp_path, cues, expected):
    assert " ".join(text for _, text in cues_of(tmp_path, "a.srt", srt(*cues))) == expected


def test_ass_gives_speakers_and_no_styling_comments_signs_or_layers(tmp_path):
    events = [
        r"Dialogue: 0,0:00:00.00,0:00:02.00,Default,Ana,0,0,0,,{\i1}Yes,{\i0}\Nplease.",
        r"Dialogue: 1,0:00:00.00,0:00:02.00,Default,Ana,0,0,0,,{\bord3}Yes,\Nplease.",
        "Comment: 0,0:00:00.00,0:00:02.00,Default,,0,0,0,,check this",
        "Dialogue: 0,0:00:03.00,0:00:04.00,Signs,,0,0,0,,EXIT",
    ]
    assert cues_of(tmp_path, "a.ass", "\n".join(["[Events]", *events])) == [("Ana", "Yes, please.")]


def test_a_chronological_textgrid_with_comments_and_quotes(tmp_path):
    content = (
        '"Praat chronological TextGrid text file"\n0 4 ! Time domain.\n2 ! Number of tiers.\n'
        '"IntervalTier" "ann" 0 4\n"TextTier" "bell" 0 4\n'
        '\n! ann:\n1 0 2\n  "say ""hi"" ! 3"\n\n! bell:\n2 3\n  "ding"\n'
    )
    assert cues_of(tmp_path, "a.TextGrid", content) == [(None, 'say "hi" ! 3')]


@pytest.mark.parametrize(
    "prose",
    [
        "Send the file, audio, text, and so on\nthen call me, please\n",
        "Yes, text, please\nNo, thanks, bye\n",
        "Images,\xa0text,\xa0and sound\n",
        "Call.\nThen wait.\n",
        "1,000 people came\n",
    ],
)
def test_prose_is_no_table(tmp_path, prose):
    assert heard(tmp_path, prose, "a.txt") == prose.splitlines()


@pytest.mark.parametrize("content", ["id,text\nu,a b\n", "id, text, age\nu, a b, 3\n", "text\na b"])
def test_a_table_may_be_saved_as_txt(tmp_path, content):
    assert heard(tmp_path, content, "a.txt") == ["a b"]


def folders(tmp_path, ours, theirs):
    for folder, pattern in (("out", ours), ("ref", theirs)):
        for number in "12":
            write(tmp_path, f"{folder}/{pattern.format(number)}.txt", f"call {number}")
    return tmp_path / "out", tmp_path / "ref"


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [("c{}_asr", "c{}"), ("c{}", "c{}-ref"), ("C{}.wav.out", "c{}_clean"), ("c{}_v2", "c{}_ref")],
)
def test_files_pair_despite_a_constant_ending(tmp_path, ours, theirs):
    ages = table(id=["c2", "c1"], age=["old", "young"])
    frame = pair(*folders(tmp_path, ours, theirs), metadata=[ages]).source.frame
    assert frame["id", "hypothesis", "attribute:age"].rows() == [
        (theirs.format(1), "call 1", "young"),
        (theirs.format(2), "call 2", "old"),
    ]


@pytest.mark.parametrize(
    ("ours", "theirs"), [("c{}_part1", "c{}_part2"), ("c{}_agent_asr", "c{}_caller")]
)
def test_endings_that_name_other_audio_do_not_pair(tmp_path, ours, theirs):
    refusal(pair, *folders(tmp_path, ours, theirs))


def test_a_role_is_another_person_in_each_recording_and_a_name_is_not(tmp_path):
    for call in ("c1", "c2"):
        write(tmp_path, f"out/{call}_asr.txt", "a b")
        write(tmp_path, f"ref/{call}_awa.TextGrid", textgrid(speech=[(3, 6, "b")]))
        write(tmp_path, f"ref/{call}_patient.TextGrid", textgrid(speech=[(0, 3, "a")]))
    paired = pair(tmp_path / "out", tmp_path / "ref")
    assert column(paired.source, "speaker") == ["c1-patient", "awa", "c2-patient", "awa"]
    assert paired.recordings["recording"].to_list() == ["c1", "c2"]


def test_a_log_numbered_from_0_pairs_with_rows_numbered_from_1(tmp_path):
    log = write(tmp_path, "log.txt", "0\n1\n1\n\n2\nred kite\n")
    paired = pair(log, table(id=[*"123"], reference=["one", "no", "red kite"]))
    assert column(paired.source, "hypothesis") == ["1", "", "red kite"]


def test_a_record_whose_chosen_column_has_words_is_no_failed_job(tmp_path):
    record = {"id": "u", "said": "a b", "status": "pending"}
    assert heard(tmp_path, record, columns={"hypothesis": "said"}) == ["a b"]
