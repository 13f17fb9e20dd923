"""Settle the ordinary stretches together, so that few are left to split one by one.

An ordinary stretch is short, all letters of one script, and holds no filler. If it is one step it
may be a near miss. If it is several, none of its words is like another and its cause is `other`.
"""

from threading import Lock
from typing import NamedTuple

import numpy as np
import polars as pl
import regex
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cpdist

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


class Screened(NamedTuple):
    causes: NDArray[np.uint8]  # of the ordinary stretches
    is_unusual: NDArray[np.bool_]
    may_be_form: NDArray[np.bool_]  # those that `lenient` might forgive, in whole or in part


def screen(stretches: Stretches, languages: pl.Series) -> Screened:
    said, written = stretches.said, stretches.written
    kinds = _kinds(said) | _kinds(written)
    is_long = stretches.steps > _LONGEST_ORDINARY
    may_be_form = is_long | (kinds & _IS_SIGN > 0) | said.is_near_digit
    is_unusual = np.bitwise_count(kinds >> 2) > 1
    letters = _letters(said), _letters(written)
    for side, own in zip((said, written), letters, strict=True):
        is_unusual[_with_fillers(side, own, stretches.row, languages)] = True

    causes = np.full(len(kinds), Cause.other, np.uint8)
    near, nested, split = _with_like_words(said, written, np.flatnonzero(~is_long), *letters)
    is_single = stretches.steps == 1
    causes[near[is_single[near]]] = Cause.near_miss
    for alike, flags in ((near, is_unusual), (nested, is_unusual), (split, may_be_form)):
        flags[alike[~is_single[alike]]] = True
    return Screened(causes, is_unusual | may_be_form, may_be_form)


def distances(said: list[str], written: list[str]) -> Numbers:
    return cpdist(said, written, scorer=Levenshtein.distance, dtype=np.int32)


def _kinds(side: StretchWords) -> Numbers:
    """For each stretch, a bit for each kind of character in it."""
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
    return _SEEN | bit | _IS_SIGN * bool(_SIGN.match(character))


def _letters(side: StretchWords) -> Numbers:
    """For each word, a bit for each character in it and for the space after it. Some share one."""
    bits = np.uint64(1) << (side.points & 63).astype(np.uint8)
    return np.bitwise_or.reduceat(bits, side.openings[:-1])


def _with_fillers(
    side: StretchWords, letters: Numbers, rows: Numbers, languages: pl.Series
) -> Numbers:
    known = {word for language in languages.unique() for word in fillers(language)}
    theirs = [sum({1 << (ord(letter) & 63) for letter in word + " "}) for word in known]
    found = pl.Series(letters).is_in(pl.Series(theirs, dtype=pl.UInt64).implode()).arg_true()
    stretches = side.holding(found.to_numpy())
    pairs = zip(side.words(found.to_numpy()), languages.gather(rows[stretches]), strict=True)
    return stretches.compress([word in fillers(language) for word, language in pairs])


def _with_like_words(
    said: StretchWords,
    written: StretchWords,
    stretches: Numbers,
    said_letters: Numbers,
    written_letters: Numbers,
) -> tuple[Numbers, Numbers, Numbers]:
    """Those in which a word is near one of the other side; those in which one starts or ends
    another; and those in which both a start and an end are found, as when a word is split.
    """
    owners = np.repeat(stretches, said.count[stretches])
    partners = written.count[owners]
    ours = np.repeat(ranges(said.first[stretches], said.count[stretches]), partners)
    theirs = ranges(written.first[owners], partners)
    one, other = said_letters[ours], written_letters[theirs]
    lost, gained = np.bitwise_count(one & ~other), np.bitwise_count(other & ~one)
    longer = np.maximum(said.lengths[ours], written.lengths[theirs])
    # Each letter that only one word has takes an edit, which rules out most pairs unread.
    fewest = np.maximum(lost, gained).astype(np.int32)
    likely = np.flatnonzero(is_near(fewest, longer) | (lost == 0) | (gained == 0))
    words = said.words(ours[likely]), written.words(theirs[likely])
    edits, owners = distances(*words), said.holding(ours[likely])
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
