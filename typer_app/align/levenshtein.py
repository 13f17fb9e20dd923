"""Find the operations that turn one plain sequence of words or sounds into another."""

from collections.abc import Hashable, Iterable, Sequence
from typing import Any

from rapidfuzz.distance import Levenshtein

LETTERS = {"replace": "S", "delete": "D", "insert": "I"}
# Telling rapidfuzz to expect a small distance makes it search a band and widen it as needed.
BAND_HINT = 64
_ALWAYS_IN_A_BAND = 20_000  # words; below this, rapidfuzz is called exactly as jiwer calls it
SCLITE_WEIGHTS = (3, 3, 4)  # insertion, deletion, substitution
# Each error costs sclite_operations a whole alignment. Beyond this length the search is quicker.
MAX_SCLITE_WORDS = 100

HashedWords = Sequence[int]


class Alphabet(dict[Hashable, str]):
    """One code point for each word or sound, since rapidfuzz is fastest on strings."""

    def __missing__(self, unit: Hashable) -> str:
        point = ord("!") + len(self)
        if point >= 0xD800:
            point += 0x800  # past the surrogates
        return self.setdefault(unit, chr(point))

    def spell(self, units: Iterable[Hashable]) -> str:
        """Write a sequence of words or sounds as one string."""
        return "".join(map(self.__getitem__, units))


def operations(reference: Sequence[Any], hypothesis: Sequence[Any], hint: int | None = None) -> str:
    """Align with the fewest edits, and break ties as jiwer does."""
    ops = ""
    done = 0
    if len(reference) > _ALWAYS_IN_A_BAND:
        hint = BAND_HINT
    edits: list[Any] = Levenshtein.editops(reference, hypothesis, score_hint=hint).as_list()
    for kind, at, _ in edits:
        ops += "C" * (at - done) + LETTERS[kind]
        done = at + (kind != "insert")
    return ops + "C" * (len(reference) - done)


def sclite_operations(reference: HashedWords, hypothesis: HashedWords) -> str:
    """Fast path: align a short plain pair at sclite's costs, walking back from the end.

    Of equal moves it takes a pair, then an insertion, then a deletion.

    Slow twin: `lattice_search.as_sclite`.
    Gain: about 20 times, on 4,000 utterances.
    Held equal by `test_plain_text_aligns_in_a_batch_as_it_does_alone`.
    """

    def cost(i: int, j: int) -> int:
        return Levenshtein.distance(reference[:i], hypothesis[:j], weights=SCLITE_WEIGHTS)

    insertion, _, substitution = SCLITE_WEIGHTS
    i, j = len(reference), len(hypothesis)
    ops = ""
    while i and j:
        if reference[i - 1] == hypothesis[j - 1]:
            op = "C"
        elif cost(i - 1, j - 1) + substitution == (here := cost(i, j)):
            op = "S"
        else:
            op = "I" if cost(i, j - 1) + insertion == here else "D"
        ops = op + ops
        i -= op != "I"
        j -= op != "D"
    return "D" * i + "I" * j + ops
