"""Share out a hypothesis for a whole recording among the segments of its reference.

The raw text is cut where the alignment passes from one segment to the next. Scoring each piece
against its segment then finds as many errors as aligning the whole recording does.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, pairwise
from typing import Any

import polars as pl

from typer_app.align.lattice import Node, NodeKind, lattice
from typer_app.align.levenshtein import BAND_HINT, operations
from typer_app.align.markup import naming
from typer_app.align.schema import cut_operations
from typer_app.align.utterance import best_moves
from typer_app.alignment import hyp_count
from typer_app.errors import ScorecardError
from typer_app.text.normalizer import Normalizer
from typer_app.text.rules import Rules
from typer_app.text.tracing import Traced, trace_tokens
from typer_app.unspaced import MAX_WORDS
from typer_app.wording import quoted

# The search's time grows with the square of its length. So a long recording is first cut into
# blocks, at boundaries between segments with a run of correct words on either side.
BLOCK_WORDS = 400
_ANCHOR = "CCC"

Record = Mapping[str, Any]


def share_out(
    rows: pl.DataFrame,
    recordings: pl.DataFrame,
    normalizer: Normalizer,
    *,
    aligner: str = "levenshtein",
    optional_words: bool = False,
) -> pl.DataFrame:
    """Give `hypothesis` and `hypothesis_turns` to the rows that `recordings` covers.

    A recording without a channel covers all its segments. These are taken in order of start.
    """
    ordered = rows.with_row_index("row").select(
        "row",
        "id",
        "reference",
        pl.col("^(channel|start)$"),
        recording=pl.coalesce(pl.col("^recording$"), "id"),
        language=pl.coalesce(pl.col("^reference_language$"), "language"),
    )
    if "start" in ordered:
        ordered = ordered.sort(pl.col("start").forward_fill().over("recording"), "row")
    by_recording = ordered.partition_by("recording", as_dict=True)
    shared = []
    for whole in recordings.drop_nulls("hypothesis").iter_rows(named=True):
        segments = by_recording.get((whole["recording"],), ordered.clear())
        if whole.get("channel") is not None:
            segments = segments.filter(channel=whole["channel"])
        if segments.height:
            rules = normalizer.rules(str(segments["language"].mode().min()))
            text, turns = whole["hypothesis"], whole.get("hypothesis_turns") or []
            cuts = _cuts(segments, whole, rules, aligner, optional_words)
            starts = [turn["start"] for turn in turns]
            shared += [
                (row, *_piece(text, turns, starts, *span))
                for row, span in zip(segments["row"], pairwise(cuts), strict=True)
            ]
    names = ("hypothesis", "hypothesis_turns")
    types = {"row": pl.UInt32} | {name: recordings.schema.get(name, pl.Null) for name in names}
    pieces = pl.DataFrame(shared, types, orient="row")
    placed = rows.select(row=pl.row_index()).join(pieces, "row", "left", maintain_order="left")
    return rows.with_columns(
        pl.coalesce(placed[name], pl.col(f"^{name}$")) for name in names if name in recordings
    )


def _cuts(
    segments: pl.DataFrame, whole: Record, rules: Rules, aligner: str, optional_words: bool
) -> list[int]:
    """Find where each segment's part of the raw hypothesis starts, and where the last ends."""
    text = rules.without_patterns(whole["hypothesis"])
    lattices = []
    for name, reference in segments.select("id", "reference").iter_rows():
        reference = rules.without_patterns(reference)
        with naming(f"the reference of utterance {quoted(name)}"):
            lattices.append(
                lattice(reference, rules, is_reference=True, optional_words=optional_words)
            )
    segment_words = [[node.word for node in nodes if node.word] for nodes in lattices]
    tokens = rules.tokens(text)
    if max(len(tokens), sum(map(len, segment_words))) > 2 * MAX_WORDS:
        raise ScorecardError(
            f"Recording {quoted(whole['recording'])} has more than {2 * MAX_WORDS:,} tokens.",
            "Split it into shorter recordings.",
        )
    traced = trace_tokens(text, rules, tokens)
    firsts: list[range] = []
    with naming(f"recording {quoted(whole['recording'])}"):
        for (first, start), (stop, end) in pairwise(_blocks(segment_words, tokens)):
            firsts += _first_tokens(lattices[first:stop], tokens, range(start, end), aligner)
    turn_starts = [turn["start"] for turn in whole.get("hypothesis_turns") or []]
    cuts = [_raw_cut(text, traced, turn_starts, first) for first in firsts[1:]]
    return list(accumulate([0, *cuts, len(text)], max))


