"""How an alignment is cut into passages and drawn, without a store."""

from gettext import NullTranslations

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from typer_app.alignment import Alignment
from typer_app.messages import Locale
from typer_app.publish.alignment_html import (
    MOST_ADDED,
    direction_of,
    direction_runs,
    html,
    without_alternatives,
)
from typer_app.publish.masking import MASK, without_cards
from typer_app.publish.passages import AlignedUtterance, passages_of
from typer_app.publish.quotes import Quote, place
from typer_app.publish.strips import strip

ENGLISH = {"primary_metric": "wer", "script": "Latn"}
_ABSENT = "speaker start end audio channel duration turns turn_steps hypothesis_turns shares_audio"


def drawn(ops, ref, hyp):
    return [
        part
        for _, run in direction_runs(Alignment.of_text(ref, hyp, ops), "ltr", {})
        for part in run
    ]


def row(ops, **more):
    ref = [f"r{at}" for at in range(sum(op not in "IF" for op in ops))]
    hyp = [f"h{at}" for at in range(sum(op not in "DO" for op in ops))]
    tokens = {"ref_tokens": " ".join(ref), "hyp_tokens": " ".join(hyp), "ops": ops}
    known = {
        "position": 0,
        "recording": None,
        "stored_recording": more.get("recording"),
        "utterance_id": "u1",
        "language": "en",
        "spans": [],
        "hypothesis_turn_steps": None,
    }
    return dict.fromkeys(_ABSENT.split()) | known | tokens | more


def turn(speaker, start=None, end=None):
    return {"speaker": speaker, "start_time": start, "end_time": end}


def test_optional_and_forgiven_words_keep_the_sides_in_step():
    assert [(p.op, p.ref_text, p.hyp_text) for p in drawn("COFSDI", "a uh b c", "a noise x y")] == [
        ("C", "a uh", "a"), ("F", "", "noise"), ("S", "b", "x"), ("D", "c", ""), ("I", "", "y"),
    ]  # fmt: skip


def test_a_word_goes_with_the_one_most_like_it_and_a_fused_word_is_one_phrase():
    shown = [(p.op, p.ref_text, p.hyp_text) for p in drawn("SD", "ka makɔnɔni", "makonɔni")]
    assert shown[-1][0::2] == ("S", "makonɔni")
    assert shown[-1][1].endswith("makɔnɔni")
    assert [(p.op, p.ref_text) for p in drawn("SD", "any one", "anyone")] == [("S", "any one")]


def stretch(start, count, written, kind="script"):
    return {"position": 0, "ref_start": start, "ref_count": count, "kind": kind, "written": written}


def test_a_forgiven_stretch_shows_what_was_written_under_the_reference():
    forgiven = [
        stretch(0, 2, "3<b>"),
        stretch(1, 1, "inside the first"),
        stretch(3, 1, "", "hesitation"),
        stretch(5, 0, "euh", "hesitation"),
    ]
    spans = [{"step": 2, "steps": 1, "cause": "loop", "char_errors": 1}]
    utterance = AlignedUtterance(row("CCSOC", forgiven=forgiven, spans=spans))
    (passage,) = passages_of(utterance, "ltr", None)
    ((_, phrases),) = passage.direction_runs
    assert [(p.op, p.cause, p.ref_text, p.hyp_text) for p in phrases] == [
        ("M", "script", "r0 r1", "3<b>"),
        ("S", "loop", "r2", "h2"),
        ("M", "hesitation", "r3", ""),
        ("C", None, "r4", "h3"),
        ("M", "hesitation", "", "euh"),
    ]
    assert "<bdi>3&lt;b&gt;</bdi>" in passage.html_in(Locale("en-GB", Shouting()))


def test_no_forgiven_stretch_shows_a_card():
    word, number = stretch(0, 1, "salam"), stretch(1, 1, "four", "number")
    assert without_cards([word, number], "سلام 4") == [word, number]
    assert without_cards([word, number], f"سلام {MASK}") == [word]
    groups = [
        stretch(at, 1, group, "number") for at, group in enumerate(["4111", *["1111"] * 3], 1)
    ]
    assert without_cards([word, *groups], "سلام in words we lack") == [word]


