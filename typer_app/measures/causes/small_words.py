"""Name the errors of a few small words: repeats, contractions, and short words."""

from collections.abc import Mapping

import numpy as np
import polars as pl

from typer_app.measures.causes.kinds import Cause
from typer_app.measures.causes.stretches import Numbers, StretchWords
from typer_app.text.normalizer import Normalizer
from typer_app.unspaced import UNSPACED

SHORT_LETTERS = 4
MOST_WORDS = 4  # on either side; more may be a passage

# A figure is no small matter however short, and a Chinese character is not a short word.
_SHORT_WORD = rf"(?:[\p{{L}}--[{UNSPACED}\p{{Hangul}}]][\p{{M}}']*){{1,{SHORT_LETTERS}}}"
_SHORT_WORDS = rf"^(?:{_SHORT_WORD}(?: {_SHORT_WORD})*)?$"


def names_small_words(normalizer: Normalizer | None) -> bool:
    """Tell whether a scoring gets these causes.

    Stored scorings under earlier presets count such errors as `other`. A new run that is compared
    with one must do the same, or a change would be blamed on a cause that only one side has.
    """
    return normalizer is not None and int(normalizer.versions.get("standard", 0)) >= 3


def with_small_words(rows: pl.DataFrame, row_of: Numbers, spans: Mapping[str, Numbers]) -> Numbers:
    """Give the spans' causes, with a closer one for each small span that has one."""
    is_small = np.maximum(spans["ref_count"], spans["hyp_count"]) <= MOST_WORDS
    # "I'm" is one letter from "I am".
    is_uneven_miss = (spans["cause"] == Cause.near_miss) & (
        spans["ref_count"] != spans["hyp_count"]
    )
    chosen = np.flatnonzero(is_small & ((spans["cause"] == Cause.other) | is_uneven_miss))
    phrases: dict[str, list[str]] = {}
    for side in ("ref", "hyp"):
        start, count = spans[f"{side}_start"][chosen], spans[f"{side}_count"][chosen]
        phrases |= _in_context(side, rows[f"{side}_tokens"], row_of[chosen], start, count)
    causes = spans["cause"].copy()
    small = pl.DataFrame(phrases, dict.fromkeys(phrases, pl.String))
    causes[chosen] = small.with_columns(cause=causes[chosen]).select(_cause()).to_series()
    return causes


def _in_context(
    side: str, tokens: pl.Series, row: Numbers, start: Numbers, count: Numbers
) -> dict[str, list[str]]:
    """Give each phrase, and as many words again before it and after it."""
    sizes = (tokens.str.count_matches(" ", literal=True) + 1).to_numpy()[row]
    before, after = np.minimum(count, start), np.minimum(count, sizes - start - count)
    around = StretchWords(tokens, row, start - before, before + count + after)
    first = around.first + before
    return {
        f"before_{side}": around.words(around.first, before),
        side: around.words(first, count),
        f"after_{side}": around.words(first + count, after),
    }


def _cause() -> pl.Expr:
    sides = pl.col("ref", "hyp")
    are_short = pl.all_horizontal(sides.str.contains(_SHORT_WORDS))
    return (
        pl.when(_repeats("ref", "hyp") | _repeats("hyp", "ref"))
        .then(Cause.repeated_word.value)
        .when(_contracts("ref", "hyp") | _contracts("hyp", "ref"))
        .then(Cause.contraction.value)
        .when(pl.col("cause") == Cause.near_miss.value)
        .then("cause")
        .when(are_short, pl.any_horizontal(sides == ""))
        .then(Cause.short_word.value)
        .when(are_short)
        .then(Cause.short_word_swap.value)
        .otherwise(Cause.other.value)
    )


def _repeats(side: str, opposite: str) -> pl.Expr:
    """Tell whether a phrase with nothing opposite it stands beside its copy, or is "no no no"."""
    before, phrase, after = pl.col(f"before_{side}"), pl.col(side), pl.col(f"after_{side}")
    word = phrase.str.extract(r"^\S+", 0)
    is_one_word = phrase.str.split(" ").list.n_unique() == 1
    is_beside_word = (" " + before).str.ends_with(" " + word) | (after + " ").str.starts_with(
        word + " "
    )
    is_repeat = (phrase == before) | (phrase == after) | (is_one_word & is_beside_word)
    # A digit that is said twice is part of a number.
    return (pl.col(opposite) == "") & is_repeat & ~phrase.str.contains(r"\d")


def _contracts(side: str, opposite: str) -> pl.Expr:
    """Tell whether a word such as "it's" stands opposite "it is", "it" or "it'll"."""
    stem = pl.col(side).str.extract(r"^(\w+?)(?:n't|'\w{1,3})$")
    return stem == pl.col(opposite).str.extract(r"^(\w+)(?:'\w+| \S+)?$")
