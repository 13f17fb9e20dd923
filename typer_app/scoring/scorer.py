"""Score a run, one batch of utterances at a time."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

import polars as pl

from typer_app.scoring.plain import align_words, distances, word_counts
from typer_app.scoring.shape import Scored

if TYPE_CHECKING:
    from typer_app.text import Normalizer

ALIGNERS = ("levenshtein", "sclite")
# Small enough that a batch has fewer distinct words than there are code points.
BATCH_BYTES = 3_000_000


def score(
    frame: pl.DataFrame,
    normalizer: "Normalizer",
    *,
    aligner: str = "levenshtein",
    optional_words: bool = False,
    advance: Callable[[int], None] = lambda utterances: None,
) -> Scored:
    """Take position, id, reference, hypothesis, language and, for whole calls, turns."""
    parts = []
    for batch in _batches(frame):
        sides = [batch["reference"], batch["hypothesis"]]
        tokens = [normalizer.normalize(side, batch["language"]) for side in sides]
        ref, hyp = (normalizer.character_strings(side, batch["language"]) for side in tokens)
        rows = batch.select(
            "position",
            ref_tokens=tokens[0],
            hyp_tokens=tokens[1],
            ops=align_words(*tokens),
            chars=ref.str.len_chars(),
            char_errors=distances(ref.to_list(), hyp.to_list()),
        )
        parts.append(Scored.of(rows.with_columns(**word_counts())))
        advance(len(batch))
    return Scored.joined(parts)


def _batches(frame: pl.DataFrame) -> Iterator[pl.DataFrame]:
    size = pl.sum_horizontal(pl.col("reference", "hypothesis").str.len_bytes()).cast(pl.Int64) + 1
    start = 0
    for length in frame.select(
        ((size.cum_sum() - size) // BATCH_BYTES).unique_counts()
    ).to_series():
        yield frame.slice(start, length)
        start += length
