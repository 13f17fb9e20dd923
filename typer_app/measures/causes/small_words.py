"""Name the errors of a few small words: repeats, contractions, and short words."""

from collections.abc import Mapping

import numpy as np
import polars as pl

from typer_app.measures.causes.kinds import Cause
from typer_app.measures.causes.stretches import Numbers, Stretches, TokenBytes
from typer_app.text.normalizer import Normalizer
from typer_app.unspaced import UNSPACED

SHORT_LETTERS = 4
MOST_WORDS = 4  # on either side; more may be a passage

_LETTER = r"[^ \p{M}'][\p{M}']*"  # with its marks, and any apostrophe after it
# A figure is no small matter however short, and a Chinese character is not a short word.
_NOT_SHORT = rf"[\p{{N}}\p{{S}}{UNSPACED}\p{{Hangul}}]|(?:{_LETTER}){{{SHORT_LETTERS + 1}}}"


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
    small = pl.DataFrame({"cause": spans["cause"][chosen]})
    is_repeat = np.zeros(len(chosen), bool)
    for side, opposite, words in (("ref", "hyp", stretches.ref), ("hyp", "ref", stretches.hyp)):
        place = row_of[chosen], spans[f"{side}_start"][chosen], spans[f"{side}_count"][chosen]
        small = small.with_columns(words.tokens.phrases(*place).alias(side))
        alone = np.flatnonzero(spans[f"{opposite}_count"][chosen] == 0)
        is_repeat[alone] = _are_repeats(words.tokens, *(numbers[alone] for numbers in place))
    causes = spans["cause"].copy()
    causes[chosen] = small.with_columns(is_repeat=is_repeat).select(_cause()).to_series()
    return causes


def _cause() -> pl.Expr:
    sides = pl.col("ref", "hyp")
    are_short = ~pl.any_horizontal(sides.str.contains(_NOT_SHORT))
    is_one_sided = pl.any_horizontal(sides == "")
    short_cause = pl.when(is_one_sided).then(Cause.short_word.value)
    return (
        pl.when("is_repeat")
        .then(Cause.repeated_word.value)
        .when(_contracts("ref", "hyp") | _contracts("hyp", "ref"))
        .then(Cause.contraction.value)
        .when(pl.col("cause") == Cause.near_miss.value)
        .then("cause")
        .when(are_short)
        .then(short_cause.otherwise(Cause.short_word_swap.value))
        .otherwise(Cause.other.value)
    )


def _are_repeats(tokens: TokenBytes, row: Numbers, start: Numbers, count: Numbers) -> Numbers:
    """Tell whether each phrase stands beside its copy, or is part of a "no no no"."""
    words_before = np.minimum(count, start)
    words_after = np.minimum(count, np.diff(tokens.firsts)[row] - start - count)
    before = tokens.phrases(row, start - words_before, words_before)
    phrase = tokens.phrases(row, start, count)
    after = tokens.phrases(row, start + count, words_after)
    words = phrase.str.split(" ")
    word, is_one_word = words.list.first(), words.list.n_unique() == 1
    word_before, word_after = before.str.split(" ").list.last(), after.str.split(" ").list.first()
    is_beside_word = (word_before == word) | (word_after == word)
    is_repeat = (phrase == before) | (phrase == after) | (is_one_word & is_beside_word)
    # A digit that is said twice is part of a number.
    return (is_repeat & ~phrase.str.contains(r"\d")).to_numpy()


def _contracts(side: str, opposite: str) -> pl.Expr:
    """Tell whether a word such as "it's" stands opposite "it is", "it" or "it'll"."""
    contracted = pl.when(pl.col(side).str.contains("'", literal=True)).then(side)
    stem = contracted.str.extract(r"^([^ ']+?)(?:n't|'[^ ']{1,3})$")
    others = pl.when(stem.is_not_null()).then(opposite)
    return stem == others.str.extract(r"^([^ ']+)(?:[' ][^ ]+)?$")