def test_a_loop_shows_its_start_and_says_how_long_it_is():
    _, loop = drawn("C" + "I" * 5000, "a", "a " * 5001)
    assert (len(loop.hyp_text.split()), loop.unshown) == (MOST_ADDED, 5000 - MOST_ADDED)


class Shouting(NullTranslations):
    def gettext(self, english):
        return english.upper()

    def ngettext(self, one, many, count):
        return "{count} MORE"


def test_the_words_in_a_drawn_line_follow_the_locale():
    alignment = Alignment.of_text("a", "noise a" + " a" * 125, "FC" + "I" * 125)
    line = html(direction_runs(alignment, "ltr", {2: "loop"}), Locale("en-GB", Shouting()))
    assert 'title="OPPOSITE AN INAUDIBLE PASSAGE: NOT AN ERROR"' in line
    assert 'title="LOOPS"' in line
    assert 'lang="en-GB">4 MORE</i>' in line


def test_chinese_is_shown_without_spaces_and_wrong_letters_are_marked():
    assert drawn("CCCC", "你 好 ok 吗", "你 好 ok 吗")[0].ref_text == "你好 ok 吗"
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
    assert without_alternatives(reference).split() == shown.split()


def test_a_long_call_shows_its_worst_passages_and_not_its_first():
    ops = "CCCCCCCCCS" * 500 + "SC" * 20 + "C" * 500
    shown = Quote(row(ops), None, ENGLISH).shown()
    assert 5020 in shown[0].words
    assert 50 <= sum(len(part.words) for part in shown) <= 100


OPS = st.lists(st.tuples(st.sampled_from("CCCSDIFO"), st.integers(1, 150)), max_size=12).map(
    lambda stretches: "".join(op * count for op, count in stretches)
)


@given(OPS, OPS, st.lists(st.floats(0, 1), max_size=6))
@example("CC", "I", [0.5])
def test_every_step_of_both_runs_is_in_exactly_one_passage(ops, earlier, shares):
    steps = [0, *sorted(int(share * len(ops)) for share in shares)]
    turns = [turn(f"s{at % 2}", at) for at in range(len(steps))]
    candidate, baseline = (
        AlignedUtterance(row(ops, turns=turns, turn_steps=steps)),
        AlignedUtterance(row(earlier)),
    )
    passages = passages_of(candidate, "ltr", baseline)
    for whole, parts in ((candidate, passages), (baseline, [part.baseline for part in passages])):
        assert "".join(part.alignment.ops for part in parts) == whole.alignment.ops
        assert [token for part in parts for token in part.alignment.ref] == [*whole.alignment.ref]
        assert [token for part in parts for token in part.alignment.hyp] == [*whole.alignment.hyp]
    assert len({part.anchor for part in passages}) == len(passages)
    assert not candidate.is_long or max(len(part.words) for part in passages) <= 100


def test_the_baseline_is_cut_at_the_same_words_though_it_took_a_longer_reading():
    candidate = row("C" * 400, turns=[turn("a"), turn("b")], turn_steps=[0, 390])
    longer = row("C" * 402, ref_tokens=candidate["ref_tokens"].replace("r7 ", "twenty twenty one "))
    last = Quote(candidate, longer, ENGLISH).passages[-1]
    assert (last.speaker, last.alignment.ref[0]) == ("b", "r390")
    assert last.baseline.alignment.ref == last.alignment.ref


def test_a_long_turn_is_cut_where_the_system_gives_a_time():
    timed = {"hypothesis_turns": [turn(None, at, at + 9) for at in range(0, 50, 10)]}
    timed["hypothesis_turn_steps"] = [0, 61, 122, 183, 244]
    quote = Quote(row("C" * 300, audio="call.wav", **timed), None, ENGLISH)
    spans = [quote.audio_span(part)[2:4] for part in quote.passages]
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
    assert all(quote.audio_span(part).untimed for part in quote.passages)


def test_the_strip_rises_where_the_errors_are():
    quote = Quote(row("C" * 900 + "SC" * 50), row("D" * 100 + "C" * 900), ENGLISH)
    bars = strip(quote.passages)
    assert [bar.height for bar in bars] == [0] * 45 + [50] * 5
    assert [bar.baseline_height for bar in bars] == [100] * 5 + [0] * 45
