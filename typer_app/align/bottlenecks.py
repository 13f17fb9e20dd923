"""Fast path: cut a long call at places that every path with the fewest errors goes through.

Only the pieces that hold markup then need a search. Errors are counted from the start and from
the end, with a bit for each hypothesis word (Myers, 1999), and only in a band that can hold the
best path. A place is a bottleneck if the two counts add up to the least in a single column.

Slow twin: `lattice_search.fewest_errors` on the whole call.
Gain: the work is the words times the errors, as for plain text, and not the words squared.
Held equal by `test_a_call_aligns_in_pieces_as_it_does_whole`.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein

from typer_app.align.lattice import Node, NodeKind
from typer_app.align.levenshtein import BAND_HINT

MIN_CELLS = 1_000_000  # a smaller table is as quick to search whole
LINK_CELLS = 20_000  # following a link takes about as long as searching this many cells
MARGIN = 8  # words between markup and the nearest place to cut
MAX_LINK_WORDS = 1_024  # after which the band is narrowed again
CELLS_KEPT = 50_000_000

Integers = NDArray[np.int32]


class _Link(NamedTuple):
    """Plain words that follow one another, or one node of another kind."""

    source: int
    target: int
    kind: NodeKind
    words: list[int]


class _Band(NamedTuple):
    """The errors on reaching a node, for the columns from `start` on.

    They are exact on a best path, and elsewhere never too low.
    """

    start: int
    errors: Integers

    @property
    def stop(self) -> int:
        return self.start + len(self.errors)

    def between(self, start: int, stop: int) -> Integers:
        """Give the errors of any columns. One further along costs at most one more."""
        if self.start <= start and stop <= self.stop:
            return self.errors[start - self.start : stop - self.start]
        columns = np.arange(start, stop, dtype=np.int32) - self.start
        nearest = np.minimum(np.maximum(columns, 0), len(self.errors) - 1)
        return np.asarray(self.errors[nearest] + abs(columns - nearest))

    def lower(self, other: "_Band") -> "_Band":
        start, stop = min(self.start, other.start), max(self.stop, other.stop)
        return _Band(start, np.minimum(self.between(start, stop), other.between(start, stop)))

    def narrowed(self, is_wanted: NDArray[np.bool_]) -> "_Band":
        # A branch that no best path takes has no wanted column, and stays as it is.
        first, stop = int(is_wanted.argmax()), len(is_wanted) - int(is_wanted[::-1].argmax())
        return _Band(self.start + first, self.errors[first:stop])


def pieces(
    reference: Sequence[Node], hypothesis: Sequence[Node]
) -> Iterator[tuple[Sequence[Node], Sequence[Node]]]:
    """Cut two lattices into pairs whose best paths, end to end, are that of the whole."""
    cuts = []
    if len(reference) * len(hypothesis) >= MIN_CELLS and is_plain(hypothesis):
        cuts = _bottlenecks(reference, hypothesis)
    ends = [(0, 0), *cuts, (len(reference) - 1, len(hypothesis) - 1)]
    for (i, j), (next_i, next_j) in pairwise(ends):
        yield _part(reference, i, next_i), _part(hypothesis, j, next_j)


def is_plain(nodes: Sequence[Node]) -> bool:
    """Tell whether a lattice has one reading, and only ordinary words."""
    return all(node.kind is NodeKind.WORD for node in nodes[1:])


def _part(nodes: Sequence[Node], after: int, last: int) -> Sequence[Node]:
    """Make a lattice of the nodes after one that every reading goes through."""
    part = nodes[after + 1 : last + 1]
    if after:
        part = [
            Node(kind, tuple(source - after for source in sources), word, offset, raw)
            for kind, sources, word, offset, raw in part
        ]
    return [nodes[0], *part]


def _bottlenecks(reference: Sequence[Node], hypothesis: Sequence[Node]) -> list[tuple[int, int]]:
    """List the reference and hypothesis nodes that every best path leaves together."""
    codes: dict[str, int] = {}
    said, heard = (
        [codes.setdefault(node.word, len(codes)) for node in side]
        for side in (reference, hypothesis[1:])
    )
    links = list(_links(reference, said))
    if len(links) * LINK_CELLS > len(reference) * len(hypothesis):
        return []
    columns, last = np.array(heard, np.int32), len(reference) - 1
    places = _places(links, gap=len(reference) * len(hypothesis) // CELLS_KEPT)
    most = Levenshtein.distance(_first_reading(reference, said), heard, score_hint=BAND_HINT)

    ahead = {}
    forward = _Sweep(links, columns, most)
    for node, band in forward:
        if node in places:
            ahead[node] = band
    least = int(forward.bands[last].between(len(heard), len(heard) + 1)[0])

    cuts = []
    turned = [_Link(target, source, kind, words[::-1]) for source, target, kind, words in links]
    backward = _Sweep(turned[::-1], columns[::-1], least)
    for node, band in backward:
        if node in places:
            before = ahead.pop(node).between(*_mirrored(band, len(hypothesis)))[::-1]
            best = backward.bands[node] = band.narrowed(band.errors + before == least)
            if len(best.errors) == 1:
                cuts.append((node, len(heard) - best.start))
    return cuts[::-1]


def _mirrored(band: _Band, columns: int) -> tuple[int, int]:
    """Give the start and the stop of a band's columns, counted from the other end."""
    return columns - band.stop, columns - band.start


