"""The table error_spans: each run of errors that has one cause, with its place and its counts."""

from collections.abc import Iterator
from dataclasses import fields
from itertools import groupby
from operator import attrgetter

import numpy as np
import polars as pl
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein

from typer_app.align.plain import BAND_HINT
from typer_app.measures.causes.names import Cause
from typer_app.measures.causes.parts import parts_of
from typer_app.measures.causes.passages import FEWEST_WORDS, LETTERS_ALONE, Span, with_passages
from typer_app.measures.causes.screen import screen
from typer_app.measures.causes.stretches import Numbers, Stretches, stretches_of

_BATCH_ROWS = 10_000  # small enough for the processor's cache
_FIELDS = [field.name for field in fields(Span)]
_PLACE = _FIELDS[:-2]
_STEPS, _CAUSE, _EDITS = (_FIELDS.index(name) for name in ("steps", "cause", "edits"))
SPANS = pl.Schema(
    dict.fromkeys(["position", *_PLACE], pl.Int32)
    | {"cause": pl.UInt8, "errors": pl.Int32, "char_errors": pl.Int32}
)


def find_spans(rows: pl.DataFrame, *, counts_words: bool = True) -> pl.DataFrame:
    """Take position, language, ref_tokens, hyp_tokens, ops and char_errors, a row an utterance.

    An imported alignment of characters counts no words, so its spans have only `char_errors`.
    """
    rows = rows.select("position", "language", "ref_tokens", "hyp_tokens", "ops", "char_errors")
    spans = pl.concat([SPANS.to_frame(), *map(_spans_of, rows.iter_slices(_BATCH_ROWS))])
    return spans if counts_words else spans.with_columns(errors=pl.lit(0, pl.Int32))


def _spans_of(rows: pl.DataFrame) -> pl.DataFrame:
    stretches = stretches_of(rows)
    said, written = stretches.said, stretches.written
    causes, edits, unusual = screen(stretches, rows["language"])
    is_silent = (rows["hyp_tokens"] == "").to_numpy()[stretches.row]
    causes[is_silent] = Cause.no_output
    places = [stretches.step, stretches.steps, said.start, said.count, written.start, written.count]
    table = np.array([*places, causes, edits], np.int32)

    may_be_long = _may_hold_a_passage(stretches) & ~is_silent
    apart = (unusual | may_be_long) & ~is_silent
    owners, spans = [], []
    languages = rows["language"].to_list()
    for row, group in groupby(np.flatnonzero(apart).tolist(), lambda at: int(stretches.row[at])):
        found: list[Span] = []
        for at in group:
            whole = Span(*table[:, at].tolist())
            found += _split(whole, stretches, at, languages[row]) if unusual[at] else [whole]
        if may_be_long[at]:
            sides = (rows[side][row].split(" ") for side in ("ref_tokens", "hyp_tokens"))
            found = with_passages(found, *sides)
        owners += [row] * len(found)
        spans += map(attrgetter(*_FIELDS), found)

    split = np.array(spans, np.int32).reshape(-1, len(_FIELDS)).T
    row_of = np.append(stretches.row[~apart], np.array(owners, int))
    return _with_counts(rows, row_of, np.hstack([table.compress(~apart, axis=1), split]))


def _may_hold_a_passage(stretches: Stretches) -> NDArray[np.bool_]:
    """True for all the stretches of an utterance that has enough added, or enough dropped."""
    said, written = stretches.said, stretches.written
    surplus = written.count - said.count
    added, dropped = (np.bincount(stretches.row, np.maximum(s, 0)) for s in (surplus, -surplus))
    enough = np.maximum(added, dropped) >= FEWEST_WORDS
    # Some letters count as two.
    enough[stretches.row[abs(written.sizes() - said.sizes()) * 2 >= LETTERS_ALONE]] = True
    return enough[stretches.row]


def _split(whole: Span, stretches: Stretches, at: int, language: str) -> Iterator[Span]:
    step, ref_start, hyp_start = whole.step, whole.ref_start, whole.hyp_start
    # Another tool may count more errors in a stretch than the fewest possible.
    spare = whole.steps - max(whole.ref_count, whole.hyp_count)
    for cause, steps, said, written in parts_of(
        stretches.said.of(at), stretches.written.of(at), language
    ):
        edits = Levenshtein.distance(" ".join(said), " ".join(written), score_hint=BAND_HINT)
        edits += not (said and written)  # the space beside a word that was added or dropped
        steps, spare = steps + spare, 0
        yield Span(step, steps, ref_start, len(said), hyp_start, len(written), cause, edits)
        step, ref_start, hyp_start = step + steps, ref_start + len(said), hyp_start + len(written)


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
    return upto - before
