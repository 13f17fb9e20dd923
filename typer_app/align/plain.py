"""The fast path: many pairs of plain token strings, aligned by rapidfuzz."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import polars as pl
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cpdist

LETTERS = {"replace": "S", "delete": "D", "insert": "I"}
# Telling rapidfuzz to expect a small distance makes it search a band and widen it as needed.
BAND_HINT = 64
SCLITE_WEIGHTS = (3, 3, 4)  # insertion, deletion, substitution
# Each error costs sclite_operations a whole alignment. Beyond this length the search is quicker.
MAX_SCLITE_WORDS = 100


class Alphabet(dict[Hashable, str]):
    """One code point for each word or sound, since rapidfuzz is fastest on strings."""

    def __missing__(self, unit: Hashable) -> str:
        point = ord("!") + len(self)
        return self.setdefault(unit, chr(point + 0x800 * (point >= 0xD800)))  # past the surrogates

    def spell(self, units: Iterable[Hashable]) -> str:
        return "".join(map(self.__getitem__, units))


def align_words(
    references: pl.Series, hypotheses: pl.Series, align: Callable[[str, str], str]
) -> pl.Series:
    """The operations of each pair. Together they must hold fewer distinct words than Unicode."""
    differ = (references != hypotheses).arg_true()
    spelled = _one_letter_per_word(pl.concat([references[differ], hypotheses[differ]]))
    found = list(map(align, spelled[: len(differ)], spelled[len(differ) :]))
    words = references.str.count_matches(" ", literal=True) + (references != "")
    all_correct = pl.select(pl.repeat("", len(words)).str.pad_end(pl.lit(words), "C")).to_series()
    return all_correct.scatter(differ, pl.Series(found, dtype=pl.String))


def operations(reference: Sequence[Any], hypothesis: Sequence[Any], hint: int | None = None) -> str:
    ops = ""
    done = 0
    edits: list[Any] = Levenshtein.editops(reference, hypothesis, score_hint=hint).as_list()
    for kind, at, _ in edits:
        ops += "C" * (at - done) + LETTERS[kind]
        done = at + (kind != "insert")
    return ops + "C" * (len(reference) - done)


def sclite_operations(reference: str, hypothesis: str) -> str:
    """Walk back from the end. Of equal moves take a pair, then an insertion, then a deletion."""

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


def distances(
    references: Sequence[Sequence[str]], hypotheses: Sequence[Sequence[str]]
) -> pl.Series:
    found = cpdist(references, hypotheses, scorer=Levenshtein.distance, score_hint=BAND_HINT)
    return pl.Series(found, dtype=pl.Int32)


def _one_letter_per_word(texts: pl.Series) -> list[str]:
    """Rapidfuzz is several times faster on strings than on lists of words."""
    words = texts.replace("", None).str.split(" ")
    vocabulary = pl.Categorical(pl.Categories.random())
    codes = words.drop_nulls().explode().cast(vocabulary).to_physical().to_numpy()
    letters = codes.astype("<u4").tobytes().decode("utf-32-le", "surrogatepass")
    ends = np.cumsum(words.list.len().fill_null(0).to_numpy()).tolist()
    return [letters[start:end] for start, end in pairwise([0, *ends])]
