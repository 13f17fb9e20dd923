-- The jackknife, in four steps. Every interval in the store comes from here.
--
-- A figure is a weighted mean of its strata's rates, less another such mean if it has a second
-- side. One stratum gives a pooled rate, one per language an average, and two sides a difference.
-- `source` has one row per cell, which is one cluster's counts in one stratum of one side:
--   filter_id, slice        which figure this is; a filter on filter_id reaches the counts
--   side                   1, or -1 for what is subtracted
--   stratum, weight        only the ratios between weights matter
--   cluster_kind, cluster  what is left out: a speaker, else a recording, a group or an utterance
--   errors, size           the two parts of the rate
--   events                 the count whose Poisson noise is the least error that the figure can have
--   moments                the _moments of the cell's utterances
--
-- DuckDB 1.1 takes twice as long to plan a query for each aggregate, window or unnest that is
-- stacked on another, so what is built on these steps should add few.

-- Step 1: utterances that nothing groups form ten blocks of neighbours, since test sets are usually
-- sorted by speaker. Such a cluster is named by its language, a space and its place. Each language
-- is cut apart, so that a block has the same mix of languages as the whole.
create or replace macro _in_blocks(source) as table
select * exclude (block) replace (
    case when block is null then cluster_kind else 'block' end as cluster_kind,
    coalesce(block::varchar, cluster::varchar) as cluster
)
from (
    select
        *,
        case when cluster_kind = 'utterance' and count(*) over neighbours > 10 then ntile(10) over neighbours end as block
    from query_table(source)
    window neighbours as (
        partition by filter_id, slice, side, stratum,
            case when cluster_kind = 'utterance' then split_part(cluster::varchar, ' ', 1) end
        order by cluster rows between unbounded preceding and unbounded following
    )
);

-- Step 2: what each cell adds to the figure, and how far the figure moves without it. `scatter` is
-- the sum of squares of its utterances around the stratum's rate.
create or replace macro _cells(source) as table
select
    *,
    weight / nullif(all_size, 0) as per_error,
    side * weight * (_ratio(all_errors - errors, all_size - size) - _ratio(all_errors, all_size)) as shift,
    xx - 2 * xn * _ratio(all_x, all_size) + nn * pow(_ratio(all_x, all_size), 2) as scatter
from (
    select *, sum(errors) over whole as all_errors, sum(size) over whole as all_size, sum(x) over whole as all_x
    from (
        select
            filter_id, slice, side, stratum, weight, cluster_kind, cluster,
            sum(errors) as errors, sum(size)::bigint as size, sum(events)::bigint as events,
            sum(moments.utterances)::bigint as utterances,
            sum(moments.x) as x, sum(moments.xx) as xx, sum(moments.xn) as xn, sum(moments.nn) as nn
        from _in_blocks(source)
        group by filter_id, slice, side, stratum, weight, cluster_kind, cluster
    )
    window whole as (partition by filter_id, slice, side, stratum)
);

-- Step 3: a cluster leaves all its cells at once. It cannot leave a stratum that has no other.
create or replace macro _clusters(source) as table
select
    filter_id,
    slice,
    cluster_kind,
    sum(case when side = 1 then errors else 0 end) as cluster_errors,
    sum(case when side = 1 then size else 0 end) as cluster_size,
    _sum(case when side = 1 then size * per_error end) as cluster_weight,
    _sum(side * size * per_error) as cluster_net_weight,
    _sum(case when side = 1 then errors * per_error end) as cluster_first,
    _sum(case when side = -1 then errors * per_error end) as cluster_second,
    _sum(events * per_error * per_error) as cluster_noise,
    max(utterances) as cluster_utterances,
    _sum(scatter * per_error * per_error) as cluster_scatter,
    _sum(case when side = 1 then nn * per_error * per_error end) as cluster_squared_weights,
    max(per_error) as cluster_per_error,
    case when count(shift) = count(per_error) then _sum(shift) end as cluster_shift,
    count(per_error) > 0 as has_rate
from _cells(source)
group by filter_id, slice, cluster_kind, cluster;

-- Step 4: the spread of those moves is the standard error. Fewer than three clusters give none.
-- Gives one row per filter_id and slice.
create or replace macro _spreads(source) as table
select
    filter_id,
    slice,
    count(*) as clusters,
    _interval_unit(cluster_kind) as interval_unit,
    sum(cluster_errors)::bigint as errors,
    sum(cluster_size)::bigint as size,
    _sum(cluster_weight) as weights,
    _sum(cluster_first) / weights as first_side,
    _sum(cluster_second) / weights as second_side,
    max(cluster_per_error) / weights as per_error,
    case when count(*) filter (cluster_size > 0) >= 3 and count(cluster_shift) = count(*) filter (has_rate) then sqrt(greatest(
        (1 - 1 / count(cluster_shift)) * _sum(cluster_shift * cluster_shift), _sum(cluster_noise)
    )) / weights end as cluster_se,
    -- The effective number of clusters, less one.
    greatest(pow(weights, 2) / _sum(cluster_weight * cluster_weight) - 1, 1) as cluster_df,
    -- The same two with each utterance on its own, where the clusters are only a guess at speakers.
    greatest(pow(weights, 2) / _sum(cluster_squared_weights) - 1, 1) as utterance_df,
    case when bool_or(cluster_kind != 'speaker') and max(cluster_utterances) > 1 then
        sqrt(greatest((1 + 1 / utterance_df) * _sum(cluster_scatter), 0)) / weights
    end as utterance_se,
    -- For the sign-flip test of a difference: how much each cluster adds to it.
    max(abs(cluster_first - cluster_second), 10) as largest_parts,
    _sum(pow(cluster_first - cluster_second, 2)) as squared_parts,
    -- For a gap: 0 if every cluster weighs the same on both sides.
    _sum(pow(cluster_net_weight, 2)) as imbalance
from _clusters(source)
group by filter_id, slice;

-- The wider of the two intervals counts, so that a wrong guess cannot make a figure look surer.
-- Gives the rows of _spreads, with the standard error `se` and its degrees of freedom `df`.
create or replace macro _jackknife(source) as table
select
    *,
    case when is_by_utterances then utterance_se else cluster_se end as se,
    case when is_by_utterances then utterance_df else cluster_df end as df
from (
    select *, coalesce(_t975(utterance_df) * utterance_se > _t975(cluster_df) * cluster_se, false) as is_by_utterances
    from _spreads(source)
);
