-- Differences, and the verdicts on them.

-- The sign-flip test: if the two sides were alike, each cluster's part of the total could as well
-- have the other sign. Every choice of signs is tried for the largest parts, and the rest are taken
-- as normal, with the standard deviation `rest`. One huge part cannot hide many small ones here, as
-- it can in the t test. The margin makes a tie count as reaching the total.
create or replace macro _sign_flip_p(total, largest, rest) as least(1, 2 * list_avg(list_transform(
    list_transform(range(1 << len(largest)), lambda signs: (
        abs(total) - 1e-12 - list_sum(list_transform(largest, lambda part, nth: part * (1 - 2 * (signs >> (nth - 1) & 1))))
    ) / greatest(rest, 1e-14)),
    lambda z: _normal_tail(z)
)));

-- Paired differences, candidate minus baseline, leaving out one cluster from both at a time.
-- `source` has one row per thing scored twice: baseline_id, candidate_id, slice, metric, stratum,
-- weight, cluster_kind, cluster, baseline_errors, baseline_size, candidate_errors and
-- candidate_size. For a pooled rate, stratum and weight are 1.
create or replace macro _differences(source) as table
with _paired_sums as (
    select
        baseline_id, candidate_id, slice, metric, stratum, weight, cluster_kind, cluster,
        sum(baseline_errors)::bigint as b_errors,
        sum(baseline_size)::bigint as b_size,
        sum(candidate_errors)::bigint as c_errors,
        sum(candidate_size)::bigint as c_size,
        sum(abs(candidate_errors - baseline_errors))::bigint as changes,
        _moments(candidate_errors - baseline_errors, baseline_size) as moments
    from query_table(source)
    group by baseline_id, candidate_id, slice, metric, stratum, weight, cluster_kind, cluster
),

_paired_cells as (
    select
        candidate_id as owner_id,
        {'baseline_id': baseline_id, 'slice': slice, 'metric': metric} as slice,
        side, stratum, weight::double as weight, cluster_kind, cluster,
        case when side = 1 then b_errors else c_errors end as errors,
        case when side = 1 then b_size else c_size end as size,
        case when side = 1 then changes else 0 end as events,
        case when side = 1 then moments end as moments
    from _paired_sums cross join (values (1), (-1)) as sides (side)
),

-- Rounding removes only the dust that dividing before summing leaves.
_subtracted as (
    select
        *,
        round(second_side - first_side, 14) + 0 as difference,
        -- That two systems lost the very same elements here does not show that they always would.
        case when se = 0 and slice.metric = 'elements' then 3.69 * per_error else _t975(df) * se end as margin,
        squared_parts - list_dot_product(largest_parts, largest_parts) as rest_squared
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
    _p_value(difference, se, df) as t_p_value,
    -- Clusters that are more alike than their utterances are a wrong guess, with no signs to flip.
    case when is_by_utterances then t_p_value when se is not null then least(t_p_value, _sign_flip_p(
        difference * weights,
        largest_parts,
        case when rest_squared > 1e-13 * squared_parts then sqrt(rest_squared) else 0 end
    )) end as p_value
from _subtracted;

-- Holm's adjustment. `source` has p_value and family, which names the tests that are read together.
-- Each p value is multiplied by the number of tests from it on, and is at least any before it.
create or replace macro _holm(source) as table
select * exclude (rising) replace (
    case when p_value is not null then least(1, list_max(list_transform(
        rising, lambda p, nth: case when p <= p_value then p * (len(rising) - nth + 1) end
    ))) end as p_value
)
from (
    select *, list_sort(list(p_value) filter (p_value is not null) over (partition by family)) as rising
    from query_table(source)
);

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
