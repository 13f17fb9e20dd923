"""Fill the table error_spans: consecutive errors with one cause, their place and their counts."""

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

from typer_app.align.batch_levenshtein import distances
from typer_app.align.forgive import folded
from typer_app.align.levenshtein import BAND_HINT
from typer_app.alignment import Alignment
from typer_app.measures.base import AlignedRun, Measure
from typer_app.measures.causes.classify import split_by_cause
from typer_app.measures.causes.fast_path import settle_ordinary
from typer_app.measures.causes.kinds import Cause
from typer_app.measures.causes.passages import FEWEST_WORDS, LETTERS_ALONE, Span, with_passages
from typer_app.measures.causes.small_words import names_small_words, with_small_words
from typer_app.measures.causes.stretches import Numbers, Stretches, stretches_of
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
    """A stretch, and why the fast path could not settle it or its utterance."""

    stretch: Span
    is_unusual: bool
    may_be_form: bool
    may_be_long: bool


def find_spans(
    rows: pl.DataFrame, normalizer: Normalizer | None = None, *, counts_words: bool = True
) -> pl.DataFrame:
    """Find the spans of rows with position, language, ref_tokens, hyp_tokens, ops, char_errors.

    The normalizer adds its own number words. An imported alignment of characters counts no words,
    so its spans have only `char_errors`.
    """
    rows = rows.select("position", "language", "ref_tokens", "hyp_tokens", "ops", "char_errors")
    batches = in_parallel(lambda batch: _spans_of(batch, normalizer), rows.iter_slices(_BATCH_ROWS))
    spans = pl.concat([SPANS.to_frame(), *batches])
    return spans if counts_words else spans.with_columns(errors=pl.lit(0, pl.Int32))


def _spans_of(rows: pl.DataFrame, normalizer: Normalizer | None) -> pl.DataFrame:
    stretches = stretches_of(rows)
    ref, hyp, row = stretches.ref, stretches.hyp, stretches.row
    causes, is_unusual, may_be_form = settle_ordinary(stretches, rows["language"])
    is_silent = (rows["hyp_tokens"] == "").to_numpy()[row]
    causes[is_silent] = Cause.no_output
    edits = _edits(stretches, _in_same_row(row, is_unusual | (causes != Cause.other)))
    places = [stretches.step, stretches.steps, ref.start, ref.count, hyp.start, hyp.count]
    table = np.array([*places, causes, edits], np.int32)

    # The rest takes a look at one utterance at a time, where the arrays cannot tell.
    may_be_long = _may_hold_a_passage(stretches)
    needs_look = (_in_same_row(row, is_unusual) | may_be_long) & ~is_silent
    flags = np.array([is_unusual, may_be_form, may_be_long])[:, needs_look].T.tolist()
    wholes = zip(
        row[needs_look].tolist(), starmap(Span, table[:, needs_look].T.tolist()), flags, strict=True
    )
    utterances = rows[np.unique(row[needs_look])].iter_rows(named=True)
    owners: list[int] = []
    spans: list[Span] = []
    for (at, in_row), utterance in zip(groupby(wholes, itemgetter(0)), utterances, strict=True):
        flagged = [Flagged(span, *stretch_flags) for _, span, stretch_flags in in_row]
        row_spans = _closer_look(flagged, utterance, normalizer)
        owners += [at] * len(row_spans)
        spans += row_spans

    split = np.array([*map(attrgetter(*_FIELDS), spans)], np.int32).reshape(-1, len(_FIELDS)).T
    row_of = np.append(row[~needs_look], np.array(owners, int))
    table = np.hstack([table.compress(~needs_look, axis=1), split])
    if names_small_words(normalizer):
        table[_CAUSE] = with_small_words(stretches, row_of, dict(zip(_FIELDS, table, strict=True)))
    return _with_counts(rows, row_of, table)


