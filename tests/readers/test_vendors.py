"""Each service's response, in the shape that its documentation gives."""

import json

import pytest
from readers.reader_support import column, pair, read_one, refusal, said, write

WORDS = [("Red", 0.5, 1, 0), ("kite.", 1, 1.5, 0), ("Yes.", 2, 2.5, 1)]
PHRASES = [("Red kite.", 0.5, 1.5, 0), ("Yes.", 2, 2.5, 1)]
TEXT = "Red kite. Yes."


def marked(word, mark):
    """Words with their full stops as items of their own."""
    for text, start, end, who in WORDS:
        yield word(text.rstrip("."), start, end, who)
        if text.endswith("."):
            yield mark(end, who)


def aws_items():
    def word(text, start, end, who):
        times = {"start_time": str(start), "end_time": str(end)}
        return times | {"alternatives": [{"content": text}], "speaker_label": f"spk_{who}"}

    return list(marked(word, lambda end, who: {"alternatives": [{"content": "."}]}))


def speechmatics_item(text, start, end, who):
    best = {"content": text, "speaker": f"S{who + 1}", "language": "en"}
    return {"start_time": start, "end_time": end, "alternatives": [best]}


def google_words(speakers, start="startTime", end="endTime", speaker="speakerTag"):
    return [
        {"word": w, start: f"{a}s", end: f"{b}s"} | ({speaker: who + 1} if speakers else {})
        for w, a, b, who in WORDS
    ]


def timed(text_key, speaker_key, parts, scale=1):
    return [
        {text_key: text, "start": a * scale, "end": b * scale, speaker_key: who}
        for text, a, b, who in parts
    ]


RESPONSES = {
    "aws": {"results": {"transcripts": [{"transcript": TEXT}], "items": aws_items()}},
    "google": {
        "results": [
            {"alternatives": [{"transcript": TEXT, "words": google_words(False)}]},
            {"alternatives": [{"words": google_words(True)}]},
        ]
    },
    "google 2, from Python": {
        "results": [
            {"alternatives": [], "result_end_offset": "0.2s"},
            {
                "alternatives": [
                    {
                        "transcript": TEXT,
                        "words": google_words(True, "start_offset", "end_offset", "speaker_label"),
                    }
                ]
            },
        ]
    },
    "azure batch": {
        "recognizedPhrases": [
            {
                "channel": 0,
                "speaker": who + 1,
                "offsetInTicks": a * 1e7,
                "durationInTicks": (b - a) * 1e7,
                "nBest": [{"lexical": "not this", "display": text}, {"display": "nor this"}],
            }
            for text, a, b, who in PHRASES
        ]
    },
    "azure fast": {
        "combinedPhrases": [{"text": TEXT}],
        "phrases": [
            {
                "speaker": who,
                "offsetMilliseconds": a * 1000,
                "durationMilliseconds": (b - a) * 1000,
                "text": text,
            }
            for text, a, b, who in PHRASES
        ],
    },
    "deepgram": {
        "results": {
            "channels": [
                {"alternatives": [{"transcript": TEXT, "words": timed("word", "speaker", WORDS)}]}
            ]
        }
    },
    "assemblyai": {
        "id": "x",
        "status": "completed",
        "error": None,
        "text": TEXT,
        "words": timed("text", "speaker", WORDS, 1000),
    },
    "speechmatics": {
        "format": "2.9",
        "job": {},
        "results": list(
            marked(speechmatics_item, lambda end, who: speechmatics_item(".", end, end, who))
        ),
    },
    "elevenlabs": {
        "language_code": "eng",
        "language_probability": 1,
        "text": "(music) Red kite. (door slams) Yes.",
        "words": [
            *({"text": event, "type": "audio_event"} for event in ("(music)", "(door slams)")),
            *timed("text", "speaker_id", WORDS),
        ],
    },
    "whisperx": {
        "segments": [
            {"start": 0.5, "end": 2.5, "text": TEXT, "words": timed("word", "speaker", WORDS)}
        ]
    },
    "whisper-cpp": {
        "transcription": [
            {"offsets": {"from": a * 1000, "to": b * 1000}, "text": f" {text}", "speaker": str(who)}
            for text, a, b, who in [*PHRASES, ("[BLANK_AUDIO]", 3, 9, 1)]
        ]
    },
}


def saved(folder, response, name="call.json"):
    return write(folder, name, json.dumps(response, indent=1))


@pytest.mark.parametrize("name", RESPONSES)
def test_a_response_gives_its_text_times_and_speakers(tmp_path, name):
    source = read_one(saved(tmp_path, RESPONSES[name]))
    assert (source.format, source.frame["id", "hypothesis"].rows()) == (
        name.split()[0],
        [("call", TEXT)],
    )
    first, second = column(source, "hypothesis_turns")[0]
    assert [tuple(turn.values())[1:] for turn in (first, second)] == [(0, 0.5, 1.5), (10, 2, 2.5)]
    assert None is not first["speaker"] != second["speaker"]


