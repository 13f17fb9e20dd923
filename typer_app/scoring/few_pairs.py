"""Fast path: count the errors of a few plain pairs in Python, with no reader and few frames.

Slow twin: `totals.totals_of` on what the readers give, whose many calls to Polars take the same
time however little text there is.
Gain: about 20 times, on one pair.
Held equal by `test_a_few_pairs_count_as_many_do`.
"""

import re
from dataclasses import dataclass

import polars as pl
from rapidfuzz.distance import Levenshtein

from typer_app.align.forgive import forgive
from typer_app.align.forgiven_utterance import ForgivenUtterance
from typer_app.align.levenshtein import operations
from typer_app.alignment import Alignment
from typer_app.languages import NOT_STATED, canonical_language
from typer_app.readers.error_text import has_error_form
from typer_app.scoring.totals import Totals
from typer_app.text.forgiving.kinds import free_letters, matchers
from typer_app.text.forgiving.raw_text import RawText
from typer_app.text.normalizer import Normalizer
from typer_app.text.rules import Rules
from typer_app.text.words import INAUDIBLE

_MOST_PAIRS = 40
_MOST_CHARACTERS = 2_000
# Markup, and whatever the readers refuse or rewrite, has one of these signs.
_NOT_PLAIN = re.compile(r"""[\[\](){}<>#_]|^\s*b["']|(?i:ignoretime)""", re.MULTILINE)
_HAS_AN_ERROR = has_error_form(pl.col("hypothesis")).any()


@dataclass(frozen=True)
class _Pair:
    reference: str
    hypothesis: str
    language: str
    as_written: Alignment


def totals_of_few(rows: pl.DataFrame, normalizer: Normalizer) -> Totals | None:
    """Sum the counts of rows with a reference, a hypothesis and perhaps a language.

    Give None if there are many, or if one needs more than this path can do.
    """
    if rows.height > _MOST_PAIRS:
        return None
    pairs = []
    for row in rows.iter_rows(named=True):
        texts = row["reference"], row["hypothesis"]
        if not all(map(_is_plain, texts)):
            return None
        language = canonical_language(row.get("language") or NOT_STATED)
        rules = normalizer.rules(language)
        ref, hyp = (tuple(rules.tokens(text)) for text in texts)
        if rules.variants or rules.choices.remove_patterns or INAUDIBLE in ref + hyp:
            return None
        pairs.append(_Pair(*texts, language, Alignment(ref, hyp, operations(ref, hyp))))
    if rows.select(_HAS_AN_ERROR).item():
        return None
    if any(_may_be_forgiven(pair, normalizer) for pair in pairs):
        scored = _forgiven(pairs, normalizer)
    else:
        scored = [pair.as_written for pair in pairs]
    counts = (
        _counts(pair.as_written, alignment, normalizer.rules(pair.language))
        for pair, alignment in zip(pairs, scored, strict=True)
    )
    return Totals(*map(sum, zip(*counts, strict=True)))


def _is_plain(text: str | None) -> bool:
    return text is not None and len(text) <= _MOST_CHARACTERS and not _NOT_PLAIN.search(text)


def _may_be_forgiven(pair: _Pair, normalizer: Normalizer) -> bool:
    """Try each kind of forgiveness of each language that the pair may be taken for."""
    if not pair.as_written.errors:
        return False
    languages = [pair.language]
    if pair.language == NOT_STATED:
        spaced = f" {' '.join(pair.as_written.ref)} "
        languages += [
            tag
            for tag, choices in normalizer.languages.items()
            if any(f" {phrase} " in spaced for phrase in choices.recognized_by)
        ]
    for rules in map(normalizer.rules, languages):
        utterance, letters = ForgivenUtterance(pair.as_written, rules), free_letters(rules)
        if letters.folds:
            utterance.fold(letters)
        raw = RawText(pair.reference, pair.hypothesis, letters)
        for kind in matchers(rules):
            utterance.apply(kind, raw)
            if utterance.ops != pair.as_written.ops:
                return True
        if utterance.stretches:
            return True
    return False


def _forgiven(pairs: list[_Pair], normalizer: Normalizer) -> list[Alignment]:
    """Leave it to `forgive` to say what is forgiven, so that both paths agree on that."""
    rows = pl.DataFrame(
        {
            "reference": [pair.reference for pair in pairs],
            "hypothesis": [pair.hypothesis for pair in pairs],
            "language": [pair.language for pair in pairs],
            "ref_tokens": [" ".join(pair.as_written.ref) for pair in pairs],
            "hyp_tokens": [" ".join(pair.as_written.hyp) for pair in pairs],
            "ops": [pair.as_written.ops for pair in pairs],
        }
    )
    return list(map(Alignment.of_row, forgive(rows, rows, normalizer).iter_rows(named=True)))


def _counts(as_written: Alignment, scored: Alignment, rules: Rules) -> tuple[int, ...]:
    """Give one utterance's counts, in the order of the fields of `Totals`."""
    fold = free_letters(rules).of_token
    ref, hyp = (rules.characters(list(map(fold, side))) for side in (scored.ref, scored.hyp))
    written_ref, written_hyp = map(rules.characters, (as_written.ref, as_written.hyp))
    return (
        1,
        len(scored.ref),
        *map(scored.ops.count, "SDI"),
        len(ref),
        Levenshtein.distance(ref, hyp),
        as_written.errors,
        len(written_ref),
        Levenshtein.distance(written_ref, written_hyp),
    )
