-- Where a change between two scorings lies.

-- Whether a group changed more than the whole sample did. `source` has rows of _parts_of_change,
-- once with a NULL dimension and once for each dimension and value that they are in.
-- Gives one row per dimension and value: its share of the sample, direction and p_value.
--
-- An even change may add the same points everywhere or multiply every rate alike, so a group must
-- stand out on both scales. The group is part of the whole, hence the variance of their difference:
-- it is exact where no cluster is on both sides, and too large otherwise.
create or replace macro _uneven_changes(source) as table
with _whole as (
    select candidate_id, coalesce(_ratio(sum(candidate_errors), sum(baseline_errors)), 1) as growth
    from query_table(source) where dimension is null group by candidate_id
),

_scaled as (
    select
        candidate_id as filter_id, {'dimension': dimension, 'value': value, 'scale': scale} as slice,
        1 as side, 1 as stratum, 1 as weight, cluster_kind, cluster,
        sum(candidate_errors) - sum(baseline_errors) * case when scale = 'ratio' then max(growth) else 1 end as errors,
        sum(baseline_size) as size,
        sum(abs(candidate_errors - baseline_errors)) as events,
        _moments(candidate_errors - baseline_errors * case when scale = 'ratio' then growth else 1 end, baseline_size) as moments
    from query_table(source) inner join _whole using (candidate_id)
    cross join (values ('points'), ('ratio')) as scales (scale)
    group by candidate_id, dimension, value, scale, cluster_kind, cluster
),

_estimates as materialized (
    select filter_id, unnest(slice), size, first_side as change, se, df from _jackknife('_scaled')
),

_contrasts as (
    select
        filter_id,
        part.dimension,
        part.value,
        part.size / whole.size as share,
        part.change - whole.change as excess,
        sqrt(greatest((1 - 2 * share) * pow(part.se, 2) + pow(whole.se, 2), pow((1 - share) * part.se, 2))) as spread,
        greatest(least(part.df, (whole.df + 1) * (1 - share) - 1), 1) as freedom
    from _estimates as part
    inner join _estimates as whole using (filter_id, scale)
    where part.dimension is not null and whole.dimension is null and part.se > 0 and part.size < whole.size
)

-- The test is one-sided, since only groups that moved further in the whole's direction are looked
-- for. It has Bonferroni's adjustment, for having searched all the groups.
select
    filter_id as candidate_id,
    dimension,
    value,
    max(share) as share,
    case when min(excess) > 0 then 1 when max(excess) < 0 then -1 else 0 end as direction,
    least(1, _p_value(min(abs(excess) / spread), 1, max(freedom)) / 2 * count(*) over (partition by filter_id)) as p_value
from _contrasts
group by filter_id, dimension, value;
