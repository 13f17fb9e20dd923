"""Queries that set two scorings side by side."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, TypedDict

from typer_app.store.connection import Store, as_records
from typer_app.store.query import Query, QueryResult
from typer_app.wording import Metric

Verdict = Literal[
    "not_comparable", "not_covered", "unsettled", "within_noise", "within_floor", "better", "worse"
]
Scope = Literal["language", "macro", "micro"]

_TESTED = (
    "metric, baseline, candidate, difference,\n  low, high, p_value, floor, verdict,\n"
    "  baseline_where_transcribed, candidate_where_transcribed"
)
_CHANGES = Query(
    "change",
    f"scope, language, label, {_TESTED}",
    "paired_differences({baseline}, {candidate})",
    "scope, words desc, language",
    unlisted="clusters, interval_unit, word_unit",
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
    word_unit: str | None = None
    scope: Scope | None = None
    element_type: str | None = None
    dimension: str | None = None
    value: str | None = None
    # Where runaways make the size uncertain: how many there are, and the rates without them.
    runaways: int | None = None
    baseline_without_runaways: float | None = None
    candidate_without_runaways: float | None = None
    # Where either side has failed requests: the rates on the utterances that both transcribed.
    baseline_where_transcribed: float | None = None
    candidate_where_transcribed: float | None = None

    @property
    def named_metric(self) -> Metric:
        return Metric.of(self.metric, self.word_unit)

    @property
    def is_clear(self) -> bool:
        """Tell whether the gap is real, however small."""
        return self.verdict in ("better", "worse", "within_floor")

    @property
    def is_size_uncertain(self) -> bool:
        """Tell whether the test finds a difference that the interval does not."""
        return self.is_clear and (self.low or 0) <= 0 <= (self.high or 0)

    @property
    def share_beyond_failures(self) -> float:
        """Give the share of the gap that is left without failed requests, below 0 if reversed."""
        old, new = self.baseline_where_transcribed, self.candidate_where_transcribed
        if old is None or new is None or not self.difference:
            return 1
        return round(new - old, 14) / self.difference


@dataclass(frozen=True)
class ClusterSums:
    """One row of a comparison, as a list of cells."""

    scope: Scope | None
    language: str | None
    strata: list[str]
    clusters: list[str]
    pieces: list[str]  # the cluster where it is a speaker, and otherwise the utterance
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


def without_runaways(
    store: Store, baseline: int, candidate: int, rows: Sequence[Difference]
) -> list[Difference]:
    """Adds to each row of uncertain size its rates on the utterances that ran away in neither."""
    if not any(row.is_size_uncertain for row in rows):
        return list(rows)
    found = store.rows(
        f"""
        with counts as (
            select *, position in (
                select position from _runaways()
                where scoring_id in ({baseline:d}, {candidate:d}) and runs_away
            ) as runs_away
            from _scoped_counts({baseline:d}, {candidate:d})
        ),
        calm as (from counts where not runs_away),
        counted as (
            select slice, count(distinct position) as runaways from counts
            where runs_away group by slice
        )
        select slice.scope, slice.language, runaways, baseline as baseline_without_runaways,
            candidate as candidate_without_runaways
        from _differences('calm') inner join counted using (slice)
        """
    )
    calm = {(each.pop("scope"), each.pop("language")): each for each in found}
    return [
        replace(row, **calm.get((row.scope, row.language), {})) if row.is_size_uncertain else row
        for row in rows
    ]


def where_transcribed(store: Store, baseline: int, candidate: int) -> Difference | None:
    """Test the pooled difference without the baseline's failed requests, if it had any."""
    kept = f"position in (from _transcribed({baseline:d}))"
    failed = f"from base.counts where scoring_id = {baseline:d} and words > 0 and not {kept}"
    found = store.row(f"{failed} limit 1") and store.row(
        f"""
        with kept as (
            from _scoped_counts({baseline:d}, {candidate:d}) where slice.scope = 'micro' and {kept}
        )
        select baseline, candidate, difference, low, high from _differences('kept')
        """
    )
    return Difference("", **found) if found else None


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
    rows = store.rows(f"from _bootstrap_cells({baseline:d}, {candidate:d})")
    return [ClusterSums(**row) for row in rows]


def most_changed(
    store: Store, baseline: int, candidate: int, each_way: int
) -> list[ChangedUtterance]:
    """The utterances that gained most errors, then those that lost most, each in its language's
    metric. Between languages, a character error weighs what a character is of a word."""
    changes = store.rows(
        f"""
        with utterances as (
            select position, language, metric, sum(baseline_errors)::bigint as baseline_errors,
                sum(candidate_errors)::bigint as candidate_errors
            from _scoped_counts({baseline:d}, {candidate:d})
            where slice.scope = 'language' group by all
        ),
        lengths as (
            select language, coalesce(_ratio(sum(words), sum(chars)), 1) as words_per_char
            from base.counts where scoring_id = {candidate:d} group by language
        ),
        changes as (
            select utterances.*, (candidate_errors - baseline_errors)
                * case when metric = 'cer' and words_per_char > 0 then words_per_char else 1 end
                as change
            from utterances inner join lengths using (language)
        )
        select * exclude (change) from changes
        where change != 0
        qualify row_number() over (partition by change > 0 order by abs(change) desc, position)
            <= {each_way:d}
        order by change < 0, abs(change) desc, position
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
    return as_records(ChangedUtterance, changes)
