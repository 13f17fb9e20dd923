"""Score a run a batch at a time: most utterances together on the fast path, the rest one by one."""

from collections.abc import Callable, Iterator, Sequence

import polars as pl

from typer_app.align import markup, plain
from typer_app.align.shape import ALIGNED, COUNTS, Scored
from typer_app.align.tally import tally
from typer_app.align.utterance import align_utterance
from typer_app.errors import ScorecardError
from typer_app.parallel import in_parallel
from typer_app.readers.limits import MAX_WORDS
from typer_app.text.normalizer import Normalizer
from typer_app.text.rules import Rules
from typer_app.text.words import INAUDIBLE
from typer_app.wording import quoted

ALIGNERS = ("levenshtein", "sclite")
# Small enough that a batch has fewer distinct words than there are code points.
BATCH_BYTES = 2_500_000


def score(
    frame: pl.DataFrame,
    normalizer: Normalizer,
    *,
    aligner: str = "levenshtein",
    optional_words: bool = False,
    advance: Callable[[int], None] = lambda utterances: None,
) -> Scored:
    """Take position, id, reference, hypothesis, language and, for whole calls, turns."""
    if aligner not in ALIGNERS:
        raise ScorecardError(
            f"There is no aligner called {quoted(aligner)}.", f"Use {' or '.join(ALIGNERS)}."
        )

    def fast_path(batch: pl.DataFrame) -> tuple[Scored, pl.DataFrame]:
        batch = _with_tokens(batch, normalizer)
        apart = batch.select(_needs_care(batch, normalizer, aligner, optional_words)).to_series()
        return _score_plain(batch.filter(~apart), normalizer, aligner), batch.filter(apart)

    parts = []
    for scored, left in in_parallel(fast_path, _batches(frame)):
        advance(len(scored.aligned))
        if left.height:
            rest = _score_each(left, normalizer, aligner, optional_words, advance)
            scored = Scored.joined([scored, rest]).sorted()
        parts.append(scored)
    return Scored.joined(parts)


def _batches(frame: pl.DataFrame) -> Iterator[pl.DataFrame]:
    size = pl.sum_horizontal(pl.col("reference", "hypothesis").str.len_bytes()).cast(pl.Int64) + 1
    batch = (size.cum_sum() - size) // BATCH_BYTES
    start = 0
    for length in frame.select(batch.unique_counts()).to_series():
        yield frame.slice(start, length)
        start += length


def _with_tokens(batch: pl.DataFrame, normalizer: Normalizer) -> pl.DataFrame:
    # Both sides at once, because they share most of their words.
    both = normalizer.normalize(
        pl.concat([batch["reference"], batch["hypothesis"]]), pl.concat([batch["language"]] * 2)
    )
    batch = batch.with_columns(ref_tokens=both[: len(batch)], hyp_tokens=both[len(batch) :])
    large = pl.any_horizontal(pl.col("ref_tokens", "hyp_tokens").str.len_bytes() > MAX_WORDS)
    if too_long := batch.filter(large).filter(_longer_than(MAX_WORDS))["id"].to_list():
        raise ScorecardError(
            f"Utterance {quoted(too_long[0])} has more than {MAX_WORDS:,} tokens.",
            "Split the recording into segments.",
        )
    return batch


def _longer_than(words: int) -> pl.Expr:
    tokens = pl.col("ref_tokens", "hyp_tokens")
    return pl.any_horizontal(tokens.str.count_matches(" ", literal=True) >= words)


def _needs_care(
    batch: pl.DataFrame, normalizer: Normalizer, aligner: str, optional_words: bool
) -> pl.Expr:
    """True for every utterance that the fast path could get wrong, and for a few more."""
    texts = pl.col("reference", "hypothesis")
    reasons = [
        texts.str.contains(markup.MAY_HAVE_GROUP),
        pl.col("ref_tokens", "hyp_tokens").str.contains(INAUDIBLE, literal=True),
    ]
    if optional_words:
        reasons.append(texts.str.contains(markup.OPTIONAL_WORD))
    if aligner == "sclite":
        reasons.append(_longer_than(plain.MAX_SCLITE_WORDS))
    if "turns" in batch.columns:
        reasons.append(pl.col("turns").list.len().fill_null(0) > 0)
    for language in batch["language"].unique():
        if (reason := _rules_need_care(normalizer.rules(language))) is not None:
            reasons.append((pl.col("language") == language) & reason)
    return pl.any_horizontal(reasons)


def _rules_need_care(rules: Rules) -> pl.Expr | None:
    if rules.scores_tones or rules.choices.phoneme_map:
        return pl.lit(True)
    if rules.variants:
        phrases = [f" {' '.join(phrase)} " for phrase in rules.variants]
        return (" " + pl.col("ref_tokens") + " ").str.contains_any(phrases)
    return None


def _score_plain(batch: pl.DataFrame, normalizer: Normalizer, aligner: str) -> Scored:
    ref, hyp = batch["ref_tokens"], batch["hyp_tokens"]
    said, heard = (_characters(side, batch["language"], normalizer) for side in (ref, hyp))
    align = plain.sclite_operations if aligner == "sclite" else plain.operations
    rows = batch.select(
        "position",
        ref,
        hyp,
        ops=plain.align_words(ref, hyp, align),
        chars=pl.Series(list(map(len, said)), dtype=pl.Int32),
        char_errors=plain.distances(said, heard),
    )
    return Scored.of(rows.with_columns(**plain.word_counts()))


def _characters(
    tokens: pl.Series, languages: pl.Series, normalizer: Normalizer
) -> list[Sequence[str]]:
    strings = normalizer.character_strings(tokens, languages)
    units: list[Sequence[str]] = strings.to_list()
    for at in strings.is_null().arg_true():
        units[at] = normalizer.rules(languages[at]).characters(tokens[at].split())
    return units


def _score_each(
    batch: pl.DataFrame,
    normalizer: Normalizer,
    aligner: str,
    optional_words: bool,
    advance: Callable[[int], None],
) -> Scored:
    counts, aligned = [], []
    for row in batch.iter_rows(named=True):
        rules = normalizer.rules(row["language"])
        steps = align_utterance(row, rules, aligner, optional_words)
        position = {"position": row["position"]}
        counts += [position | own for own in tally(steps, row.get("turns"), rules)]
        said = [step.ref for step in steps if step.ref and step.ref.word]
        aligned.append(
            {
                **position,
                "ref_tokens": " ".join(node.word for node in said),
                "hyp_tokens": " ".join(step.hyp.word for step in steps if step.hyp),
                "ops": "".join(step.op for step in steps if step.op != "*"),
                "ref_offsets": [node.offset for node in said],
            }
        )
        advance(1)
    return Scored(pl.DataFrame(counts, COUNTS), pl.DataFrame(aligned, ALIGNED))