def _in_same_row(row: Numbers, chosen: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Flag every stretch of an utterance that has a chosen one."""
    has_one = np.zeros(row.max(initial=0) + 1, bool)
    has_one[row[chosen]] = True
    return has_one[row]


def _edits(stretches: Stretches, is_exact: NDArray[np.bool_]) -> Numbers:
    """Count each stretch's edits in characters. Where `is_exact` is false, its length will do."""
    ref, hyp = stretches.ref, stretches.hyp
    edits: Numbers = np.maximum(ref.sizes, hyp.sizes)
    is_two_sided = (ref.count > 0) & (hyp.count > 0)
    edits -= is_two_sided
    exact = np.flatnonzero(is_exact & is_two_sided & (edits < _LONGEST_COMPARED))
    edits[exact] = distances(ref.phrases(exact), hyp.phrases(exact)).to_numpy()
    return edits


def _may_hold_a_passage(stretches: Stretches) -> NDArray[np.bool_]:
    """Flag all the stretches of an utterance that has enough added, or enough dropped."""
    ref, hyp = stretches.ref, stretches.hyp
    surplus = hyp.count - ref.count
    # A passage may come in pieces, but not all of them of one word.
    added, dropped = (np.bincount(stretches.row, np.maximum(s, 0)) for s in (surplus, -surplus))
    is_start = (abs(surplus) > 1) & (np.maximum(added, dropped) >= FEWEST_WORDS)[stretches.row]
    # Some letters count as two.
    is_start |= abs(hyp.sizes - ref.sizes) * 2 >= LETTERS_ALONE
    return _in_same_row(stretches.row, is_start)


def _closer_look(
    stretches: list[Flagged], utterance: dict[str, Any], normalizer: Normalizer | None
) -> list[Span]:
    """Split one utterance's stretches by cause, and join those of a passage."""
    alignment, language = Alignment.of_row(utterance), utterance["language"]
    forgiven = []
    if steps := [flagged.stretch.step for flagged in stretches if flagged.may_be_form]:
        leniency = leniency_for(language, normalizer and normalizer.rules(language))
        forgiven = list(_forgiven(leniency, alignment, steps))
    spans: list[Span] = []
    for stretch, is_unusual, *_ in stretches:
        touching = _touching(forgiven, stretch) if forgiven else []
        if touching or is_unusual:
            spans += _split(stretch, alignment, touching, language)
        else:
            spans.append(stretch)
    return with_passages(spans, alignment.ref, alignment.hyp) if stretches[0].may_be_long else spans


def _forgiven(leniency: Leniency, alignment: Alignment, steps: list[int]) -> Iterator[Forgiven]:
    """Find what `lenient` would forgive around these steps."""
    for window in windows(alignment):
        if bisect_left(steps, window.steps.start) < bisect_left(steps, window.steps.stop):
            ref, hyp = tuple(alignment.ref[window.ref]), tuple(alignment.hyp[window.hyp])
            for part in _in_stretch(leniency, ref, hyp):
                yield part.shifted(window.ref.start, window.hyp.start)


def _touching(forgiven: list[Forgiven], stretch: Span) -> list[Forgiven]:
    """Choose the forgiven parts that may lie in a stretch, and count them from its start."""
    first = bisect_left(forgiven, stretch.ref_start, key=attrgetter("ref_end"))
    stop = bisect_right(
        forgiven, stretch.ref_start + stretch.ref_count, key=attrgetter("ref_start")
    )
    return [part.shifted(-stretch.ref_start, -stretch.hyp_start) for part in forgiven[first:stop]]


def _split(
    stretch: Span, alignment: Alignment, forgiven: list[Forgiven], language: str
) -> Iterator[Span]:
    """Cut a stretch into spans that each have one cause."""
    step, ref_start, hyp_start = stretch.step, stretch.ref_start, stretch.hyp_start
    # Another tool may count more errors in a stretch than the fewest possible.
    spare = stretch.steps - max(stretch.ref_count, stretch.hyp_count)
    whole_ref = tuple(alignment.ref[ref_start : ref_start + stretch.ref_count])
    whole_hyp = tuple(alignment.hyp[hyp_start : hyp_start + stretch.hyp_count])
    for cause, steps, ref, hyp in split_by_cause(whole_ref, whole_hyp, forgiven, language):
        edits = Levenshtein.distance(" ".join(ref), " ".join(hyp), score_hint=BAND_HINT)
        if not (ref and hyp):
            edits += 1  # the space beside a word that was added or dropped
        steps, spare = steps + spare, 0
        yield Span(step, steps, ref_start, len(ref), hyp_start, len(hyp), cause, edits)
        step, ref_start, hyp_start = step + steps, ref_start + len(ref), hyp_start + len(hyp)


def _with_counts(rows: pl.DataFrame, row_of: Numbers, table: Numbers) -> pl.DataFrame:
    """Make the rows of SPANS, in order. `table` has a row for each field of `Span`."""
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
    """Share each utterance's total in whole numbers, in proportion to its spans' weights.

    Characters are aligned over the whole utterance, which can take fewer edits than span by span.
    """
    sums = np.bincount(row_of, weights, len(totals)).astype(np.int64)
    reached = np.cumsum(weights, dtype=np.int64) - (np.cumsum(sums) - sums)[row_of]
    total, whole = totals[row_of], sums[row_of]
    upto, before = ((total * part + whole // 2) // whole for part in (reached, reached - weights))
    shares: Numbers = upto - before
    return shares


def _of_run(run: AlignedRun) -> pl.DataFrame:
    if run.imported:
        return find_spans(run.rows, counts_words=run.imported != "character")
    # Letters that are forgiven, such as Arabic vowels, must not hide a near miss.
    sides = run.rows.select("ref_tokens", "hyp_tokens")
    tokens = [folded(side, run.rows["language"], run.normalizer) for side in sides]
    return find_spans(run.rows.with_columns(tokens), run.normalizer)


CAUSES = Measure("error_spans", _of_run)
