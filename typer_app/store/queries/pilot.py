"""Queries on a pilot test set, from which a larger sample is planned."""

from collections.abc import Sequence
from dataclasses import dataclass

from typer_app.store.connection import Store
from typer_app.store.query import filled, run_statement


@dataclass(frozen=True)
class PilotLanguage:
    """What two runs, or one, show of one language."""

    language: str
    language_name: str
    script: str  # of the references
    word_unit: str
    metric: str
    rate: float | None  # of both runs together
    calls: int  # its recordings, or one for each speaker if it names none
    words: int
    seconds: float | None
    clusters: int
    interval_unit: str
    df: float  # the effective number of clusters, less one
    spread: float | None  # of the difference between the runs, from one cluster to the next
    floor: float | None


def languages(store: Store, baseline: int, candidate: int) -> list[PilotLanguage]:
    """Describe each language, the largest first. For one run, give its id twice."""
    rows = run_statement(store, "pilot_languages", baseline=baseline, candidate=candidate)
    return [PilotLanguage(**row) for row in rows]


def best_first(store: Store, scoring_ids: Sequence[int]) -> list[int]:
    """Order scorings of one test set by their pooled error rate."""
    sql = (
        "select scoring_id from run_scores where list_contains($ids, scoring_id) order by"
        " case when primary_metric = 'cer' then micro_cer else micro_wer end, scoring_id"
    )
    return store.values(filled(sql, ids=scoring_ids))
