"""Name the errors of a few small words: repeats, contractions, and short words."""

from collections.abc import Iterator, Mapping

import numpy as np
import polars as pl

from typer_app.measures.causes.kinds import Cause
from typer_app.measures.causes.stretches import Numbers, Stretches, StretchWords, TokenBytes
from typer_app.text.normalizer import Normalizer
from typer_app.unspaced import UNSPACED

SHORT_LETTERS = 4
MOST_WORDS = 4  # on either side; more may be a passage

# A figure is no small matter however short, and a Chinese character is not a short word.
_NOT_SHORT = rf"[\p{{N}}\p{{S}}{UNSPACED}\p{{Hangul}}]|[^ ]{{{SHORT_LETTERS + 1}}}"


def names_small_words(normalizer: Normalizer | None) -> bool:
    """Tell whether a scoring gets these causes.

    Stored scorings under earlier presets count such errors as `other`. A new run that is compared
    with one must do the same, or a change would be blamed on a cause that only one side has.
    """
    return normalizer is not None and int(normalizer.versions.get("standard", 0)) >= 3


def with_small_words(
    stretches: Stretches, row_of: Numbers, spans: Mapping[str, Numbers]
) -> Numbers:
    """Give the spans' causes, with a closer one for each small span that has one."""
    is_small = np.maximum(spans["ref_count"], spans["hyp_count"]) <= MOST_WORDS
    # "I'm" is one letter from "I am".
    is_uneven_miss = (spans["cause"] == Cause.near_miss) & (
        spans["ref_count"] != spans["hyp_count"]
    )
    chosen = np.flatnonzero(is_small & ((spans["cause"] == Cause.other) | is_uneven_miss))
    phrases: list[pl.Series] = []
    for side, opposite, words in (("ref", "hyp", stretches.ref), ("hyp", "ref", stretches.hyp)):
        start, count = spans[f"{side}_start"][chosen], spans[f"{side}_count"][chosen]
        reach = np.where(spans[f"{opposite}_count"][chosen] == 0, count, 0)
        phrases += _in_context(side, words.tokens, row_of[chosen], start, count, reach)
    causes = spans["cause"].copy()
    small = pl.DataFrame(phrases).with_columns(cause=causes[chosen])
    causes[chosen] = small.lazy().select(_cause()).collect().to_series()
    return causes


def _in_context(
    side: str, tokens: TokenBytes, row: Numbers, start: Numbers, count: Numbers, reach: Numbers
) -> Iterator[pl.Series]:
    """Give the words before each phrase, its own, and those after it, as far as they `reach`."""
    sizes = np.diff(tokens.firsts)[row]
    before, after = np.minimum(reach, start), np.minimum(reach, sizes - start - count)
    around = StretchWords(tokens, row, start - before, before + count + after)
    first = around.first
    for name, length in ((f"before_{side}", before), (side, count), (f"after_{side}", after)):
        filled = np.flatnonzero(length)
        empty = pl.repeat("", len(row), dtype=pl.String, eager=True).alias(name)
        yield empty.scatter(
            filled, pl.Series(around.words(first[filled], length[filled]), dtype=pl.String)
        )
        first = first + length


def _cause() -> pl.Expr:
    sides = pl.col("ref", "hyp")
    are_short = ~pl.any_horizontal(sides.str.replace_all(r"[\p{M}']", "").str.contains(_NOT_SHORT))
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
    phrase = pl.when(pl.col(opposite) == "").then(phrase)
    word = phrase.str.extract(r"^\S+", 0)
    is_one_word = phrase.str.split(" ").list.n_unique() == 1
    is_beside_word = (" " + before).str.ends_with(" " + word) | (after + " ").str.starts_with(
        word + " "
    )
    is_repeat = (phrase == before) | (phrase == after) | (is_one_word & is_beside_word)
    # A digit that is said twice is part of a number.
    return is_repeat & ~phrase.str.contains(r"\d")


def _contracts(side: str, opposite: str) -> pl.Expr:
    """Tell whether a word such as "it's" stands opposite "it is", "it" or "it'll"."""
    contracted = pl.when(pl.col(side).str.contains("'", literal=True)).then(side)
    stem = contracted.str.extract(r"^([^ ']+?)(?:n't|'[^ ']{1,3})$")
    others = pl.when(stem.is_not_null()).then(opposite)
    return stem == others.str.extract(r"^([^ ']+)(?:[' ][^ ]+)?$")
