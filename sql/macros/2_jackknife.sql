-- The jackknife, in three steps. Every interval in the store comes from here.
--
-- A figure is a weighted mean of its strata's rates, less another such mean if it has a second
-- side. One stratum gives a pooled rate, one per language an average, and two sides a difference.
-- `source` has one row per cell, which is one cluster's counts in one stratum of one side:
--   owner_id, slice        which figure this is; a filter on owner_id reaches the counts
--   side                   1, or -1 for what is subtracted
--   stratum, weight        only the ratios between weights matter
--   cluster_kind, cluster  what is left out: a speaker, else a recording, else an utterance
--   errors, size           the two parts of the rate
--   events                 the count whose Poisson noise is the least error that the figure can have
--
-- DuckDB 1.1 takes twice as long to plan a query for each aggregate, window or unnest that is
-- stacked on another, so what is built on these steps should add few.

-- Step 1: what each cell adds to the figure, and how far the figure moves without it.
create or replace macro _cells(source) as table
select
    *,
    weight / nullif(all_size, 0) as per_error,
    side * weight * (_ratio(all_errors - errors, all_size - size) - _ratio(all_errors, all_size)) as shift
from (
    select *, sum(errors) over whole as all_errors, sum(size) over whole as all_size
    from query_table(source)
    window whole as (partition by owner_id, slice, side, stratum)
);

-- Step 2: a cluster leaves all its cells at once. It cannot leave a stratum that has no other.
create or replace macro _clusters(source) as table
select
    owner_id,
    slice,
    cluster_kind,
    sum(case when side = 1 then errors else 0 end) as k_errors,
    sum(case when side = 1 then size else 0 end) as k_size,
    _sum(case when side = 1 then size * per_error end) as k_weight,
    _sum(side * size * per_error) as k_net_weight,
    _sum(case when side = 1 then errors * per_error end) as k_first,
    _sum(case when side = -1 then errors * per_error end) as k_second,
    _sum(events * per_error * per_error) as k_noise,
    max(per_error) as k_per_error,
    case when count(shift) = count(per_error) then _sum(shift) end as k_shift,
    count(per_error) > 0 as has_rate
from _cells(source)
group by owner_id, slice, cluster_kind, cluster;

-- Step 3: the spread of those moves is the standard error. Fewer than three clusters give none.
create or replace macro _jackknife(source) as table
select
    owner_id,
    slice,
    count(*) as clusters,
    _interval_unit(cluster_kind) as interval_unit,
    sum(k_errors)::bigint as errors,
    sum(k_size)::bigint as size,
    _sum(k_weight) as weights,
    _sum(k_first) / weights as first_side,
    _sum(k_second) / weights as second_side,
    max(k_per_error) / weights as per_error,
    case when count(*) filter (k_size > 0) >= 3 and count(k_shift) = count(*) filter (has_rate) then sqrt(greatest(
        (1 - 1 / count(k_shift)) * _sum(k_shift * k_shift), _sum(k_noise)
    )) / weights end as se,
    -- The effective number of clusters, less one.
    greatest(pow(weights, 2) / _sum(k_weight * k_weight) - 1, 1) as df,
    -- For the sign-flip test of a difference: how much each cluster adds to it.
    max(abs(k_first - k_second), 10) as largest_parts,
    _sum(pow(k_first - k_second, 2)) as squared_parts,
    -- For a gap: 0 if every cluster weighs the same on both sides.
    _sum(pow(k_net_weight, 2)) as imbalance
from _clusters(source)
group by owner_id, slice;
