"""Texts that must not be scored: too long, or not speech at all."""

from collections.abc import Iterator

import polars as pl

from typer_app.readers.error_text import has_error_form
from typer_app.readers.rows import first_row, place_of, row_error
from typer_app.unspaced import IN_DICTIONARY, MAX_WORDS, SYLLABIC_SCRIPTS, characters_of
from typer_app.wording import counted, quoted

_SAVE_THE_TEXT = "Save only the transcript: its words, as plain text."
_NOT_SPEECH = {
    r"""^\s*\[\s*(?:["'].*["']\s*)?\]\s*$""": (
        "a list, not a text",
        "Write one text, with spaces between its words. Several references are a JSON list of "
        "whole texts, in a column called references.",
    ),
    r'(?m)^\s*["\[(]*\s*\{\s*\\?"[^"]*"\s*:': ("JSON", _SAVE_THE_TEXT),
    r"^\s*[\[(]*\s*\{\s*'[^']*'\s*:": ("a printed Python value", _SAVE_THE_TEXT),
    r"""^(?:\[?[A-Za-z_.]+\(\w+=.*\)\]?|\(["'].*["'],.*\)|b["'].*["']|<\S+ object .*>"""
    r"|<Response \[\d+\]>|\[object Object\])$": ("a printed value of a program", _SAVE_THE_TEXT),
    r"""^(?:(?:array|tensor)\(\[|\[[\[(](?:[\d.]+,|["'])|\[\d+(?:, \d+){3,}\]$)""": (
        "a printed array",
        _SAVE_THE_TEXT,
    ),
    r"(?i)^\s*<(?:\?xml|!doctype|html)": ("XML or HTML", _SAVE_THE_TEXT),
    r"\d:\d\d[.,]\d{3} --> \d": ("subtitles with their times", _SAVE_THE_TEXT),
}
# A language model answers in these now and then. In more rows, the program that saved them did.
_MODELS_WRITE = ("JSON", "subtitles with their times")
_RARE = 0.02
# Two first tests for all of the above. The one for a few signs takes a quarter of the time.
_SIGNS = r"""[\[({<>]|b["']"""
_SUSPECT = r"""(?m)^\s*(?:[\[({<]|"\{|b["']|[A-Za-z_.]+\()| --> """
# What counts as a word in scripts that are written without spaces.
_UNSPACED_WORD = f"[{characters_of(SYLLABIC_SCRIPTS)}]|[{IN_DICTIONARY}]{{8}}"


def check_texts(frame: pl.DataFrame, is_table: bool = False) -> tuple[str, ...]:
    """Returns notes on the few rows of a table in which a system itself wrote markup."""
    notes: list[str] = []
    for role in ("reference", "hypothesis"):
        if role in frame:
            check_length(frame, role)
            allowed = _RARE * frame.height if is_table and role == "hypothesis" else 0
            notes += _check_speech(frame, role, allowed)
    return tuple(notes)


def check_length(frame: pl.DataFrame, role: str) -> None:
    text = pl.col(role)
    long = frame.filter(text.str.len_bytes() > 2 * MAX_WORDS)
    # Its start is looked at first, so that the refusal takes no longer for a longer text.
    for part in (text.str.head(2 * MAX_WORDS), text) if long.height else ():
        for word in (r"\S+", _UNSPACED_WORD):
            if row := first_row(long, part.str.count_matches(word) > MAX_WORDS):
                cause = f"the {role} has more than {MAX_WORDS:,} words"
                raise row_error(row, cause, "Split the recording into shorter utterances.")


def _check_speech(frame: pl.DataFrame, role: str, allowed: float) -> Iterator[str]:
    text = pl.col(role)
    suspects = frame.filter(text.str.contains(_SIGNS)).filter(text.str.contains(_SUSPECT))
    if role == "hypothesis":  # a service's error is a failed request, and must not be quoted
        suspects = suspects.filter(~has_error_form(text))
    for pattern, (what, remedy) in _NOT_SPEECH.items() if suspects.height else ():
        found = suspects.filter(text.str.contains(pattern))
        for row in found.head(1).iter_rows(named=True):
            if found.height > allowed or what not in _MODELS_WRITE:
                raise row_error(row, f"the {role} is {what}: {quoted(row[role])}", remedy)
            yield (
                f"For {counted(found.height, 'utterance')}, the hypothesis is {what} (first in "
                f"{place_of(row)}). So few are taken as what the system wrote, and are scored."
            )
