import random

import jiwer
import polars as pl
import pytest
from align.scoring_support import errors, marked_up, normalizer, rows, with_turns, words

from typer_app.align import split_recording
from typer_app.align.split_recording import share_out
from typer_app.errors import ScorecardError
from typer_app.readers.schema import SCHEMA


def frame(**columns):
    return pl.DataFrame(columns, {name: SCHEMA[name] for name in columns})


def segments(references, **columns):
    ids = [f"u{n}" for n in range(len(references))]
    usual = {"recording": ["call"] * len(ids), "language": ["en"] * len(ids)}
    return frame(id=ids, reference=references, hypothesis=[None] * len(ids), **usual | columns)


def shared(references, hypothesis, turns=None, *, rules=None, aligner="levenshtein", **columns):
    whole = frame(
        recording=["call"], channel=[None], hypothesis=[hypothesis], hypothesis_turns=[turns]
    )
    return share_out(segments(references, **columns), whole, rules or normalizer(), aligner=aligner)


@pytest.mark.parametrize(
    ("references", "hypothesis", "pieces"),
    [
        (["good day", "who is it"], 'Good day. "Who is it?"', ["Good day.", '"Who is it?"']),
        (["a b", "c d"], "oh a b um c d so", ["oh a b um", "c d so"]),
        (["a b", "c d", "e f"], "a b e f", ["a b", "", "e f"]),
        (["a b", "[noise]", "e f"], "a b e f.", ["a b", "", "e f."]),
        (["a b", "c d"], "a b.", ["a b.", ""]),
        (["a", "b"], "a\n- [noise] b", ["a", "- [noise] b"]),
        (["a", "b"], "", ["", ""]),
        (["well", "known"], "well-known", ["well-", "known"]),
        (["你好", "再见"], "你好。再见。", ["你好。", "再见。"]),
        (["salut", "ça va"], "Salut ! Ça va ?", ["Salut !", "Ça va ?"]),
        (["a b", "[inaudible] e"], "a b c d e", ["a b", "c d e"]),
        (
            ["in { 21 / twenty one }", "one day"],
            "in twenty one one day",
            ["in twenty one", "one day"],
        ),
    ],
)
def test_raw_text_is_cut_where_the_segments_meet(references, hypothesis, pieces):
    assert shared(references, hypothesis)["hypothesis"].to_list() == pieces


def test_speakers_are_kept_and_an_insertion_stays_in_the_systems_own_segment():
    text, turns = with_turns([("A", "a b c"), ("B", "um d e"), ("A", "f")])
    found = shared(["a", "b c", "d e f"], text, turns)
    assert found["hypothesis"].to_list() == ["a", "b c", "um d e f"]
    kept = [[(turn["speaker"], turn["start"]) for turn in own] for own in found["hypothesis_turns"]]
    assert kept == [[("A", 0)], [("A", 0)], [("B", 0), ("A", 7)]]


def test_segments_go_by_their_start_and_may_overlap_or_start_together():
    found = shared(["c", "a", "b"], "A B C", start=[2.0, 0.0, 0.0], end=[3.0, 2.5, 2.5])
    assert found["hypothesis"].to_list() == ["C", "A", "B"]


def test_channels_are_shared_out_apart_and_other_rows_are_left_alone():
    given = segments(
        ["a", "x", "b", "p", "q"], channel=list("12111"), recording=[*["call"] * 3, "other", "lost"]
    ).with_columns(hypothesis=pl.Series([None, None, None, "P", None]))
    whole = frame(recording=["call"] * 2, channel=["1", "2"], hypothesis=["A B", "X"])
    found = share_out(given, whole, normalizer())
    assert found["hypothesis"].to_list() == ["A", "X", "B", "P", None]


@pytest.mark.parametrize("aligner", ["levenshtein", "sclite"])
def test_the_pieces_have_the_errors_of_the_whole_recording(aligner):
    generator = random.Random(6)
    weights = (4, 3, 3) if aligner == "sclite" else (1, 1, 1)

    def cost(row):
        counts = (row["substitutions"], row["deletions"], row["insertions"])
        return sum(count * weight for count, weight in zip(counts, weights, strict=True))

    calls, size = range(60), 5
    references = [marked_up(generator, 5, groups=0.15, inaudible=0.05)[0] for _ in range(60 * size)]
    hypotheses = [words(generator, 20, ["a", "B,", "c-d", "d."]) for _ in calls]
    given = segments(references, recording=[str(call) for call in calls for _ in range(size)])
    whole = frame(recording=list(map(str, calls)), hypothesis=hypotheses)
    pieces = share_out(given, whole, normalizer(), aligner=aligner)["hypothesis"].to_list()
    parts = rows(list(zip(references, pieces, strict=True)), aligner=aligner)
    places = [slice(call * size, (call + 1) * size) for call in calls]
    joined = [
        (" ".join(references[own]), text) for own, text in zip(places, hypotheses, strict=True)
    ]
    for own, text, row in zip(places, hypotheses, rows(joined, aligner=aligner), strict=True):
        assert "".join(pieces[own]).replace(" ", "") == text.replace(" ", "")
        assert sum(map(cost, parts[own])) == cost(row)


def test_a_recording_cut_into_blocks_has_jiwers_errors(monkeypatch):
    monkeypatch.setattr(split_recording, "BLOCK_WORDS", 30)
    generator = random.Random(7)
    vocabulary = [f"w{n}" for n in range(40)]
    references = [words(generator, 15, vocabulary) for _ in range(300)]
    said = " ".join(references).split()
    heard = " ".join(
        w if generator.random() < 0.8 else words(generator, 2, vocabulary) for w in said
    )
    pieces = shared(references, heard)["hypothesis"]
    whole = jiwer.process_words(" ".join(said), heard)
    found = sum(map(errors, rows(list(zip(references, pieces, strict=True)))))
    assert found == whole.substitutions + whole.deletions + whole.insertions


def test_faults_name_their_place(monkeypatch):
    with pytest.raises(ScorecardError, match=r"reference of utterance 'u1'.* never closed"):
        shared(["a", "{ b / c"], "a b")
    monkeypatch.setattr(split_recording, "MAX_WORDS", 1)
    with pytest.raises(ScorecardError, match="Recording 'call' has more than 2 tokens"):
        shared(["a", "b"], "a b c")
