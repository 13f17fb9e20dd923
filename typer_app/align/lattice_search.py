"""Find the cheapest path through two lattices, a row of costs at a time."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import isqrt
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from typer_app.align.lattice import Node, NodeKind
from typer_app.errors import ScorecardError

MAX_CELLS = 20_000_000_000
MAX_SCANS = 20_000_000  # reference nodes times unbranched chains of the hypothesis
MAX_ROUNDED_CELLS = 1_000_000
CELLS_HELD = 4_000_000
UNREACHED = 2**60

CostRow = NDArray[Any]


class Move(NamedTuple):
    """One step of a path, with the node that it takes from each lattice."""

    op: str  # a letter of an alignment's `ops`, or * for an inaudible passage
    ref: Node | None
    hyp: Node | None


@dataclass(frozen=True)
class Costs:
    """What each kind of move adds to a path's cost."""

    match: float
    substitution: float
    deletion: float
    insertion: float
    optional: float
    nothing: float
    dtype: type[np.number[Any]] = np.int64

    def unpaired(self, node: Node, word: float) -> float:
        """Give the cost of a node with nothing opposite, from that of an ordinary word."""
        if node.kind is NodeKind.WORD:
            return word
        if node.kind is NodeKind.OPTIONAL:
            return self.optional
        return self.nothing if node.kind is NodeKind.NOTHING else 0


def fewest_errors(reference: Sequence[Node], hypothesis: Sequence[Node]) -> list[Move]:
    """Find the path with the fewest errors, and among those the one with the fewest words."""
    error = len(reference) + len(hypothesis)  # more than all the words, which cost 1 each
    costs = Costs(
        match=1, substitution=error + 1, deletion=error + 1, insertion=error, optional=1, nothing=0
    )
    return _Search(reference, hypothesis, costs).path()


def as_sclite(reference: Sequence[Node], hypothesis: Sequence[Node]) -> list[Move]:
    """Find the path that sclite finds.

    Sclite adds 0.001 for an @ in single precision, so its rounding settles some ties.
    """
    rounds = any(node.kind is NodeKind.NOTHING for node in (*reference, *hypothesis))
    if rounds and len(reference) * len(hypothesis) <= MAX_ROUNDED_CELLS:
        costs = Costs(
            match=0,
            substitution=4,
            deletion=3,
            insertion=3,
            optional=2,
            nothing=0.001,
            dtype=np.float32,
        )
    else:
        costs = Costs(
            match=0, substitution=4000, deletion=3000, insertion=3000, optional=2000, nothing=1
        )
    return _Search(reference, hypothesis, costs).path()


