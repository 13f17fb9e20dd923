"""Punctuation and case, read from the raw text around the aligned words."""

import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Any

import polars as pl
import regex

from typer_app.align.markup import chosen_reading
from typer_app.measures.base import AlignedRun, Measure
from typer_app.text.rules import Rules
from typer_app.text.tracing import trace_tokens

CASE = "case"

_MARK = r"[\p{Terminal_Punctuation}…¿¡]"
# Not the full stop of U.S or example.com, nor the colon of 6:30, nor anything in a tag.
_IN_GAP = regex.compile(rf"\[[^\[\]]*\]|<[^<>]*>|^[.:]$|(\.\.\.+|{_MARK})")
_WORD = regex.compile(rf"[^\s{_MARK}](?:.*[^\s{_MARK}])?", regex.DOTALL | regex.V1)
# Marks that do the same job in other scripts. Full-width forms are folded as well.
_FORMS = {",": "،߸፣၊", ".": "。۔।።։។။", "?": "؟፧\u037e", "!": "߹", ";": "؛፤"}
_JOB = {form: job for job, forms in _FORMS.items() for form in forms}
_AMOUNTS = ("in_reference", "in_hypothesis", "correct")
_SCHEMA = {"position": pl.Int32, "mark": pl.String, "form": pl.String} | dict.fromkeys(
    _AMOUNTS, pl.Int32
)

Tally = tuple[str, str, int, int, int]  # a mark's job, its form, and _AMOUNTS


def count_formatting(run: AlignedRun) -> pl.DataFrame:
    """Position, language, mark and _AMOUNTS. A mark is named as the references mostly write it."""
    if not run.formatting or run.imported:
        return pl.DataFrame()
    columns = (
        "position language reference hypothesis ops ref_offsets ref_tokens hyp_tokens hyp_written"
    )
    found = [
        (row["position"], *tally)
        for row in run.rows.select(columns.split()).iter_rows(named=True)
        for tally in _tallies(row, run.normalizer.rules(row["language"]))
    ]
    tallies = pl.DataFrame(found, _SCHEMA, orient="row").join(
        run.rows.select("position", language="slice"), on="position", maintain_order="left"
    )
    names = (
        tallies.group_by("language", "mark", "form")
        .agg(pl.sum("in_reference", "in_hypothesis"))
        .sort("in_reference", "in_hypothesis", "form", descending=True)
        .unique(["language", "mark"], keep="first")
        .select("language", "mark", name="form")
    )
    named = tallies.join(names, on=["language", "mark"], maintain_order="left")
    return named.group_by("position", "language", mark="name", maintain_order=True).agg(
        pl.sum(*_AMOUNTS)
    )


def _tallies(row: Mapping[str, Any], rules: Rules) -> Iterator[Tally]:
    """Marks are compared between two paired words, whatever was dropped or added there."""
    reference, hypothesis = row["reference"], row["hypothesis"]
    if row["ref_offsets"] is not None:
        reference = chosen_reading(reference, row["ref_offsets"])
    if row["hyp_written"] is not None and "{" in hypothesis:
        hypothesis = " ".join(row["hyp_written"])
    said, said_gaps = _words_and_gaps(reference, row["ref_tokens"], rules)
    heard, heard_gaps = _words_and_gaps(hypothesis, row["hyp_tokens"], rules)
    wanted, given, forgiven = [*next(said_gaps)], [*next(heard_gaps)], False
    for op in row["ops"]:
        ref, hyp = ("" if op in "IF" else next(said)), ("" if op in "DO" else next(heard))
        if op in "CS":
            if wanted or given:
                yield from _compared(wanted, given, forgiven)
            wanted, given, forgiven = [], [], False
            if op == "C" or ref.casefold() == hyp.casefold():
                yield from _case(ref, hyp)
        wanted += () if op in "IF" else next(said_gaps)
        given += () if op in "DO" else next(heard_gaps)
        forgiven |= op == "F"
    yield from _compared(wanted, given, forgiven)


def _words_and_gaps(
    text: str, tokens: str, rules: Rules
) -> tuple[Iterator[str], Iterator[Sequence[str]]]:
    """The words as written, and the marks before the first, between each two and after the last."""
    _, starts, ends = trace_tokens(text, rules, tokens.split())
    if rules.choices.punctuation != "remove":  # then a token holds its own marks
        words = [_WORD.search(text, *span) for span in zip(starts, ends, strict=True)]
        spans = [word.span() if word else (end, end) for word, end in zip(words, ends, strict=True)]
    else:
        spans = list(zip(starts, ends, strict=True))
    # The spaces keep a mark at either end from looking like one inside a word.
    gaps = [text[end:start] for (_, end), (start, _) in pairwise([(0, 0), *spans, (len(text), 0)])]
    gaps[0], gaps[-1] = " " + gaps[0], gaps[-1] + " "
    return (text[start:end] for start, end in spans), map(_marks, gaps)


@lru_cache(maxsize=4096)
def _marks(gap: str) -> Sequence[str]:
    """Each once, since `so, um, yes` has one place for a comma when fillers are removed."""
    found = ("…" if mark.startswith("..") else mark for mark in _IN_GAP.findall(gap) if mark)
    return list(dict.fromkeys(found))


def _job(form: str) -> str:
    plain = form if form == "…" else unicodedata.normalize("NFKC", form)
    return _JOB.get(form) or _JOB.get(plain, plain)


def _compared(wanted: Sequence[str], given: Sequence[str], forgiven: bool) -> Iterator[Tally]:
    """Opposite an inaudible passage, a mark that the reference lacks is no error."""
    unmatched = Counter(map(_job, wanted))
    for form in wanted:
        yield _job(form), form, 1, 0, 0
    for form in given:
        is_right = unmatched[_job(form)] > 0
        unmatched[_job(form)] -= 1
        if is_right or not forgiven:
            yield _job(form), form, 0, 1, int(is_right)


def _case(said: str, heard: str) -> Iterator[Tally]:
    """A word with capitals is right if it has them in the same places."""
    # Where a normalizer takes 21 for Twenty-one, one side has no case to compare.
    if not (said.islower() and heard.islower()) and all(
        w.lower() != w.upper() for w in (said, heard)
    ):
        wanted, given = _capitals(said), _capitals(heard)
        if wanted or given:
            yield CASE, CASE, int(bool(wanted)), int(bool(given)), int(wanted == given)


def _capitals(word: str) -> list[int]:
    letters = filter(str.isalpha, word)
    return [at for at, letter in enumerate(letters) if letter.isupper() or letter.istitle()]


FORMATTING = Measure("formatting_counts", count_formatting)