def _links(nodes: Sequence[Node], codes: list[int]) -> Iterator[_Link]:
    """Join the nodes into links, in order of their targets."""
    uses = Counter(source for node in nodes for source in node.sources)
    first = 1
    for at, (kind, sources, *_) in enumerate(nodes[1:], 1):
        if kind is not NodeKind.WORD:
            yield from (_Link(source, at, kind, [codes[at]]) for source in sources)
        elif uses[at] == 1 and nodes[at + 1][:2] == (NodeKind.WORD, (at,)):
            continue
        else:
            inner = [*range(first + MARGIN, at - MARGIN, MAX_LINK_WORDS), at + 1 - MARGIN]
            stops = [first, *(inner if len(inner) > 1 else []), at + 1]
            for start, stop in pairwise(stops):
                yield _Link(nodes[start].sources[0], stop - 1, kind, codes[start:stop])
        first = at + 1


def _places(links: list[_Link], gap: int) -> set[int]:
    """Choose inner nodes that every reading goes through, at least `gap` nodes apart."""
    places, latest = set(), links[-1].target
    earliest_source = latest
    for link in reversed(links):
        if link.target <= earliest_source and latest - link.target > gap:
            places.add(latest := link.target)
        earliest_source = min(earliest_source, link.source)
    return places


def _first_reading(nodes: Sequence[Node], codes: list[int]) -> list[int]:
    """Give the words of one reading, whose errors the best path cannot exceed."""
    words, at = [], len(nodes) - 1
    while at:
        if nodes[at].word:
            words.append(codes[at])
        at = nodes[at].sources[0]
    return words[::-1]


class _Sweep:
    """The errors at the end of each link in turn, where they are no more than `most`."""

    def __init__(self, links: list[_Link], columns: Integers, most: int) -> None:
        self.links, self.columns, self.most = links, columns, most
        self.bands = {links[0].source: _Band(0, np.zeros(1, np.int32))}

    def __iter__(self) -> Iterator[tuple[int, _Band]]:
        """Give each node with its band, which the caller may replace in `bands`."""
        waiting = Counter(link.target for link in self.links)
        needed = Counter(link.source for link in self.links)
        for link in self.links:
            band = self._follow(link)
            needed[link.source] -= 1
            if not needed[link.source]:
                del self.bands[link.source]
            if link.target in self.bands:
                band = band.lower(self.bands[link.target])
            self.bands[link.target] = band = band.narrowed(band.errors <= self.most)
            waiting[link.target] -= 1
            if not waiting[link.target]:
                yield link.target, band

    def _follow(self, link: _Link) -> _Band:
        band, end = self.bands[link.source], len(self.columns) + 1
        if link.kind is NodeKind.INAUDIBLE:
            return _Band(band.start, np.minimum.accumulate(band.between(band.start, end)))
        if link.kind in {NodeKind.JOIN, NodeKind.NOTHING}:
            return band
        # Further right, the insertions alone would make too many errors.
        stop = min(band.stop + len(link.words) + max(self.most - int(band.errors[-1]), 0), end)
        above = band.between(band.start, stop)
        below = _after(above, link.words, self.columns[band.start : stop - 1])
        is_optional = link.kind is NodeKind.OPTIONAL
        return _Band(band.start, np.minimum(above, below) if is_optional else below)


def _after(errors: Integers, words: list[int], columns: Integers) -> Integers:
    """Give the row of errors that follows this one after some plain words.

    A row is held as two numbers, whose bits mark the columns where it rises and where it falls.
    """
    steps = np.diff(errors)
    rises, falls, every = _as_bits(steps > 0), _as_bits(steps < 0), (1 << len(steps)) - 1
    matches = {word: _as_bits(columns == word) for word in set(words)}
    for word in words:
        match = matches[word] | falls
        level = (((match & rises) + rises) ^ rises) | match  # no dearer than the cell diagonally
        up = (falls | (every ^ (level | rises))) << 1 | 1
        down = (rises & level) << 1
        rises, falls = (down | (every ^ (level | up))) & every, up & level & every
    steps = _from_bits(rises, len(steps)) - _from_bits(falls, len(steps))
    return np.cumsum(np.concatenate([errors[:1] + len(words), steps]), dtype=np.int32)


def _as_bits(flags: NDArray[np.bool_]) -> int:
    return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")


def _from_bits(bits: int, count: int) -> Integers:
    packed = np.frombuffer(bits.to_bytes(count // 8 + 1, "little"), np.uint8)
    return np.unpackbits(packed, count=count, bitorder="little").astype(np.int32)
