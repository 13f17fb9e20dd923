"""Which map gives a language's phonemes: the one that the user declares, or else the built-in."""

from collections import Counter
from collections.abc import Callable
from functools import lru_cache

import polars as pl

from typer_app.text.manding import MandingSounds
from typer_app.text.rules import Phonemes, Rules
from typer_app.text.scripts import sample
from typer_app.text.words import INAUDIBLE

# Of the letters. Below it a count of phonemes is too much a count of characters to decide anything.
LEAST_COVERAGE = 0.9


@lru_cache(maxsize=256)
def manding_sounds(rules: Rules) -> MandingSounds:
    """Give the reader of the language's `manding_sounds`, which remembers the words it has read."""
    return MandingSounds(rules.choices.manding_sounds)


def phoneme_reader(rules: Rules) -> Callable[[str], Phonemes | None] | None:
    """Give the function that reads one normalized word, if the language has a map."""
    if rules.choices.phoneme_map:
        return rules.phonemes
    if not rules.choices.manding_sounds:
        return None
    sounds = manding_sounds(rules)
    return lambda word: Phonemes(list(sounds.of_word(word)), *sounds.coverage(word))


def is_covered(tokens: pl.Series, rules: Rules) -> bool:
    """Tell whether the language's map knows nearly all the letters of these normalized texts."""
    if not (read := phoneme_reader(rules)):
        return False
    mapped = mappable = 0
    for word, count in Counter(" ".join(sample(tokens)).split()).items():
        if word != INAUDIBLE and (phonemes := read(word)):
            mapped += count * phonemes.mapped_chars
            mappable += count * phonemes.mappable_chars
    return mapped >= LEAST_COVERAGE * mappable
