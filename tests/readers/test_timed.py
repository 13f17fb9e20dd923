"""Subtitles, tiers and tables of segments, however they were saved."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from readers.reader_support import column, pair, read_one, refusal, table, write

from typer_app.readers.timed.segments import Segment, Track, joined, pieces_of

SRT = (
    "1\n00:00:01,000 --> 00:00:02,500\nCall\n911\n\n2\n00:01:03,000 --> 00:01:04,000\nA & B <unk>\n"
)
VTT = """WEBVTT - a call

NOTE made by hand

first
00:01.000 --> 00:02.500 align:start
<i>Call</i>
<00:00:02.000>911

NOTE
unsure

last cue
01:03.000 --> 01:04.000
<c.red>A &amp; B</c> <unk>
"""
CSV = "start,end,text\n1,2.5,Call 911\n63,64,A & B <unk>\n"
SEGMENTS = [(1, 2.5, "Call 911"), (63, 64, "A & B <unk>")]
AS_SAVED = {
    "plain.srt": SRT,
    "windows.srt": SRT.replace("\n", "\r\n").encode("utf-8-sig"),
    "notepad.srt": SRT.encode("utf-16"),
    "no blank lines.srt": SRT.replace("\n\n", "\n"),
    "double spaced.srt": SRT.replace("\n", "\n\n"),
    "no numbers.srt": SRT[2:].replace("\n\n2\n", "\n\n"),
    "points and spaces.srt": SRT.replace(",", ".").replace("\n", " \n"),
    "styled.srt": SRT.replace("Call", '{\\an8}<font color="red">Call</font>'),
    "out of order.srt": "\n\n".join(reversed(SRT.strip().split("\n\n"))),
    "an empty cue.srt": SRT + "\n3\n00:02:00,000 --> 00:02:01,000\n\n",
    "renamed.txt": SRT,
    "plain.vtt": VTT,
    "whisper.txt": "[00:01.000 --> 00:02.500] Call 911\n[01:03.000 --> 01:04.000] A & B <unk>\n",
    "plain.csv": CSV,
    "clock.csv": "Start time;End;Text\n0:00:01;0:00:02,5;Call 911\n0:01:03;0:01:04;A & B <unk>",
    "subtitle times.csv": CSV.replace("1,2.5", '"00:00:01,000","00:00:02,500"').replace(
        "63,64", '"00:01:03,000","00:01:04,000"'
    ),
    "whisper.tsv": "start\tend\ttext\n1000\t2500\tCall 911\n63000\t64000\tA & B <unk>\n",
}


@pytest.mark.parametrize("name", AS_SAVED)
def test_segments_however_they_were_saved(tmp_path, name):
    source = read_one(write(tmp_path, name, AS_SAVED[name]), "reference")
    assert source.frame["start", "end", "reference"].rows() == SEGMENTS


@pytest.mark.parametrize(
    ("first", "second", "speakers"),
    [
        ("<v Ann Lee>a", "<v.loud Bo>b</v>", ["Ann Lee", "Bo"]),
        ("[SPEAKER_00]: a", "b", ["SPEAKER_00", "SPEAKER_00"]),
        ("Ann Lee: a", "Bo: b", ["Ann Lee", "Bo"]),
    ],
)
def test_a_speakers_label_is_not_speech(tmp_path, first, second, speakers):
    content = f"WEBVTT\n\n00:01.000 --> 00:02.000\n{first}\n\n00:02.000 --> 00:03.000\n{second}\n"
    source = read_one(write(tmp_path, "a.vtt", content), "reference")
    assert (column(source, "reference"), column(source, "speaker")) == (["a", "b"], speakers)


def test_rolling_captions_count_each_line_once(tmp_path):
    cues = [" \nred<00:00:01.500><c> kite</c>", "red kite\n ", "red kite\nflew<c> home</c>"]
    content = "".join(f"\n\n00:0{n}.000 --> 00:0{n + 1}.000\n{cue}" for n, cue in enumerate(cues))
    source = read_one(write(tmp_path, "a.vtt", "WEBVTT" + content))
    assert column(source, "hypothesis") == ["red kite", "flew home"]


def test_subtitles_without_words_are_silence_but_no_reference(tmp_path):
    path = write(tmp_path, "a.vtt", "WEBVTT\n")
    assert column(read_one(path), "hypothesis") == [""]
    assert "no words" in refusal(read_one, path, "reference").cause


def test_a_bad_time_is_refused_at_its_line(tmp_path):
    for name, content, line in [
        ("a.srt", SRT.replace("01:03", "01:o3"), 7),
        ("a.csv", CSV.replace("63", "6e"), 3),
    ]:
        assert refusal(read_one, write(tmp_path, name, content), "reference").line == line


def textgrid(**tiers):
    """In Praat's short form."""
    lines = [
        'File type = "ooTextFile"',
        'Object class = "TextGrid"',
        "",
        0,
        9,
        "<exists>",
        len(tiers),
    ]
    for name, intervals in tiers.items():
        lines += ['"IntervalTier"', f'"{name}"', 0, 9, len(intervals)]
        lines += [cell for start, end, text in intervals for cell in (start, end, f'"{text}"')]
    return "\n".join(map(str, lines)).encode("utf-16")


