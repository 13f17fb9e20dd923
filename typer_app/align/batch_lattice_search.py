"""Fast path: search the lattices of many short utterances side by side.

It takes references with groups and inaudible passages, against plain hypotheses. A test set can
have one of those in every utterance.

Slow twin: `lattice_search.fewest_errors`.
Gain: about 10 times, on 20,000 utterances with a group in each.
Held equal by `test_searching_side_by_side_breaks_ties_as_searching_alone`.
"""

from collections.abc import Iterator

import numpy as np
import polars as pl
from numpy.typing import NDArray

from typer_app.align.batch_levenshtein import align_words
from typer_app.align.lattice import NodeKind, outline
from typer_app.align.lattice_search import CELLS_HELD
from typer_app.align.levenshtein import operations
from typer_app.align.markup import naming
from typer_app.text.normalizer import Normalizer
from typer_app.text.words import INAUDIBLE
from typer_app.wording import quoted

MAX_TOKENS = 300
_ERROR = 1 << 16  # costs more than all the words of a reading, which cost 1 each
_PARTS = ("row", "kind", "first", "second", "offset", "raw")

Integers = NDArray[np.int64]


def align_batch(rows: pl.DataFrame, normalizer: Normalizer) -> pl.DataFrame:
    """Align rows with position, id, reference, language, tokens and `forgives_inaudible`."""
    nodes = _nodes(rows, normalizer)
    hyp = rows["hyp_tokens"].str.extract_all("[^ ]+")
    reached, left = np.full((2, nodes.height), -1)
    for members, costs in _similar_sizes(nodes, hyp):
        reached[members], left[members] = costs.paths()
    path = nodes.with_columns(reached=reached, left=left).filter(pl.col("reached") >= 0)
    is_word, is_inaudible = (pl.col("kind") == kind for kind in (NodeKind.WORD, NodeKind.INAUDIBLE))
    readings = path.group_by("row", maintain_order=True).agg(
        ref_tokens=pl.col("word").filter(is_word),
        ref_offsets=pl.col("offset").filter(is_word),
        inaudible_offsets=pl.col("offset").filter(is_inaudible),
        ref_written=pl.col("raw").filter(is_word),
    )
    return readings.with_columns(
        pl.col("ref_tokens").list.join(" "),
        rows["position"],
        rows["hyp_tokens"],
        ops=_operations(path, hyp),
    )


def _nodes(rows: pl.DataFrame, normalizer: Normalizer) -> pl.DataFrame:
    """List the lattices' nodes, one lattice after another.

    `first` and `second` are a node's sources, counted from the start of its lattice.
    """
    outlined = []
    for row, (name, text) in enumerate(rows.select("id", "reference").iter_rows()):
        with naming(f"the reference of utterance {quoted(name)}"):
            for node in outline(text, optional_words=False):
                sources = node.sources or (0,)  # a single source is both the first and the second
                outlined.append(
                    (row, int(node.kind), sources[0], sources[-1], node.offset, node.raw)
                )
    parts = pl.DataFrame(dict(zip(_PARTS, zip(*outlined, strict=True), strict=True)))
    facts = rows.select("reference", "ref_tokens", "language", "forgives_inaudible")[parts["row"]]
    is_whole = parts["raw"] == facts["reference"]  # and so has been normalized already
    tokens = normalizer.normalize(parts["raw"].set(is_whole, ""), facts["language"])
    words = facts["ref_tokens"].zip_with(is_whole, tokens).str.split(" ")

    kind, word = pl.col("kind"), pl.col("word")
    ends = word.list.len().cum_sum().cast(pl.Int64) - 1
    opens = pl.col("part").is_first_distinct()
    previous = pl.int_range(pl.len()).over("row") - 1
    is_inaudible = (word == INAUDIBLE) & pl.col("forgives_inaudible")
    return (
        parts.with_row_index("part")
        .with_columns(facts["forgives_inaudible"], word=words)
        .with_columns(
            ends.gather(pl.col(side)).over("row").alias(side) for side in ("first", "second")
        )
        .explode("word")
        .with_columns(
            pl.when(opens).then(pl.col("first", "second")).otherwise(previous),
            kind=pl.when(is_inaudible)
            .then(NodeKind.INAUDIBLE.value)
            .when((kind == NodeKind.WORD) & (word == ""))
            .then(NodeKind.JOIN.value)  # of one node with itself, which changes nothing
            .otherwise(kind),
        )
        .with_columns(
            raw=pl.when(pl.struct("part", "kind").is_first_distinct())
            .then("raw")
            .otherwise(pl.lit(""))
        )
    )


