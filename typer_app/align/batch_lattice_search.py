"""Search many short utterances side by side, for the same path as `search.fewest_errors`.

It takes references with groups and inaudible passages, against plain hypotheses. A test set can
have one of those in every utterance, and a search for each would take ten times as long.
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
_PARTS = ("row", "kind", "first", "second", "offset", "written")

Grid = NDArray[np.int64]


def align_together(rows: pl.DataFrame, normalizer: Normalizer) -> pl.DataFrame:
    """Take position, id, reference, language, both sides' tokens and `forgives_inaudible`."""
    nodes = _nodes(rows, normalizer)
    heard = rows["hyp_tokens"].str.extract_all("[^ ]+")
    reached, left = np.full((2, nodes.height), -1)
    for members, costs in _similar_sizes(nodes, heard):
        reached[members], left[members] = costs.paths()
    path = nodes.with_columns(reached=reached, left=left).filter(pl.col("reached") >= 0)
    is_word, is_gap = (pl.col("kind") == kind for kind in (NodeKind.WORD, NodeKind.INAUDIBLE))
    readings = path.group_by("row", maintain_order=True).agg(
        ref_tokens=pl.col("word").filter(is_word),
        ref_offsets=pl.col("offset").filter(is_word),
        inaudible_offsets=pl.col("offset").filter(is_gap),
        ref_written=pl.col("written").filter(is_word),
    )
    return readings.with_columns(
        pl.col("ref_tokens").list.join(" "),
        rows["position"],
        rows["hyp_tokens"],
        ops=_operations(path, heard),
    )


def _nodes(rows: pl.DataFrame, normalizer: Normalizer) -> pl.DataFrame:
    """The lattices, one after another. `first` and `second` count from each one's start."""
    outlined = []
    for row, (name, text) in enumerate(rows.select("id", "reference").iter_rows()):
        with naming(f"the reference of utterance {quoted(name)}"):
            outlined += [
                (row, int(kind), *((sources or (0,)) * 2)[:2], offset, written)
                for kind, sources, _, offset, written in outline(text, optional_words=False)
            ]
    parts = pl.DataFrame(dict(zip(_PARTS, zip(*outlined, strict=True), strict=True)))
    facts = rows.select("reference", "ref_tokens", "language", "forgives_inaudible")[parts["row"]]
    is_whole = parts["written"] == facts["reference"]  # and so has been normalized already
    tokens = normalizer.normalize(parts["written"].set(is_whole, ""), facts["language"])
    words = facts["ref_tokens"].zip_with(is_whole, tokens).str.split(" ")

    kind, word = pl.col("kind"), pl.col("word")
    ends = word.list.len().cum_sum().cast(pl.Int64) - 1
    opens = pl.col("part").is_first_distinct()
    previous = pl.int_range(pl.len()).over("row") - 1
    is_gap = (word == INAUDIBLE) & pl.col("forgives_inaudible")
    return (
        parts.with_row_index("part")
        .with_columns(facts["forgives_inaudible"], word=words)
        .with_columns(ends.gather(pl.col(side)).over("row").alias(side) for side in _PARTS[2:4])
        .explode("word")
        .with_columns(
            pl.when(opens).then(pl.col("first", "second")).otherwise(previous),
            kind=pl.when(is_gap)
            .then(NodeKind.INAUDIBLE.value)
            .when((kind == NodeKind.WORD) & (word == ""))
            .then(NodeKind.JOIN.value)  # of one node with itself, which changes nothing
            .otherwise(kind),
        )
        .with_columns(
            written=pl.when(pl.struct("part", "kind").is_first_distinct())
            .then("written")
            .otherwise(pl.lit(""))
        )
    )