def _blocks(segment_words: Sequence[list[str]], hyp: list[str]) -> Iterator[tuple[int, int]]:
    """Give the segment and the hypothesis token at which each block starts, then their ends."""
    ops = operations([word for words in segment_words for word in words], hyp, BAND_HINT)
    steps = tokens = last = 0
    yield 0, 0
    for following, part in enumerate(cut_operations(ops, list(map(len, segment_words)))[:-1], 1):
        steps += len(part)
        tokens += hyp_count(part)
        if steps - last >= BLOCK_WORDS and ops.startswith(2 * _ANCHOR, steps - len(_ANCHOR)):
            last = steps
            yield following, tokens
    yield len(segment_words), len(hyp)


def _first_tokens(
    lattices: Sequence[list[Node]], tokens: list[str], block: range, aligner: str
) -> list[range]:
    """Find the tokens that may open each segment: several, where words are inserted before it."""
    start = Node(NodeKind.START, ())
    reference = [start]  # all the segments in one lattice, where `offset` numbers the segment
    for segment, nodes in enumerate(lattices):
        shift = len(reference) - 1
        reference += [
            Node(kind, tuple(source + shift for source in sources), word, offset=segment)
            for kind, sources, word, _, _ in nodes[1:]
        ]
    hypothesis = [start, *(Node(NodeKind.WORD, (n,), tokens[at]) for n, at in enumerate(block))]
    firsts = [range(block.start, block.start + 1)]
    taken = settled = block.start
    for op, ref, hyp in best_moves(reference, hypothesis, aligner):
        if ref and ref.offset >= len(firsts):
            firsts += [range(settled, taken + 1)] * (ref.offset + 1 - len(firsts))
        taken += hyp is not None
        settled = settled if op == "I" else taken
    return firsts + [range(settled, taken + 1)] * (len(lattices) - len(firsts))


def _raw_cut(text: str, traced: Traced, turn_starts: Sequence[int], first: range) -> int:
    """Choose a cut in the raw text: at a turn of the system's, or else before the last token."""
    low = traced.ends[first[0] - 1] if first[0] else 0
    high = traced.starts[first[-1]] if first[-1] < len(traced.starts) else len(text)
    turn = bisect_right(turn_starts, high) - 1
    if turn > 0 and turn_starts[turn] >= low:
        return turn_starts[turn]
    if high == len(text):
        return high
    # A label stays on its line. Punctuation stays with the word before, unless it opens the next.
    between = range(high, traced.ends[first[-1] - 1] if first[-1] else 0, -1)
    spaces = [at for at in between if text[at - 1].isspace()]
    return next((at for at in spaces if text[at - 1] == "\n"), spaces[0] if spaces else high)


def _piece(
    text: str, turns: Sequence[Record], starts: Sequence[int], start: int, end: int
) -> tuple[str, list[Record] | None]:
    """Cut out some text with its turns. A turn that is cut keeps its speaker and its times."""
    piece = text[start:end].strip()
    start = text.find(piece, start)
    in_piece = turns[
        max(bisect_right(starts, start) - 1, 0) : bisect_left(starts, start + len(piece))
    ]
    moved: list[Record] = [{**turn, "start": max(turn["start"] - start, 0)} for turn in in_piece]
    return piece, moved if piece and moved else None
