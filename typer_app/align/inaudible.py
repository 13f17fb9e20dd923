"""Keep an inaudible passage from taking in more words than could have been spoken in it."""

import re
from math import ceil

import polars as pl

from typer_app.text.normalizer import Normalizer

# About eight seconds of speech. A transcriber marks a longer passage piece by piece.
MAX_WORDS = 25
# Faster than anyone keeps up, also where each Chinese character is a word.
MAX_WORDS_A_SECOND = 7

_FORGIVEN_WORDS = re.compile("F+")


def limit_forgiven_words(
    aligned: pl.DataFrame, utterances: pl.DataFrame, normalizer: Normalizer
) -> pl.DataFrame:
    """Count as insertions the words that a passage has no room for.

    `utterances` has the language and the duration of each aligned row. The search pairs every
    reference word that it can before it forgives any, so no deletion stands beside these words.
    """
    suspects = aligned["ops"].str.contains("F", literal=True).arg_true()
    if suspects.is_empty():
        return aligned
    facts = utterances.select("language", "duration")[suspects].iter_rows()
    limited = [
        _limited(ops, duration) if normalizer.rules(language).choices.inaudible_limit else ops
        for ops, (language, duration) in zip(aligned["ops"][suspects], facts, strict=True)
    ]
    return aligned.with_columns(aligned["ops"].clone().scatter(suspects, limited))


def _limited(ops: str, duration: float | None) -> str:
    """Turn the forgiven words that each passage has no room for into insertions."""
    room = _room(ops, duration)
    if "F" * (room + 1) not in ops:
        return ops
    return _FORGIVEN_WORDS.sub(lambda passage: passage[0][:room].ljust(len(passage[0]), "I"), ops)


def _room(ops: str, duration: float | None) -> int:
    """Give the most words that one inaudible passage of this utterance can hold."""
    if not duration:
        return MAX_WORDS
    in_whole_utterance = min(ceil(duration * MAX_WORDS_A_SECOND), len(ops))
    is_wholly_inaudible = not ops.strip("F")
    return in_whole_utterance if is_wholly_inaudible else min(in_whole_utterance, MAX_WORDS)