def _similar_sizes(
    nodes: pl.DataFrame, heard: pl.Series
) -> Iterator[tuple[NDArray[np.intp], "_Costs"]]:
    """Tables of costs for utterances of like length, and which nodes each one covers."""
    words = pl.concat([nodes["word"], heard.explode().drop_nulls()])
    codes = words.cast(pl.Categorical(pl.Categories.random())).to_physical().to_numpy()
    fields = np.vstack(
        [codes[: nodes.height], nodes.select("kind", "first", "second").to_numpy().T]
    )
    heights, widths = np.bincount(nodes["row"]), heard.list.len().to_numpy().astype(np.int64)
    order = np.argsort(np.maximum(heights, widths))
    cells = np.cumsum(np.maximum(heights, widths + 1)[order] ** 2)
    for chosen in np.split(order, np.flatnonzero(np.diff(cells // (CELLS_HELD // 8))) + 1):
        down, is_node = _padded(heights, chosen)
        across, is_word = _padded(widths, chosen)
        hypotheses = codes[nodes.height + across * is_word] if widths.any() else across
        yield down[is_node], _Costs(fields[:, down * is_node], hypotheses, is_node, widths[chosen])


def _padded(sizes: Grid, chosen: NDArray[np.intp]) -> tuple[Grid, NDArray[np.bool_]]:
    """For each chosen sequence, where its items are among those of all, and which are real."""
    steps = np.arange(sizes[chosen].max())
    return (np.cumsum(sizes) - sizes)[chosen, None] + steps, steps < sizes[chosen, None]


class _Costs:
    """For each utterance, the least cost of reaching each node with each number of words heard."""

    def __init__(self, nodes: Grid, heard: Grid, is_node: NDArray[np.bool_], widths: Grid) -> None:
        self.word, self.kind, self.first, self.second = nodes
        self.heard = np.pad(heard, ((0, 0), (1, 0)))
        self.is_node, self.widths = is_node, widths
        self.each = np.arange(len(heard))
        inserted = _ERROR * np.arange(self.heard.shape[1], dtype=np.int32)
        self.table = np.empty((is_node.shape[1], *self.heard.shape), np.int32)
        self.table[0] = inserted
        for i in range(1, len(self.table)):
            above = self.table[self.first[:, i], self.each]
            row = above + (_ERROR + 1)
            paired = np.where(heard == self.word[:, i, None], above[:, :-1] + 1, row[:, :-1])
            np.minimum(row[:, 1:], paired, out=row[:, 1:])
            # Less the cost of all insertions so far, the best way here is a running minimum.
            row = np.minimum.accumulate(row - inserted, axis=1) + inserted
            silent = np.flatnonzero(self.kind[:, i] != NodeKind.WORD)
            row[silent] = np.minimum(above[silent], self.table[self.second[silent, i], silent])
            gaps = self.kind[:, i] == NodeKind.INAUDIBLE
            row[gaps] = np.minimum.accumulate(above[gaps], axis=1)
            self.table[i] = row

    def paths(self) -> tuple[Grid, Grid]:
        """How many words are heard after each node and before it; -1 if the path goes round it."""
        reached, left = np.full((2, *self.is_node.shape), -1)
        own, i, j = self.each, self.is_node.sum(axis=1) - 1, self.widths
        while len(own):
            reached[own, i] = np.maximum(reached[own, i], j)
            own, i, j = own[i > 0], i[i > 0], j[i > 0]
            kind, up, cost = self.kind[own, i], self.first[own, i], self.table[i, own, j]
            from_above = self.table[up, own, j] == cost
            pairing = 1 + _ERROR * (self.word[own, i] != self.heard[own, j])
            pairs = (
                (kind == NodeKind.WORD) & (j > 0) & (self.table[up, own, j - 1] + pairing == cost)
            )
            inserts = (
                (kind != NodeKind.JOIN) & (j > 0) & (self.table[i, own, j - 1] + _ERROR == cost)
            )
            stays = np.where(kind == NodeKind.INAUDIBLE, ~from_above, inserts & ~pairs)
            left[own, i] = j
            i = np.where(stays, i, np.where(from_above, up, self.second[own, i]))
            j = j - (stays | pairs)
        return reached[self.is_node], left[self.is_node]


def _operations(path: pl.DataFrame, heard: pl.Series) -> pl.Series:
    """Between inaudible passages, the reading is aligned as if it had been written plainly."""
    is_gap = pl.col("kind") == NodeKind.INAUDIBLE
    opens = is_gap | (pl.col("kind") == NodeKind.START)
    stretches = path.group_by(opens.cum_sum().alias("stretch"), maintain_order=True).agg(
        pl.col("row").first(),
        said=pl.col("word").filter(pl.col("kind") == NodeKind.WORD),
        start=(pl.col("reached") * is_gap).first(),
        forgiven=((pl.col("reached") - pl.col("left")) * is_gap).first(),
    )
    is_last = pl.col("row").is_last_distinct()
    following = (pl.col("start") - pl.col("forgiven")).shift(-1)
    stop = pl.when(is_last).then(pl.col("heard").list.len()).otherwise(following)
    stretches = stretches.with_columns(heard=heard[stretches["row"]]).with_columns(
        pl.col("heard").list.slice("start", stop - pl.col("start"))
    )
    ops = align_words(
        stretches["said"].list.join(" "), stretches["heard"].list.join(" "), operations
    )
    padded = pl.lit(ops).str.pad_start(pl.col("forgiven") + ops.str.len_bytes(), "F")
    by_row = stretches.select("row", ops=padded).group_by("row", maintain_order=True).agg("ops")
    return by_row["ops"].list.join("")
