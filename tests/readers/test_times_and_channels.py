"""Milliseconds with thousands points, and the same speech on two channels of a table or ctm."""

import pytest
from readers.reader_support import column, pair, read_one, said, write


@pytest.mark.parametrize(
    ("header", "first", "second", "expected"),
    [
        ("start;end", "120;850", "850;3.512", [0.12, 0.85, 0.85, 3.512]),
        ("start;end", "0;850", "1.200;3.512", [0, 0.85, 1.2, 3.512]),
        ("start;end", "850;2.000", "999.000;1.003.512", [0.85, 2, 999, 1003.512]),
        ("start_ms;end_ms", "1.200;3.512", "4.000;6.100", [1.2, 3.512, 4, 6.1]),
        ("duration", "850", "3.512", [0.85, 3.512]),
        ("duration_ms", "2.100", "3.512", [2.1, 3.512]),
        ("latency_ms", "850", "1.250", [0.85, 1.25]),
        # Nothing in these shows a mistake.
        ("start;end", "0;2", "2;3.512", [0, 2, 2, 3.512]),
        ("start;end", "118.250;120", "120;123.512", [118.25, 120, 120, 123.512]),
        ("duration", "2", "3.512", [2, 3.512]),
        ("duration_ms", "850.125", "920", [0.850125, 0.92]),
        ("latency_ms", "312.456", "290", [0.312456, 0.29]),
    ],
)
def test_points_mark_thousands_where_the_file_shows_it(tmp_path, header, first, second, expected):
    table = f"id;hyp;{header}\nu1;yes please;{first}\nu2;the red kite;{second}\n"
    frame = read_one(write(tmp_path, "h.csv", table)).frame
    rows = frame.select(header.replace("_ms", "").split(";")).rows()
    assert [time for row in rows for time in row] == pytest.approx(expected)


def stereo(suffix, second, delay=0):
    channels = (("1", "the red kite flew", 0), ("2", second, delay))
    if suffix == "csv":
        rows = (f"c,{name},{at},{at + 4},{text}\n" for name, text, at in channels)
        return "recording,channel,start,end,text\n" + "".join(rows)
    return "".join(
        f"c {name} {at + place}.0 0.9 {word}\n"
        for name, text, at in channels
        for place, word in enumerate(text.split())
    )


@pytest.mark.parametrize("suffix", ["csv", "ctm"])
@pytest.mark.parametrize("role", ["hypothesis", "reference"])
@pytest.mark.parametrize(
    ("second", "delay", "is_copy"),
    [("the red kit flew", 0, True), ("yes I saw it", 0, False), ("the red kite flew", 9, False)],
)
def test_the_same_speech_on_two_channels_counts_once(
    tmp_path, suffix, role, second, delay, is_copy
):
    files = [write(tmp_path, f"c.{suffix}", stereo(suffix, second, delay))]
    files.append(write(tmp_path, "c.txt", "the red kite flew"))
    paired = pair(*(files if role == "hypothesis" else files[::-1]))
    expected = "the red kite flew" if is_copy else f"the red kite flew {second}"
    assert " ".join(column(paired.source, role)) == expected
    assert said(paired, "counts once") == is_copy


def test_channels_may_be_called_left_and_right(tmp_path):
    table = stereo("csv", "the red kit flew").replace("c,1,", "c,Left,").replace("c,2,", "c,Right,")
    paired = pair(write(tmp_path, "c.csv", table), write(tmp_path, "c.txt", "the red kite flew"))
    assert column(paired.source, "hypothesis") == ["the red kite flew"]


def test_two_microphones_are_each_scored_where_both_sides_have_them(tmp_path):
    run = write(tmp_path, "c.ctm", stereo("ctm", "the red kit flew"))
    references = write(tmp_path, "c.csv", stereo("csv", "the red kite flew"))
    hypotheses = column(pair(run, references).source, "hypothesis")
    assert hypotheses == ["the red kite flew", "the red kit flew"]
