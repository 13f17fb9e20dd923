"""Align one utterance of any length, with any markup on either side."""

from collections.abc import Mapping, Sequence
from itertools import chain, groupby, starmap
from typing import Any

from typer_app.align.bottlenecks import is_plain, pieces
from typer_app.align.lattice import Node, lattice
from typer_app.align.lattice_search import Move, as_sclite, fewest_errors
from typer_app.align.levenshtein import operations
from typer_app.align.markup import naming
from typer_app.alignment import pair_up
from typer_app.text.rules import Rules
from typer_app.wording import quoted


def align_utterance(
    row: Mapping[str, Any], rules: Rules, aligner: str, optional_words: bool
) -> dict[str, Any]:
    """Make a row of ALIGNED, without its counts of characters."""
    place = f"utterance {quoted(row['id'])}"
    with naming(f"the reference of {place}"):
        ref = lattice(row["reference"], rules, is_reference=True, optional_words=optional_words)
    with naming(f"the hypothesis of {place}"):
        hyp = lattice(row["hypothesis"], rules, is_reference=False, optional_words=optional_words)
    with naming(place):
        moves = best_moves(ref, hyp, aligner)
    ref_words = [move.ref for move in moves if move.ref and move.ref.word]
    hyp_words = [move.hyp for move in moves if move.hyp]
    return {
        "position": row["position"],
        "ref_tokens": " ".join(node.word for node in ref_words),
        "hyp_tokens": " ".join(node.word for node in hyp_words),
        "ops": "".join(move.op for move in moves if move.op != "*"),
        "ref_offsets": [node.offset for node in ref_words],
        "inaudible_offsets": [node.offset for op, node, _ in moves if node and op == "*"],
        "ref_written": [node.raw for node in ref_words],
        "hyp_written": [node.raw for node in hyp_words],
    }


def best_moves(reference: Sequence[Node], hypothesis: Sequence[Node], aligner: str) -> list[Move]:
    """Find the best path through two lattices.

    At unit cost, the reading that is chosen is aligned as if it had been written plainly.
    """
    if aligner == "sclite":
        return as_sclite(reference, hypothesis)
    if is_plain(reference) and is_plain(hypothesis):
        return _plainly(reference[1:], hypothesis[1:])
    path = chain.from_iterable(starmap(_best_reading, pieces(reference, hypothesis)))
    moves = []
    for is_ordinary, group in groupby(path, lambda move: move.op in "CSDI"):
        group_moves = list(group)
        if is_ordinary:
            ref_words = [move.ref for move in group_moves if move.ref]
            hyp_words = [move.hyp for move in group_moves if move.hyp]
            group_moves = _plainly(ref_words, hyp_words)
        moves += group_moves
    return moves


def _best_reading(reference: Sequence[Node], hypothesis: Sequence[Node]) -> list[Move]:
    if is_plain(reference) and is_plain(hypothesis):
        return _plainly(reference[1:], hypothesis[1:])
    return fewest_errors(reference, hypothesis)


def _plainly(reference: Sequence[Node], hypothesis: Sequence[Node]) -> list[Move]:
    ops = operations([node.word for node in reference], [node.word for node in hypothesis])
    return [Move(*step) for step in pair_up(ops, reference, hypothesis, absent=None)]
