"""Count words, characters and sounds: a row per utterance, or per speaker of a whole call."""

import polars as pl

from typer_app.align.forgive import folded
from typer_app.align.levenshtein import BAND_HINT, operations
from typer_app.align.run import character_units
from typer_app.align.schema import AS_WRITTEN, scored_hyp_tokens, word_counts
from typer_app.measures.base import AlignedRun, Measure
from typer_app.measures.sounds import SOUND_COUNTS, sound_counts
from typer_app.measures.turns import HAS_TURNS, by_turn, turns_of_calls, whole_utterances
from typer_app.text.normalizer import Normalizer


def _word_errors(ops: str) -> pl.Expr:
    return pl.col(ops).str.count_matches("[SDI]").cast(pl.Int32)


# How much larger each count is as written.
_FORGIVEN = {
    "forgiven_errors": _word_errors("ops_as_written") - _word_errors("ops"),
    "forgiven_chars": pl.col("chars_as_written") - pl.col("chars"),
    "forgiven_char_errors": pl.col("char_errors_as_written") - pl.col("char_errors"),
}
AMOUNTS = (*word_counts(), "chars", "char_errors", "inaudible", *SOUND_COUNTS, *_FORGIVEN)
_SUMS = [pl.when(pl.col(name).count() > 0).then(pl.sum(name)).alias(name) for name in AMOUNTS]


def count_words(run: AlignedRun) -> pl.DataFrame:
    """Count AMOUNTS by position and speaker. Only an utterance with turns names a speaker."""
    is_call = run.rows.select(HAS_TURNS).to_series()
    if run.imported or not is_call.any():
        return _of_utterances(run.rows, run)
    calls = _of_calls(run.rows.filter(is_call), run.normalizer)
    counts = pl.concat([calls, _of_utterances(run.rows.filter(~is_call), run)])
    return counts.sort("position", maintain_order=True)


def _of_utterances(rows: pl.DataFrame, run: AlignedRun) -> pl.DataFrame:
    turns = whole_utterances(rows)
    counts = turns.hstack(rows.select("chars", "char_errors", **word_counts(), **_FORGIVEN))
    if run.imported == "character":
        counts = counts.with_columns(**dict.fromkeys(word_counts(), 0))
    if not run.imported:
        counts = counts.with_columns(sound_counts(rows, turns, run.normalizer))
    return _amounts(counts)


def _of_calls(calls: pl.DataFrame, normalizer: Normalizer) -> pl.DataFrame:
    turns = turns_of_calls(calls)
    calls_as_written = calls.with_columns(**{fair: name for name, fair in AS_WRITTEN.items()})
    counts = as_written = _by_turn(calls_as_written, turns, normalizer)
    folded_calls = _with_folded(calls, normalizer)
    if not folded_calls.equals(calls_as_written):
        counts = _by_turn(folded_calls, _with_folded(turns, normalizer), normalizer)
    counts = turns.with_columns(
        *sound_counts(calls, turns, normalizer),
        *counts,
        *as_written.select(pl.all().name.suffix("_as_written")),
    ).with_columns(**word_counts(), **_FORGIVEN)
    in_order = _amounts(counts.sort("position", "offset", maintain_order=True))
    return in_order.group_by("position", "speaker", maintain_order=True).agg(_SUMS)


def _with_folded(rows: pl.DataFrame, normalizer: Normalizer) -> pl.DataFrame:
    sides = rows.select(pl.col("^(ref|hyp)_tokens$"))
    return rows.with_columns(
        folded(tokens, rows["language"], normalizer).alias(tokens.name) for tokens in sides
    )


def _by_turn(calls: pl.DataFrame, turns: pl.DataFrame, normalizer: Normalizer) -> pl.DataFrame:
    """Give each turn its operations, its characters and their errors."""
    words = turns["ref_tokens"].str.count_matches("[^ ]+")
    chars = _characters_in_turns(turns, normalizer)
    refs, hyps = (
        character_units(tokens, calls["language"], normalizer)
        for tokens in (calls["ref_tokens"], scored_hyp_tokens(calls))
    )
    edits = pl.Series([operations(*pair, BAND_HINT) for pair in zip(refs, hyps, strict=True)])
    counts = turns.select(
        ops=by_turn(calls["ops"], turns, words),
        chars=chars,
        char_errors=by_turn(edits, turns, chars).str.count_matches("[SDI]"),
    )
    return counts.cast({"chars": pl.Int32, "char_errors": pl.Int32})


def _characters_in_turns(turns: pl.DataFrame, normalizer: Normalizer) -> pl.Series:
    """Count each turn's characters. A space between two, where it counts, goes to the first."""
    first_word = pl.col("ref_tokens").str.extract("^([^ ]+)")
    following = turns.select(first_word.shift(-1).over("position").fill_null("")).to_series()
    with_next, next_alone = (
        pl.Series(list(map(len, character_units(texts, turns["language"], normalizer))))
        for texts in ((turns["ref_tokens"] + " " + following).str.strip_chars(" "), following)
    )
    return with_next - next_alone


def _amounts(counts: pl.DataFrame) -> pl.DataFrame:
    return counts.select(
        "position",
        "speaker",
        *(
            (counts[name] if name in counts else pl.lit(None)).cast(pl.Int32).alias(name)
            for name in AMOUNTS
        ),
    )


def _table(run: AlignedRun) -> pl.DataFrame:
    counts = run.placed(count_words(run))
    durations = run.rows["duration"][run.rows["position"].search_sorted(counts["position"])]
    opens = pl.col("position").is_first_distinct()
    return one_row_per_cluster(counts.with_columns(durations, opens_utterance=opens))


def one_row_per_cluster(counts: pl.DataFrame) -> pl.DataFrame:
    """Add up the rows of a call in which one person has two labels, such as Ann and ann."""
    if counts["opens_utterance"].all():
        return counts
    others = [name for name in counts.columns if name not in (*AMOUNTS, "opens_utterance")]
    merged = counts.group_by(others, maintain_order=True).agg(*_SUMS, pl.any("opens_utterance"))
    return merged.select(counts.columns)


WORDS = Measure("counts", _table)