class _Search:
    """Row i, column j is the least cost of reaching reference node i and hypothesis node j.

    A long call has too many rows to hold. A first pass keeps only those that later blocks of rows
    start from, and the way back computes the part of each block that the path can cross.
    """

    def __init__(self, reference: Sequence[Node], hypothesis: Sequence[Node], costs: Costs) -> None:
        self.reference, self.hypothesis, self.costs = reference, hypothesis, costs
        self.all_columns = _Columns(hypothesis, 0, costs)
        scans = len(reference) * len(self.all_columns.chains)
        if len(reference) * len(hypothesis) > MAX_CELLS or scans > MAX_SCANS:
            raise ScorecardError(
                "there are too many words and alternatives to align in one piece",
                "Split the recording into segments.",
            )

    def path(self) -> list[Move]:
        """Walk back from the last cell, a block of rows at a time."""
        i, j = len(self.reference) - 1, len(self.hypothesis) - 1
        columns, cost = self.all_columns, None
        moves = []
        for first, rows in reversed(list(self._blocks())):
            if first > max(i, 1):  # the path took a branch that goes round this block
                continue
            if cost is not None:
                # Costs never fall along a path, so it cannot come from a cell that costs more.
                too_dear = np.all([row[: j + 1] > cost for row in rows.values()], axis=0)
                cut = max(int(too_dear.argmin()) - 1, 0)
                columns = _Columns(self.hypothesis[cut : j + 1], cut, self.costs)
                rows = {at: row[cut : j + 1] for at, row in rows.items()}
            for at in range(first, i + 1):
                rows[at] = columns.row(self.reference[at], rows)
            j -= columns.cut
            while i >= first or (first == 1 and j):
                move, i, j = self._move_back(i, j, rows, columns)
                if move:
                    moves.append(move)
            cost = rows[i][j]
            j += columns.cut
        return moves[::-1]

    def _blocks(self) -> Iterator[tuple[int, dict[int, CostRow]]]:
        """Give the first node of each block, and the earlier rows that are still needed there."""
        size = max(isqrt(len(self.reference)), CELLS_HELD // len(self.hypothesis))
        last_use = {source: at for at, node in enumerate(self.reference) for source in node.sources}
        rows = {0: self.all_columns.first_row()}
        yield 1, dict(rows)
        for first, following in pairwise(range(1, len(self.reference), size)):
            for at in range(first, following):
                rows[at] = self.all_columns.row(self.reference[at], rows)
                rows = {kept: row for kept, row in rows.items() if last_use[kept] > at}
            yield following, dict(rows)

    def _move_back(
        self, i: int, j: int, rows: dict[int, CostRow], columns: "_Columns"
    ) -> tuple[Move | None, int, int]:
        """Step back. Of equal moves take the first branch, a pair, an insertion, a deletion."""
        ref, hyp, cost = self.reference[i], columns.nodes[j], rows[i][j]
        if ref.kind is NodeKind.JOIN:
            return None, next(up for up in ref.sources if rows[up][j] == cost), j
        if hyp.kind is NodeKind.JOIN:
            return None, i, next(left for left in columns.sources(j) if rows[i][left] == cost)
        up, left = (ref.sources[0] if i else 0), (columns.sources(j)[0] if j else 0)
        if ref.kind is NodeKind.INAUDIBLE:
            if rows[up][j] == cost:
                return Move("*", ref, None), up, j
            return (Move("F", None, hyp) if hyp.word else None), i, left
        if ref.word and hyp.word:
            same = ref.word == hyp.word
            if rows[up][left] + (self.costs.match if same else self.costs.substitution) == cost:
                return Move("C" if same else "S", ref, hyp), up, left
        if j and rows[i][left] + columns.insertion[j] == cost:
            # It is correct in sclite, though only the hypothesis has it.
            if hyp.kind is NodeKind.OPTIONAL:
                return Move("C", hyp._replace(offset=ref.offset), hyp), i, left
            return (Move("I", None, hyp) if hyp.word else None), i, left
        op = "O" if ref.kind is NodeKind.OPTIONAL else "D"
        return (Move(op, ref, None) if ref.word else None), up, j


class _Columns:
    """The hypothesis from node `cut` on. Its first column also stands for all before the cut."""

    def __init__(self, nodes: Sequence[Node], cut: int, costs: Costs) -> None:
        self.nodes, self.cut, self.costs = nodes, cut, costs
        self.insertion = np.array([costs.unpaired(n, costs.insertion) for n in nodes], costs.dtype)
        self.inserted_so_far = np.cumsum(self.insertion)
        self.left = (np.array([node.sources[0] for node in nodes[1:]], np.intp) - cut).clip(0)
        places = defaultdict(list)
        for at, node in enumerate(nodes[1:]):
            places[node.word].append(at)
        self.places = {word: np.array(columns) for word, columns in places.items()}
        # Rounded sums depend on their order, so they are taken one column at a time.
        rounds = costs.dtype is np.float32
        starts = [j for j in range(1, len(nodes)) if rounds or nodes[j].sources != (cut + j - 1,)]
        self.chains = [
            (start, stop, self.sources(start) if start else [])
            for start, stop in pairwise([0, *starts, len(nodes)])
        ]

    def sources(self, j: int) -> list[int]:
        return [max(source - self.cut, 0) for source in self.nodes[j].sources]

    def first_row(self) -> CostRow:
        row = np.full(len(self.nodes), UNREACHED, self.costs.dtype)
        row[0] = 0
        return self._with_insertions(row, free=False)

    def row(self, node: Node, rows: dict[int, CostRow]) -> CostRow:
        """Compute the row of a reference node from the rows of its sources."""
        above = rows[node.sources[0]]
        if node.kind is NodeKind.JOIN:
            return np.asarray(np.minimum(above, rows[node.sources[1]]))
        row = above + self.costs.unpaired(node, self.costs.deletion)
        if node.word:
            diagonal = above[:-1] if len(self.chains) == 1 else above[self.left]
            paired = diagonal + self.costs.substitution
            if (same := self.places.get(node.word)) is not None:
                paired[same] = diagonal[same] + self.costs.match
            np.minimum(row[1:], paired, out=row[1:])
        return self._with_insertions(row, free=node.kind is NodeKind.INAUDIBLE)

    def _with_insertions(self, row: CostRow, free: bool) -> CostRow:
        """Lower each cell that is cheaper to reach from its left, by an insertion."""
        for start, stop, sources in self.chains:
            for left in sources:
                row[start] = min(row[start], row[left] + (0 if free else self.insertion[start]))
            if stop - start > 1:
                # Less the running total of insertion costs, the best so far is a running minimum.
                part = row[start:stop]
                total = 0 if free else self.inserted_so_far[start:stop]
                part -= total
                np.minimum.accumulate(part, out=part)
                part += total
        return row
