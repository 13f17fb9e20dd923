"""Fast path: settle the ordinary stretches together, so that few are left to split one by one.

An ordinary stretch is short, all letters of one script, and holds no filler. If it is one step it
may be a near miss. If it is several, none of its words is like another and its cause is `other`.

Slow twin: `classify.split_by_cause`, which takes all the other stretches.
Gain: about 25 times, on 20,000 utterances.
Held equal by `test_the_fast_path_changes_no_cause`.
"""

from threading import Lock
from typing import NamedTuple

import numpy as np
import polars as pl
import regex
from numpy.typing import NDArray

from typer_app.align.batch_levenshtein import distances
from typer_app.measures.causes.classify import writing_system
from typer_app.measures.causes.fillers import fillers
from typer_app.measures.causes.kinds import Cause
from typer_app.measures.causes.stretches import Numbers, Stretches, StretchWords, ranges
from typer_app.measures.causes.word_pairs import is_near

_LONGEST_ORDINARY = 6  # steps
_SHORTEST_PIECE = 3  # letters; shorter words start or end others by chance
# What may belong to a number, a spelling variant or a compound. The scripts have the higher bits.
_SIGN = regex.compile(r"[\p{N}\p{S}\p{Han}%ё\u0308\u200c-]")
_SEEN, _IS_SIGN = 1, 2
_SCRIPT_BITS: dict[str, int] = {}
# Filled as characters turn up.
_KINDS = np.zeros(0x110000, np.uint64)
_FILLING = Lock()


class FirstLook(NamedTuple):
    """Arrays with one item for each stretch."""

    causes: NDArray[np.uint8]  # of the ordinary stretches
    is_unusual: NDArray[np.bool_]
    may_be_form: NDArray[np.bool_]  # those that `lenient` might forgive, in whole or in part


def settle_ordinary(stretches: Stretches, languages: pl.Series) -> FirstLook:
    """Give the ordinary stretches their causes, and flag the rest for a closer look."""
    ref, hyp = stretches.ref, stretches.hyp
    kinds = _kinds(ref) | _kinds(hyp)
    is_long = stretches.steps > _LONGEST_ORDINARY
    may_be_form = is_long | (kinds & _IS_SIGN > 0) | ref.is_near_digit
    is_unusual = np.bitwise_count(kinds >> 2) > 1
    ref_letters, hyp_letters = _letters(ref), _letters(hyp)
    for side, letters in ((ref, ref_letters), (hyp, hyp_letters)):
        is_unusual[_with_fillers(side, letters, stretches.row, languages)] = True

    causes = np.full(len(kinds), Cause.other, np.uint8)
    short = np.flatnonzero(~is_long)
    near, nested, split = _with_like_words(ref, hyp, short, ref_letters, hyp_letters)
    is_single = stretches.steps == 1
    causes[near[is_single[near]]] = Cause.near_miss
    for alike, flags in ((near, is_unusual), (nested, is_unusual), (split, may_be_form)):
        flags[alike[~is_single[alike]]] = True
    return FirstLook(causes, is_unusual | may_be_form, may_be_form)


def _kinds(side: StretchWords) -> Numbers:
    """Give each stretch a bit for each kind of character in it."""
    bits = _KINDS.take(side.points)
    if not bits.all():
        with _FILLING:
            new = np.unique(side.points[bits == 0])
            _KINDS[new] = np.array([_kind(chr(point)) for point in new], np.uint64)
        bits = _KINDS.take(side.points)
    kinds = np.zeros(len(side.count), np.uint64)
    filled = np.flatnonzero(side.count)
    kinds[filled] = np.bitwise_or.reduceat(bits, side.openings[side.first[filled]])
    return kinds


def _kind(character: str) -> int:
    script = writing_system(character)
    bit = _SCRIPT_BITS.setdefault(script, 4 << len(_SCRIPT_BITS)) if script else 0
    return _SEEN | bit | (_IS_SIGN if _SIGN.match(character) else 0)


def _letters(side: StretchWords) -> Numbers:
    """Give each word a bit for each character in it and for the space after it. Some share one."""
    bits = np.uint64(1) << (side.points & 63).astype(np.uint8)
    return np.bitwise_or.reduceat(bits, side.openings[:-1])


def _with_fillers(
    side: StretchWords, letters: Numbers, rows: Numbers, languages: pl.Series
) -> Numbers:
    """Find the stretches with a filler. Only words that have a filler's letters are read."""
    known = {word for language in languages.unique() for word in fillers(language)}
    of_fillers = [sum({1 << (ord(letter) & 63) for letter in word + " "}) for word in known]
    suspects = pl.Series(letters).is_in(pl.Series(of_fillers, dtype=pl.UInt64).implode()).arg_true()
    stretches = side.holding(suspects.to_numpy())
    pairs = zip(side.words(suspects.to_numpy()), languages.gather(rows[stretches]), strict=True)
    return stretches.compress([word in fillers(language) for word, language in pairs])


def _with_like_words(
    ref: StretchWords,
    hyp: StretchWords,
    stretches: Numbers,
    ref_letters: Numbers,
    hyp_letters: Numbers,
) -> tuple[Numbers, Numbers, Numbers]:
    """Find three sets of stretches in which a word is like one of the other side.

    In the first, the two are near. In the second, one starts or ends the other. In the third, both
    a start and an end are found, as when a word is split.
    """
    owners = np.repeat(stretches, ref.count[stretches])
    partners = hyp.count[owners]
    ref_words = np.repeat(ranges(ref.first[stretches], ref.count[stretches]), partners)
    hyp_words = ranges(hyp.first[owners], partners)
    in_ref, in_hyp = ref_letters[ref_words], hyp_letters[hyp_words]
    lost, gained = np.bitwise_count(in_ref & ~in_hyp), np.bitwise_count(in_hyp & ~in_ref)
    longer = np.maximum(ref.lengths[ref_words], hyp.lengths[hyp_words])
    # Each letter that only one word has takes an edit, which rules out most pairs unread.
    fewest = np.maximum(lost, gained).astype(np.int32)
    likely = np.flatnonzero(is_near(fewest, longer) | (lost == 0) | (gained == 0))
    words = ref.words(ref_words[likely]), hyp.words(hyp_words[likely])
    edits, owners = distances(*words).to_numpy(), ref.holding(ref_words[likely])
    pairs = [sorted(pair, key=len) for pair in zip(*words, strict=True)]
    starts = np.array([long.startswith(short) for short, long in pairs], bool)
    ends = np.array([long.endswith(short) for short, long in pairs], bool)
    # A tie in the alignment can leave the same word on both sides of a stretch.
    differs = edits > 0
    is_telling = differs & (longer[likely] - edits >= _SHORTEST_PIECE)
    return (
        owners[differs & is_near(edits, longer[likely])],
        owners[(starts | ends) & is_telling],
        np.intersect1d(owners[differs & starts], owners[differs & ends]),
    )
