"""Queries that set two scorings side by side, or pick out one protected slice."""

from dataclasses import dataclass

from typer_app.store.connection import Row, Store

_PAIR = "pairs as (select $1::integer as baseline_id, $2::integer as candidate_id)"
# The pooled sample and the macro average are slices too, with names that no language tag can have.
POOLED, MACRO = "\x01micro", "\x01macro"
_BY_LANGUAGE = f"""
    {_PAIR},
    spread as (
        select *, unnest([language, '{POOLED}', '{MACRO}']) as slice,
            unnest(['', '', language]) as stratum
        from _paired_counts('pairs') as counts
        semi join (
            select language, primary_metric as metric
            from base.scoring_languages where scoring_id = $2
            union select language, $3 from base.scoring_languages where scoring_id = $2
        ) using (language, metric)
    )
"""
_IN_SLICE = """
    coalesce(language = $3, true) and ($4::varchar is null or position in (
        select position from _sliced() where scoring_id = $2 and dimension = $4 and value = $5
    ))
"""


@dataclass(frozen=True)
class Slice:
    """A language, an attribute's value, both, or with neither the whole sample."""

    language: str | None = None
    dimension: str | None = None
    value: str | None = None

    @property
    def parameters(self) -> list[str | None]:
        return [self.language, self.dimension, self.value]


def language_differences(store: Store, baseline: int, candidate: int, metric: str) -> list[Row]:
    """Each language in its primary metric, and the two averages in `metric`."""
    sql = f"with {_BY_LANGUAGE} from _differences('spread')"
    return store.rows(sql, [baseline, candidate, metric])


def cluster_sums(store: Store, baseline: int, candidate: int, metric: str) -> list[Row]:
    """The same slices as lists of per-cluster sums, for the bootstrap."""
    return store.rows(
        f"""
        with {_BY_LANGUAGE}, cells as (
            select slice, metric, stratum, cluster_kind, cluster,
                [sum(baseline_errors), sum(baseline_size),
                    sum(candidate_errors), sum(candidate_size)] as sums
            from spread group by all
        )
        select slice, metric,
            list(stratum order by cluster_kind, cluster, stratum) as strata,
            list(cluster_kind || cluster order by cluster_kind, cluster, stratum) as clusters,
            list(sums order by cluster_kind, cluster, stratum) as sums
        from cells group by all
        """,
        [baseline, candidate, metric],
    )


def slice_difference(
    store: Store, baseline: int, candidate: int, part: Slice, metric: str
) -> Row | None:
    return store.row(
        f"""
        with {_PAIR}, chosen as (
            select *, 1 as slice, 1 as stratum
            from _paired_counts('pairs') where metric = $6 and {_IN_SLICE}
        )
        from _differences('chosen')
        """,
        [baseline, candidate, *part.parameters, metric],
    )


def slice_measures(store: Store, scoring_id: int, part: Slice) -> Row | None:
    kinds = "'duration', 'attribute'" if part.dimension else "'total', 'language'"
    return store.row(
        f"from _measures() where scoring_id = ? and kind in ({kinds}) and language is not distinct"
        " from ? and dimension is not distinct from ? and value is not distinct from ?",
        [scoring_id, *part.parameters],
    )


def missing_share(store: Store, scoring_id: int, part: Slice) -> float:
    """Of the slice's utterances in the test set, since skipped ones have no counts."""
    (share,) = store.values(
        """
        select coalesce(avg((hypothesis is null)::integer), 0)
        from _scorings()
        inner join base.hypotheses using (run_id)
        inner join base.utterances using (test_set_id, position)
        where scoring_id = $1
            and coalesce($2 = coalesce(case slice_by
                when 'reference' then reference_language when 'speaker' then speaker_language
            end, language), true)
            and ($3::varchar is null or ($3, $4) = ('duration', _duration_bucket(duration))
                or position in (
                    select position from _attributes()
                    where scoring_id = $1 and name = $3 and coalesce(value, '(not given)') = $4
                ))
        """,
        [scoring_id, *part.parameters],
    )
    return float(share)


def slice_intact(
    store: Store, scoring_id: int, part: Slice, element_type: str | None
) -> Row | None:
    return store.row(
        f"""
        with chosen as (
            select 1 as owner_id, 1 as slice, cluster, cluster_kind, outcome = 'intact' as hit
            from base.element_results
            where scoring_id = $2 and outcome != 'unspoken'
                and coalesce(element_type = lower($1), true) and {_IN_SLICE}
        )
        from _shares('chosen')
        """,
        [element_type, scoring_id, *part.parameters],
    )


def element_differences(store: Store, baseline: int, candidate: int) -> list[Row]:
    """Shares of elements lost, in all and by type, with what second transcribers lost of them."""
    return store.rows(
        f"""
        with {_PAIR}, spread as (
            select *, unnest(['{POOLED}', element_type]) as slice, 1 as stratum
            from _paired_elements('pairs')
        ), floors as (
            select slice, avg((human.outcome = 'lost')::integer) as floor
            from spread inner join base.element_results as human
                using (position, element_type, text, occurrence)
            where human.outcome != 'unspoken'
                and human.scoring_id in (
                    select human_id from _human_scorings() where scoring_id = $2
                )
            group by slice
        )
        -- A share cannot move by more than the whole.
        select * replace (if(low < -1, -1, low) as low, if(high > 1, 1, high) as high)
        from _differences('spread') left join floors using (slice)
        order by slice != '{POOLED}', size desc, slice
        """,
        [baseline, candidate],
    )


def average_floors(store: Store, scoring_id: int, metric: str) -> Row:
    """The languages' floors weighted as in each average. None unless every language has one."""
    floor, size = ("wer", "words") if metric == "wer" else ("cer", "chars")
    (row,) = store.rows(
        f"""
        select
            case when count({floor}) = count(*) then _sum({floor} * size) / sum(size) end
                as "{POOLED}",
            case when count({floor}) = count(*) then _sum({floor}) / count(*) end as "{MACRO}"
        from (select language, sum({size}) as size from base.counts
            where scoring_id = $1 group by all)
        left join (from floors where scoring_id = $1) using (language)
        where size > 0
        """,
        [scoring_id],
    )
    return row


def most_changed(store: Store, baseline: int, candidate: int, each_way: int) -> list[Row]:
    """The utterances that gained most errors, then those that lost most."""
    changes = store.rows(
        f"""
        with {_PAIR}, changes as (
            select position, language, sum(baseline_errors)::bigint as baseline_errors,
                sum(candidate_errors)::bigint as candidate_errors
            from _paired_counts('pairs') where metric = 'wer' group by all
        )
        (from changes where candidate_errors > baseline_errors
            order by baseline_errors - candidate_errors, position limit $3)
        union all
        (from changes where candidate_errors < baseline_errors
            order by candidate_errors - baseline_errors, position limit $3)
        """,
        [baseline, candidate, each_way],
    )
    if not changes:
        return []
    positions = ", ".join(str(change["position"]) for change in changes)
    texts = {
        (row["scoring_id"], row["position"]): row
        for scoring_id in (baseline, candidate)
        for row in store.rows(
            "select scoring_id, position, utterance_id, reference, hypothesis from utterance_scores"
            f" where scoring_id = ? and position in ({positions})",
            [scoring_id],
        )
    }
    for change in changes:
        before, after = texts[baseline, change["position"]], texts[candidate, change["position"]]
        change |= {name: after[name] for name in ("utterance_id", "reference")}
        change |= {"baseline": before["hypothesis"], "candidate": after["hypothesis"]}
    return changes
