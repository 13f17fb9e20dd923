import random
import tracemalloc

import pytest
from align.scoring_support import errors, marked_up, normalizer, one, rows, with_turns, words

from typer_app.measures.words import AMOUNTS

pytestmark = pytest.mark.slow


def call(spoken, hypothesis, rules=None, **options):
    reference, turns = with_turns(spoken)
    scored = rows([(reference, hypothesis)], rules, turns=[turns], **options)
    return {row["speaker"]: row for row in scored}


def test_errors_go_to_the_speaker_of_the_turn():
    spoken = [("ann", "Red kite."), ("bo", "Where is [inaudible]"), ("ann", "up there")]
    found = call(spoken, "oh red kite too were is it up")
    names = ("words", "substitutions", "deletions", "insertions", "inaudible")
    assert [found["ann"][name] for name in names] == [4, 0, 1, 2, 0]
    assert [found["bo"][name] for name in names] == [2, 1, 0, 0, 1]
    assert found["ann"]["chars"] == len("red kite " + "up there")
    assert found["ann"]["char_errors"] == len("oh " + " too" + " there")
    assert (found["bo"]["chars"], found["bo"]["char_errors"]) == (len("where is "), 1)


def test_speaker_without_words_has_no_row():
    assert list(call([("ann", "[noise]"), ("bo", "yes")], "oh yes")) == ["bo"]
    assert errors(call([("ann", "[noise]"), ("bo", "")], "oh yes")["ann"]) == 2


def test_calls_and_single_utterances_in_one_run():
    turns = [None, [{"speaker": "ann", "start": 0}, {"speaker": "bo", "start": 2}], []]
    scored = rows([("a", "a"), ("a b", "a"), ("c", "d")], turns=turns)
    found = [(row["position"], row["speaker"], errors(row)) for row in scored]
    assert found == [(0, None, 0), (1, "ann", 0), (1, "bo", 1), (2, None, 1)]


@pytest.mark.parametrize("aligner", ["levenshtein", "sclite"])
def test_speakers_sum_to_the_whole(aligner):
    generator = random.Random(4)
    rules = normalizer(diacritics="separate", phoneme_map={"a": "a ː", "b": "p"})
    calls = [
        with_turns(
            (generator.choice("xyz"), marked_up(generator, 5, groups=0.2, inaudible=0.1)[0] + end)
            for end in generator.choices(["", " á", " 我"], k=4)
        )
        for _ in range(100)
    ]
    pairs = [(reference, words(generator, 12, "aáàbcd我")) for reference, _ in calls]
    parts = rows(pairs, rules, turns=[turns for _, turns in calls], aligner=aligner)
    for whole in rows(pairs, rules, aligner=aligner):
        own = [part for part in parts if part["position"] == whole["position"]]
        assert [sum(part[name] for part in own) for name in AMOUNTS] == [whole[n] for n in AMOUNTS]


@pytest.mark.parametrize("aligner", ["levenshtein", "sclite"])
def test_long_call_does_not_hold_its_whole_table(aligner):
    length = 6000
    said = [f"w{n}" if n % 10 else f"{{ w{n} / v{n} x / @ }}" for n in range(length)]
    heard = [f"w{n}" if n % 10 else f"v{n} x" for n in range(length)]
    heard[5::100] = ["wrong"] * 60
    spoken = [("ann", " ".join(said[:2000])), ("bo", " ".join(said[2000:]))]
    tracemalloc.start()
    found = call(spoken, " ".join(heard), aligner=aligner)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    counts = [(row["words"], row["substitutions"], errors(row)) for row in found.values()]
    assert counts == [(2200, 20, 20), (4400, 40, 40)]
    assert peak < 8 * length * length / 4


@pytest.mark.parametrize(
    ("reference", "hypothesis", "counts"),
    [
        ("bá sò", "bá sò", (0, 2, 0)),
        ("bá sò", "bà so", (0, 2, 2)),
        ("ba so", "bá so", (0, 1, 1)),
        ("bá sò", "bí sò", (1, 1, 0)),
        ("{ bá / kà } [inaudible] sò", "ká lá sò", (0, 2, 1)),
    ],
)
def test_tones_are_judged_where_the_letter_is_right(reference, hypothesis, counts):
    row = one(reference, hypothesis, normalizer(diacritics="separate"), language="bm")
    assert (errors(row), row["tone_letters"], row["tone_errors"]) == counts


def test_phonemes_and_what_the_map_covers():
    rules = normalizer(phoneme_map={"ny": "ɲ", "ɲ": "ɲ", "a": "a", "x": "k s"})
    row = one("nyama ax", "ɲama a", rules, language="bm")
    assert (row["phonemes"], row["phoneme_errors"]) == (len("ɲama" + "aks"), 2)
    assert (row["mapped_chars"], row["mappable_chars"]) == (6, 7)


def test_tones_and_phonemes_are_null_unless_asked_for():
    for row in rows([("bá", "bà"), ("{ bá / a }", "bà")]):
        assert (row["tone_letters"], row["phonemes"], row["mapped_chars"]) == (None, None, None)
