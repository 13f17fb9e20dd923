-- Differences, and the verdicts on them.

-- Paired differences, candidate minus baseline, leaving out one cluster from both at a time.
-- `source` has one row per thing scored twice: baseline_id, candidate_id, slice, metric, stratum,
-- weight, cluster_kind, cluster, baseline_errors, baseline_size, candidate_errors and
-- candidate_size. For a pooled rate, stratum and weight are 1.
create or replace macro _differences(source) as table
with _paired_cells as (
    select
        candidate_id as owner_id,
        {'baseline_id': baseline_id, 'slice': slice, 'metric': metric} as slice,
        stratum,
        weight::double as weight,
        cluster_kind,
        cluster,
        unnest([1, -1]) as side,
        unnest([sum(baseline_errors), sum(candidate_errors)])::bigint as errors,
        unnest([sum(baseline_size), sum(candidate_size)])::bigint as size,
        unnest([sum(abs(candidate_errors - baseline_errors)), 0])::bigint as events
    from (from query_table(source)) as things
    group by baseline_id, candidate_id, things.slice, metric, stratum, weight, cluster_kind, cluster
),

-- Rounding removes only the dust that dividing before summing leaves.
_subtracted as (
    select *, round(second_side - first_side, 14) + 0 as difference, _t975(df) * se as margin
    from _jackknife('_paired_cells')
    where first_side is not null and second_side is not null
)

select
    owner_id as candidate_id,
    unnest(slice),
    clusters,
    interval_unit,
    size,
    first_side as baseline,
    second_side as candidate,
    difference,
    difference - margin as low,
    difference + margin as high,
    _p_value(difference, se, df) as p_value
from _subtracted;

-- Holm's adjustment. `source` has p_value and family, which names the tests that are read together.
create or replace macro _holm(source) as table
with _ranked as (
    select *, count(p_value) over (partition by family order by p_value desc) as tests_left
    from query_table(source)
)

select * exclude (tests_left) replace (
    case when p_value is not null then least(1, max(p_value * tests_left) over smaller) end as p_value
)
from _ranked
window smaller as (partition by family order by p_value);

-- The same with a verdict, for a source that also has difference and floor.
create or replace macro _judged(source) as table
select
    *,
    case
        when p_value is null or p_value >= 0.05 then 'within_noise'
        when abs(difference) < floor then 'within_floor'
        when difference < 0 then 'better'
        else 'worse'
    end as verdict
from _holm(source);
