"""What scoring returns: counts and alignments, never rates."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import polars as pl

# One row per utterance; in a call with turns, one per speaker of the call.
COUNTS = pl.Schema(
    {
        "position": pl.Int32,
        "speaker": pl.String,  # null unless the utterance has turns
        "words": pl.Int32,
        "substitutions": pl.Int32,
        "deletions": pl.Int32,
        "insertions": pl.Int32,
        "chars": pl.Int32,
        "char_errors": pl.Int32,
        "inaudible": pl.Int32,  # passages of the reference that forgive anything
        # Null unless the normalizer scores tones separately.
        "tone_letters": pl.Int32,  # correct base letters that carry a tone on either side
        "tone_errors": pl.Int32,
        # Null unless the normalizer has a phoneme map.
        "phonemes": pl.Int32,
        "phoneme_errors": pl.Int32,
        "mapped_chars": pl.Int32,
        "mappable_chars": pl.Int32,
    }
)

# One row per utterance. Tokens are joined by single spaces, and `ops` has one letter a step:
# C and S take a token from both sides, D from the reference, I from the hypothesis.
# O is an optional reference word left out, which counts as correct.
# F is a hypothesis word opposite an inaudible passage, which counts as nothing.
ALIGNED = pl.Schema(
    {
        "position": pl.Int32(),
        "ref_tokens": pl.String(),  # of the reading that was chosen
        "hyp_tokens": pl.String(),
        "ops": pl.String(),
        # Null on the plain path. Else, for each reference token, the offset into the raw reference
        # of the stretch between spaces that it came from. Not stored.
        "ref_offsets": pl.List(pl.Int32),
    }
)

# One row per decisive element, and per listed term that the system produced unspoken.
ELEMENT_RESULTS = pl.Schema(
    {
        "position": pl.Int32,
        "occurrence": pl.Int32,  # from 0, among equal type and text in the utterance
        "speaker": pl.String,  # null unless the utterance has turns
        "element_type": pl.String,
        "text": pl.String,
        "outcome": pl.String,  # intact, lost or unspoken
        "heard": pl.String,  # what the hypothesis has there; for unspoken, what the reference has
    }
)


@dataclass(frozen=True)
class Scored:
    counts: pl.DataFrame
    aligned: pl.DataFrame

    @classmethod
    def of(cls, rows: pl.DataFrame) -> Self:
        """From one row per utterance, holding those columns of both tables that apply."""
        zero = pl.lit(0).alias("inaudible")
        return cls(_shaped(rows.with_columns(zero), COUNTS), _shaped(rows, ALIGNED))

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        return cls(
            pl.concat([COUNTS.to_frame(), *(part.counts for part in parts)]),
            pl.concat([ALIGNED.to_frame(), *(part.aligned for part in parts)]),
        )

    def sorted(self) -> Self:
        counts = self.counts.sort("position", maintain_order=True)
        return type(self)(counts, self.aligned.sort("position"))


def _shaped(rows: pl.DataFrame, schema: pl.Schema) -> pl.DataFrame:
    return rows.select(
        (pl.col(name) if name in rows.columns else pl.lit(None)).cast(dtype).alias(name)
        for name, dtype in schema.items()
    )
