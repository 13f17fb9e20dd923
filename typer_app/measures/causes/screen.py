"""Settle the ordinary stretches together, so that few are left to split one by one.

An ordinary stretch is short, all letters of one script, and holds no filler. If it is one step it
may be a near miss. If it is several, none of its words is like another and its cause is `other`.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cpdist

from typer_app.measures.causes.fillers import fillers
from typer_app.measures.causes.names import Cause
from typer_app.measures.causes.pairing import is_near
from typer_app.measures.causes.parts import kind_of_character
from typer_app.measures.causes.stretches import Numbers, Side, Stretches, ranges

_LONGEST_ORDINARY = 6  # steps


class Screened(NamedTuple):
    causes: NDArray[np.uint8]  # of the ordinary stretches
    edits: Numbers  # in characters, for the ordinary stretches
    unusual: NDArray[np.bool_]


def screen(stretches: Stretches, languages: pl.Series) -> Screened:
    said, written = stretches.said, stretches.written
    unusual = stretches.steps > _LONGEST_ORDINARY
    kinds = _kinds(said) | _kinds(written)
    unusual |= (kinds & (kinds - 1) != 0) | (kinds == 1)
    for side in (said, written):
        unusual[_with_fillers(side, stretches.row, languages)] = True

    causes = np.full(len(unusual), Cause.other, np.uint8)
    edits = np.maximum(said.sizes(), written.sizes())
    two_sided = ~unusual & (said.count > 0) & (written.count > 0)
    single = np.flatnonzero(two_sided & (stretches.steps == 1))
    longer = edits[single] - 1
    edits[single] = _distances(said.words[said.first[single]], written.words[written.first[single]])
    causes[single[is_near(edits[single], longer) & (edits[single] > 0)]] = Cause.near_miss

    several = np.flatnonzero(two_sided & (stretches.steps > 1))
    longer = edits[several] - 1
    edits[several] = _distances(said.phrases(several), written.phrases(several))
    unusual[several[edits[several] * 2 <= longer]] = True
    unusual[_with_like_words(said, written, several)] = True
    return Screened(causes, edits, unusual)


def _kinds(side: Side) -> NDArray[np.uint64]:
    """A bit for each kind of character in a stretch. The lowest is for those that need a look."""
    present = np.flatnonzero(np.bincount(side.points, minlength=1))
    bits = np.zeros(present.max(initial=0) + 1, np.uint64)
    bits[present] = [kind_of_character(chr(point)) for point in present]
    kinds = np.zeros(len(side.count), np.uint64)
    filled = np.flatnonzero(side.count)
    starts = side.openings[side.first[filled]]
    kinds[filled] = np.bitwise_or.reduceat(bits.take(side.points), starts)
    return kinds


def _with_fillers(side: Side, rows: Numbers, languages: pl.Series) -> Numbers:
    known = frozenset[str]().union(*map(fillers, languages.unique()))
    short = np.flatnonzero(side.lengths <= max(map(len, known)))
    found = short[np.fromiter(map(known.__contains__, side.words[short]), bool, len(short))]
    stretches = side.holding(found)
    pairs = zip(side.words[found], languages.gather(rows[stretches]), strict=True)
    return stretches[np.array([word in fillers(language) for word, language in pairs], bool)]


def _with_like_words(said: Side, written: Side, stretches: Numbers) -> Numbers:
    """Those in which a word is near one of the other side, or is how that one starts or ends."""
    ours = ranges(said.first[stretches], said.count[stretches])
    owners = np.repeat(stretches, said.count[stretches])
    partners = written.count[owners]
    theirs = ranges(written.first[owners], partners)
    ours, owners = np.repeat(ours, partners), np.repeat(owners, partners)
    one, other = said.words[ours], written.words[theirs]
    edits = _distances(one, other)
    alike = is_near(edits, np.maximum(said.lengths[ours], written.lengths[theirs]))
    for at in np.flatnonzero(edits == abs(said.lengths[ours] - written.lengths[theirs])):
        short, long = sorted((one[at], other[at]), key=len)
        alike[at] |= long.startswith(short) or long.endswith(short)
    return owners[alike]


def _distances(said: Sequence[str] | NDArray[np.object_], written: object) -> Numbers:
    return cpdist(said, written, scorer=Levenshtein.distance, dtype=np.int32)
