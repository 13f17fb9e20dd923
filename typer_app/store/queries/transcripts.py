"""Queries about what transcripts hold besides words: speakers, punctuation, other references."""

from typing import NamedTuple

from typer_app.store.connection import Store
from typer_app.store.query import Query, QueryResult, filled
from typer_app.store.schema import statement

_ATTRIBUTION = Query(
    "attribution",
    "recordings, system_speakers, words, wer, cpwer, cpwer_low, cpwer_high,\n"
    "  attribution_cost, attribution_cost_low, attribution_cost_high",
    "attribution_scores where scoring_id = {scoring}",
    "words",
)
_ATTRIBUTION_CHANGE = Query(
    "attribution-change",
    "label, metric, baseline, candidate, difference, low, high, p_value, verdict",
    "paired_attribution_difference({baseline}, {candidate})",
    "label",
    unlisted="clusters, interval_unit",
)
_FORMATTING = Query(
    "formatting",
    'language, language_name, mark, in_reference, in_hypothesis, correct, "precision", recall, f1',
    "formatting_scores where scoring_id = {scoring}",
    "language, mark = 'case', in_reference desc, mark",
)


class SeveralReferences(NamedTuple):
    utterances: int  # that have more than one reference
    other_closest: int  # of those, how many were scored against another than the first
    in_two_scripts: bool


def attribution(store: Store, scoring_id: int) -> QueryResult | None:
    """Give cpWER and what it adds to the word error rate, if both sides name speakers."""
    if not _has_rows(store, "attribution_counts", scoring_id):
        return None
    return _ATTRIBUTION.run(store, scoring=scoring_id)


def attribution_difference(store: Store, baseline: int, candidate: int) -> QueryResult | None:
    """Give the difference in cpWER, if both scorings have one."""
    if not all(_has_rows(store, "attribution_counts", side) for side in (baseline, candidate)):
        return None
    return _ATTRIBUTION_CHANGE.run(store, baseline=baseline, candidate=candidate)


def unattributed_utterances(store: Store, scoring_id: int) -> int:
    """Count the utterances that were scored, but take no part in cpWER."""
    sql = """
        select (select count(*) from base.aligned where scoring_id = $1)
            - (select count(*) from base.attribution_counts where scoring_id = $1)
    """
    return int(store.values(sql, [scoring_id])[0])


def formatting(store: Store, scoring_id: int) -> QueryResult | None:
    """Give the scores of punctuation and capitals, if they were measured."""
    if not _has_rows(store, "formatting_counts", scoring_id):
        return None
    return _FORMATTING.run(store, scoring=scoring_id)


def several_references(store: Store, scoring_id: int) -> SeveralReferences:
    """Count the utterances that have more than one reference."""
    (row,) = store.rows(
        "select count(closest) as utterances, count(*) filter (closest > 0) as other_closest"
        f" from base.aligned where scoring_id = {scoring_id:d}"
    )
    if not row["utterances"]:
        return SeveralReferences(**row, in_two_scripts=False)
    from typer_app.text.scripts import are_in_two_scripts  # Polars is slow to import

    texts = store.frame(filled(statement("first_and_last_references"), scoring=scoring_id))
    return SeveralReferences(
        **row, in_two_scripts=are_in_two_scripts(texts["first"], texts["last"])
    )


def _has_rows(store: Store, table: str, scoring_id: int) -> bool:
    """Tell whether a scoring has rows in a table, which is far quicker than planning its view."""
    return bool(store.row(f"from base.{table} where scoring_id = {scoring_id:d} limit 1"))
