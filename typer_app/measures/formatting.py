"""Count punctuation and case, read from the raw text around the aligned words."""

import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Any

import polars as pl
import regex

from typer_app.align.markup import chosen_reading
from typer_app.alignment import HYP_ONLY_OPS, REF_ONLY_OPS, Alignment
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
    """Count _AMOUNTS by position and mark. A mark is named as the references mostly write it."""
    if not run.formatting or run.imported:
        return pl.DataFrame()
    columns = (
        "position language reference hypothesis ops ref_offsets ref_tokens hyp_tokens hyp_written"
    )
    rows = [
        (row["position"], *tally)
        for row in run.rows.select(columns.split()).iter_rows(named=True)
        for tally in _tallies(row, run.normalizer.rules(row["language"]))
    ]
    tallies = pl.DataFrame(rows, _SCHEMA, orient="row").join(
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
    """Compare the marks between each two paired words, whatever was dropped or added there."""
    reference, hypothesis = row["reference"], row["hypothesis"]
    if row["ref_offsets"] is not None:
        reference = chosen_reading(reference, row["ref_offsets"])
    if row["hyp_written"] is not None and "{" in hypothesis:
        hypothesis = " ".join(row["hyp_written"])
    ref_words, ref_gaps = _words_and_gaps(reference, row["ref_tokens"], rules)
    hyp_words, hyp_gaps = _words_and_gaps(hypothesis, row["hyp_tokens"], rules)
    ref_marks, hyp_marks, is_inaudible = [*next(ref_gaps)], [*next(hyp_gaps)], False
    for op, ref, hyp in Alignment(ref_words, hyp_words, row["ops"]).steps():
        if op in "CS":
            if ref_marks or hyp_marks:
                yield from _compared(ref_marks, hyp_marks, is_inaudible)
            ref_marks, hyp_marks, is_inaudible = [], [], False
            if op == "C" or ref.casefold() == hyp.casefold():
                yield from _case(ref, hyp)
        if op not in HYP_ONLY_OPS:
            ref_marks += next(ref_gaps)
        if op not in REF_ONLY_OPS:
            hyp_marks += next(hyp_gaps)
        is_inaudible |= op == "F"
    yield from _compared(ref_marks, hyp_marks, is_inaudible)


def _words_and_gaps(
    text: str, tokens: str, rules: Rules
) -> tuple[list[str], Iterator[Sequence[str]]]:
    """Give the raw words, and the marks before the first, between each two and after the last."""
    _, starts, ends = trace_tokens(text, rules, tokens.split())
    if rules.choices.punctuation != "remove":  # then a token holds its own marks
        words = [_WORD.search(text, *span) for span in zip(starts, ends, strict=True)]
        spans = [word.span() if word else (end, end) for word, end in zip(words, ends, strict=True)]
    else:
        spans = list(zip(starts, ends, strict=True))
    # The spaces keep a mark at either end from looking like one inside a word.
    gaps = [text[end:start] for (_, end), (start, _) in pairwise([(0, 0), *spans, (len(text), 0)])]
    gaps[0], gaps[-1] = " " + gaps[0], gaps[-1] + " "
    return [text[start:end] for start, end in spans], map(_marks, gaps)


@lru_cache(maxsize=4096)
def _marks(gap: str) -> Sequence[str]:
    """List each mark once, since `so, um, yes` has one place for a comma without its filler."""
    marks = ("…" if mark.startswith("..") else mark for mark in _IN_GAP.findall(gap) if mark)
    return list(dict.fromkeys(marks))


def _job(form: str) -> str:
    """Give the Latin mark that does the same job as this one."""
    plain = form if form == "…" else unicodedata.normalize("NFKC", form)
    return _JOB.get(form) or _JOB.get(plain, plain)


def _compared(
    ref_marks: Sequence[str], hyp_marks: Sequence[str], is_inaudible: bool
) -> Iterator[Tally]:
    """Tally the marks in one place. At an inaudible passage, an added mark is no error."""
    unmatched = Counter(map(_job, ref_marks))
    for form in ref_marks:
        yield _job(form), form, 1, 0, 0
    for form in hyp_marks:
        is_right = unmatched[_job(form)] > 0
        unmatched[_job(form)] -= 1
        if is_right or not is_inaudible:
            yield _job(form), form, 0, 1, int(is_right)


def _case(ref: str, hyp: str) -> Iterator[Tally]:
    """Tally a word with capitals, which is right if it has them in the same places."""
    if ref.islower() and hyp.islower():
        return
    # Where a normalizer takes 21 for Twenty-one, one side has no case to compare.
    if any(word.lower() == word.upper() for word in (ref, hyp)):
        return
    in_ref, in_hyp = _capitals(ref), _capitals(hyp)
    if in_ref or in_hyp:
        yield CASE, CASE, int(bool(in_ref)), int(bool(in_hyp)), int(in_ref == in_hyp)


def _capitals(word: str) -> list[int]:
    letters = filter(str.isalpha, word)
    return [at for at, letter in enumerate(letters) if letter.isupper() or letter.istitle()]


FORMATTING = Measure("formatting_counts", count_formatting)