def elan(**tiers):
    slots = "".join(f'<TIME_SLOT TIME_SLOT_ID="t{n}" TIME_VALUE="{n}000"/>' for n in range(10))
    body = ""
    for number, (name, intervals) in enumerate(tiers.items()):
        annotations = "".join(
            f'<ANNOTATION><ALIGNABLE_ANNOTATION ANNOTATION_ID="a{number}{start}" '
            f'TIME_SLOT_REF1="t{start}" TIME_SLOT_REF2="t{end}"><ANNOTATION_VALUE>{text}'
            "</ANNOTATION_VALUE></ALIGNABLE_ANNOTATION></ANNOTATION>"
            for start, end, text in intervals
        )
        body += f'<TIER TIER_ID="{name}" LINGUISTIC_TYPE_REF="d">{annotations}</TIER>'
    return f"<ANNOTATION_DOCUMENT><TIME_ORDER>{slots}</TIME_ORDER>{body}</ANNOTATION_DOCUMENT>"


@pytest.mark.parametrize("saved", [textgrid, elan])
def test_tiers_that_take_turns_are_speakers(tmp_path, saved):
    content = saved(
        awa=[(0, 3, "i ni cɛ"), (3, 6, ""), (6, 8, "ߒߞߏ")],
        bo=[(2, 5, "nba")],
        translation=[(0, 8, "bonjour")],
    )
    source = read_one(write(tmp_path, "call", content), "reference")
    expected = [("awa", 0, "i ni cɛ"), ("bo", 2, "nba"), ("awa", 6, "ߒߞߏ")]
    assert source.frame["speaker", "start", "reference"].rows() == expected
    assert "left 'translation'" in source.notes[-1]


@pytest.mark.parametrize("saved", [textgrid, elan])
def test_tiers_that_cover_the_same_time_need_a_choice(tmp_path, saved):
    path = write(tmp_path, "call", saved(bambara=[(0, 3, "i ni ce")], french=[(0, 3, "merci")]))
    assert "--column reference=bambara" in refusal(read_one, path, "reference").remedy
    chosen = read_one(path, "reference", columns={"reference": "bambara"})
    assert (column(chosen, "reference"), "speaker" in chosen.frame) == (["i ni ce"], False)
    refusal(read_one, path, "reference", columns={"reference": "bambara+typo"})


def test_a_textgrid_that_was_cut_short_is_refused(tmp_path):
    whole = textgrid(words=[(0, 3, "a"), (3, 6, "b"), (6, 9, "c")]).decode("utf-16")
    assert "TextGrid" in refusal(read_one, write(tmp_path, "a", whole[:-4]), "reference").cause


def test_a_letter_for_a_speaker_is_another_person_in_each_meeting(tmp_path):
    segments = [
        {"session_id": meeting, "speaker": who, "start_time": [0, 1], "words": ["a", "b"]}
        for meeting in ("m1", "m2")
        for who in ("A", "ann")
    ]
    path = write(tmp_path, "ref.json", json.dumps(segments))
    paired = pair(path, path)
    assert column(paired.source, "speaker") == ["m1-A", "ann", "m2-A", "ann"]
    assert column(paired.source, "reference") == ["a b"] * 4


@pytest.mark.parametrize(
    "content",
    [
        '<?xml version="1.0"?>\n<Trans>\nhello\n</Trans>\n',
        "<html><body>502 Bad Gateway</body></html>",
        "[Script Info]\nTitle: a\n",
        "call 1 0.00 9.50\n",
        "{'text': 'hello'}\n",
        "Transcription(text='hello', logprobs=None)\n",
        "b'hello'\n",
    ],
)
@pytest.mark.parametrize("told", [None, "text", "lines"])
def test_what_is_not_speech_is_refused_whatever_it_is_called(tmp_path, content, told):
    refusal(read_one, write(tmp_path, "a.txt", content), format=told)


def test_a_rare_answer_in_json_is_what_the_system_wrote():
    rows = table(hyp=['{"text": "a"}'] + ["a"] * 99)
    (note,) = read_one(rows).notes
    assert "For 1 utterance, the hypothesis is JSON" in note
    assert "is JSON" in refusal(read_one, rows[:10]).cause


@pytest.mark.parametrize("text", ["[noise] a", "{ a / b } c", "(uh) well", "b'da", "<unk> f(x) is"])
def test_speech_may_start_with_a_bracket(tmp_path, text):
    assert column(read_one(write(tmp_path, "a.txt", text)), "hypothesis") == [text]


@given(
    st.lists(st.tuples(st.text("ab 字", max_size=4), st.sampled_from([None, "x", "y"]))),
    st.text("ab 字"),
)
def test_the_makers_text_is_kept_whatever_its_words_say(words, text):
    segments = [Segment(word, at, at + 1, who) for at, (word, who) in enumerate(words)]
    whole, turns = joined(pieces_of(Track(segments, text)))
    starts = [turn["start"] for turn in turns or [{"start": 0}]]
    assert (whole, starts[0]) == (text.strip(), 0)
    assert starts == sorted(set(starts))
    assert starts[-1] <= max(0, len(whole) - 1)
