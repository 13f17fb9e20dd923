"""Pair an alignment's words as a person would. Only the order within a stretch changes.

A pair is a small `Alignment`: one step, or the several steps of a word that was split or fused.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import Any

import regex
from rapidfuzz.distance import Levenshtein

from typer_app.alignment import Alignment
from typer_app.text.words import MAYBE_UNSPACED
from typer_app.unspaced import UNSPACED

_Words = Sequence[str]

# A stretch with more possible pairs than this is no mishearing, and keeps its order.
_MOST_PAIRS = 10_000
_ERRORS_OR_NOT = re.compile("[SDI]+|[^SDI]+")
_NEEDLESS_SPACE = regex.compile(rf" (?=[{UNSPACED}])(?<=[{UNSPACED}]\p{{M}}* )")


def likeliest_pairs(alignment: Alignment) -> list[Alignment]:
    """Pair every step, in order. Each stretch keeps its place and its count of each operation."""
    pairs: list[Alignment] = []
    for part in alignment.parts(_ERRORS_OR_NOT):
        # Another tool may drop a word and add one where our aligner would substitute.
        has_fewest_errors = not ("D" in part.ops and "I" in part.ops)
        if "S" in part.ops and has_fewest_errors:
            pairs += pair_stretch(part.ref, part.hyp)
        else:
            pairs += _single_steps(part)
    return pairs


def pair_stretch(ref: _Words, hyp: _Words) -> list[Alignment]:
    """Find the pairing with the fewest character edits among those with the fewest word errors.

    A word that is exactly several words of the other side goes with them, whatever the edits.
    """
    if len(ref) < len(hyp):
        # Of equal pairings jiwer takes the first for deletions and the last for insertions.
        mirrored = pair_stretch(_mirrored(hyp), _mirrored(ref))
        return [
            Alignment(_mirrored(pair.hyp), _mirrored(pair.ref), pair.ops[::-1].replace("D", "I"))
            for pair in reversed(mirrored)
        ]
    pairs: list[Alignment] = []
    i = j = 0
    for start, end, at in _fusions(ref, hyp):
        pairs += _by_edits(ref[i:start], hyp[j:at])
        pairs.append(Alignment(ref[start:end], hyp[at : at + 1], "S".ljust(end - start, "D")))
        i, j = end, at + 1
    return pairs + _by_edits(ref[i:], hyp[j:])


def is_near(edits: Any, longer: Any) -> Any:
    """Tell whether words are one letter apart, or at most two in five. It also takes arrays."""
    return (edits < longer) & ((edits <= 1) | (edits * 5 <= longer * 2))


def phrase(tokens: Sequence[str]) -> str:
    """Join tokens as they are read: with spaces, except inside a script that has none."""
    text = " ".join(tokens)
    return _NEEDLESS_SPACE.sub("", text) if MAYBE_UNSPACED.search(text) else text


def _single_steps(alignment: Alignment) -> list[Alignment]:
    if len(alignment.ops) == 1:
        return [alignment]
    return [
        Alignment((ref,) if ref else (), (hyp,) if hyp else (), op)
        for op, ref, hyp in alignment.steps()
    ]


def _mirrored(words: _Words) -> _Words:
    return tuple(word[::-1] for word in reversed(words))


def _fusions(more: _Words, fewer: _Words) -> Iterator[tuple[int, int, int]]:
    """Find where several words of `more` make one of `fewer`, and the rest can still be paired.

    Each comes as its start and end in `more`, and its place in `fewer`.
    """
    spare = len(more) - len(fewer)
    passed = 0  # words of `more` that have no partner of their own
    for at, word in enumerate(fewer if len(fewer) * spare <= _MOST_PAIRS else ()):
        for start in range(at + passed, at + spare):
            end, letters = start + 1, more[start]
            while end <= at + spare and letters != word and word.startswith(letters):
                end, letters = end + 1, letters + more[end]
            if letters == word and end > start + 1:
                yield start, end, at
                passed = end - at - 1
                break


def _by_edits(more: _Words, fewer: _Words) -> list[Alignment]:
    """Pair the words that are most alike. The side with `more` words stands as the reference."""
    whole = Alignment(more, fewer, _likeliest_ops(more, fewer))
    if "".join(more) == "".join(fewer) and more:
        return [whole]
    steps = _single_steps(whole)
    return _with_phrases(steps) if "D" in whole.ops else steps


def _likeliest_ops(more: _Words, fewer: _Words) -> str:
    """Give S for each word of `more` that is paired with one of `fewer`, and D for the rest."""
    spare = len(more) - len(fewer)
    if not spare or len(fewer) * spare > _MOST_PAIRS:
        return "S" * len(fewer) + "D" * spare
    # costs[i][k] is the least cost of pairing the first i words with at most k passed over.
    costs = [[0] * (spare + 1)]
    for at, word in enumerate(fewer):
        options = zip(costs[-1], more[at : at + spare + 1], strict=True)
        here = (cost + Levenshtein.distance(word, other) - len(other) for cost, other in options)
        costs.append(list(accumulate(here, min)))
    ops = ["D"] * len(more)
    for at in reversed(range(len(fewer))):
        spare = costs[at + 1].index(costs[at + 1][spare])
        ops[at + spare] = "S"
    return "".join(ops)


def _with_phrases(steps: list[Alignment]) -> list[Alignment]:
    """Join to each substitution the unpaired neighbours that are part of the same word."""
    pairs: list[Alignment] = []
    done = 0
    for at in [at for at, step in enumerate(steps) if step.ops == "S"]:
        start, end = at, at + 1
        while start > done and _fits(steps[start - 1], steps[start:end], steps[start - 1 : end]):
            start -= 1
        while end < len(steps) and _fits(steps[end], steps[start:end], steps[start : end + 1]):
            end += 1
        if end - start > 1 and is_near(*_edits(steps[start:end])):
            pairs += [*steps[done:start], _joined(steps[start:end])]
            done = end
    return pairs + steps[done:]


def _fits(neighbour: Alignment, without: list[Alignment], with_it: list[Alignment]) -> bool:
    """Tell whether an unpaired neighbour brings the two sides of a substitution closer."""
    return neighbour.ops != "S" and _edits(with_it)[0] < _edits(without)[0]


def _edits(steps: list[Alignment]) -> tuple[int, int]:
    """Count the character edits between the sides without spaces, and the longer one's letters."""
    ref = "".join(word for step in steps for word in step.ref)
    hyp = "".join(word for step in steps for word in step.hyp)
    return Levenshtein.distance(ref, hyp), max(len(ref), len(hyp))


def _joined(steps: list[Alignment]) -> Alignment:
    return Alignment(
        tuple(word for step in steps for word in step.ref),
        tuple(word for step in steps for word in step.hyp),
        "".join(step.ops for step in steps),
    )
