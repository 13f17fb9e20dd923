"""The fast path: many pairs of plain token strings, aligned at unit cost."""

from collections.abc import Hashable, Sequence
from itertools import pairwise

import numpy as np
import polars as pl
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cpdist

LETTERS = {"replace": "S", "delete": "D", "insert": "I"}
# Telling rapidfuzz to expect a small distance makes it search a band and widen it as needed.
BAND_HINT = 64


def align_words(references: pl.Series, hypotheses: pl.Series) -> pl.Series:
    """The operations of each pair. Together they must hold fewer distinct words than Unicode."""
    spelled = _one_letter_per_word(pl.concat([references, hypotheses]))
    pairs = zip(spelled[: len(references)], spelled[len(references) :], strict=True)
    return pl.Series("ops", [operations(*pair) for pair in pairs], pl.String)


def operations(reference: Sequence[Hashable], hypothesis: Sequence[Hashable]) -> str:
    ops = ""
    done = 0
    for kind, at, _ in Levenshtein.editops(reference, hypothesis).as_list():
        ops += "C" * (at - done) + LETTERS[kind]
        done = at + (kind != "insert")
    return ops + "C" * (len(reference) - done)


def distances(
    references: Sequence[Sequence[str]], hypotheses: Sequence[Sequence[str]]
) -> pl.Series:
    found = cpdist(references, hypotheses, scorer=Levenshtein.distance, score_hint=BAND_HINT)
    return pl.Series(found, dtype=pl.Int32)


def word_counts() -> dict[str, pl.Expr]:
    """The counts that follow from the `ops` column."""
    letters = {"substitutions": "S", "deletions": "D", "insertions": "I"}
    ops = pl.col("ops")
    counts = {name: ops.str.count_matches(op, literal=True) for name, op in letters.items()}
    forgiven = ops.str.count_matches("F", literal=True)
    return {"words": ops.str.len_bytes() - counts["insertions"] - forgiven, **counts}


def _one_letter_per_word(texts: pl.Series) -> list[str]:
    """Rapidfuzz is several times faster on strings than on lists of words."""
    words = texts.replace("", None).str.split(" ")
    vocabulary = pl.Categorical(pl.Categories.random())
    codes = words.drop_nulls().explode().cast(vocabulary).to_physical().to_numpy()
    letters = codes.astype("<u4").tobytes().decode("utf-32-le", "surrogatepass")
    ends = np.cumsum(words.list.len().fill_null(0).to_numpy()).tolist()
    return [letters[start:end] for start, end in pairwise([0, *ends])]
