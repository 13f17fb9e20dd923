"""Count tones and phonemes, in the languages whose rules ask for them."""

import unicodedata
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import polars as pl
import regex
from numpy.typing import NDArray

from typer_app.align.lattice import written_forms
from typer_app.align.levenshtein import BAND_HINT, Alphabet, operations
from typer_app.align.schema import as_heard, heard_tokens
from typer_app.measures.turns import by_turn
from typer_app.text.bulk import normalized
from typer_app.text.normalizer import Normalizer
from typer_app.text.rules import Rules
from typer_app.text.tracing import trace_tokens
from typer_app.text.words import INAUDIBLE

SOUND_COUNTS = (
    "tone_letters",  # correct base letters that carry a tone on either side
    "tone_errors",
    "phonemes",
    "phoneme_errors",
    "mapped_chars",
    "mappable_chars",
)


def sound_counts(
    rows: pl.DataFrame, turns: pl.DataFrame, normalizer: Normalizer
) -> list[pl.Series]:
    """For each turn, those of SOUND_COUNTS that any language has."""
    counts: dict[str, pl.Series] = {}
    for language in rows["language"].unique():
        rules = normalizer.rules(language)
        for count in [_tones] * rules.scores_tones + [_phonemes] * bool(rules.choices.phoneme_map):
            places = (turns["language"] == language).arg_true()
            for name, own in count(rows.filter(language=language), turns[places], rules).items():
                column = counts.get(name, pl.Series(name, dtype=pl.Int32).clear(len(turns)))
                counts[name] = column.scatter(places, own.cast(pl.Int32))
    return list(counts.values())


class _Words:
    """The turns of the references and the hypotheses, for work on each distinct word once."""

    def __init__(self, turns: pl.DataFrame, texts: pl.Series) -> None:
        self._turns = turns
        self._words = texts.str.split(" ")
        self._distinct = self._words.explode().unique()
        self.distinct: list[str] = self._distinct.replace(INAUDIBLE, "").to_list()

    def replaced(self, values: Sequence[object]) -> tuple[pl.Series, pl.Series]:
        """Each turn and each hypothesis as a list of these values, one for each distinct word."""
        lists = self._words.list.eval(pl.element().replace_strict(self._distinct, values))
        return lists[: len(self._turns)], lists[len(self._turns) :]

    def respelled(self, spellings: Sequence[str]) -> tuple[pl.Series, pl.Series]:
        said, heard = self.replaced(spellings)
        return said.list.join(""), heard.list.join("")

    def aligned(self, said: pl.Series, heard: pl.Series, hint: int | None = None) -> pl.Series:
        """The operations of each turn, from aligning whole utterances."""
        parts = self._turns.select("position", said=said).group_by("position", maintain_order=True)
        pairs = zip(parts.all()["said"].list.join(""), heard, strict=True)
        ops = pl.Series([operations(*pair, hint) for pair in pairs], dtype=pl.String)
        return by_turn(ops, self._turns, said.str.len_chars())


def _phonemes(rows: pl.DataFrame, turns: pl.DataFrame, rules: Rules) -> dict[str, pl.Series]:
    words = _Words(turns, pl.concat([turns["ref_tokens"], heard_tokens(rows)]))
    units, mapped, mappable = zip(*filter(None, map(rules.phonemes, words.distinct)), strict=True)
    said, heard = words.respelled(list(map(Alphabet().spell, units)))
    return {
        "phonemes": said.str.len_chars(),
        "phoneme_errors": words.aligned(said, heard, BAND_HINT).str.count_matches("[SDI]"),
        "mapped_chars": words.replaced(mapped)[0].list.sum(),
        "mappable_chars": words.replaced(mappable)[0].list.sum(),
    }


def _tones(rows: pl.DataFrame, turns: pl.DataFrame, rules: Rules) -> dict[str, pl.Series]:
    written = pl.concat([turns["written"], _heard_as_written(rows, rules)])
    words = _Words(turns, normalized(written, _keeping_tones(rules)))
    bases, tones = _bases_and_tones(words.distinct, rules.marks)
    ops = words.aligned(*words.respelled(bases))
    steps = np.frombuffer(ops.str.join("").item().encode(), "S1")
    said, heard = (
        _code_points(side)[steps[steps != absent] == b"C"]
        for side, absent in zip(words.respelled(tones), (b"I", b"D"), strict=True)
    )
    turn = np.repeat(np.arange(len(turns)), ops.str.count_matches("C", literal=True).to_numpy())
    toneless = ord(Alphabet()[""])
    counted = {"tone_letters": np.maximum(said, heard) > toneless, "tone_errors": said != heard}
    return {
        name: pl.Series(np.bincount(turn[letters], minlength=len(turns)))
        for name, letters in counted.items()
    }


def _heard_as_written(rows: pl.DataFrame, rules: Rules) -> pl.Series:
    altered = (rows["ops"].str.contains("F") | rows["hyp_written"].is_not_null()).arg_true()
    columns = ("ops", "ref_written", "hyp_written", "hypothesis", "hyp_tokens")
    heard = []
    for ops, said, written, text, tokens in rows.select(columns)[altered].iter_rows():
        if written is None:
            written = written_forms(text, trace_tokens(text, rules, tokens.split()).starts)
        heard.append(as_heard(ops, said, written))
    return rows["hypothesis"].clone().scatter(altered, pl.Series(heard, dtype=pl.String))


@lru_cache(maxsize=16)
def _keeping_tones(rules: Rules) -> Rules:
    return Rules(rules.choices.model_copy(update={"diacritics": "keep"}), rules.language)


def _bases_and_tones(words: Sequence[str], marks: str) -> tuple[list[str], list[str]]:
    """Each word twice, a code point a letter: without its tones, and as its tones alone."""
    letters = regex.findall(r"\X", unicodedata.normalize("NFD", "\n".join(words)))
    bases, tones = Alphabet(), Alphabet()
    tones.spell([""])  # no tone comes first
    base_of, tone_of = {"\n": "\n"}, {"\n": "\n"}
    for letter in set(letters) - {"\n"}:
        base_of[letter] = bases["".join(point for point in letter if point not in marks)]
        tone_of[letter] = tones["".join(point for point in letter if point in marks)]
    return (
        "".join(map(base_of.__getitem__, letters)).split("\n"),
        "".join(map(tone_of.__getitem__, letters)).split("\n"),
    )


def _code_points(texts: pl.Series) -> NDArray[np.uint32]:
    return np.frombuffer(texts.str.join("").item().encode("utf-32-le"), "<u4")
