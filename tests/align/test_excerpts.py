"""The passage in which two runs differ, and how it is written."""

from typer_app.alignment import Alignment
from typer_app.report.excerpts import excerpt_lines
from typer_app.verdicts.excerpts import Excerpt, excerpt


def test_an_excerpt_follows_two_readings_of_the_reference():
    baseline = Alignment.of_text("in twenty twenty we won", "in twenty twenty we won it", "CCCCCI")
    candidate = Alignment.of_text("in 2020 we won", "in 2020 we lost", "CCCS")
    assert excerpt(baseline, candidate, is_worse=True) == Excerpt(
        "in 2020 we won", "in twenty twenty we won it", "in 2020 we lost", False, False
    )


def test_an_excerpt_shows_where_text_is_left_out_and_where_there_is_none():
    lines = excerpt_lines(Excerpt("a b", "a x", "", has_text_before=True, has_text_after=False))
    assert lines == ["… a b", "… a x", "… (nothing)"]
