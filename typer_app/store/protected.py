"""Queries on one of the slices that the gate protects."""

from dataclasses import dataclass

from typer_app.store.connection import Row, Store

_PAIR = "pairs as (select $1::integer as baseline_id, $2::integer as candidate_id)"
_IN_SLICE = """
    coalesce(language = $3, true) and ($4::varchar is null or position in (
        select position from _attributes()
        where scoring_id = $2 and name = $4 and coalesce(value, '(not given)') = $5
        union all select position from base.counts
        where scoring_id = $2 and ($4, $5) = ('duration', _duration_bucket(duration))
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


def slice_difference(
    store: Store, baseline: int, candidate: int, part: Slice, metric: str
) -> Row | None:
    return store.row(
        f"""
        with {_PAIR}, chosen as (
            select *, 1 as slice, 1 as stratum, 1 as weight
            from _paired_counts('pairs') where metric = $6 and {_IN_SLICE}
        )
        from _differences('chosen')
        """,
        [baseline, candidate, *part.parameters, metric],
    )


def slice_measures(store: Store, scoring_id: int, part: Slice) -> Row | None:
    return store.row(
        "with chosen as (select $1 as slice, * from base.counts"
        f" where scoring_id = $2 and {_IN_SLICE}) from _measures('chosen')",
        [1, scoring_id, *part.parameters],
    )


def slice_metric(store: Store, scoring_id: int, language: str | None) -> str:
    sql = "select metric from _metrics() where scoring_id = ? and language is not distinct from ?"
    return next(iter(store.values(sql, [scoring_id, language])), "wer")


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
