"""Queries on a version that was run with the language both forced and detected."""

from typing import TypedDict

from typer_app.store.connection import Store
from typer_app.store.query import Query, QueryResult

# The values of duration_bucket, from the shortest.
BUCKETS = ("under 2 s", "2-5 s", "5-15 s", "15 s or more", "(not given)")
_COSTS = Query(
    "language-detection",
    "language, duration_bucket, primary_metric, forced_rate, detected_rate,\n"
    "  cost, cost_low, cost_high",
    "language_id_costs\nwhere scoring_id = {scoring}",
    f"language nulls first,\n  list_position({list(BUCKETS)}, duration_bucket) nulls first",
    unlisted="forced_scoring_id, p_value, interval_unit, clusters",
)
_MISTAKES = Query(
    "mistaken-languages",
    "language, detected_language, utterances, short_utterances, utterance_share",
    "language_confusions\nwhere scoring_id = {scoring} and mistaken",
    "utterances desc, language, detected_language",
    unlisted="mistaken",
)


class LanguageIdCost(TypedDict):
    """A row of language_id_costs."""

    forced_scoring_id: int
    language: str | None
    duration_bucket: str | None
    primary_metric: str
    forced_rate: float
    detected_rate: float
    cost: float
    cost_low: float | None
    cost_high: float | None
    p_value: float | None
    interval_unit: str
    clusters: int


class Mistake(TypedDict):
    """A row of language_confusions."""

    language: str
    detected_language: str
    utterances: int
    short_utterances: int
    utterance_share: float
    mistaken: bool


def detected_twins(store: Store, forced_id: int) -> list[int]:
    """List the detected-language scorings that are set against this forced one."""
    sql = f"select candidate_id from steps.language_twins where baseline_id = {forced_id:d}"
    return store.values(sql)


def costs(store: Store, detected_id: int) -> QueryResult:
    """Give what detection costs, the total first. Without durations there are no buckets."""
    known = store.row(
        f"from base.counts where scoring_id = {detected_id:d} and duration is not null limit 1"
    )
    query = _COSTS if known else _COSTS.where("duration_bucket is null")
    return query.run(store, scoring=detected_id)


def mistakes(store: Store, detected_id: int) -> QueryResult | None:
    """Count the mistaken languages, the commonest first, if the system reported any."""
    reported = store.row(
        "from base.scorings inner join base.hypotheses using (run_id)"
        f" where scoring_id = {detected_id:d} and detected_language is not null limit 1"
    )
    return _MISTAKES.run(store, scoring=detected_id) if reported else None


def lowest_likely_rate(store: Store, scoring_id: int, metric: str, bucket: str) -> float | None:
    """Give the lower end of the interval of a duration bucket's error rate."""
    sql = f"""
        with chosen as (
            select 1 as filter_id, 1 as slice, * from steps.metric_counts
            where scoring_id = {scoring_id:d} and metric = ? and _duration_bucket(duration) = ?
        )
        select low from _rates('chosen')
    """
    return next(iter(store.values(sql, [metric, bucket])), None)


def has_unstated_detection(store: Store, test_set: str) -> bool:
    """Test whether a run that was taken as forced, unasked, says which languages it detected."""
    sql = """
        from base.runs inner join base.test_sets using (test_set_id)
        where name = ? and language_mode = 'forced' and language_mode_stated is not true
            and not is_human
            and run_id in (select run_id from base.hypotheses where detected_language is not null)
        limit 1
    """
    return bool(store.row(sql, [test_set]))


def reports_languages(store: Store, run_id: int) -> bool:
    """Test whether a run says which languages it detected."""
    sql = "from base.hypotheses where run_id = ? and detected_language is not null limit 1"
    return bool(store.row(sql, [run_id]))


def has_unread_mode(store: Store, test_set: str, attribute: str) -> bool:
    """Test whether an earlier release took a run as forced though this attribute said detected."""
    sql = """
        from base.runs as runs inner join base.test_sets as test_sets using (test_set_id)
        inner join base.attributes as attributes using (test_set_id)
        where test_sets.name = ? and language_mode = 'forced' and language_mode_stated is null
            and attributes.name = ? and lower(trim(value)) = 'detected'
        limit 1
    """
    return bool(store.row(sql, [test_set, attribute]))
