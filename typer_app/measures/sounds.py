"""Count tones and phonemes, in the languages whose rules ask for them."""

import unicodedata
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache

import numpy as np
import polars as pl
import regex
from numpy.typing import NDArray

from typer_app.align.lattice import raw_forms
from typer_app.align.levenshtein import BAND_HINT, Alphabet, operations
from typer_app.align.schema import scored_hyp_tokens
from typer_app.alignment import Alignment
from typer_app.measures.turns import by_turn
from typer_app.text.bulk import normalized
from typer_app.text.manding import NKO_TONE, nko_base_and_tone
from typer_app.text.normalizer import Normalizer
from typer_app.text.phonemes import phoneme_reader
from typer_app.text.rules import Phonemes, Rules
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
_Counter = Callable[[pl.DataFrame, pl.DataFrame, Rules], dict[str, pl.Series]]


def sound_counts(
    rows: pl.DataFrame, turns: pl.DataFrame, normalizer: Normalizer
) -> list[pl.Series]:
    """Count, for each turn, those of SOUND_COUNTS that any of the languages has."""
    counts: dict[str, pl.Series] = {}
    for language in rows["language"].unique():
        rules = normalizer.rules(language)
        for count in _counters(rules):
            places = (turns["language"] == language).arg_true()
            for name, amounts in count(
                rows.filter(language=language), turns[places], rules
            ).items():
                column = counts.get(name, pl.Series(name, dtype=pl.Int32).clear(len(turns)))
                counts[name] = column.scatter(places, amounts.cast(pl.Int32))
    return list(counts.values())


def _counters(rules: Rules) -> Iterator[_Counter]:
    if rules.scores_tones:
        yield _tones
    elif rules.choices.manding_sounds:
        yield _nko_tones
    if read := phoneme_reader(rules):
        yield lambda rows, turns, _: _phonemes(rows, turns, read)


class _Words:
    """The turns of the references and the hypotheses, for work on each distinct word once."""

    def __init__(self, turns: pl.DataFrame, texts: pl.Series) -> None:
        self._turns = turns
        self._words = texts.str.split(" ")
        self._distinct = self._words.explode().unique()
        self.distinct: list[str] = self._distinct.replace(INAUDIBLE, "").to_list()

    def replaced(self, values: Sequence[object]) -> tuple[pl.Series, pl.Series]:
        """Write each turn and hypothesis as a list of these values, one for each distinct word."""
        lists = self._words.list.eval(pl.element().replace_strict(self._distinct, values))
        return lists[: len(self._turns)], lists[len(self._turns) :]

    def respelled(self, spellings: Sequence[str]) -> tuple[pl.Series, pl.Series]:
        """Write each turn and hypothesis in these spellings, without spaces."""
        ref, hyp = self.replaced(spellings)
        return ref.list.join(""), hyp.list.join("")

    def aligned(self, ref: pl.Series, hyp: pl.Series, hint: int | None = None) -> pl.Series:
        """Align whole utterances, and give each turn its operations."""
        parts = self._turns.select("position", ref=ref).group_by("position", maintain_order=True)
        pairs = zip(parts.all()["ref"].list.join(""), hyp, strict=True)
        ops = pl.Series([operations(*pair, hint) for pair in pairs], dtype=pl.String)
        return by_turn(ops, self._turns, ref.str.len_chars())


def _phonemes(
    rows: pl.DataFrame, turns: pl.DataFrame, read: Callable[[str], Phonemes | None]
) -> dict[str, pl.Series]:
    words = _Words(turns, pl.concat([turns["ref_tokens"], scored_hyp_tokens(rows)]))
    units, mapped, mappable = zip(*filter(None, map(read, words.distinct)), strict=True)
    ref, hyp = words.respelled(list(map(Alphabet().spell, units)))
    return {
        "phonemes": ref.str.len_chars(),
        "phoneme_errors": words.aligned(ref, hyp, BAND_HINT).str.count_matches("[SDI]"),
        "mapped_chars": words.replaced(mapped)[0].list.sum(),
        "mappable_chars": words.replaced(mappable)[0].list.sum(),
    }


