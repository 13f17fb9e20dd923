"""The table error_spans: each run of errors that has one cause, with its place and its counts."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import fields
from functools import lru_cache
from itertools import groupby, starmap
from operator import attrgetter, itemgetter
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein

from typer_app.align.levenshtein import BAND_HINT
from typer_app.measures.base import AlignedRun, Measure
from typer_app.measures.causes.classify import parts_of
from typer_app.measures.causes.fast_path import distances, screen
from typer_app.measures.causes.kinds import Cause
from typer_app.measures.causes.passages import FEWEST_WORDS, LETTERS_ALONE, Span, with_passages
from typer_app.measures.causes.stretches import Numbers, Stretches, stretches_of
from typer_app.measures.causes.word_pairs import Words
from typer_app.parallel import in_parallel
from typer_app.text.leniency import Forgiven, Leniency, leniency_for, windows
from typer_app.text.normalizer import Normalizer

_BATCH_ROWS = 10_000  # small enough for the processor's cache
_LONGEST_COMPARED = 1000  # characters; longer stretches get a closer look anyway
_FIELDS = [field.name for field in fields(Span)]
_PLACE = _FIELDS[:-2]
_STEPS, _CAUSE, _EDITS = (_FIELDS.index(name) for name in ("steps", "cause", "edits"))
# Runs on one test set make many of the same errors.
_in_stretch = lru_cache(maxsize=1 << 15)(Leniency.in_stretch)
SPANS = pl.Schema(
    dict.fromkeys(["position", *_PLACE], pl.Int32)
    | {"cause": pl.UInt8, "errors": pl.Int32, "char_errors": pl.Int32}
)


class Flagged(NamedTuple):
    stretch: Span
    is_unusual: bool
    may_be_form: bool
    may_be_long: bool


def find_spans(
    rows: pl.DataFrame, normalizer: Normalizer | None = None, *, counts_words: bool = True
) -> pl.DataFrame:
    """Take position, language, ref_tokens, hyp_tokens, ops and char_errors, a row an utterance.

    The normalizer adds its own number words. An imported alignment of characters counts no words,
    so its spans have only `char_errors`.
    """
    rows = rows.select("position", "language", "ref_tokens", "hyp_tokens", "ops", "char_errors")
    batches = in_parallel(lambda batch: _spans_of(batch, normalizer), rows.iter_slices(_BATCH_ROWS))
    spans = pl.concat([SPANS.to_frame(), *batches])
    return spans if counts_words else spans.with_columns(errors=pl.lit(0, pl.Int32))


def _spans_of(rows: pl.DataFrame, normalizer: Normalizer | None) -> pl.DataFrame:
    stretches = stretches_of(rows)
    said, written, row = stretches.said, stretches.written, stretches.row
    causes, is_unusual, may_be_form = screen(stretches, rows["language"])
    is_silent = (rows["hyp_tokens"] == "").to_numpy()[row]
    causes[is_silent] = Cause.no_output
    edits = _edits(stretches, _in_same_row(row, is_unusual | (causes != Cause.other)))
    places = [stretches.step, stretches.steps, said.start, said.count, written.start, written.count]
    table = np.array([*places, causes, edits], np.int32)

    may_be_long = _may_hold_a_passage(stretches)
    apart = (_in_same_row(row, is_unusual) | may_be_long) & ~is_silent
    looks = np.array([is_unusual, may_be_form, may_be_long])[:, apart].T.tolist()
    wholes = zip(row[apart].tolist(), starmap(Span, table[:, apart].T.tolist()), looks, strict=True)
    texts = rows[np.unique(row[apart])].iter_rows(named=True)
    owners: list[int] = []
    spans: list[Span] = []
    for (at, own), text in zip(groupby(wholes, itemgetter(0)), texts, strict=True):
        found = _closer_look([Flagged(span, *look) for _, span, look in own], text, normalizer)
        owners += [at] * len(found)
        spans += found

    split = np.array([*map(attrgetter(*_FIELDS), spans)], np.int32).reshape(-1, len(_FIELDS)).T
    row_of = np.append(row[~apart], np.array(owners, int))
    return _with_counts(rows, row_of, np.hstack([table.compress(~apart, axis=1), split]))


def _in_same_row(row: Numbers, chosen: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """True for every stretch of an utterance that has a chosen one."""
    has_one = np.zeros(row.max(initial=0) + 1, bool)
    has_one[row[chosen]] = True
    return has_one[row]


def _edits(stretches: Stretches, is_exact: NDArray[np.bool_]) -> Numbers:
    """In characters. Where all of an utterance's spans have one cause, their lengths will do."""
    said, written = stretches.said, stretches.written
    edits: Numbers = np.maximum(said.sizes, written.sizes)
    is_two_sided = (said.count > 0) & (written.count > 0)
    edits -= is_two_sided
    exact = np.flatnonzero(is_exact & is_two_sided & (edits < _LONGEST_COMPARED))
    edits[exact] = distances(said.phrases(exact), written.phrases(exact))
    return edits


