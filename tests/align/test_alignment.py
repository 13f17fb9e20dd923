"""The one type through which an alignment's letters are read."""

import re

from typer_app.alignment import Alignment, Region

# One step of each kind: a, (uh) left out, noise forgiven, b as x, c dropped, y added.
EVERY_KIND = Alignment.of_text("a uh b c", "a noise x y", "COFSDI")


def test_each_step_takes_its_tokens():
    assert list(EVERY_KIND.steps()) == [
        ("C", "a", "a"), ("O", "uh", ""), ("F", "", "noise"),
        ("S", "b", "x"), ("D", "c", ""), ("I", "", "y"),
    ]  # fmt: skip
    assert EVERY_KIND.errors == 3
    assert Alignment.of_text("", "", "") == Alignment((), (), "")


def test_steps_and_tokens_find_each_other():
    assert [EVERY_KIND.step_of_ref(token) for token in range(5)] == [0, 1, 3, 4, 6]
    assert [EVERY_KIND.step_of_hyp(token) for token in range(5)] == [0, 2, 3, 5, 6]
    assert EVERY_KIND.steps_of_ref(range(1, 3)) == range(1, 4)
    assert EVERY_KIND.steps_of_hyp(range(2, 4)) == range(3, 6)
    assert EVERY_KIND.ref_range(range(2, 5)) == range(2, 4)
    assert EVERY_KIND.hyp_range(range(2, 5)) == range(1, 3)


def test_a_part_keeps_the_tokens_of_its_steps():
    assert EVERY_KIND[2:5] == Alignment.of_text("b c", "noise x", "FSD")
    pattern = re.compile("O|[SD]+")
    assert list(EVERY_KIND.parts(pattern)) == [EVERY_KIND[1:2], EVERY_KIND[3:5]]
    assert list(EVERY_KIND.regions(pattern))[1] == Region(slice(3, 5), slice(2, 4), slice(2, 3))


def test_forgiven_words_are_left_out_and_optional_words_put_back():
    assert EVERY_KIND.without_forgiven().ops == "COSDI"
    assert EVERY_KIND.without_forgiven().hyp == ["a", "x", "y"]
    assert EVERY_KIND.scored_hyp() == ["a", "uh", "x", "y"]
