"""An alignment as a person would pair it. Only the order within a stretch of errors changes."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import Any, NamedTuple

import regex
from rapidfuzz.distance import Levenshtein

from typer_app.text.letters import UNSPACED
from typer_app.text.words import MAYBE_UNSPACED

Words = tuple[str, ...]

# A stretch with more possible pairs than this is no mishearing, and keeps its order.
_MOST_PAIRS = 10_000
_NEEDLESS_SPACE = regex.compile(rf" (?=[{UNSPACED}])(?<=[{UNSPACED}]\p{{M}}* )")


class WordPair(NamedTuple):
    """One step of an alignment, or the several steps of a word that was split or fused."""

    ops: str
    said: Words
    written: Words


def likeliest_pairs(ops: str, said: Sequence[str], written: Sequence[str]) -> list[WordPair]:
    """Every step, in order. Each stretch keeps its place and its count of each operation."""
    pairs: list[WordPair] = []
    i = j = 0
    for run in re.findall("[SDI]+|[^SDI]+", ops):
        refs = tuple(said[i : i + len(run) - run.count("I") - run.count("F")])
        hyps = tuple(written[j : j + len(run) - run.count("D") - run.count("O")])
        # Another tool may drop a word and add one where we would substitute.
        is_ours = "S" in run and not ("D" in run and "I" in run)
        pairs += pair_stretch(refs, hyps) if is_ours else _steps(run, refs, hyps)
        i, j = i + len(refs), j + len(hyps)
    return pairs


def pair_stretch(said: Words, written: Words) -> list[WordPair]:
    """The pairing with the fewest character edits, among those with the fewest word errors.

    A word that is exactly several words of the other side goes with them, whatever the edits.
    """
    if len(said) < len(written):
        # Of equal pairings jiwer takes the first for deletions and the last for insertions.
        mirrored = pair_stretch(_mirrored(written), _mirrored(said))
        return [
            WordPair(ops[::-1].replace("D", "I"), _mirrored(theirs), _mirrored(ours))
            for ops, ours, theirs in reversed(mirrored)
        ]
    pairs: list[WordPair] = []
    i = j = 0
    for start, end, at in _fusions(said, written):
        pairs += _by_edits(said[i:start], written[j:at])
        pairs.append(WordPair("S".ljust(end - start, "D"), said[start:end], written[at : at + 1]))
        i, j = end, at + 1
    return pairs + _by_edits(said[i:], written[j:])


def is_near(edits: Any, longer: Any) -> Any:
    """One letter apart, or at most two in five. For numbers and for arrays of them."""
    return (edits < longer) & ((edits <= 1) | (edits * 5 <= longer * 2))


def phrase(tokens: Sequence[str]) -> str:
    """Tokens as they are read: with spaces, except inside a script that has none."""
    text = " ".join(tokens)
    return _NEEDLESS_SPACE.sub("", text) if MAYBE_UNSPACED.search(text) else text


def _steps(ops: str, said: Words, written: Words) -> Iterator[WordPair]:
    refs, hyps = iter(said), iter(written)
    for op in ops:
        yield WordPair(op, () if op in "IF" else (next(refs),), () if op in "DO" else (next(hyps),))


def _mirrored(words: Words) -> Words:
    return tuple(word[::-1] for word in reversed(words))


def _fusions(more: Words, fewer: Words) -> Iterator[tuple[int, int, int]]:
    """Where several words of `more` make one of `fewer`, and the rest can still be paired."""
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


def _by_edits(more: Words, fewer: Words) -> list[WordPair]:
    ops = _places(more, fewer)
    if "".join(more) == "".join(fewer) and more:
        return [WordPair(ops, more, fewer)]
    steps = list(_steps(ops, more, fewer))
    return _with_phrases(steps) if "D" in ops else steps


def _places(more: Words, fewer: Words) -> str:
    """S for each word of `more` that is paired with one of `fewer`, and D for the rest."""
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


def _with_phrases(steps: list[WordPair]) -> list[WordPair]:
    """Join to each substitution the unpaired neighbours that are part of the same word."""
    pairs: list[WordPair] = []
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


def _fits(neighbour: WordPair, without: list[WordPair], with_it: list[WordPair]) -> bool:
    return neighbour.ops != "S" and _edits(with_it)[0] < _edits(without)[0]


def _edits(steps: list[WordPair]) -> tuple[int, int]:
    """The character edits between the two sides without their spaces, and the longer's length."""
    said, written = map("".join, _joined(steps)[1:])
    return Levenshtein.distance(said, written), max(len(said), len(written))


def _joined(steps: list[WordPair]) -> WordPair:
    ops, said, written = zip(*steps, strict=True)
    return WordPair("".join(ops), sum(said, ()), sum(written, ()))
