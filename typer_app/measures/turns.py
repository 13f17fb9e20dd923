"""Cut references into turns, so that the counts of a whole call can go to its speakers."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, groupby, pairwise
from typing import Any

import polars as pl

from typer_app.align.schema import cut_operations
from typer_app.text.normalizer import Normalizer
from typer_app.text.tracing import trace_tokens

HAS_TURNS = pl.any_horizontal(False, pl.col("^turns$").list.len().fill_null(0) > 0)

_SCHEMA = pl.Schema(
    {
        "position": pl.Int32,
        "speaker": pl.String,  # null unless the utterance has turns
        "language": pl.String,
        "offset": pl.Int32,  # of its first word in the raw reference
        "ref_tokens": pl.String,
        "raw": pl.String,
        "inaudible": pl.Int32,
    }
)


def whole_utterances(rows: pl.DataFrame) -> pl.DataFrame:
    """Make a single turn of each utterance."""
    return rows.select(
        "position",
        "language",
        "ref_tokens",
        speaker=pl.lit(None, pl.String),
        raw=pl.coalesce(pl.col("ref_written").list.join(" "), "reference"),
        inaudible=pl.col("inaudible_offsets").list.len().fill_null(0),
    )


def turns_of_calls(calls: pl.DataFrame) -> pl.DataFrame:
    """List each call's turns with words, then one without words for each inaudible passage."""
    turns = [turn for call in calls.iter_rows(named=True) for turn in _turns(call)]
    return pl.DataFrame(turns, _SCHEMA, orient="row")


def speaker_at(turns: Sequence[Mapping[str, Any]], offset: int) -> str | None:
    """Name who speaks at an offset of the raw text. Text before the first turn belongs to it."""
    turn = turns[max(bisect_right(turns, offset, key=lambda turn: turn["start"]) - 1, 0)]
    speaker: str | None = turn["speaker"]
    return speaker


def turn_sizes(turns: Sequence[Mapping[str, Any]], offsets: Sequence[int]) -> list[int]:
    """Count how many of the tokens at these offsets each turn has."""
    offsets = list(accumulate(offsets, max))
    firsts = [bisect_left(offsets, turn["start"]) for turn in turns[1:]]
    return [stop - first for first, stop in pairwise([0, *firsts, len(offsets)])]


def hyp_offsets(row: Mapping[str, Any], normalizer: Normalizer) -> list[int]:
    """Find where each token starts in the raw hypothesis."""
    rules = normalizer.rules(row["language"])
    return trace_tokens(row["hypothesis"], rules, row["hyp_tokens"].split()).starts


def by_turn(ops: pl.Series, turns: pl.DataFrame, sizes: pl.Series) -> pl.Series:
    """Give each turn its part of the utterance's operations, from how many units each has."""
    if len(ops) == len(turns):
        return ops
    grouped = turns.select("position", size=sizes).group_by("position", maintain_order=True).all()
    parts = map(cut_operations, ops, grouped["size"].to_list())
    return pl.Series([part for of_utterance in parts for part in of_utterance], dtype=pl.String)


def _turns(call: Mapping[str, Any]) -> Iterator[tuple[Any, ...]]:
    def row(speaker: str | None, *rest: object) -> tuple[Any, ...]:
        return call["position"], speaker, call["language"], *rest

    words = zip(call["ref_offsets"], call["ref_tokens"].split(), call["ref_written"], strict=True)
    for speaker, in_turn in groupby(words, lambda word: speaker_at(call["turns"], word[0])):
        offsets, tokens, raw = zip(*in_turn, strict=True)
        yield row(speaker, offsets[0], " ".join(tokens), " ".join(raw), 0)
    if not call["ref_tokens"]:  # someone must take the insertions
        yield row(call["turns"][0]["speaker"], len(call["reference"]), "", "", 0)
    for offset in call["inaudible_offsets"]:
        yield row(speaker_at(call["turns"], offset), offset, "", "", 1)
