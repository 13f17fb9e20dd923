-- Gaps between groups of different speakers.

-- The gaps to test. `source` has the cells of single groups, whose slices hold language and value.
-- In each language, every group is set against the largest. Where two groups meet in several
-- languages, a slice without a language averages their gaps, each weighted by how much it can tell.
create or replace macro _contrasts(source) as table
with _alone as (
    select filter_id, unnest(slice), size, clusters, df, se * sqrt(df + 1) as deviation
    from _jackknife(source) where size > 0
),

_totalled as (select *, sum(size) over (partition by filter_id, value) as all_size from _alone),

_rivals as (
    select
        * replace (first_value(deviation) over largest as deviation, first_value(df) over largest as df),
        first_value(value) over largest as against,
        least(clusters, first_value(clusters) over largest) as fewest,
        1 / (1 / size + 1 / first_value(size) over largest) as weight,
        first_value(value) over (partition by filter_id order by all_size desc, value) as top
    from _totalled
    window largest as (partition by filter_id, language order by size desc, value)
    qualify value != against
),

-- The whole sample's largest group is always the one subtracted, so that signs agree between languages.
_turned as (
    select
        *,
        case when value = top then against else value end as group_value,
        case when value = top then value else against end as against_value
    from _rivals
)

select filter_id, {'language': language, 'value': group_value, 'against': against_value} as slice, language, weight, deviation, df, fewest
from _turned
union all
select filter_id, {'language': null, 'value': group_value, 'against': against_value} as slice, language, weight, deviation, df, fewest
from _turned
where against_value = top and fewest > 1 and deviation is not null
qualify count(*) over (partition by filter_id, slice) > 1;

-- Those gaps, tested. `source` has filter_id, language, value, cluster_kind, cluster, errors and size.
-- A few speakers who happen to be alike would seem to differ from everyone else. So the standard
-- error is at least what it would be if the group's speakers varied as the largest group's do.
-- Gives one row per filter_id, language, value and `against`, with both rates and their difference.
create or replace macro _gaps(source) as table
with _group_cells as (
    select
        filter_id, {'language': language, 'value': value} as slice, 1 as side, language as stratum, 1 as weight,
        cluster_kind, cluster, sum(errors)::bigint as errors, sum(size)::bigint as size, sum(errors)::bigint as events,
        _moments(errors, size) as moments
    from query_table(source)
    group by filter_id, language, value, cluster_kind, cluster
),

_wanted as (from _contrasts('_group_cells')),

_gap_cells as (
    select cells.* replace (gaps.slice as slice, sides.side as side, gaps.weight as weight)
    from _wanted as gaps
    cross join (values (1), (-1)) as sides (side)
    inner join _group_cells as cells on gaps.filter_id = cells.filter_id and cells.slice = {
        'language': gaps.language,
        'value': case when sides.side = 1 then gaps.slice.value else gaps.slice.against end
    }
),

_largest as (
    select
        filter_id,
        slice,
        _sum(weight * deviation * deviation) / _sum(weight) as variance,
        _sum(df) as largest_df,
        sum(fewest)::bigint as fewest
    from _wanted
    group by filter_id, slice
),

_tested as (
    select
        *,
        round(first_side - second_side, 14) + 0 as difference,
        case when se + variance is not null then greatest(se, sqrt(variance * imbalance) / weights) end as gap_se,
        2 / (1 / df + 1 / largest_df) as gap_df
    from _jackknife('_gap_cells') inner join _largest using (filter_id, slice)
)

select
    filter_id,
    unnest(slice),
    first_side as rate,
    second_side as against_rate,
    difference,
    difference - _t975(gap_df) * gap_se as low,
    difference + _t975(gap_df) * gap_se as high,
    _p_value(difference, gap_se, gap_df) as p_value,
    fewest as clusters,
    interval_unit
from _tested;
