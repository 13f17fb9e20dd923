"""Texts that must not be scored: too long, or not speech at all."""

from collections.abc import Iterator
from typing import NamedTuple

import polars as pl

from typer_app.readers.error_text import has_error_form
from typer_app.readers.rows import first_row, place_of, row_error
from typer_app.unspaced import IN_DICTIONARY, MAX_WORDS, SYLLABIC_SCRIPTS, characters_of
from typer_app.wording import counted, quoted


class _NotSpeech(NamedTuple):
    """A kind of text that is no transcript."""

    description: str
    remedy: str = "Save only the transcript: its words, as plain text."
    # A language model answers in it now and then. In more rows, the program that saved them did.
    models_write_it: bool = False


_NOT_SPEECH = {
    r"""^\s*\[\s*(?:["'].*["']\s*)?\]\s*$""": _NotSpeech(
        "a list, not a text",
        "Write one text, with spaces between its words. Several references are a JSON list of "
        "whole texts, in a column called references.",
    ),
    r'(?m)^\s*["\[(]*\s*\{\s*\\?"[^"]*"\s*:': _NotSpeech("JSON", models_write_it=True),
    r"^\s*[\[(]*\s*\{\s*'[^']*'\s*:": _NotSpeech("a printed Python value"),
    r"""^(?:\[?[A-Za-z_.]+\(\w+=.*\)\]?|\(["'].*["'],.*\)|b["'].*["']|<\S+ object .*>"""
    r"|<Response \[\d+\]>|\[object Object\])$": _NotSpeech("a printed value of a program"),
    r"""^(?:(?:array|tensor)\(\[|\[[\[(](?:[\d.]+,|["'])|\[\d+(?:, \d+){3,}\]$)""": _NotSpeech(
        "a printed array"
    ),
    r"(?i)^\s*<(?:\?xml|!doctype|html)": _NotSpeech("XML or HTML"),
    r"\d:\d\d[.,]\d{3} --> \d": _NotSpeech("subtitles with their times", models_write_it=True),
}
_RARE = 0.02  # of the rows
# Two first tests for all of the above. The one for a few signs takes a quarter of the time.
_SIGNS = r"""[\[({<>]|b["']"""
_SUSPECT = r"""(?m)^\s*(?:[\[({<]|"\{|b["']|[A-Za-z_.]+\()| --> """
# What counts as a word in scripts that are written without spaces.
_UNSPACED_WORD = f"[{characters_of(SYLLABIC_SCRIPTS)}]|[{IN_DICTIONARY}]{{8}}"


def check_texts(frame: pl.DataFrame, is_table: bool = False) -> tuple[str, ...]:
    """Refuse texts that are too long or are not speech.

    The notes that it gives are on the few rows of a table in which a system itself wrote markup.
    """
    notes: list[str] = []
    for role in ("reference", "hypothesis"):
        if role in frame:
            check_length(frame, role)
            allowed = _RARE * frame.height if is_table and role == "hypothesis" else 0
            notes += _check_speech(frame, role, allowed)
    return tuple(notes)


def check_length(frame: pl.DataFrame, role: str) -> None:
    """Refuse a text of more than MAX_WORDS words, without the work of normalizing it."""
    text = pl.col(role)
    long = frame.filter(text.str.len_bytes() > 2 * MAX_WORDS)
    if long.is_empty():
        return
    # Its start is looked at first, so that the refusal takes no longer for a longer text.
    for part in (text.str.head(2 * MAX_WORDS), text):
        for word in (r"\S+", _UNSPACED_WORD):
            if row := first_row(long, part.str.count_matches(word) > MAX_WORDS):
                cause = f"the {role} has more than {MAX_WORDS:,} words"
                raise row_error(row, cause, "Split the recording into shorter utterances.")


def _check_speech(frame: pl.DataFrame, role: str, allowed: float) -> Iterator[str]:
    text = pl.col(role)
    suspects = frame.filter(text.str.contains(_SIGNS)).filter(text.str.contains(_SUSPECT))
    if role == "hypothesis":  # a service's error is a failed request, and must not be quoted
        suspects = suspects.filter(~has_error_form(text))
    if suspects.is_empty():
        return
    for pattern, kind in _NOT_SPEECH.items():
        matching = suspects.filter(text.str.contains(pattern))
        if matching.is_empty():
            continue
        row = matching.row(0, named=True)
        if matching.height > allowed or not kind.models_write_it:
            cause = f"the {role} is {kind.description}: {quoted(row[role])}"
            raise row_error(row, cause, kind.remedy)
        yield (
            f"For {counted(matching.height, 'utterance')}, the hypothesis is {kind.description} "
            f"(first in {place_of(row)}). So few are taken as what the system wrote, and are "
            "scored."
        )
