"""Forgive, among the errors that alignment leaves, those that are only a matter of writing.

The hypothesis takes the reference's form wherever something is forgiven, so that every measure
sees a correct word there. The column `forgiven` keeps what the system wrote.
"""

from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise

import polars as pl
import regex

from typer_app.align.forgiven_utterance import ForgivenUtterance
from typer_app.align.schema import ALIGNED, FORGIVEN
from typer_app.alignment import Alignment
from typer_app.text.forgiving.kinds import free_letters, matchers
from typer_app.text.forgiving.letters import FreeLetters
from typer_app.text.forgiving.stretch import Phrase
from typer_app.text.normalizer import Normalizer
from typer_app.text.rules import Rules

_HYPHEN = r"[\-‐‑]"
_HAS_HYPHEN = regex.compile(rf"\w{_HYPHEN}\w")
_TOKENS = ("ref_tokens", "hyp_tokens")


def forgive(rows: pl.DataFrame, utterances: pl.DataFrame, normalizer: Normalizer) -> pl.DataFrame:
    """Forgive what each language's rules allow. `utterances` has each row's language and texts."""
    rows = rows.with_columns(
        ops_as_written="ops",
        hyp_as_written="hyp_tokens",
        forgiven=pl.lit(None, ALIGNED["forgiven"]),
    )
    facts = rows.select(*_TOKENS, "ops").with_columns(
        utterances.select("language", "reference", "hypothesis")
    )
    with_errors = facts.with_row_index().filter(pl.col("ops").str.contains("[SDI]"))
    changes: dict[int, ForgivenUtterance] = {}
    for (language,), part in with_errors.partition_by("language", as_dict=True).items():
        changes |= _changes(part, normalizer.rules(language))
    return _with_changes(rows, changes) if changes else rows


def folded(tokens: pl.Series, languages: pl.Series, normalizer: Normalizer) -> pl.Series:
    """Give the tokens with one spelling for their free letters, as characters are compared."""
    for language in languages.unique():
        if (letters := free_letters(normalizer.rules(language))).folds:
            chosen = (languages == language).arg_true()
            tokens = tokens.clone().scatter(chosen, _folded(tokens.gather(chosen), letters))
    return tokens


def _folded(texts: pl.Series, letters: FreeLetters) -> pl.Series:
    if not letters.folds:
        return texts
    tokens = texts.str.split(" ")
    distinct = tokens.explode().unique()
    images = pl.Series(list(map(letters.of_token, distinct)), dtype=pl.String)
    return tokens.list.eval(pl.element().replace_strict(distinct, images)).list.join(" ")


def _changes(rows: pl.DataFrame, rules: Rules) -> dict[int, ForgivenUtterance]:
    """Forgive the rows of one language, and give those that changed by their index."""
    letters, kinds = free_letters(rules), matchers(rules)
    if not (letters.folds or kinds):
        return {}
    rows = rows.with_columns(
        *(_folded(rows[side], letters).alias(side) for side in _TOKENS),
        ref_as_written="ref_tokens",
        hyp_as_written="hyp_tokens",
        has_hyphens=pl.any_horizontal(
            pl.col("reference", "hypothesis").str.contains(rf"\w{_HYPHEN}\w")
        ),
    )
    has_folds = (pl.col("ref_tokens") != pl.col("ref_as_written")) | (
        pl.col("hyp_tokens") != pl.col("hyp_as_written")
    )
    suspected = {str(at): kind.suspects() for at, kind in enumerate(kinds)}
    rows = rows.select(
        "index",
        "ref_as_written",
        "hyp_as_written",
        "ops",
        pl.when("has_hyphens").then(pl.col("reference") + " " + pl.col("hypothesis")),
        has_folds=has_folds,
        **suspected,
    ).filter(pl.any_horizontal("has_folds", *suspected))
    changes = {}
    for index, ref, hyp, ops, raw, is_folded, *suspects in rows.iter_rows():
        utterance = ForgivenUtterance(Alignment.of_text(ref, hyp, ops), rules)
        if is_folded:
            utterance.fold(letters)
        chosen = [kind for kind, is_suspect in zip(kinds, suspects, strict=True) if is_suspect]
        reads_hyphens = raw and any(kind.reads_hyphens for kind in chosen)
        hyphenated = frozenset(_hyphenated(raw, letters) if reads_hyphens else ())
        for kind in chosen:
            utterance.apply(kind, hyphenated)
        if utterance.stretches:
            changes[index] = utterance
    return changes


def _hyphenated(raw: str, letters: FreeLetters) -> Iterable[Phrase]:
    """Find the pairs of tokens that a hyphen joins."""
    for word in raw.split():
        if not word.isalpha():
            yield from _joined_in(word, letters)


@lru_cache(maxsize=50_000)
def _joined_in(word: str, letters: FreeLetters) -> list[Phrase]:
    if not _HAS_HYPHEN.search(word):
        return []
    parts = map(letters.of_phrase, regex.split(_HYPHEN, word))
    return [(before[-1], after[0]) for before, after in pairwise(parts) if before and after]


def _with_changes(rows: pl.DataFrame, changes: dict[int, ForgivenUtterance]) -> pl.DataFrame:
    indices, utterances = list(changes), changes.values()
    stretches = pl.DataFrame(
        [(index, *stretch) for index in indices for stretch in sorted(changes[index].stretches)],
        {"index": pl.UInt32, **FORGIVEN},
        orient="row",
    )
    listed = stretches.group_by("index").agg(forgiven=pl.struct(*FORGIVEN))
    every_row = rows.select(pl.int_range(pl.len(), dtype=pl.UInt32).alias("index"))
    rows = rows.with_columns(
        rows["hyp_tokens"].clone().scatter(indices, [one.hyp_tokens() for one in utterances]),
        rows["ops"].clone().scatter(indices, [one.ops for one in utterances]),
        every_row.join(listed, on="index", how="left", maintain_order="left")["forgiven"],
    )
    if "hyp_written" in rows and rows["hyp_written"].null_count() < rows.height:
        raw_refs, raw_hyps = rows["ref_written"], rows["hyp_written"].to_list()
        for index, utterance in changes.items():
            if raw_hyps[index] is not None:
                raw_hyps[index] = utterance.taken_from(raw_refs[index].to_list(), raw_hyps[index])
        rows = rows.with_columns(hyp_written=pl.Series(raw_hyps, dtype=pl.List(pl.String)))
    return rows
