import random

import pytest
from align.scoring_support import normalizer, one

from typer_app.align import bottlenecks, lattice_search
from typer_app.align.lattice import lattice
from typer_app.align.utterance import best_moves

RULES = normalizer().rules("en")
MARKUP = ["[inaudible]", "(a)", "{ a / b c }", "{ b / @ }", "{ a / { b / [inaudible] } c d / e }"]


def random_call(generator):
    """Few distinct words make many ties, and long runs of errors leave the band's middle."""
    vocabulary = "abcdefghijklmnop"[: generator.choice([2, 5, 16])]
    marked, wrong = generator.choice([0.02, 0.2]), generator.choice([0, 0.1, 0.5])
    said, heard = [], []
    for word in generator.choices(vocabulary, k=generator.randrange(1, 60)):
        said.append(generator.choice(MARKUP) if generator.random() < marked else word)
        others = generator.choices(vocabulary, k=generator.choice([0, 0, 0, 1, 2, 12]))
        heard += others if generator.random() < wrong else [word]
    return [
        lattice(" ".join(words), RULES, is_reference=words is said, optional_words=True)
        for words in (said, heard)
    ]


@pytest.mark.parametrize(("margin", "link_words"), [(1, 1), (2, 7)])
def test_a_call_aligns_in_pieces_as_it_does_whole(monkeypatch, margin, link_words):
    generator = random.Random(margin)
    calls = [random_call(generator) for _ in range(200)]

    def aligned():
        return [
            [(op, ref and ref[2:], hyp and hyp[2:]) for op, ref, hyp in best_moves(*call, "")]
            for call in calls
        ]

    whole = aligned()
    limits = {"MIN_CELLS": 0, "LINK_CELLS": 0, "MARGIN": margin, "MAX_LINK_WORDS": link_words}
    for name, value in limits.items():
        monkeypatch.setattr(bottlenecks, name, value)
    assert aligned() == whole
    assert sum(len(list(bottlenecks.pieces(*call))) for call in calls[:20]) > 60


def test_a_call_too_long_to_search_whole_is_aligned(monkeypatch):
    monkeypatch.setattr(lattice_search, "MAX_CELLS", 10_000)
    words = [f"w{at % 997}" for at in range(1_500)]
    row = one(" ".join([*words, "[inaudible]", *words]), " ".join([*words, "so", "on", *words]))
    assert row["ops"] == "C" * 1_500 + "FF" + "C" * 1_500
