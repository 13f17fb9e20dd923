"""A language's rules applied to a whole column at once.

This is the fast path of `Rules.tokens`, and tests/text/test_properties.py holds the two equal.
"""

from functools import lru_cache

import numpy as np
import polars as pl
import regex
from numpy.typing import NDArray

from typer_app.text.rules import Rules
from typer_app.unspaced import UNSPACED

# What str.split takes for white space, other than the plain space.
_OTHER_SPACE = r"[[\s\x1c-\x1f]&&[^ ]]"
# Characters that Unicode normalization may move, or merge with a neighbour.
_COMBINES = regex.compile(r"[\P{ccc=0}\P{NFC_QC=Y}]")
# A character's image is the one character that the rules always turn it into.
_NO_IMAGE = "\0"
_UNSEEN = np.uint32(0xFFFFFFFF)
_BLOCK_BYTES = 100_000  # small enough for the processor's cache


def normalized(texts: pl.Series, rules: Rules) -> pl.Series:
    """Give each text's tokens, joined by single spaces."""
    if any(step.reads_words for step in rules.steps):
        return _by_piece(texts, rules)
    result = _by_character(texts, rules)
    rest = (result.str.contains(_NO_IMAGE, literal=True) | texts.is_null()).arg_true()
    return result.scatter(rest, _by_piece(texts.gather(rest), rules)) if len(rest) else result


def _by_character(texts: pl.Series, rules: Rules) -> pl.Series:
    """Normalize through a table of images, which is enough for most texts.

    It is several times as fast as `_by_piece`, which gets the texts in which it leaves _NO_IMAGE.
    """
    lines = texts.fill_null("").str.replace_all("\n", " ", literal=True)
    rows = max(1, _BLOCK_BYTES * len(lines) // (int(lines.str.len_bytes().sum()) + 1))
    table = _table_of_images(rules)
    blocks = []
    for start in range(0, len(lines), rows):
        block = "\n" + lines.slice(start, rows).str.join("\n").item()
        points = np.frombuffer(block.encode("utf-32-le"), "<u4")
        images = table.take(points)
        if images.max() == _UNSEEN:
            new = np.flatnonzero(np.bincount(points[images == _UNSEEN]))
            table[new] = [ord(image) for image in _images(list(map(chr, new)), rules)]
            images = table.take(points)
        spaces = images == ord(" ")
        repeated = spaces[1:] & spaces[:-1]
        blocks.append(images[1:][~repeated].tobytes().decode("utf-32-le"))
    return pl.Series(blocks).str.split("\n").explode().str.strip_chars(" ")


@lru_cache(maxsize=16)
def _table_of_images(rules: Rules) -> NDArray[np.uint32]:
    """Give the table of each code point's image, which is filled as characters turn up.

    Threads may share it, since they write the same values.
    """
    table = np.full(0x110000, _UNSEEN, dtype="<u4")
    table[ord("\n")] = ord("\n")
    return table


def _images(characters: list[str], rules: Rules) -> list[str]:
    """Give what each character becomes, if that is one character, wherever it stands."""
    characters = [" " if character.isspace() else character for character in characters]
    around = (step.reads_around for step in rules.steps)
    context = regex.compile("|".join([rules.context, *filter(None, around)]))
    # In Russian it is a Latin neighbour that is rare, and that changes a letter.
    places = "{0} x{0}x x{0} {0}x".replace("x", "ж" if context.search("x") else "x")
    probes = rules.run("\n".join(map(places.format, characters))).split("\n")
    images = []
    for character, probe in zip(characters, probes, strict=True):
        is_constant = (
            probe == places.format(probe[:1])
            and not _COMBINES.search(character + probe[0])
            and not context.search(character + probe[0])
        )
        images.append(probe[0] if is_constant else _NO_IMAGE)
    return images


def _by_piece(texts: pl.Series, rules: Rules) -> pl.Series:
    """Run the steps once on each distinct piece: a word, or a text that needs context."""
    text = pl.col("text")
    pieces = pl.when(text.str.contains(rules.context)).then(pl.concat_list(text))
    split = texts.to_frame("text").select(pieces.otherwise(text.str.split(" "))).to_series()
    distinct = split.explode().drop_nulls().unique()
    if distinct.is_empty():
        return texts
    lines = "\n".join(_single_spaced(distinct.str.replace_all(_OTHER_SPACE, " ")))
    changed = _single_spaced(pl.Series(rules.run(lines).split("\n")))
    tokens = pl.element().replace_strict(distinct, changed.replace("", None))
    return split.list.eval(tokens).list.join(" ")


def recurring_tokens(phrase: str, rules: Rules) -> list[str]:
    """Normalize a phrase whose words are likely to have been seen before, as number words are."""
    if _context(rules).search(" ".join(phrase.split())):
        return rules.tokens(phrase)
    return [token for word in phrase.split() for token in _tokens_of_word(word, rules)]


@lru_cache(maxsize=256)
def _context(rules: Rules) -> regex.Pattern[str]:
    return regex.compile(rules.context)


@lru_cache(maxsize=50_000)
def _tokens_of_word(word: str, rules: Rules) -> list[str]:
    return rules.tokens(word)


def _single_spaced(texts: pl.Series) -> pl.Series:
    return texts.str.replace_all("  +", " ").str.strip_chars(" ")


def without_patterns(texts: pl.Series, rules: Rules) -> pl.Series:
    """Put spaces in place of what `remove_patterns` matches."""
    if not rules.choices.remove_patterns:
        return texts
    return pl.Series([text and rules.without_patterns(text) for text in texts], dtype=pl.String)


def character_strings(texts: pl.Series, rules: Rules) -> pl.Series:
    """Give what CER counts in each text, or nulls if its unit is not the code point."""
    if not rules.counts_code_points:
        return texts.clear(len(texts))
    if not rules.choices.count_spaces:
        return texts.str.replace_all(" ", "", literal=True)
    if (
        rules.choices.word_unit == "mixed"
        and beyond_ascii(texts).str.contains(f"[{UNSPACED}]").any()
    ):
        return texts.str.replace_all(f" ?([{UNSPACED}]) ?", "${1}")
    return texts


def beyond_ascii(texts: pl.Series) -> pl.Series:
    """Put null in place of each ASCII text, which spares a search for other characters."""
    return texts.set(texts.str.len_bytes() == texts.str.len_chars(), None)