def _similar_sizes(
    nodes: pl.DataFrame, hyp: pl.Series
) -> Iterator[tuple[NDArray[np.intp], "_Costs"]]:
    """Make a table of costs for utterances of like length, and give the nodes that it covers."""
    words = pl.concat([nodes["word"], hyp.explode().drop_nulls()])
    codes = words.cast(pl.Categorical(pl.Categories.random())).to_physical().to_numpy()
    fields = np.vstack(
        [codes[: nodes.height], nodes.select("kind", "first", "second").to_numpy().T]
    )
    heights, widths = np.bincount(nodes["row"]), hyp.list.len().to_numpy().astype(np.int64)
    order = np.argsort(np.maximum(heights, widths))
    cells = np.cumsum(np.maximum(heights, widths + 1)[order] ** 2)
    for chosen in np.split(order, np.flatnonzero(np.diff(cells // (CELLS_HELD // 8))) + 1):
        down, is_node = _padded(heights, chosen)
        across, is_word = _padded(widths, chosen)
        hypotheses = codes[nodes.height + across * is_word] if widths.any() else across
        yield down[is_node], _Costs(fields[:, down * is_node], hypotheses, is_node, widths[chosen])


def _padded(sizes: Integers, chosen: NDArray[np.intp]) -> tuple[Integers, NDArray[np.bool_]]:
    """Find each chosen sequence's items among those of all, and flag those that are no padding."""
    steps = np.arange(sizes[chosen].max())
    return (np.cumsum(sizes) - sizes)[chosen, None] + steps, steps < sizes[chosen, None]


class _Costs:
    """For each utterance, the least cost of reaching each node after each hypothesis word."""

    def __init__(
        self, nodes: Integers, hyp: Integers, is_node: NDArray[np.bool_], widths: Integers
    ) -> None:
        # Row i of the table is node i of every utterance, so that one NumPy call serves them all.
        self.word, self.kind, self.first, self.second = nodes
        self.hyp = np.pad(hyp, ((0, 0), (1, 0)))
        self.is_node, self.widths = is_node, widths
        self.utterances = np.arange(len(hyp))
        inserted = _ERROR * np.arange(self.hyp.shape[1], dtype=np.int32)
        self.table = np.empty((is_node.shape[1], *self.hyp.shape), np.int32)
        self.table[0] = inserted
        for i in range(1, len(self.table)):
            above = self.table[self.first[:, i], self.utterances]
            row = above + (_ERROR + 1)
            paired = np.where(hyp == self.word[:, i, None], above[:, :-1] + 1, row[:, :-1])
            np.minimum(row[:, 1:], paired, out=row[:, 1:])
            # Less the cost of all insertions so far, the best way here is a running minimum.
            row = np.minimum.accumulate(row - inserted, axis=1) + inserted
            silent = np.flatnonzero(self.kind[:, i] != NodeKind.WORD)
            row[silent] = np.minimum(above[silent], self.table[self.second[silent, i], silent])
            inaudible = self.kind[:, i] == NodeKind.INAUDIBLE
            row[inaudible] = np.minimum.accumulate(above[inaudible], axis=1)
            self.table[i] = row

    def paths(self) -> tuple[Integers, Integers]:
        """Count the hypothesis words after each node and before it; -1 if the path avoids it."""
        reached, left = np.full((2, *self.is_node.shape), -1)
        active, i, j = self.utterances, self.is_node.sum(axis=1) - 1, self.widths
        while len(active):  # all the utterances walk back at once, each until it reaches its start
            reached[active, i] = np.maximum(reached[active, i], j)
            active, i, j = active[i > 0], i[i > 0], j[i > 0]
            kind, up, cost = self.kind[active, i], self.first[active, i], self.table[i, active, j]
            from_above = self.table[up, active, j] == cost
            pairing = 1 + _ERROR * (self.word[active, i] != self.hyp[active, j])
            pairs = (
                (kind == NodeKind.WORD)
                & (j > 0)
                & (self.table[up, active, j - 1] + pairing == cost)
            )
            inserts = (
                (kind != NodeKind.JOIN) & (j > 0) & (self.table[i, active, j - 1] + _ERROR == cost)
            )
            stays = np.where(kind == NodeKind.INAUDIBLE, ~from_above, inserts & ~pairs)
            left[active, i] = j
            i = np.where(stays, i, np.where(from_above, up, self.second[active, i]))
            j = j - (stays | pairs)
        return reached[self.is_node], left[self.is_node]


def _operations(path: pl.DataFrame, hyp: pl.Series) -> pl.Series:
    """Align the chosen reading between its inaudible passages as if it were written plainly."""
    is_inaudible = pl.col("kind") == NodeKind.INAUDIBLE
    opens = is_inaudible | (pl.col("kind") == NodeKind.START)
    pieces = path.group_by(opens.cum_sum().alias("piece"), maintain_order=True).agg(
        pl.col("row").first(),
        ref=pl.col("word").filter(pl.col("kind") == NodeKind.WORD),
        start=(pl.col("reached") * is_inaudible).first(),
        forgiven=((pl.col("reached") - pl.col("left")) * is_inaudible).first(),
    )
    is_last = pl.col("row").is_last_distinct()
    following = (pl.col("start") - pl.col("forgiven")).shift(-1)
    stop = pl.when(is_last).then(pl.col("hyp").list.len()).otherwise(following)
    pieces = pieces.with_columns(hyp=hyp[pieces["row"]]).with_columns(
        pl.col("hyp").list.slice("start", stop - pl.col("start"))
    )
    ops = align_words(pieces["ref"].list.join(" "), pieces["hyp"].list.join(" "), operations)
    padded = pl.lit(ops).str.pad_start(pl.col("forgiven") + ops.str.len_bytes(), "F")
    by_row = pieces.select("row", ops=padded).group_by("row", maintain_order=True).agg("ops")
    return by_row["ops"].list.join("")
