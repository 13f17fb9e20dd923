"""Who said it: cpWER, the errors when each word must also be given to the right speaker.

In each recording, every speaker's words are joined on both sides, and the system's speakers are
matched with the reference's so that the errors are fewest.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from typing import Any

import numpy as np
import polars as pl
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

from typer_app.align.levenshtein import BAND_HINT, Alphabet, operations
from typer_app.align.schema import ERRORS, word_counts
from typer_app.alignment import Alignment, pair_up
from typer_app.measures.base import AlignedRun, Measure
from typer_app.measures.turns import hyp_offsets, speaker_at
from typer_app.text.normalizer import Normalizer

Word = tuple[str, int]  # a token, and the position of its utterance
Speakers = dict[str | None, list[Word]]


def count_attribution(run: AlignedRun) -> pl.DataFrame:
    """Count each utterance's words, errors and cp_errors, if both sides name speakers.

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
    """Tell whether a row's turns name a speaker. The column may be missing."""
    named = pl.element().struct.field("speaker").is_not_null()
    any_named = pl.col(f"^{turns}$").list.eval(named).list.any()
    return pl.any_horizontal(False, any_named).fill_null(False)


def _by_speaker(
    utterances: Sequence[Mapping[str, Any]], normalizer: Normalizer
) -> tuple[Speakers, Speakers]:
    """Gather each speaker's words in the reference, and in the hypothesis.

    Optional words that were left out, and words opposite inaudible passages, take no part.
    """
    in_ref: Speakers = defaultdict(list)
    in_hyp: Speakers = defaultdict(list)
    for row in utterances:
        alignment = Alignment.of_row(row)
        ref_turns, hyp_turns = row.get("turns"), row["hypothesis_turns"]
        offsets = hyp_offsets(row, normalizer) if len(hyp_turns or ()) > 1 else None
        for step, (op, ref, hyp) in enumerate(alignment.steps()):
            if ref and op != "O":
                speaker = None
                if ref_turns:
                    speaker = speaker_at(ref_turns, row["ref_offsets"][alignment.ref_before[step]])
                in_ref[speaker or row["speaker"]].append((ref, row["position"]))
            if hyp and op != "F":
                offset = offsets[alignment.hyp_before[step]] if offsets else 0
                speaker = speaker_at(hyp_turns, offset) if hyp_turns else None
                in_hyp[speaker].append((hyp, row["position"]))
    return in_ref, in_hyp


def _errors(in_ref: Speakers, in_hyp: Speakers) -> Iterator[int]:
    """Match the speakers, and give each error's position: its reference word's, if it has one."""
    from munkres import Munkres  # seldom needed

    alphabet = Alphabet()
    references, hypotheses = (
        [alphabet.spell(token for token, _ in words) for words in side.values()]
        for side in (in_ref, in_hyp)
    )
    # What a match saves, compared with deleting all of one speaker and inserting all of the other.
    apart = np.add.outer(list(map(len, references)), list(map(len, hypotheses)))
    together = cdist(references, hypotheses, scorer=Levenshtein.distance, score_hint=BAND_HINT)
    unmatched_refs, unmatched_hyps = (
        {
            speaker: [position for _, position in words]
            for speaker, words in enumerate(side.values())
        }
        for side in (in_ref, in_hyp)
    )
    for i, j in Munkres().compute((together - apart).tolist()):
        ops = operations(references[i], hypotheses[j], BAND_HINT)
        positions = unmatched_refs.pop(i), unmatched_hyps.pop(j)
        for op, ref_position, hyp_position in pair_up(ops, *positions, absent=-1):
            if op != "C":
                yield hyp_position if op == "I" else ref_position
    yield from chain(*unmatched_refs.values(), *unmatched_hyps.values())


ATTRIBUTION = Measure("attribution_counts", count_attribution)
