"""Texts that must not be scored: too long, or not speech at all."""

import polars as pl

from typer_app.readers.limits import MAX_WORDS
from typer_app.readers.rows import first_row, row_error
from typer_app.wording import quoted

_SAVE_THE_TEXT = "Save only the transcript: its words, as plain text."
_NOT_SPEECH = {
    r"""^\s*\[\s*(?:["'].*["']\s*)?\]\s*$""": (
        "a list, not a text",
        "Write one text, with spaces between its words. Several references are a JSON list of "
        "whole texts, in a column called references.",
    ),
    r"""^\s*[\[(]*\s*\{\s*["'][^"']*["']\s*:""": ("JSON or a Python value", _SAVE_THE_TEXT),
    r"""^(?:\[?[A-Za-z_.]+\(\w+=.*\)\]?|\(["'].*["'],.*\)|b["'].*["']|<\S+ object .*>"""
    r"|<Response \[\d+\]>|\[object Object\])$": ("a printed value of a program", _SAVE_THE_TEXT),
    r"(?i)^\s*<(?:\?xml|!doctype|html)": ("XML or HTML", _SAVE_THE_TEXT),
    r"\d:\d\d[.,]\d{3} --> \d": ("subtitles with their times", _SAVE_THE_TEXT),
}
# A cheap first test for all of the above.
_SUSPECT = r"""^\s*(?:[\[({<]|b["']|[A-Za-z_.]+\()"""
# What counts as a word in scripts that are written without spaces.
_UNSPACED_WORD = r"[\p{Han}\p{Hiragana}\p{Katakana}]|[\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]{8}"


def check_texts(frame: pl.DataFrame) -> None:
    for role in ("reference", "hypothesis"):
        if role in frame:
            _check_length(frame, role)
            _check_speech(frame, role)


def _check_length(frame: pl.DataFrame, role: str) -> None:
    text = pl.col(role)
    long = frame.filter(text.str.len_bytes() > 2 * MAX_WORDS)
    # Its start is looked at first, so that the refusal takes no longer for a longer text.
    for part in (text.str.head(2 * MAX_WORDS), text) if long.height else ():
        for word in (r"\S+", _UNSPACED_WORD):
            if row := first_row(long, part.str.count_matches(word) > MAX_WORDS):
                cause = f"the {role} has more than {MAX_WORDS:,} words"
                raise row_error(row, cause, "Split the recording into shorter utterances.")


def _check_speech(frame: pl.DataFrame, role: str) -> None:
    text = pl.col(role)
    suspects = frame.filter(text.str.contains(_SUSPECT) | text.str.contains(" --> ", literal=True))
    for pattern, (what, remedy) in _NOT_SPEECH.items() if suspects.height else ():
        if row := first_row(suspects, text.str.contains(pattern)):
            raise row_error(row, f"the {role} is {what}: {quoted(row[role])}", remedy)