def _may_hold_a_passage(stretches: Stretches) -> NDArray[np.bool_]:
    """True for all the stretches of an utterance that has enough added, or enough dropped."""
    said, written = stretches.said, stretches.written
    surplus = written.count - said.count
    # A passage may come in pieces, but not all of them of one word.
    added, dropped = (np.bincount(stretches.row, np.maximum(s, 0)) for s in (surplus, -surplus))
    is_start = (abs(surplus) > 1) & (np.maximum(added, dropped) >= FEWEST_WORDS)[stretches.row]
    # Some letters count as two.
    is_start |= abs(written.sizes - said.sizes) * 2 >= LETTERS_ALONE
    return _in_same_row(stretches.row, is_start)


def _closer_look(
    stretches: list[Flagged], text: dict[str, Any], normalizer: Normalizer | None
) -> list[Span]:
    """One utterance's spans."""
    said, written = tuple(text["ref_tokens"].split(" ")), tuple(text["hyp_tokens"].split(" "))
    language = text["language"]
    forgiven = []
    if steps := [each.stretch.step for each in stretches if each.may_be_form]:
        leniency = leniency_for(language, normalizer and normalizer.rules(language))
        forgiven = list(_forgiven(leniency, said, written, text["ops"], steps))
    spans: list[Span] = []
    for whole, is_unusual, *_ in stretches:
        own = _touching(forgiven, whole) if forgiven else []
        spans += _split(whole, said, written, own, language) if own or is_unusual else [whole]
    return with_passages(spans, said, written) if stretches[0].may_be_long else spans


def _forgiven(
    leniency: Leniency, said: Words, written: Words, ops: str, steps: list[int]
) -> Iterator[Forgiven]:
    """What `lenient` would forgive around these steps."""
    for window in windows(ops):
        if bisect_left(steps, window.steps.start) < bisect_left(steps, window.steps.stop):
            i, j = window.said.start, window.written.start
            for a, b, c, d, kind in _in_stretch(
                leniency, said[window.said], written[window.written]
            ):
                yield Forgiven(i + a, i + b, j + c, j + d, kind)


def _touching(forgiven: list[Forgiven], whole: Span) -> list[Forgiven]:
    """Those that may lie in the stretch, counted from its start."""
    i, j = whole.ref_start, whole.hyp_start
    first = bisect_left(forgiven, i, key=attrgetter("said_end"))
    last = bisect_right(forgiven, i + whole.ref_count, key=attrgetter("said_start"))
    return [Forgiven(a - i, b - i, c - j, d - j, kind) for a, b, c, d, kind in forgiven[first:last]]


def _split(
    whole: Span, said: Words, written: Words, forgiven: list[Forgiven], language: str
) -> Iterator[Span]:
    step, i, j = whole.step, whole.ref_start, whole.hyp_start
    # Another tool may count more errors in a stretch than the fewest possible.
    spare = whole.steps - max(whole.ref_count, whole.hyp_count)
    sides = said[i : i + whole.ref_count], written[j : j + whole.hyp_count]
    for cause, steps, ours, theirs in parts_of(*sides, forgiven, language):
        edits = Levenshtein.distance(" ".join(ours), " ".join(theirs), score_hint=BAND_HINT)
        edits += not (ours and theirs)  # the space beside a word that was added or dropped
        steps, spare = steps + spare, 0
        yield Span(step, steps, i, len(ours), j, len(theirs), cause, edits)
        step, i, j = step + steps, i + len(ours), j + len(theirs)


def _with_counts(rows: pl.DataFrame, row_of: Numbers, table: Numbers) -> pl.DataFrame:
    order = np.argsort(row_of << 32 | table[0], kind="stable")
    row_of, table = row_of[order], table.take(order, axis=1)
    char_errors = _shared_out(rows["char_errors"].to_numpy(), row_of, np.maximum(table[_EDITS], 1))
    columns = [
        rows["position"].to_numpy()[row_of],
        *table[: _CAUSE + 1],
        table[_STEPS],
        char_errors,
    ]
    return pl.DataFrame(dict(zip(SPANS, columns, strict=True))).cast(SPANS)


def _shared_out(totals: Numbers, row_of: Numbers, weights: Numbers) -> Numbers:
    """Each utterance's total in whole numbers, in proportion to its spans' weights.

    Characters are aligned over the whole utterance, which can take fewer edits than span by span.
    """
    sums = np.bincount(row_of, weights, len(totals)).astype(np.int64)
    reached = np.cumsum(weights, dtype=np.int64) - (np.cumsum(sums) - sums)[row_of]
    total, whole = totals[row_of], sums[row_of]
    upto, before = ((total * part + whole // 2) // whole for part in (reached, reached - weights))
    shares: Numbers = upto - before
    return shares


def _of_run(run: AlignedRun) -> pl.DataFrame:
    normalizer = None if run.imported else run.normalizer
    return find_spans(run.rows, normalizer, counts_words=run.imported != "character")


CAUSES = Measure("error_spans", _of_run)
