"""How an alignment is cut into passages and drawn, without a store."""

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from typer_app.publish.alignment_html import MOST_ADDED, direction_of, first_reading, runs
from typer_app.publish.passages import Alignment, passages
from typer_app.publish.quotes import Quote, place
from typer_app.publish.strips import strip

ENGLISH = {"primary_metric": "wer", "script": "Latn"}
_ABSENT = "speaker start end audio channel duration turns turn_steps hypothesis_turns shares_audio"


def drawn(ops, ref, hyp):
    return [each for _, run in runs(ops, ref.split(), hyp.split(), "ltr", {}) for each in run]


def row(ops, **more):
    said = [f"r{at}" for at in range(sum(op not in "IF" for op in ops))]
    written = [f"h{at}" for at in range(sum(op not in "DO" for op in ops))]
    tokens = {"ref_tokens": " ".join(said), "hyp_tokens": " ".join(written), "ops": ops}
    known = {
        "position": 0,
        "recording": None,
        "utterance_id": "u1",
        "language": "en",
        "spans": [],
        "hypothesis_turn_steps": None,
    }
    return dict.fromkeys(_ABSENT.split()) | known | tokens | more


def turn(speaker, start=None, end=None):
    return {"speaker": speaker, "start_time": start, "end_time": end}


def test_optional_and_forgiven_words_keep_the_sides_in_step():
    assert [(p.op, p.said, p.written) for p in drawn("COFSDI", "a uh b c", "a noise x y")] == [
        ("C", "a uh", "a"), ("F", "", "noise"), ("S", "b", "x"), ("D", "c", ""), ("I", "", "y"),
    ]  # fmt: skip


def test_a_word_goes_with_the_one_most_like_it_and_a_fused_word_is_one_phrase():
    shown = [(p.op, p.said, p.written) for p in drawn("SD", "ka makɔnɔni", "makonɔni")]
    assert shown[-1][0::2] == ("S", "makonɔni")
    assert shown[-1][1].endswith("makɔnɔni")
    assert [(p.op, p.said) for p in drawn("SD", "any one", "anyone")] == [("S", "any one")]


def test_a_loop_shows_its_start_and_says_how_long_it_is():
    _, loop = drawn("C" + "I" * 5000, "a", "a " * 5001)
    assert (len(loop.written.split()), loop.unshown) == (MOST_ADDED, 5000 - MOST_ADDED)


def test_chinese_is_shown_without_spaces_and_wrong_letters_are_marked():
    assert drawn("CCCC", "你 好 ok 吗", "你 好 ok 吗")[0].said == "你好 ok 吗"
    assert drawn("S", "kuma", "koma")[0].letters == [("k", False), ("o", True), ("ma", False)]


@pytest.mark.parametrize(
    ("text", "language", "script", "direction"),
    [
        ("le numéro de commande ديالي", "ary+fr", "Latn", "rtl"),
        ("bghit le numéro", "ary+fr", "Arab", "ltr"),
        ("he said شكرا twice", "en", "Latn", "ltr"),
        ("12 ߒ ߓߊ", "und", "Latn", "rtl"),
    ],
)
def test_a_line_runs_in_its_languages_direction(text, language, script, direction):
    assert direction_of(text, language, script) == direction


@pytest.mark.parametrize(
    ("reference", "shown"),
    [
        ("In { 2020 / twenty twenty }, we grew.", "In 2020, we grew."),
        ("a { { b / c } d / e } f", "a b d f"),
        ("so { @ / uh } yes", "so yes"),
        ("{lsm and 1 / 2 stay", "{lsm and 1 / 2 stay"),
        ("cut { inside / a gro", "cut { inside / a gro"),
    ],
)
def test_raw_text_has_the_first_reading_and_no_markup(reference, shown):
    assert first_reading(reference).split() == shown.split()


def test_a_long_call_shows_its_worst_passages_and_not_its_first():
    ops = "CCCCCCCCCS" * 500 + "SC" * 20 + "C" * 500
    shown = Quote(row(ops), None, ENGLISH).shown()
    assert 5020 in shown[0].words
    assert 100 < sum(len(each.words) for each in shown) <= 250


OPS = st.lists(st.tuples(st.sampled_from("CCCSDIFO"), st.integers(1, 150)), max_size=12).map(
    lambda stretches: "".join(op * count for op, count in stretches)
)


@given(OPS, OPS, st.lists(st.floats(0, 1), max_size=6))
@example("CC", "I", [0.5])
def test_every_step_of_both_runs_is_in_exactly_one_passage(ops, earlier, shares):
    steps = [0, *sorted(int(share * len(ops)) for share in shares)]
    turns = [turn(f"s{at % 2}", at) for at in range(len(steps))]
    now, before = Alignment(row(ops, turns=turns, turn_steps=steps)), Alignment(row(earlier))
    found = passages(now, "ltr", before)
    for whole, parts in ((now, found), (before, [each.before for each in found])):
        assert "".join(each.ops for each in parts) == whole.ops
        assert [token for each in parts for token in each.said] == whole.said
        assert [token for each in parts for token in each.written] == whole.written
    assert len({each.anchor for each in found}) == len(found)
    assert not now.is_long or max(len(each.words) for each in found) <= 100


def test_the_baseline_is_cut_at_the_same_words_though_it_took_a_longer_reading():
    now = row("C" * 400, turns=[turn("a"), turn("b")], turn_steps=[0, 390])
    longer = row("C" * 402, ref_tokens=now["ref_tokens"].replace("r7 ", "twenty twenty one "))
    last = Quote(now, longer, ENGLISH).passages[-1]
    assert (last.speaker, last.said[0]) == ("b", "r390")
    assert last.before.said == last.said


def test_a_long_turn_is_cut_where_the_system_gives_a_time():
    timed = {"hypothesis_turns": [turn(None, at, at + 9) for at in range(0, 50, 10)]}
    timed["hypothesis_turn_steps"] = [0, 61, 122, 183, 244]
    quote = Quote(row("C" * 300, audio="call.wav", **timed), None, ENGLISH)
    spans = [quote.span(each)[2:4] for each in quote.passages]
    assert spans == [(0, 10), (10, 20), (20, 30), (30, 40), (40, 49)]
    turns = {"turns": [turn("a"), turn("b")], "turn_steps": [0, 280]}
    last = Quote(row("C" * 300, **timed, **turns), None, ENGLISH).passages[-1]
    assert (last.speaker, place(last)) == ("b", "after 0:40")


@pytest.mark.parametrize(
    "columns",
    [
        {"ops": "C" * 300},
        {"ops": "C" * 300, "start": 0, "end": 99},
        {"shares_audio": True},
        {"recording": "call"},
    ],
)
def test_part_of_a_file_without_times_has_no_span_to_cut(columns):
    quote = Quote(row(**{"ops": "CS", "audio": "call.wav"} | columns), None, ENGLISH)
    assert all(quote.span(each).untimed for each in quote.passages)


def test_the_strip_rises_where_the_errors_are():
    quote = Quote(row("C" * 900 + "SC" * 50), row("D" * 100 + "C" * 900), ENGLISH)
    bars = strip(quote.passages)
    assert [bar.height for bar in bars] == [0] * 45 + [50] * 5
    assert [bar.before for bar in bars] == [100] * 5 + [0] * 45
