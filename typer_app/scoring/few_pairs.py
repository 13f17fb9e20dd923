"""Fast path: count the errors of some plain pairs in Python, with no reader and few frames.

Slow twin: `totals.totals_of` on what the readers give, whose many calls to Polars take the same
time however little text there is.
Gain: about 25 times on one pair, and 1.5 times on 600.
Held equal by `test_a_few_pairs_count_as_many_do`.
"""

from collections.abc import Iterable
from typing import NamedTuple

import polars as pl
from rapidfuzz.distance import Levenshtein

from typer_app.align.forgive import forgive
from typer_app.align.forgiven_utterance import ForgivenUtterance
from typer_app.align.levenshtein import operations
from typer_app.alignment import Alignment, ref_count
from typer_app.languages import NOT_STATED, canonical_language
from typer_app.readers.error_text import may_be_error
from typer_app.scoring.totals import Totals
from typer_app.text.forgiving.kinds import free_letters, matchers
from typer_app.text.forgiving.raw_text import RawText
from typer_app.text.normalizer import Normalizer
from typer_app.text.rules import Rules
from typer_app.text.words import INAUDIBLE

_MOST_PAIRS = 1_500
_BULK_FROM = 30  # pairs; below this, Python is quicker than Polars at every step
_MOST_BYTES = 5_000
# Alternatives, marked elements, and whatever else the readers refuse or rewrite.
_NOT_PLAIN = r"""(?m)^\s*(?:[\[(<#]|b["']|[A-Za-z_.]+\()"""
_SIGNS = ["{", "](", "-->", "ignore_time", "ignoretime"]
_TEXTS = pl.col("reference", "hypothesis")
_NEEDS_THE_READERS = pl.any_horizontal(
    _TEXTS.is_null(),
    _TEXTS.str.len_bytes() > _MOST_BYTES,
    _TEXTS.str.contains(_NOT_PLAIN),
    _TEXTS.str.contains_any(_SIGNS, ascii_case_insensitive=True),
    may_be_error(pl.col("hypothesis")),
).any()


class _Pair(NamedTuple):
    reference: str
    hypothesis: str
    language: str
    ref_tokens: str
    hyp_tokens: str
    ops: str


def totals_of_few(rows: pl.DataFrame, normalizer: Normalizer) -> Totals | None:
    """Sum the counts of rows with a reference, a hypothesis and perhaps a language.

    Give None if there are many, or if one needs more than this path can do.
    """
    if rows.height > _MOST_PAIRS or rows.select(_NEEDS_THE_READERS).item():
        return None
    labels = rows["language"].to_list() if "language" in rows else [None] * rows.height
    tags = {label: canonical_language(label or NOT_STATED) for label in set(labels)}
    in_use = list(map(normalizer.rules, tags.values()))
    if any(rules.variants or rules.choices.remove_patterns for rules in in_use):
        return None
    languages = [tags[label] for label in labels]
    references, hypotheses = rows["reference"].to_list(), rows["hypothesis"].to_list()
    tokens = _normalized(references + hypotheses, languages + languages, normalizer)
    if any(INAUDIBLE in text for text in tokens):
        return None
    refs, hyps = tokens[: rows.height], tokens[rows.height :]
    ops = map(operations, map(str.split, refs), map(str.split, hyps))
    as_written = list(map(_Pair, references, hypotheses, languages, refs, hyps, ops))
    return _totals(as_written, _forgiven(as_written, normalizer), normalizer)


def _normalized(texts: list[str], languages: list[str], normalizer: Normalizer) -> list[str]:
    if len(texts) >= 2 * _BULK_FROM:
        return normalizer.normalize(pl.Series(texts), pl.Series(languages)).to_list()
    rules = map(normalizer.rules, languages)
    return list(map(" ".join, map(Rules.tokens, rules, texts)))


def _forgiven(pairs: list[_Pair], normalizer: Normalizer) -> list[_Pair]:
    """Leave it to `forgive` to say what is forgiven, and only spare the call where nothing is."""
    if len(pairs) < _BULK_FROM:
        is_needed = any(_may_be_forgiven(pair, normalizer) for pair in pairs)
    else:
        languages = {pair.language for pair in pairs}
        if NOT_STATED in languages:
            languages |= {tag for tag, _ in _recognizable(normalizer)}
        in_use = map(normalizer.rules, languages)
        is_needed = any(matchers(rules) or free_letters(rules).folds for rules in in_use)
    if not is_needed:
        return pairs
    rows = pl.DataFrame(dict(zip(_Pair._fields, zip(*pairs, strict=True), strict=True)))
    changed = forgive(rows, rows, normalizer).select("hyp_tokens", "ops").iter_rows()
    return [
        pair
        if hyp == pair.hyp_tokens and ops == pair.ops
        else pair._replace(hyp_tokens=hyp, ops=ops)
        for pair, (hyp, ops) in zip(pairs, changed, strict=True)
    ]


def _recognizable(normalizer: Normalizer) -> Iterable[tuple[str, str]]:
    """List the phrases that give a language away where none is stated, each with its tag."""
    for tag, choices in normalizer.languages.items():
        yield from ((tag, phrase) for phrase in choices.recognized_by)


def _may_be_forgiven(pair: _Pair, normalizer: Normalizer) -> bool:
    """Try each kind of forgiveness of each language that the pair may be taken for."""
    as_written = Alignment.of_row(pair._asdict())
    if not as_written.errors:
        return False
    languages = {pair.language}
    if pair.language == NOT_STATED:
        spaced = f" {pair.ref_tokens} "
        languages |= {tag for tag, phrase in _recognizable(normalizer) if f" {phrase} " in spaced}
    for rules in map(normalizer.rules, languages):
        utterance, letters = ForgivenUtterance(as_written, rules), free_letters(rules)
        if letters.folds:
            utterance.fold(letters)
        raw = RawText(pair.reference, pair.hypothesis, letters)
        for kind in matchers(rules):
            utterance.apply(kind, raw)
            if utterance.ops != pair.ops:
                return True
        if utterance.stretches:
            return True
    return False


def _totals(as_written: list[_Pair], scored: list[_Pair], normalizer: Normalizer) -> Totals:
    written_counts, counts = [], []
    for before, after in zip(as_written, scored, strict=True):
        rules = normalizer.rules(before.language)
        counted = _characters(before.ref_tokens.split(), before.hyp_tokens.split(), rules)
        written_counts.append(counted)
        if (letters := free_letters(rules)).folds or after is not before:
            alignment = Alignment.of_row(after._asdict())
            sides = (alignment.ref, alignment.scored_hyp())
            ref, hyp = (list(map(letters.of_token, side)) for side in sides)
            counted = _characters(ref, hyp, rules)
        counts.append(counted)
    ops, written_ops = ("".join(pair.ops for pair in pairs) for pairs in (scored, as_written))
    chars, char_errors = map(sum, zip(*counts, strict=True))
    written_chars, written_char_errors = map(sum, zip(*written_counts, strict=True))
    return Totals(
        utterances=len(scored),
        words=ref_count(ops),
        substitutions=ops.count("S"),
        deletions=ops.count("D"),
        insertions=ops.count("I"),
        chars=chars,
        char_errors=char_errors,
        errors_as_written=len(written_ops) - written_ops.count("C"),
        chars_as_written=written_chars,
        char_errors_as_written=written_char_errors,
    )


def _characters(ref: list[str], hyp: list[str], rules: Rules) -> tuple[int, int]:
    """Count a reference's characters, and the errors in them."""
    said = rules.characters(ref)
    return len(said), 0 if ref == hyp else Levenshtein.distance(said, rules.characters(hyp))
