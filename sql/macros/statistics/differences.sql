-- Paired differences, and the verdicts on them.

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

-- Each cluster's counts on two sides. `source` has one row per thing that was scored twice:
--   baseline_id, candidate_id, slice, metric   which difference this is
--   stratum, weight, cluster_kind, cluster     as for the jackknife
--   is_transcribed                             false if a request failed; these are summed apart
--   baseline_errors, baseline_size, candidate_errors, candidate_size
-- Gives the same columns, summed, with `changes` and `moments` for the jackknife.
create or replace macro _paired_sums(source) as table
select
    baseline_id, candidate_id, slice, metric, stratum, weight, cluster_kind, cluster, is_transcribed,
    sum(baseline_errors)::bigint as baseline_errors,
    sum(baseline_size)::bigint as baseline_size,
    sum(candidate_errors)::bigint as candidate_errors,
    sum(candidate_size)::bigint as candidate_size,
    sum(abs(candidate_errors - baseline_errors))::bigint as changes,
    _moments(candidate_errors - baseline_errors, baseline_size) as moments
from query_table(source)
group by baseline_id, candidate_id, slice, metric, stratum, weight, cluster_kind, cluster, is_transcribed;

-- The candidate minus the baseline, leaving out one cluster from both at a time.
-- `sums` has rows of _paired_sums, any number per cluster. Gives one row per difference, with
-- baseline, candidate, difference, low, high, p_value, size, clusters and interval_unit.
create or replace macro _differences_of_sums(sums) as table
with _paired_cells as (
    select
        candidate_id as filter_id,
        {'baseline_id': baseline_id, 'slice': slice, 'metric': metric} as slice,
        side, stratum, weight::double as weight, cluster_kind, cluster,
        case when side = 1 then baseline_errors else candidate_errors end as errors,
        case when side = 1 then baseline_size else candidate_size end as size,
        case when side = 1 then changes else 0 end as events,
        case when side = 1 then moments end as moments
    from query_table(sums) cross join (values (1), (-1)) as sides (side)
),

-- Rounding removes only the dust that dividing before summing leaves.
_subtracted as (
    select
        *,
        round(second_side - first_side, 14) + 0 as difference,
        -- That two systems lost the very same elements here does not show that they always would.
        case when se = 0 and slice.metric = 'elements' then 3.69 * per_error else _t975(df) * se end as margin,
        _p_value(difference, se, df) as t_p_value,
        squared_parts - list_dot_product(largest_parts, largest_parts) as rest_squared
    from _jackknife('_paired_cells')
    where first_side is not null and second_side is not null
)

select
    filter_id as candidate_id,
    unnest(slice),
    clusters,
    interval_unit,
    size,
    first_side as baseline,
    second_side as candidate,
    difference,
    difference - margin as low,
    difference + margin as high,
    t_p_value,
    -- Clusters that are more alike than their utterances are a wrong guess, with no signs to flip.
    case when is_by_utterances then t_p_value when se is not null then least(t_p_value, _sign_flip_p(
        difference * weights,
        largest_parts,
        case when rest_squared > 1e-13 * squared_parts then sqrt(rest_squared) else 0 end
    )) end as p_value
from _subtracted;

-- Differences between weighted means of strata's rates, such as two macro averages.
-- `source` is as for _paired_sums, without is_transcribed.
create or replace macro _mean_differences(source) as table
with _unmarked as not materialized (select *, true as is_transcribed from query_table(source)),

_unmarked_sums as (from _paired_sums('_unmarked'))

from _differences_of_sums('_unmarked_sums');

-- Differences between pooled rates. `source` needs no stratum and no weight either.
create or replace macro _differences(source) as table
with _pooled_pairs as not materialized (select *, 1 as stratum, 1 as weight from query_table(source))

from _mean_differences('_pooled_pairs');

-- A table's tests are read together, as one family. But a table with one language, or one type of
-- element, repeats that row's test in each of its `totals`, so there each row is its own family.
create or replace macro _family(row_name, table_rows, totals) as
case when table_rows = totals + 1 then row_name else '' end;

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

-- The rows of _holm, each with a verdict. `source` also has difference and floor.
create or replace macro _verdicts(source) as table
select
    *,
    case
        when p_value is null or p_value >= 0.05 then 'within_noise'
        when abs(difference) < floor then 'within_floor'
        when difference < 0 then 'better'
        else 'worse'
    end as verdict
from _holm(source);
