"""Forgive, among the errors that alignment leaves, those that are only a matter of writing.

The hypothesis takes the reference's form wherever something is forgiven, so that every measure
sees a correct word there. A hesitation that it left out becomes an optional word. The column
`forgiven` keeps what the system wrote.
"""

from itertools import compress

import polars as pl

from typer_app.align.forgiven_utterance import ForgivenUtterance
from typer_app.align.schema import ALIGNED, FORGIVEN
from typer_app.alignment import Alignment
from typer_app.languages import NOT_STATED
from typer_app.text.forgiving.kinds import free_letters, matchers
from typer_app.text.forgiving.letters import FreeLetters
from typer_app.text.forgiving.matcher import REF, has_any
from typer_app.text.forgiving.raw_text import HYPHEN, RawText
from typer_app.text.normalizer import Normalizer
from typer_app.text.rules import Rules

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
    with_errors = with_errors.with_columns(language=_recognized(normalizer))
    changes: dict[int, ForgivenUtterance] = {}
    for (language,), part in with_errors.partition_by("language", as_dict=True).items():
        changes |= _changes(part, normalizer.rules(language))
    return _with_changes(rows, changes) if changes else rows


def _recognized(normalizer: Normalizer) -> pl.Expr:
    """Give each row's language. Where none is stated, the reference's words may give it away."""
    language = pl.col("language")
    is_unstated = language == NOT_STATED
    guesses = [
        pl.when(is_unstated & has_any(REF, choices.recognized_by)).then(pl.lit(tag))
        for tag, choices in normalizer.languages.items()
        if choices.recognized_by
    ]
    return pl.coalesce(*guesses, language)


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
    chosen = texts.str.contains_any(letters.signs).arg_true()
    if chosen.is_empty():
        return texts
    tokens = texts.gather(chosen).str.split(" ")
    distinct = tokens.explode().unique()
    images = pl.Series(list(map(letters.of_token, distinct)), dtype=pl.String)
    changed = tokens.list.eval(pl.element().replace_strict(distinct, images)).list.join(" ")
    return texts.clone().scatter(chosen, changed)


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
            pl.col("reference", "hypothesis").str.contains(rf"\w{HYPHEN}\w")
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
        "reference",
        "hypothesis",
        has_folds=has_folds,
        **suspected,
    ).filter(pl.any_horizontal("has_folds", *suspected))
    changes = {}
    for index, ref, hyp, ops, raw_ref, raw_hyp, is_folded, *suspects in rows.iter_rows():
        utterance = ForgivenUtterance(Alignment.of_text(ref, hyp, ops), rules)
        if is_folded:
            utterance.fold(letters)
        raw = RawText(raw_ref, raw_hyp, letters)
        for kind in compress(kinds, suspects):
            utterance.apply(kind, raw)
        if utterance.gains():
            utterance.finish()
            changes[index] = utterance
    return changes


def _with_changes(rows: pl.DataFrame, changes: dict[int, ForgivenUtterance]) -> pl.DataFrame:
    indices, utterances = list(changes), changes.values()
    stretches = pl.DataFrame(
        [(index, *stretch) for index in indices for stretch in changes[index].settled_stretches()],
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
