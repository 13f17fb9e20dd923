"""Fast path: align many pairs of plain transcripts with rapidfuzz.

Slow twin: `utterance.align_utterance`, which builds a lattice for each side.
Gain: about 12 times, on 4,000 real utterances.
Held equal by `test_plain_text_aligns_in_a_batch_as_it_does_alone`.
"""

from array import array
from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np
import polars as pl
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cpdist

from typer_app.align.levenshtein import BAND_HINT, HashedWords

# Polars looks NumPy up on first use, and crashes if two threads are the first at once.
pl.Series(np.zeros(1))


def align_words(
    references: pl.Series, hypotheses: pl.Series, align: Callable[[HashedWords, HashedWords], str]
) -> pl.Series:
    """Give the operations of each pair. `align` is called only where the two sides differ."""
    differ = (references != hypotheses).arg_true()
    hashed = _hashed(pl.concat([references[differ], hypotheses[differ]]))
    ops = list(map(align, hashed[: len(differ)], hashed[len(differ) :]))
    words = references.str.count_matches(" ", literal=True) + (references != "")
    all_correct = pl.select(pl.repeat("", len(words)).str.pad_end(pl.lit(words), "C")).to_series()
    return all_correct.scatter(differ, pl.Series(ops, dtype=pl.String))


def distances(
    references: Sequence[Sequence[str]], hypotheses: Sequence[Sequence[str]]
) -> pl.Series:
    """Count the edits between each pair."""
    edits = cpdist(references, hypotheses, scorer=Levenshtein.distance, score_hint=BAND_HINT)
    return pl.Series(edits, dtype=pl.Int32)


def _hashed(texts: pl.Series) -> list[HashedWords]:
    """Hash the words for rapidfuzz, which Polars does several times faster than rapidfuzz."""
    words = texts.replace("", None).str.split(" ")
    hashes = array("Q", words.drop_nulls().explode().hash().to_numpy().tobytes())
    ends = np.cumsum(words.list.len().fill_null(0).to_numpy()).tolist()
    return [hashes[start:end] for start, end in pairwise([0, *ends])]