@pytest.mark.parametrize("name", RESPONSES)
def test_a_response_is_not_read_as_another_vendors(tmp_path, name):
    other = "deepgram" if name == "aws" else "aws"
    error = refusal(read_one, saved(tmp_path, RESPONSES[name]), format=other)
    assert f"not a transcript in the {other} format" in error.cause


@pytest.mark.parametrize(
    ("name", "words", "speakers"),
    [
        ("aws", 1791, 0),
        ("google", 1766, 2),
        ("speechmatics-v1", 1791, 3),
        ("deepgram", 62, 0),
        ("assemblyai", 60, 1),
        ("assemblyai-speakers", 60, 1),
    ],
)
def test_real_responses_give_their_known_word_counts(public_data, name, words, speakers):
    call = read_one(public_data / f"vendors/{name}.json").frame.row(0, named=True)
    assert len(call["hypothesis"].split()) == words
    turns = call["hypothesis_turns"]
    assert len({turn["speaker"] for turn in turns} - {None}) == speakers
    assert max(turn["end_time"] - turn["start_time"] for turn in turns) < 25


def test_silence_is_empty_and_an_error_is_a_failed_request(tmp_path):
    saved(tmp_path, {"totalBilledTime": "15s", "requestId": "1"}, "out/a.json")
    saved(tmp_path, {"error": {"code": 429, "message": "Quota exceeded"}}, "out/b.json")
    saved(tmp_path, RESPONSES["google"], "out/c.json")
    paired = pair(tmp_path / "out", write(tmp_path, "ref.csv", "id,ref\na,x\nb,y\nc,z\n"))
    assert column(paired.source, "hypothesis") == ["", "[failed request]", TEXT]
    assert not said(paired, "Quota exceeded")


def test_scripts_without_spaces_get_none(tmp_path):
    items = [speechmatics_item(text, at, at + 1, 0) for at, text in enumerate(["東京", "へ", "。"])]
    metadata = {"language_pack_info": {"word_delimiter": ""}}
    path = saved(tmp_path, {"format": "2.9", "metadata": metadata, "results": items})
    assert column(read_one(path), "hypothesis") == ["東京へ。"]


def two_channels(folder):
    def channel(*parts):
        words = timed("word", "speaker", [(text, at, at + 1, None) for text, at in parts])
        return {"alternatives": [{"transcript": " ".join(t for t, _ in parts), "words": words}]}

    channels = [channel(("hello", 0), ("bye", 6)), channel(("hi", 3))]
    return saved(folder, {"results": {"channels": channels}})


def test_channels_are_joined_by_time_for_references_without_any(tmp_path):
    paired = pair(two_channels(tmp_path), write(tmp_path, "ref.txt", "hello hi bye"))
    assert column(paired.source, "hypothesis") == ["hello hi bye"]
    speakers = [turn["speaker"] for turn in column(paired.source, "hypothesis_turns")[0]]
    assert speakers == ["channel 1", "channel 2", "channel 1"]


def test_channels_go_with_those_of_the_references(tmp_path):
    stm = "call B bo 3 4 hi\ncall A ann 0 1 hello\ncall A ann 6 7 bye\n"
    paired = pair(two_channels(tmp_path), write(tmp_path, "ref.stm", stm))
    assert column(paired.source, "hypothesis") == ["hi", None, None]
    assert paired.recordings["channel", "hypothesis"].rows() == [("A", "hello bye")]


def test_one_side_of_a_call_in_the_references_needs_a_choice(tmp_path):
    run, stm = two_channels(tmp_path), write(tmp_path, "ref.stm", "call 1 bo 3 4 hi\n")
    assert "--column hypothesis=1" in refusal(pair, run, stm).remedy
    assert column(pair(run, stm, columns={"hypothesis": "2"}).source, "hypothesis") == ["hi"]
    assert "no channel 3" in refusal(pair, run, stm, columns={"hypothesis": "3"}).cause


def test_a_record_with_a_list_of_words_is_one_utterance(tmp_path):
    path = saved(
        tmp_path, {"id": "u", "hypothesis": "a b", "words": [{"text": "a"}, {"text": "b"}]}
    )
    assert read_one(path).frame["id", "hypothesis"].rows() == [("u", "a b")]


@pytest.mark.parametrize("header", [{"error": "12%"}, {"format": "2", "job": "x", "metadata": {}}])
def test_a_wrapped_table_is_not_taken_for_a_response(tmp_path, header):
    path = saved(tmp_path, header | {"rows": [{"id": "u", "hyp": "a"}]})
    assert read_one(path).frame.rows() == [("u", "a")]


def test_an_unknown_response_is_never_scored_as_speech(tmp_path):
    path = saved(tmp_path, {"job": 7, "transcript": [{"w": "red"}, {"w": "kite"}]})
    assert "is JSON" in refusal(read_one, path).cause
    assert "is JSON" in refusal(read_one, saved(tmp_path, RESPONSES["aws"]), format="text").cause
