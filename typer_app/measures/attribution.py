"""Who said it: cpWER, the errors when each word must also be given to the right speaker.

In each recording, every speaker's words are joined on both sides, and the system's speakers are
matched with the reference's so that the errors are fewest.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import polars as pl
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

from typer_app.align.levenshtein import BAND_HINT, Alphabet, operations
from typer_app.align.schema import ERRORS, word_counts
from typer_app.measures.base import AlignedRun, Measure
from typer_app.measures.turns import heard_offsets, speaker_at
from typer_app.text.normalizer import Normalizer

Word = tuple[str, int]  # a token, and the position of its utterance
Speakers = dict[str | None, list[Word]]


def count_attribution(run: AlignedRun) -> pl.DataFrame:
    """Position, recording as cluster, words, errors and cp_errors, if both sides name speakers.

    A recording counts if its reference has speakers throughout. Where the system names none in
    it, all its words there are one speaker's.
    """
    rows = run.rows
    if run.imported or not rows.select(_names_speakers("hypothesis_turns").any()).item():
        return pl.DataFrame()
    is_named = pl.col("speaker").is_not_null() | _names_speakers("turns")
    counts = word_counts()
    rows = rows.with_columns(
        cluster=pl.coalesce("recording", "id"),
        words=counts["words"].cast(pl.Int32),
        errors=pl.sum_horizontal(counts[name] for name in ERRORS.values()).cast(pl.Int32),
    ).filter((is_named.any() & (is_named | (pl.col("words") == 0)).all()).over("cluster"))
    in_time = rows
    if "start" in rows:
        in_time = rows.sort(pl.col("start").forward_fill().over("cluster"), "position")
    recordings = defaultdict(list)
    for row in in_time.iter_rows(named=True):
        recordings[row["cluster"]].append(row)
    errors: Counter[int] = Counter()
    for utterances in recordings.values():
        errors.update(_errors(*_by_speaker(utterances, run.normalizer)))
    cp_errors = pl.Series([errors[position] for position in rows["position"]], dtype=pl.Int32)
    return rows.select("position", "cluster", "words", "errors", cp_errors=cp_errors)


def _names_speakers(turns: str) -> pl.Expr:
    named = pl.element().struct.field("speaker").is_not_null()
    return pl.any_horizontal(False, pl.col(f"^{turns}$").list.eval(named).list.any()).fill_null(
        False
    )


def _by_speaker(
    utterances: Sequence[Mapping[str, Any]], normalizer: Normalizer
) -> tuple[Speakers, Speakers]:
    """Optional words that were left out, and words opposite inaudible passages, take no part."""
    said: Speakers = defaultdict(list)
    heard: Speakers = defaultdict(list)
    for row in utterances:
        ops, turns, own_turns = row["ops"], row.get("turns"), row["hypothesis_turns"]
        steps = zip(row["ref_tokens"].split(), (op for op in ops if op not in "IF"), strict=True)
        for at, (token, op) in enumerate(steps):
            if op != "O":
                speaker = speaker_at(turns, row["ref_offsets"][at]) if turns else None
                said[speaker or row["speaker"]].append((token, row["position"]))
        offsets = heard_offsets(row, normalizer) if len(own_turns or ()) > 1 else None
        steps = zip(row["hyp_tokens"].split(), (op for op in ops if op not in "DO"), strict=True)
        for at, (token, op) in enumerate(steps):
            if op != "F":
                speaker = (
                    speaker_at(own_turns, offsets[at] if offsets else 0) if own_turns else None
                )
                heard[speaker].append((token, row["position"]))
    return said, heard


def _errors(said: Speakers, heard: Speakers) -> Iterator[int]:
    """The position of each error: its reference word's, or for an insertion its own."""
    # Slow to import, and seldom needed.
    from scipy.optimize import linear_sum_assignment  # type: ignore[import-untyped]

    alphabet = Alphabet()
    references, hypotheses = (
        [alphabet.spell(token for token, _ in words) for words in side.values()]
        for side in (said, heard)
    )
    # What a match saves, compared with deleting all of one speaker and inserting all of the other.
    apart = np.add.outer(list(map(len, references)), list(map(len, hypotheses)))
    together = cdist(references, hypotheses, scorer=Levenshtein.distance, score_hint=BAND_HINT)
    left = [dict(enumerate(side.values())) for side in (said, heard)]
    for i, j in zip(*linear_sum_assignment(apart - together, maximize=True), strict=True):
        ref, hyp = iter(left[0].pop(i)), iter(left[1].pop(j))
        for op in operations(references[i], hypotheses[j], BAND_HINT):
            taken = [next(side) for side, absent in ((ref, "I"), (hyp, "D")) if op != absent]
            if op != "C":
                yield taken[0][1]
    yield from (position for side in left for words in side.values() for _, position in words)


ATTRIBUTION = Measure("attribution_counts", count_attribution)
