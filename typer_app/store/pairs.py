"""Queries that set two scorings side by side."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypedDict, cast

from typer_app.store.connection import Store
from typer_app.store.published import Query, QueryResult

Verdict = Literal["not_comparable", "within_noise", "within_floor", "better", "worse"]
Scope = Literal["language", "macro", "micro"]

_TESTED = "metric, baseline, candidate, difference,\n  low, high, p_value, floor, verdict"
_CHANGES = Query(
    "change",
    f"scope, language, label, {_TESTED}",
    "paired_differences({baseline}, {candidate})",
    "scope, words desc, language",
    unlisted="clusters, interval_unit",
)
_ELEMENT_CHANGES = Query(
    "element-change",
    f"element_type, label, {_TESTED}",
    "paired_element_differences({baseline}, {candidate})",
    "element_type is null, elements desc, element_type",
    unlisted="clusters, interval_unit",
)


@dataclass(frozen=True)
class Difference:
    """Candidate minus baseline. For decisive elements the rates are shares lost."""

    label: str
    verdict: Verdict = "not_comparable"
    language: str | None = None
    metric: str | None = None
    baseline: float | None = None
    candidate: float | None = None
    difference: float | None = None
    low: float | None = None
    high: float | None = None
    floor: float | None = None
    p_value: float | None = None  # Holm-adjusted across its table
    probability_of_improvement: float | None = None  # from the bootstrap only
    clusters: int | None = None
    interval_unit: str | None = None
    scope: Scope | None = None
    element_type: str | None = None


@dataclass(frozen=True)
class ClusterSums:
    """One row of a comparison, as a list of cells."""

    scope: Scope | None
    language: str | None
    strata: list[str]
    clusters: list[str]
    sums: list[list[int]]  # errors and size in the baseline, then in the candidate


class ChangedUtterance(TypedDict):
    position: int
    language: str
    metric: str  # in which the errors are counted
    baseline_errors: int
    candidate_errors: int
    utterance_id: str
    reference: str
    baseline: str | None
    candidate: str | None


def differences(store: Store, baseline: int, candidate: int) -> QueryResult:
    """The languages from the largest, then the macro and the micro average."""
    return _CHANGES.run(store, baseline=baseline, candidate=candidate)


def element_differences(store: Store, baseline: int, candidate: int) -> QueryResult | None:
    """By type, then in all."""
    if not store.row(f"from base.element_results where scoring_id = {candidate:d} limit 1"):
        return None
    return _ELEMENT_CHANGES.run(store, baseline=baseline, candidate=candidate)


def as_differences(result: QueryResult | None) -> list[Difference]:
    return [Difference(**row) for row in result.rows] if result else []


def judged(store: Store, rows: Sequence[Difference]) -> list[tuple[float | None, Verdict]]:
    """The adjusted p value and the verdict of a comparison's rows, tested in another way."""
    found = store.rows(
        """
        with tests as (
            select unnest(range(len($1))) as place, if(len($1) = 3, place, 0) as family,
                unnest($1::double[]) as p_value, unnest($2::double[]) as difference,
                unnest($3::double[]) as floor
        )
        select p_value, verdict from _judged('tests') order by place
        """,
        [[getattr(row, name) for row in rows] for name in ("p_value", "difference", "floor")],
    )
    return [(row["p_value"], row["verdict"]) for row in found]


def cluster_sums(store: Store, baseline: int, candidate: int) -> list[ClusterSums]:
    rows = store.rows(
        f"""
        with cells as (
            select slice.scope, slice.language, stratum, cluster_kind || cluster as cluster,
                [sum(baseline_errors), sum(baseline_size),
                    sum(candidate_errors), sum(candidate_size)] as sums
            from _scoped_counts({baseline:d}, {candidate:d}) group by all
        )
        select scope, language, list(stratum) as strata, list(cluster) as clusters,
            list(sums) as sums
        from cells group by all
        """
    )
    return [ClusterSums(**row) for row in rows]


def most_changed(
    store: Store, baseline: int, candidate: int, each_way: int
) -> list[ChangedUtterance]:
    """The utterances that gained most errors, then those that lost most."""
    changes = store.rows(
        f"""
        with changes as (
            select position, language, metric, sum(baseline_errors)::bigint as baseline_errors,
                sum(candidate_errors)::bigint as candidate_errors
            from _scoped_counts({baseline:d}, {candidate:d})
            where slice.scope = 'language' group by all
        )
        (from changes where candidate_errors > baseline_errors
            order by baseline_errors - candidate_errors, position limit {each_way:d})
        union all
        (from changes where candidate_errors < baseline_errors
            order by candidate_errors - baseline_errors, position limit {each_way:d})
        """
    )
    if not changes:
        return []
    positions = ", ".join(str(change["position"]) for change in changes)
    texts = {
        (row["scoring_id"], row["position"]): row
        for row in store.rows(
            "select scoring_id, position, id, reference, hypothesis from _scorings()"
            " inner join base.hypotheses using (run_id)"
            " inner join base.utterances using (test_set_id, position)"
            f" where scoring_id in ({baseline:d}, {candidate:d}) and position in ({positions})"
        )
    }
    for change in changes:
        before, after = texts[baseline, change["position"]], texts[candidate, change["position"]]
        change |= {"utterance_id": after["id"], "reference": after["reference"]}
        change |= {"baseline": before["hypothesis"], "candidate": after["hypothesis"]}
    return cast("list[ChangedUtterance]", changes)