def _tones(rows: pl.DataFrame, turns: pl.DataFrame, rules: Rules) -> dict[str, pl.Series]:
    """Count the marks that the normalizer takes out of the words, to be scored apart."""

    def base_and_tone(letter: str) -> tuple[str, str]:
        return (
            "".join(point for point in letter if point not in rules.marks),
            "".join(point for point in letter if point in rules.marks),
        )

    raw = pl.concat([turns["raw"], _raw_scored_hyps(rows, rules)])
    return _compare_tones(turns, normalized(raw, _keeping_tones(rules)), base_and_tone)


def _nko_tones(rows: pl.DataFrame, turns: pl.DataFrame, _: Rules) -> dict[str, pl.Series]:
    """Count N'Ko's tones, if the references mark them. A forgiven word has only its own."""
    if not turns["ref_tokens"].str.contains(NKO_TONE).any():
        return {}
    tokens = pl.concat([turns["ref_tokens"], rows["hyp_as_written"]])
    return _compare_tones(turns, tokens, nko_base_and_tone)


def _compare_tones(
    turns: pl.DataFrame, tokens: pl.Series, base_and_tone: Callable[[str], tuple[str, str]]
) -> dict[str, pl.Series]:
    """Align the letters without their tones, then compare the tones of those that are correct."""
    words = _Words(turns, tokens)
    bases, tones = _bases_and_tones(words.distinct, base_and_tone)
    ops = words.aligned(*words.respelled(bases))
    steps = np.frombuffer(ops.str.join("").item().encode(), "S1")
    ref, hyp = (
        _code_points(side)[steps[steps != absent] == b"C"]
        for side, absent in zip(words.respelled(tones), (b"I", b"D"), strict=True)
    )
    turn = np.repeat(np.arange(len(turns)), ops.str.count_matches("C", literal=True).to_numpy())
    toneless = ord(Alphabet()[""])
    counted = {"tone_letters": np.maximum(ref, hyp) > toneless, "tone_errors": ref != hyp}
    return {
        name: pl.Series(np.bincount(turn[letters], minlength=len(turns)))
        for name, letters in counted.items()
    }


def _raw_scored_hyps(rows: pl.DataFrame, rules: Rules) -> pl.Series:
    """Give each `Alignment.scored_hyp` in raw text, which still has its tones."""
    altered = (rows["ops"].str.contains("F") | rows["hyp_written"].is_not_null()).arg_true()
    columns = ("ops", "ref_written", "hyp_written", "hypothesis", "hyp_tokens")
    scored = []
    for ops, raw_ref, raw_hyp, text, tokens in rows.select(columns)[altered].iter_rows():
        if raw_hyp is None:
            raw_hyp = raw_forms(text, trace_tokens(text, rules, tokens.split()).starts)
        scored.append(" ".join(Alignment(raw_ref, raw_hyp, ops).scored_hyp()))
    return rows["hypothesis"].clone().scatter(altered, pl.Series(scored, dtype=pl.String))


@lru_cache(maxsize=16)
def _keeping_tones(rules: Rules) -> Rules:
    return Rules(rules.choices.model_copy(update={"diacritics": "keep"}), rules.language)


def _bases_and_tones(
    words: Sequence[str], base_and_tone: Callable[[str], tuple[str, str]]
) -> tuple[list[str], list[str]]:
    """Spell each word without its tones, and as its tones alone, in a code point a letter."""
    letters = regex.findall(r"\X", unicodedata.normalize("NFD", "\n".join(words)))
    bases, tones = Alphabet(), Alphabet()
    tones.spell([""])  # no tone comes first
    base_of, tone_of = {"\n": "\n"}, {"\n": "\n"}
    for letter in set(letters) - {"\n"}:
        base, tone = base_and_tone(letter)
        base_of[letter], tone_of[letter] = bases[base], tones[tone]
    return (
        "".join(map(base_of.__getitem__, letters)).split("\n"),
        "".join(map(tone_of.__getitem__, letters)).split("\n"),
    )


def _code_points(texts: pl.Series) -> NDArray[np.uint32]:
    return np.frombuffer(texts.str.join("").item().encode("utf-32-le"), "<u4")
